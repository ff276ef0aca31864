#include "harness/report/report_files.hpp"

#include <fmt/format.h>
#include <array>

#include "harness/data/format.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/report/html/page.hpp"
#include "harness/report/junit.hpp"

namespace clvet::internal {
namespace {

constexpr std::array report_names{"junit.xml", "report.html", "results.csv"};

std::string results_csv(const RunReport& run) {
  std::string text;
  for (const Judged* judged : run.by_name()) {
    const Result& result = judged->result;
    // deqp-runner has no status for the harness's own trouble.
    const Status status = result.status == Status::error ? Status::fail : result.status;
    text += formatted("{},{},{:.3f}\n", result.name, baseline_spelling(status), result.seconds);
  }
  return text;
}

}  // namespace

void require_room(const std::filesystem::path& folder, const std::vector<std::string>& subfolders,
                  Earlier earlier) {
  require_no_other_devices(folder, subfolders);
  for (const char* name : report_names) {
    std::error_code absent;
    const bool is_there =
        std::filesystem::is_regular_file(folder / name, absent) && !std::filesystem::is_empty(folder / name);
    if (earlier == Earlier::refuse && is_there)
      throw UsageError(
          formatted("{} holds earlier results. Choose another folder, or add --overwrite.", folder.string()));
  }
}

void write_reports(const std::filesystem::path& folder, const Overview& overview) {
  write_parts(folder / "junit.xml", [&](const Append& append) { write_junit(overview, append); });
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

void set_results_aside(const std::filesystem::path& folder) {
  std::error_code absent;
  for (const std::filesystem::path& child : std::filesystem::directory_iterator(folder, absent)) {
    if (is_device_folder(child)) set_results_aside(child);
  }
  std::vector<std::string> names(report_names.begin(), report_names.end());
  names.emplace_back(results_file_name);
  for (const std::string& name : names) {
    if (std::filesystem::is_regular_file(folder / name, absent))
      std::filesystem::rename(folder / name, folder / (name + ".superseded"));
  }
}

}  // namespace clvet::internal
