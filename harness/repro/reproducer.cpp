#include "harness/repro/reproducer.hpp"

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/os/backtrace.hpp"
#include "harness/repro/bug_report.hpp"
#include "harness/repro/runtime.hpp"
#include "harness/repro/threads.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {
namespace {

std::string indented(std::string_view text, std::string_view indent) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) lines += concat(indent, line, '\n');
  return lines;
}

/// What follows a failure is only the harness clearing up.
std::string until_the_end(const std::string& journal) {
  return journal.substr(0, std::min(journal.find(case_end_marker), journal.find(os::backtrace_start)));
}

std::string obstacle_in(const Recording& recording) {
  constexpr std::string_view marker = "// Cannot be replayed: ";
  const size_t at = recording.running.find(marker);
  if (!recording.obstacle.empty() || at == std::string::npos) return recording.obstacle;
  return recording.running.substr(at + marker.size(), recording.running.find('\n', at) - at - marker.size());
}

}  // namespace

void write_reproducer(const std::filesystem::path& folder, const Result& failure, const Recording& recording,
                      const RunHeader& run, const std::string& baseline_note, double timeout_seconds) {
  std::filesystem::create_directories(folder);
  write_file(folder / "kernel.cl", recording.result.diagnosis->source);
  const std::string module = "module" + recording.module.extension().string();
  if (!recording.module.empty())
    std::filesystem::copy_file(recording.module, folder / module,
                               std::filesystem::copy_options::overwrite_existing);
  const bool failed_again = recording.result.diagnosis->cause.symptom == failure.diagnosis->cause.symptom;
  Result told = failed_again ? recording.result : failure;
  told.name = failure.name;
  told.diagnosis.edit().cause.id = failure.diagnosis->cause.id;
  told.diagnosis.edit().replay = failure.diagnosis->replay;

  std::string report;
  if (const std::string obstacle = obstacle_in(recording); !obstacle.empty()) {
    const std::string calls =
        recording.running.empty() ? failure.diagnosis->trace : until_the_end(recording.running);
    report = formatted("There is no standalone program: {} The calls were:\n\n{}", obstacle,
                       code_block(abridged(calls, 1 << 15)));
  } else {
    const std::string statements =
        "{\n" + indented(until_the_end(recording.building), "  ") + "}\n" + until_the_end(recording.running);
    write_file(folder / "repro.c", reproducer_program(statements, run.device, timeout_seconds));
    write_file(folder / "data.bin", recording.data);
    report +=
        "    cc repro.c -lOpenCL && ./a.out\n\nRun this beside `repro.c`, `kernel.cl` and `data.bin`. It needs "
        "only OpenCL.\nIt exits 1 if the driver misbehaves and 0 if "
        "it does not.\nIt expects what this device's own version and limits imply, so a device with others may "
        "rightly differ.\n";
    if (!recording.module.empty())
      report += formatted(
          "The driver is given `{}`, which an offline compiler made of `kernel.cl`. Keep it beside them.\n",
          module);
    if (has_threads(statements))
      report += formatted(
          "Each host thread makes the calls that it made in the case, but not at the same moments. So the program "
          "tries {} times, and may still miss a race.\n",
          tries_with_threads);
    if (failure.status == Status::crash)
      report += "A crash that comes of damaged memory may need several tries, or clvet itself.\n";
    if (!failed_again) report += "The failure is intermittent: it did not recur while this program was recorded.\n";
  }
  write_file(folder / "README.md", bug_report(told, run, baseline_note, report));
}

}  // namespace clvet::internal
