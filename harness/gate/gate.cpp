#include "harness/gate/gate.hpp"

#include <algorithm>
#include <set>
#include <span>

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

/// Only a case that exists can be known to fit such a selection.
bool is_narrowed(const SelectionRecord& selection) {
  return !selection.features.empty() || !selection.rules.empty() || !selection.names.empty();
}

bool has_any_pass(const RunReport& report) { return report.count(Status::pass) != 0; }

/// The recorded passes that the run left out only because of their tier.
std::vector<std::string> passes_of_deeper_tiers(const RunReport& report, const Baseline& baseline) {
  const SelectionRecord& selection = report.header.selection;
  const Tier tier = selection.tier == "quick"     ? Tier::quick
                    : selection.tier == "default" ? Tier::standard
                                                  : Tier::deep;
  std::set<std::string> ran;
  for (const Judged& judged : report.cases) ran.insert(judged.result.name);
  std::vector<std::string> names;
  for (const Expectation& pass : is_narrowed(selection) ? std::vector<Expectation>{} : baseline.passes()) {
    const Case* const found = pass.is_glob() || ran.contains(pass.pattern) ? nullptr : find_case(pass.pattern);
    if (found == nullptr || found->traits.tier <= tier || belongs_to_another_suite(found->name, selection.suites))
      continue;
    if (would_select({selection.patterns, selection.excluded}, found->name)) names.push_back(found->name);
  }
  return names;
}

/// The passes of a baseline that name no case any more, and that the run would otherwise have selected.
std::vector<std::string> vanished_passes(const RunReport& report, const std::optional<Baseline>& baseline,
                                         const std::vector<SelectionRecord>& selections) {
  if (!baseline) return {};
  std::set<std::string> existing;
  for (const Case& each : all_cases()) existing.insert({each.name, each.test});
  for (const Judged& judged : report.cases) existing.insert({judged.result.name, judged.result.test});
  std::set<std::string> vanished;
  for (const SelectionRecord& selection : selections) {
    if (is_narrowed(selection)) continue;
    const NameList skips(selection.skips);
    for (const Expectation& pass : baseline->passes()) {
      const std::string& name = pass.pattern;
      const auto matches = [&](const std::string& each) { return os::glob_matches(name, each); };
      if (pass.is_glob() ? std::any_of(existing.begin(), existing.end(), matches) : existing.contains(name))
        continue;
      if (name == worker_exit_name || find_case(name) != nullptr || skips.contains(name) ||
          belongs_to_another_suite(name, selection.suites))
        continue;
      if (would_select({selection.patterns, selection.excluded}, name)) vanished.insert(name);
    }
  }
  return {vanished.begin(), vanished.end()};
}

}  // namespace

Gate::Gate(GateOptions options, const DeviceIdentity& device, Route route, bool is_only_device, size_t instance)
    : options_(std::move(options)), route_(route) {
  if (!options_.baseline.empty())
    baseline_ = Baseline::for_device(options_.baseline, device, !options_.write_baseline.empty(), route, instance);
  fs::path& target = options_.write_baseline;
  if (target.empty()) return;
  if (!is_only_device && fs::is_regular_file(target))
    throw UsageError(formatted("--write-baseline {}: several devices need a folder, not a file", target.string()));
  std::optional<Baseline> earlier =
      fs::exists(target) ? Baseline::for_device(target, device, true, route, instance) : std::nullopt;
  if (!is_only_device || fs::is_directory(target)) {
    if (instance > 1 && (!earlier || earlier->instance() != instance)) {
      earlier.reset();
      new_instance_ = instance;
    }
    const std::string name = file_name_from(device.platform + ' ' + device.name);
    target = earlier ? earlier->path() : target / concat(name, instance > 1 ? concat('.', instance) : "", ".txt");
    if (!earlier && fs::exists(target))
      throw UsageError(formatted("{} is the baseline of another device", target.string()));
  }
  require_writable(fs::absolute(target).parent_path(), "a baseline");
}

