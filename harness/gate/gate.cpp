#include "harness/gate/gate.hpp"

#include <algorithm>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/gate/baseline_update.hpp"
#include "harness/os/glob.hpp"
#include "harness/result/describe.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

/// The passes of a baseline that name no case any more, and that the run would otherwise have selected.
std::vector<std::string> vanished_passes(const RunReport& report, const std::optional<Baseline>& baseline,
                                         const std::vector<SelectionRecord>& selections) {
  if (!baseline) return {};
  std::set<std::string> existing;
  for (const Case& each : all_cases()) existing.insert({each.name, each.test});
  for (const Judged& judged : report.cases) existing.insert({judged.result.name, judged.result.test});
  std::set<std::string> vanished;
  for (const SelectionRecord& selection : selections) {
    const NameList skips(selection.skips);
    for (const Expectation& pass : baseline->passes()) {
      const std::string& name = pass.pattern;
      const auto matches = [&](const std::string& each) { return os::glob_matches(name, each); };
      if (pass.is_glob() ? std::any_of(existing.begin(), existing.end(), matches) : existing.contains(name))
        continue;
      if (find_case(name) != nullptr || skips.contains(name) || belongs_to_another_suite(name, selection.suites))
        continue;
      if (would_select({selection.patterns, selection.excluded}, name)) vanished.insert(name);
    }
  }
  return {vanished.begin(), vanished.end()};
}

}  // namespace

Gate::Gate(GateOptions options, const DeviceIdentity& device, bool is_only_device)
    : options_(std::move(options)), flakes_(NameList::read(options_.flakes)) {
  if (!options_.baseline.empty())
    baseline_ = Baseline::for_device(options_.baseline, device, !options_.write_baseline.empty());
  fs::path& target = options_.write_baseline;
  if (target.empty()) return;
  if (!is_only_device && fs::is_regular_file(target))
    throw UsageError(formatted("--write-baseline {}: several devices need a folder, not a file", target.string()));
  const std::optional<Baseline> earlier =
      fs::exists(target) ? Baseline::for_device(target, device, true) : std::nullopt;
  if (!is_only_device || fs::is_directory(target)) {
    target = earlier ? earlier->path() : target / (file_name_from(device.platform + ' ' + device.name) + ".txt");
    if (!earlier && fs::exists(target))
      throw UsageError(formatted("{} is the baseline of another device", target.string()));
  }
  require_writable(fs::absolute(target).parent_path(), "a baseline");
}

Judged Gate::judged(Result result) const {
  const Expectation* const expected = baseline_ ? baseline_->find(result.name, result.test) : nullptr;
  const Verdict verdict = judge(result, expected, options_.policy, flakes_);
  const std::string note = verdict == Verdict::flaky ? "listed as a flake"
                           : expected == nullptr     ? ""
                                                     : expected->note;
  return {std::move(result), verdict, note};
}

void Gate::conclude(RunReport& report, const std::vector<SelectionRecord>& selections, bool is_idle_share) const {
  for (const std::string& name : report.header.required) {
    if (report.header.device.offers(name)) continue;
    const std::optional<Feature> feature = feature_named(name);
    report.problems.push_back(formatted("--require {}: the device does not have {}.", name,
                                        feature ? feature_info(*feature).description : name));
  }
  // A folder of baselines serves a mix of devices, some of which may rightly lack all that was selected.
  if (baseline_ && !fs::is_directory(options_.baseline) && !report.ran_anything() && !is_idle_share)
    report.problems.emplace_back("No case ran, so the baseline has checked nothing.");
  if (const auto vanished = vanished_passes(report, baseline_, selections); !vanished.empty()) {
    report.problems.push_back(
        formatted("The baseline lists as passing, but there is no such case: {}. Remove a line only if its case is "
                  "gone on purpose.",
                  abridged(join(vanished, ", "), 2000)));
  }
  if (!options_.write_baseline.empty()) write_baseline(report, selections);
}

void Gate::write_baseline(RunReport& report, const std::vector<SelectionRecord>& selections) const {
  const fs::path& target = options_.write_baseline;
  if (!report.is_complete)
    return report.problems.push_back(formatted("The run is unfinished, so {} was not written.", target.string()));
  try {
    const std::optional<Baseline> earlier =
        fs::exists(target) ? Baseline::for_device(target, report.header.device) : baseline_;
    std::vector<std::string> vanished = vanished_passes(report, earlier, selections);
    // What starts as no name of clvet's does may be a private suite's, and is for its owner to remove.
    std::erase_if(vanished, [](const std::string& name) { return !belongs_to_another_suite(name, {}); });
    write_file(target, updated_baseline(earlier ? &*earlier : nullptr, report, vanished));
    report.written_baseline = target;
  } catch (const std::runtime_error& error) {
    report.problems.emplace_back(error.what());
  }
}

}  // namespace clvet::internal
