#include "harness/app/run.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <list>

#include "harness/app/device_run.hpp"
#include "harness/app/devices.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"
#include "harness/report/printable.hpp"
#include "harness/report/story.hpp"
#include "harness/report/text_file.hpp"

namespace clvet {
namespace {

/// A folder name made of nothing that a driver could turn into a path.
std::string folder_name(size_t index, const DeviceIdentity& device) {
  std::string name = std::to_string(index) + '-';
  for (const char c : lower_case(device.name.substr(0, 60))) {
    const bool is_plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (is_plain || name.back() != '-') name += is_plain ? c : '-';
  }
  if (name.back() == '-') name.pop_back();
  return name;
}

void prepare_dump_folder(const std::filesystem::path& folder) {
  try {
    std::filesystem::create_directories(folder);
    write_file(folder / ".writable", "");
    std::filesystem::remove(folder / ".writable");
  } catch (const std::system_error& error) {
    throw UsageError(concat("cannot write sources to ", folder.string(), ": ", error.code().message()));
  }
}

}  // namespace

int execute(const RunOptions& options) {
  const Cases cases = select_cases(options.selection);
  if (options.list) {
    for (const Case* each : cases) std::cout << each->name << '\n';
    return 0;
  }

  const auto is_generated = [](const Case* each) { return static_cast<bool>(each->numbered); };
  if (options.settings.duration.count() > 0 && std::none_of(cases.begin(), cases.end(), is_generated)) {
    throw UsageError(
        "--duration makes new cases of generated tests, and none is selected. To soak others, use --repeat.");
  }

  // Everything that can refuse does so before the first case runs.
  const DeviceChoice choice = choose_devices(options.devices, options.settings.timeout);
  std::list<DeviceRun> runs;
  for (const FoundDevice& device : choice.devices) {
    RunOptions own = options;
    for (std::filesystem::path* folder : {&own.output, &own.settings.dump}) {
      if (!folder->empty() && choice.devices.size() > 1) *folder /= folder_name(runs.size(), device.identity);
    }
    if (!own.settings.dump.empty()) prepare_dump_folder(own.settings.dump);
    runs.emplace_back(own, device, cases);
  }

  if (!options.settings.in_process) os::catch_interrupts();
  bool passed = choice.problems.empty();
  std::string overview;
  for (DeviceRun& run : runs) {
    if (&run != &runs.front()) std::cout << '\n';
    const RunReport& report = run.execute();
    passed &= report.passed();
    overview += concat(report.passed() ? "  ok      " : "  not ok  ", describe(report.header.device), ": ",
                       report.tally(), '\n');
    if (os::interrupt_signal() != 0) return 128 + os::interrupt_signal();
    if (options.fail_fast && !report.passed()) break;
  }
  if (runs.size() > 1 || !choice.problems.empty()) {
    for (const std::string& problem : choice.problems)
      overview += concat("  not ok  ", printable_line(problem), '\n');
    std::cout << "\nAll devices: " << (passed ? "OK" : "NOT OK") << '\n' << overview;
  }
  return passed ? 0 : 1;
}

}  // namespace clvet