Judged Gate::judged(Result result) const {
  const Expectation* expected = baseline_ ? baseline_->find(result.name, result.test) : nullptr;
  // A case that fails on one route need not apply to another.
  if (expected != nullptr && expected->status != Status::pass && result.status == Status::skip &&
      expected->routes.empty() && route_ != baseline_->recorded_route())
    expected = nullptr;
  const Verdict verdict = judge(result, expected, options_.policy, options_.flakes);
  const std::string note = verdict == Verdict::flaky ? "listed as a flake"
                           : expected == nullptr     ? ""
                                                     : expected->note;
  return {std::move(result), verdict, note, expected == nullptr ? std::vector<std::string>{} : expected->symptoms};
}

bool Gate::expects_timeout(const Case& test_case) const {
  const Expectation* const expected = baseline_ ? baseline_->find(test_case.name, test_case.test) : nullptr;
  return expected != nullptr && expected->status == Status::timeout;
}

void Gate::conclude(RunReport& report, const std::vector<SelectionRecord>& selections) const {
  for (const std::string& name : report.header.required) {
    if (report.header.device.offers(name)) continue;
    const std::optional<Feature> feature = feature_named(name);
    report.problems.push_back(formatted("--require {}: the device does not have {}.", name,
                                        feature ? feature_info(*feature).description : name));
  }
  const bool has_lists = !options_.flakes.expressions().empty() || !report.header.selection.skips.empty();
  const bool is_gated = options_.baseline.empty() ? has_lists : !fs::is_directory(options_.baseline);
  if (is_gated && !has_any_pass(report) && !report.is_small_share) {
    report.problems.emplace_back(report.count(Status::skip) == report.size()
                                     ? "No case ran, so the gate has checked nothing."
                                     : "No case passed, so the gate has nothing to vouch for.");
  }
  if (const auto deeper = baseline_ ? passes_of_deeper_tiers(report, *baseline_) : std::vector<std::string>{};
      !deeper.empty()) {
    const auto shown = std::span(deeper).first(std::min<size_t>(deeper.size(), 3));
    report.notices.push_back(
        formatted("Not run, being in a deeper tier: {} that the baseline lists as passing ({}{}).",
                  counted(deeper.size(), "case"), join(shown, ", "), shown.size() < deeper.size() ? ", ..." : ""));
  }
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
        fs::exists(target) ? Baseline::for_device(target, report.header.device, false, report.header.route)
                           : baseline_;
    std::vector<std::string> vanished = vanished_passes(report, earlier, selections);
    // What starts as no name of clvet's does may be a private suite's, and is for its owner to remove.
    std::erase_if(vanished, [](const std::string& name) { return !belongs_to_another_suite(name, {}); });
    const BaselineUpdate update = updated_baseline(earlier ? &*earlier : nullptr, report, vanished);
    const std::string text = (new_instance_ == 0 ? "" : formatted("# instance: {}\n", new_instance_)) + update.text;
    write_file(target, earlier && fs::is_regular_file(earlier->path())
                           ? saved_like(earlier->path(), Baseline::size_limit, text)
                           : text);
    report.baseline_changes = update.changes;
    report.written_baseline = target;
  } catch (const std::runtime_error& error) {
    report.problems.emplace_back(error.what());
  }
}

std::vector<std::string> missing_devices(const GateOptions& options, const std::vector<DeviceIdentity>& devices) {
  if (!fs::is_directory(options.baseline)) return {};
  std::vector<std::string> missing;
  for (const Baseline& baseline : Baseline::all_in(options.baseline)) {
    const auto fits = [&](const DeviceIdentity& device) { return baseline.admits(device); };
    const auto present = static_cast<size_t>(std::count_if(devices.begin(), devices.end(), fits));
    if (baseline.passes().empty() || present >= std::max<size_t>(baseline.instance(), 1)) continue;
    missing.push_back(
        formatted("{} records passes of {}, which is gone. If that is meant, name a device with --device, or "
                  "remove the file.",
                  baseline.path().string(), baseline.device_named()));
  }
  return missing;
}

void require_some_pass(const GateOptions& options, Overview& overview) {
  const auto is_excused = [](const RunReport* run) { return has_any_pass(*run) || run->is_small_share; };
  if (fs::is_directory(options.baseline) && std::none_of(overview.runs.begin(), overview.runs.end(), is_excused))
    overview.problems.emplace_back("No case passed on any device, so the gate has nothing to vouch for.");
}

}  // namespace clvet::internal
