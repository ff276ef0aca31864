#include "harness/app/device_run.hpp"

#include <algorithm>
#include <iostream>

#include "harness/data/text.hpp"
#include "harness/os/system.hpp"
#include "harness/report/console.hpp"
#include "harness/run/supervisor.hpp"

namespace clvet {
namespace {

RunHeader header_of(const RunOptions& options, const FoundDevice& device, const Cases& cases) {
  std::vector<std::string> suites;
  for (const Case& each : all_cases()) {
    if (suites.empty() || suites.back() != each.suite) suites.emplace_back(each.suite);
  }
  const Selection& selection = options.selection;
  return {.clvet = CLVET_VERSION,
          .seed = options.settings.seed,
          .elements = options.settings.elements,
          .build_options = options.settings.build_options,
          .selection = {suites, selection.patterns, selection.excluded, tier_name(selection.tier)},
          .cases = cases.size(),
          .device = device.identity,
          .driver = device.driver.file};
}

}  // namespace

DeviceRun::DeviceRun(RunOptions options, FoundDevice device, Cases cases)
    : options_(std::move(options)),
      device_(std::move(device)),
      cases_(std::move(cases)),
      report_{header_of(options_, device_, cases_)} {
  if (!options_.baseline.empty()) baseline_ = Baseline::for_device(options_.baseline, device_.identity);
  if (baseline_) report_.baseline = baseline_->path();
  if (!options_.output.empty()) results_.emplace(options_.output, options_.overwrite);
}

Judged DeviceRun::judged(Result result) const {
  const Expectation* const expected = baseline_ ? baseline_->find(result.name) : nullptr;
  const Verdict verdict = judge(result.status, expected, options_.policy);
  return {std::move(result), verdict, expected == nullptr ? "" : expected->note};
}

const RunReport& DeviceRun::execute() {
  const auto start = std::chrono::steady_clock::now();
  std::map<std::string, size_t> cases_per_test;
  for (const Case* each : cases_) {
    const bool is_endless = each->numbered && options_.settings.duration.count() > 0;
    cases_per_test[each->test] = is_endless ? SIZE_MAX : cases_per_test[each->test] + 1;
  }
  if (results_) {
    results_->begin(report_.header);
    options_.settings.reproducers = options_.output / "repro";
    if (options_.overwrite) std::filesystem::remove_all(options_.settings.reproducers);
  }
  Console console(std::cout, os::terminal_width(), report_, cases_per_test);

  const RunObserver observer{
      .is_news = [&](const Result& result) { return judged(result).verdict != Verdict::known; },
      .finished =
          [&](Result result) {
            if (results_) results_->add(result);
            console.show(report_.cases.emplace_back(judged(std::move(result))));
            return !(options_.fail_fast && is_unexpected(report_.cases.back().verdict));
          }};
  if (const std::optional<std::string> reason = supervise(cases_, device_, options_.settings, observer)) {
    const size_t left = cases_.size() - std::min(cases_.size(), report_.cases.size());
    report_.problems.push_back(
        concat(*reason, '.', left == 0 ? "" : concat(' ', counted(left, "case"), " did not run.")));
  } else {
    report_.is_complete = true;
    if (results_) results_->complete();
  }
  check_run_as_a_whole();
  report_.seconds = os::Seconds(std::chrono::steady_clock::now() - start).count();
  console.finish();
  return report_;
}

void DeviceRun::check_run_as_a_whole() {
  const std::vector<std::string>& features = device_.identity.features;
  for (const Feature feature : options_.required) {
    const FeatureInfo& info = feature_info(feature);
    if (std::count(features.begin(), features.end(), info.name) != 0) continue;
    report_.problems.push_back(
        concat("--require ", info.name, ": the device does not have ", info.description, '.'));
  }
  const auto was_skipped = [](const Judged& each) { return each.result.status == Status::skip; };
  // A folder of baselines serves a mix of devices, some of which may rightly lack all that was selected.
  const bool is_gated = baseline_ && !std::filesystem::is_directory(options_.baseline);
  if (is_gated && std::all_of(report_.cases.begin(), report_.cases.end(), was_skipped)) {
    report_.problems.emplace_back("No case ran, so the baseline has checked nothing.");
  }
}

}  // namespace clvet
