#include "harness/app/run.hpp"

#include <algorithm>
#include <iostream>
#include <list>
#include <utility>

#include "harness/app/device_run.hpp"
#include "harness/app/devices.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/cases.hpp"
#include "harness/offline/tools.hpp"
#include "harness/os/system.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"
#include "harness/run/device_health.hpp"
#include "harness/run/supervisor.hpp"

namespace clvet::internal {
namespace {

CtsTests cts_tests(const Cases& cases, const Selection& selection) {
  CtsTests tests;
  for (const std::string& typed : selection.names.empty() ? selection.patterns : std::vector<std::string>{}) {
    if (!is_alias(typed)) continue;
    for (const Case* each : select_cases({.patterns = {typed}, .tier = selection.tier}))
      add_missing(tests.aliases[each->name], {trimmed(typed)});
  }
  for (const Case* each : cases) {
    for (const std::string& test : tests.tests_of(each->name, each->test)) ++tests.case_counts[test];
  }
  return tests;
}

Plan plan_for(const RunOptions& options) {
  Plan plan{.selected = select_cases(options.selection), .skips = options.skips};
  // Dealt like cards, since neighbours cost about the same. The tests of a file share a build, and so are one card.
  size_t cards = 0;
  const TestFile* last_file = nullptr;
  for (const Case* each : plan.selected) {
    const TestFile* const file = file_of(*each);
    if (std::exchange(last_file, file) != file || file == nullptr) ++cards;
    if ((cards - 1) % options.shard.count + 1 == options.shard.index) plan.cases.push_back(each);
  }
  plan.tests = cts_tests(plan.cases, options.selection);
  const auto is_generated = [](const Case* each) { return static_cast<bool>(each->numbered); };
  if (options.settings.duration.count() > 0 &&
      std::none_of(plan.selected.begin(), plan.selected.end(), is_generated)) {
    throw UsageError(
        "--duration makes new cases of generated tests, and none is selected. To soak others, use --repeat.");
  }
  return plan;
}

/// An option that the compiler refuses would otherwise fail every case, and be blamed on the driver.
void require_usable_build_options(const FoundDevice& device, RunSettings settings) {
  const auto never_cancelled = [] { return false; };
  try {
    const std::optional<Result> trouble = trouble_with_trivial_kernel(device, settings, never_cancelled);
    const std::string options = std::exchange(settings.build_options, "");
    if (trouble && trouble->status == Status::fail &&
        !trouble_with_trivial_kernel(device, settings, never_cancelled))
      throw UsageError(formatted("--build-options '{}': with these, {} does not build even a trivial kernel: {}",
                                 options, device.identity.name, trouble->message));
  } catch (const DeviceLost&) {
    return;  // The run will say so.
  }
}

struct Subjects {
  DeviceChoice choice;
  std::vector<Gate> gates{};
};

/// All that depends on which drivers are there today.
Subjects find_subjects(const RunOptions& options) {
  Subjects found{choose_devices(options.devices, options.settings.timeout)};
  DeviceChoice& choice = found.choice;
  if (!choice.all_present.empty()) add_missing(choice.problems, missing_devices(options.gate, choice.all_present));
  for (const FoundDevice& device : choice.devices) {
    const RouteSettings& compilation = options.settings.compilation;
    found.gates.emplace_back(options.gate, device.identity, compilation.route, choice.devices.size() == 1,
                             device.instance);
    if (compilation.is_offline() && lack_of_route(compilation, device.identity).empty())
      require_offline_tools(compilation);
    if (!options.settings.build_options.empty()) require_usable_build_options(device, options.settings);
  }
  return found;
}

/// If the run cannot start, the results that it was to replace must not pass for its own. A mistyped file leaves
/// them.
Subjects find_subjects_or_set_aside(const RunOptions& options) {
  if (!options.gate.baseline.empty()) Baseline::all_in(options.gate.baseline);
  try {
    return find_subjects(options);
  } catch (const UsageError&) {
    if (options.earlier == Earlier::overwrite && !options.output.empty()) set_results_aside(options.output);
    throw;
  }
}

std::list<DeviceRun> prepare_runs(const RunOptions& options, const Plan& plan, const Subjects& subjects) {
  const DeviceChoice& choice = subjects.choice;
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
    runs.emplace_back(own, device, plan, subjects.gates[runs.size()], choice.problems);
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
  options.cts_results.write(plan.tests, {{&nothing_yet}});
  // Everything that can refuse does so before the first case runs.
  const Subjects subjects = find_subjects_or_set_aside(options);
  const DeviceChoice& choice = subjects.choice;
  std::list<DeviceRun> runs = prepare_runs(options, plan, subjects);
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
  require_some_pass(options.gate, overview);
  const bool has_overview = runs.size() > 1 || !overview.problems.empty();
  try {
    options.cts_results.write(plan.tests, overview);
    if (has_overview && !options.output.empty()) write_reports(options.output, overview);
  } catch (const std::system_error& error) {
    overview.problems.emplace_back(error.what());
  }
  if (has_overview || !overview.problems.empty()) std::cout << '\n' << summary_of(overview);
  if (os::interrupt_signal() != 0) return 128 + os::interrupt_signal();
  return overview.passed() ? 0 : 1;
}

}  // namespace clvet::internal
