#include "harness/app/run.hpp"

#include <algorithm>
#include <iostream>
#include <list>

#include "harness/app/device_run.hpp"
#include "harness/app/devices.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

Plan plan_for(const RunOptions& options) {
  Plan plan{.selected = select_cases(options.selection), .skips = NameList::read(options.skips)};
  // Dealt like cards, since neighbours cost about the same.
  for (size_t i = options.shard.index - 1; i < plan.selected.size(); i += options.shard.count)
    plan.cases.push_back(plan.selected[i]);
  const auto is_generated = [](const Case* each) { return static_cast<bool>(each->numbered); };
  if (options.settings.duration.count() > 0 &&
      std::none_of(plan.selected.begin(), plan.selected.end(), is_generated)) {
    throw UsageError(
        "--duration makes new cases of generated tests, and none is selected. To soak others, use --repeat.");
  }
  return plan;
}

std::list<DeviceRun> prepare_runs(const RunOptions& options, const Plan& plan, const DeviceChoice& choice) {
  const std::vector<FoundDevice>& devices = choice.devices;
  const bool is_only_device = devices.size() == 1;
  std::vector<std::string> names;
  while (!is_only_device && names.size() < devices.size())
    names.push_back(folder_name(names.size(), devices[names.size()].identity));
  if (!options.output.empty()) require_room(options.output, names, options.earlier);
  std::list<DeviceRun> runs;
  for (const FoundDevice& device : devices) {
    RunOptions own = options;
    for (std::filesystem::path* folder : {&own.output, &own.settings.dump}) {
      if (!folder->empty() && !is_only_device) *folder /= names[runs.size()];
    }
    if (!own.settings.dump.empty()) require_writable(own.settings.dump, "sources");
    runs.emplace_back(own, device, plan, Gate(options.gate, device.identity, is_only_device), choice.problems);
  }
  return runs;
}

}  // namespace

int execute(const RunOptions& options) {
  const Plan plan = plan_for(options);
  if (options.list) {
    for (const Case* each : plan.cases) {
      if (!plan.skips.contains(each->name)) std::cout << each->name << '\n';
    }
    return 0;
  }

  // Until the run has ended, this file must not hold an earlier run's passes.
  const RunReport nothing_yet;
  options.cts_results.write(plan.cases_per_test(), {{&nothing_yet}});
  // Everything that can refuse does so before the first case runs.
  const DeviceChoice choice = choose_devices(options.devices, options.settings.timeout);
  std::list<DeviceRun> runs = prepare_runs(options, plan, choice);
  Overview overview{.problems = choice.problems};
  for (DeviceRun& run : runs) {
    run.begin();
    overview.runs.push_back(&run.report());
  }
  if (!options.output.empty()) remove_reports(options.output);

  if (!options.settings.in_process) os::catch_interrupts();
  for (DeviceRun& run : runs) {
    if (&run != &runs.front()) std::cout << '\n';
    run.execute();
    if (os::interrupt_signal() != 0 || (options.fail_fast && !run.report().passed())) break;
  }
  const bool has_overview = runs.size() > 1 || !choice.problems.empty();
  try {
    options.cts_results.write(plan.cases_per_test(), overview);
    if (has_overview && !options.output.empty()) write_reports(options.output, overview);
  } catch (const std::system_error& error) {
    overview.problems.emplace_back(error.what());
  }
  if (has_overview || !overview.problems.empty()) std::cout << '\n' << summary_of(overview);
  if (os::interrupt_signal() != 0) return 128 + os::interrupt_signal();
  return overview.passed() ? 0 : 1;
}

}  // namespace clvet::internal
