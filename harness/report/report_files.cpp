#include "harness/report/report_files.hpp"

#include <fmt/format.h>

#include "harness/report/html/page.hpp"
#include "harness/report/junit.hpp"
#include "harness/report/text_file.hpp"

namespace clvet {
namespace {

std::string results_csv(const RunReport& run) {
  std::string text;
  for (const Judged* judged : run.by_name()) {
    const Result& result = judged->result;
    // deqp-runner has no status for the harness's own trouble.
    const Status status = result.status == Status::error ? Status::fail : result.status;
    text += fmt::format("{},{},{:.3f}\n", result.name, baseline_spelling(status), result.seconds);
  }
  return text;
}

}  // namespace

void write_reports(const std::filesystem::path& folder, const Overview& overview) {
  write_file(folder / "junit.xml", junit_xml(overview));
  write_file(folder / "report.html", html::page(overview));
  // The file has no way to say that cases are missing.
  if (overview.runs.size() == 1 && overview.runs[0]->is_complete)
    write_file(folder / "results.csv", results_csv(*overview.runs[0]));
}

void remove_reports(const std::filesystem::path& folder) {
  for (const char* name : report_names) {
    if (std::filesystem::is_regular_file(folder / name)) std::filesystem::remove(folder / name);
  }
}

}  // namespace clvet
