#include "harness/repro/reproducer.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/repro/runtime.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

std::string indented(std::string_view text, std::string_view indent) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) lines += concat(indent, line, '\n');
  return lines;
}

/// What follows a failure is only the harness clearing up.
std::string until_the_end(const std::string& journal) {
  return journal.substr(0, journal.find("// The case ends here."));
}

std::string obstacle_in(const Recording& recording) {
  constexpr std::string_view marker = "// Cannot be replayed: ";
  const size_t at = recording.running.find(marker);
  if (!recording.obstacle.empty() || at == std::string::npos) return recording.obstacle;
  return recording.running.substr(at + marker.size(), recording.running.find('\n', at) - at - marker.size());
}

}  // namespace

void write_reproducer(const std::filesystem::path& folder, const Result& failure, const Recording& recording,
                      const DeviceIdentity& device, double timeout_seconds) {
  std::filesystem::create_directories(folder);
  write_file(folder / "kernel.cl", recording.result.source);
  const bool failed_again = kind_of_trouble(recording.result) == kind_of_trouble(failure);
  Result told = failed_again ? recording.result : failure;
  told.replay = failure.replay;
  // Everything that a driver wrote stands in an indented block, where Markdown leaves it alone.
  std::string report = formatted(
      "# {}: {}\n\nDevice:\n\n    {}\n\nWhat happened, the rule it breaks, and the clvet command that shows "
      "it:\n\n{}\n## Reproducing it\n\n",
      failure.name, status_name(failure.status), describe(device), indented(explanation(told), "  "));

  if (const std::string obstacle = obstacle_in(recording); !obstacle.empty()) {
    report += formatted(
        "There is no standalone program: {} The kernels are in `kernel.cl`, and the calls were:\n\n{}", obstacle,
        indented(printable(abridged(recording.running.empty() ? failure.trace : until_the_end(recording.running),
                                    1 << 16)),
                 "    "));
  } else {
    const std::string statements =
        "{\n" + indented(recording.building, "  ") + "}\n" + until_the_end(recording.running);
    write_file(folder / "repro.c", reproducer_program(statements, device.name, timeout_seconds));
    write_file(folder / "data.bin", recording.data);
    report +=
        "    cc repro.c -lOpenCL && ./a.out\n\nIt needs only OpenCL, and exits 1 if the driver misbehaves and 0 if "
        "it does not.\nIt expects what this device's own version and limits imply, so a device with others may "
        "rightly differ.\n";
    if (failure.status == Status::crash)
      report += "A crash that comes of damaged memory may need several tries, or clvet itself.\n";
    if (!failed_again) report += "The failure is intermittent: it did not recur while this program was recorded.\n";
  }
  write_file(folder / "README.md", report);
}

}  // namespace clvet::internal
