#include "harness/app/run_header.hpp"

#include <set>

#include "harness/data/hash.hpp"
#include "harness/files/cases.hpp"
#include "harness/os/host.hpp"
#include "harness/run/blame.hpp"

namespace clvet::internal {
namespace {

std::vector<CoveredRule> covered_rules() {
  std::map<std::string_view, std::vector<std::string>> tests;
  for (const Case& each : all_cases()) {
    for (const std::string_view rule : each.info->rules) {
      if (std::vector<std::string>& names = tests[rule]; names.empty() || names.back() != each.test)
        names.push_back(each.test);
    }
  }
  std::vector<CoveredRule> rules;
  for (const auto& [id, names] : tests) rules.push_back({citation_of(rule_named(id)), names});
  return rules;
}

std::string hash_of_test_files(const Cases& selected) {
  std::map<std::string, Cases> by_file;
  for (const Case* each : selected) {
    if (const TestFile* const file = file_of(*each)) by_file[file->name].push_back(each);
  }
  std::string hashes;
  for (const auto& [name, cases] : by_file) hashes += stable_hash(packed(cases));
  return hashes.empty() ? "" : stable_hash(hashes);
}

}  // namespace

RunHeader header_of(const RunOptions& options, const FoundDevice& device, const Plan& plan) {
  std::vector<std::string> suites;
  std::set<std::string> features;
  const Features* last_needs = nullptr;
  for (const Case& each : all_cases()) {
    const bool starts_suite = suites.empty() || suites.back() != each.suite;
    if (starts_suite) suites.emplace_back(each.suite);
    if (!starts_suite && *last_needs == each.traits.needs) continue;
    last_needs = &each.traits.needs;
    for (const std::string& name : features_tested_by(each)) features.insert(name);
  }
  std::vector<std::string> selected;
  for (const Case* each : plan.selected) selected.push_back(each->name);
  std::vector<std::string> required;
  for (const Feature feature : options.required) required.emplace_back(feature_info(feature).name);
  const Selection& selection = options.selection;
  return {.clvet = CLVET_VERSION,
          .seed = options.settings.seed,
          .elements = options.settings.elements,
          .build_options = options.settings.build_options,
          .selection = {suites, selection.patterns, selection.excluded, tier_name(selection.tier),
                        plan.skips.expressions(), selection.features, selection.rules, selection.names},
          .cases = plan.cases.size(),
          .device = device.identity,
          .driver = device.driver.file,
          .shard = options.shard,
          .repeat = options.settings.repeat,
          .duration = options.settings.duration.count(),
          .required = required,
          .rules = covered_rules(),
          .features = {features.begin(), features.end()},
          .selection_hash = hash_of_names(selected),
          .driver_library = device.driver.loaded_file,
          .driver_hash = device.driver.hash,
          .device_index = device.index,
          .all_devices = options.devices.all_devices,
          .date = os::date_now(),
          .host = os::host_name(),
          .system = os::operating_system(),
          .command = options.command_line,
          .route = options.settings.compilation.route,
          .compilation_program = options.settings.compilation.program,
          .files_hash = options.output.empty() ? "" : hash_of_test_files(plan.selected)};
}

}  // namespace clvet::internal
