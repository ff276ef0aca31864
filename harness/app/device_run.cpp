#include "harness/app/device_run.hpp"

#include <algorithm>
#include <iostream>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"
#include "harness/report/console.hpp"
#include "harness/report/report_files.hpp"
#include "harness/repro/reproducer.hpp"
#include "harness/run/in_flight.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/run/worker.hpp"
#include "harness/suite/rules.hpp"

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

RunHeader header_of(const RunOptions& options, const FoundDevice& device, const Plan& plan) {
  std::vector<std::string> suites;
  for (const Case& each : all_cases()) {
    if (suites.empty() || suites.back() != each.suite) suites.emplace_back(each.suite);
  }
  std::vector<std::string> required;
  for (const Feature feature : options.required) required.emplace_back(feature_info(feature).name);
  const Selection& selection = options.selection;
  return {.clvet = CLVET_VERSION,
          .seed = options.settings.seed,
          .elements = options.settings.elements,
          .build_options = options.settings.build_options,
          .selection = {suites, selection.patterns, selection.excluded, tier_name(selection.tier),
                        plan.skips.expressions()},
          .cases = plan.cases.size(),
          .device = device.identity,
          .driver = device.driver.file,
          .shard = options.shard,
          .repeat = options.settings.repeat,
          .duration = options.settings.duration.count(),
          .required = required,
          .rules = covered_rules()};
}

void require_same_run(const RunHeader& earlier, const RunHeader& now, const std::filesystem::path& folder) {
  std::string difference = difference_between(earlier, now);
  if (difference.empty() && earlier.shard != now.shard) difference = formatted("shard {}", earlier.shard);
  if (difference.empty() && earlier.cases != now.cases) difference = counted(earlier.cases, "case");
  if (!difference.empty())
    throw UsageError(formatted("cannot resume {}: that run had {}", folder.string(), difference));
}

/// The first failure after the last pass may be what lost the device. Those after it never had a chance.
size_t count_before_loss(const std::vector<Result>& results) {
  const auto last_pass = std::find_if(results.rbegin(), results.rend(),
                                      [](const Result& each) { return each.status == Status::pass; });
  const auto first_failure =
      std::find_if(last_pass.base(), results.end(), [](const Result& each) { return each.status > Status::skip; });
  return std::min(results.size(), static_cast<size_t>(first_failure - results.begin()) + 1);
}

}  // namespace

std::map<std::string, size_t> Plan::cases_per_test() const {
  std::map<std::string, size_t> counts;
  for (const Case* each : cases) ++counts[each->test];
  return counts;
}

DeviceRun::DeviceRun(RunOptions options, FoundDevice device, const Plan& plan, Gate gate,
                     const std::vector<std::string>& unloaded)
    : options_(std::move(options)), device_(std::move(device)), plan_(plan), gate_(std::move(gate)) {
  if (!options_.output.empty()) results_.emplace(options_.output, options_.earlier);
  const StoredRun* const resumed = results_ && results_->resumed() ? &*results_->resumed() : nullptr;
  if (resumed != nullptr && options_.has_random_seed) options_.settings.seed = resumed->header.seed;
  report_ = {.header = header_of(options_, device_, plan_), .baseline = gate_.baseline_path()};
  report_.header.unloaded = unloaded;
  if (resumed == nullptr) return;
  require_same_run(resumed->header, report_.header, options_.output);
  if (!resumed->is_complete && InFlightCases::records_lost_device(options_.output))
    results_->keep_resumed(count_before_loss(resumed->results));
}

void DeviceRun::begin() {
  if (!results_) return;
  options_.settings.reproducers = options_.output / "repro";
  if (options_.earlier == Earlier::overwrite) std::filesystem::remove_all(options_.settings.reproducers);
  remove_reports(options_.output);
  // Were this run to die before the device's turn, an older run's log would be taken for its own.
  if (!results_->resumed()) InFlightCases(options_.output, false).remove();
  results_->begin(report_.header);
}

bool DeviceRun::record(Console& console, Result result) {
  if (results_) results_->add(result);
  console.show(report_.cases.emplace_back(gate_.judged(std::move(result))));
  return !(options_.fail_fast && is_unexpected(report_.cases.back().verdict));
}

std::set<std::string> DeviceRun::take_over(Console& console, Cases& witnesses) {
  std::set<std::string> finished;
  for (Result& result : results_->resumed()->results) {
    finished.insert(result.name);
    const Case* const passed =
        result.status == Status::pass && witnesses.size() < 2 ? find_case(result.name) : nullptr;
    if (passed != nullptr && passed->write) witnesses.push_back(passed);
    console.show(report_.cases.emplace_back(gate_.judged(std::move(result))));
  }
  return finished;
}

std::optional<Stop> DeviceRun::run_cases(Console& console) {
  const bool resumes = results_ && results_->resumed();
  Cases witnesses;
  std::set<std::string> finished = resumes ? take_over(console, witnesses) : std::set<std::string>{};
  if (resumes && results_->resumed()->is_complete) return {};
  std::optional<InFlightCases> log;
  if (results_) log.emplace(options_.output, resumes);

  Cases open = plan_.cases;
  for (const std::string& name : log ? log->started() : std::set<std::string>{}) {
    const Case* const fresh = finished.contains(name) ? nullptr : find_case(name);
    if (fresh != nullptr && std::count(open.begin(), open.end(), fresh) == 0) open.push_back(fresh);
  }
  Cases suspects;
  Cases rest;
  for (const Case* each : open) {
    if (!finished.insert(each->name).second) continue;
    if (plan_.skips.contains(each->name)) {
      record(console, result_for(*each, {.status = Status::skip, .message = std::string(listed_skip)}));
    } else if (log && log->was_started_alone(*each)) {
      record(console,
             blamed(*each, {.status = Status::crash,
                            .message = "the run died twice in this case, the second time with no other running"}));
    } else {
      (log && log->was_started(*each) ? suspects : rest).push_back(each);
    }
  }

  bool is_alone = true;
  const RunObserver observer{
      .is_unknown = [&](const Result& result) { return !is_tolerated(gate_.judged(result).verdict); },
      .recorded =
          [&](const Result& result, const Recording& recording) {
            write_reproducer(result.reproducer, result, recording, device_.identity,
                             options_.settings.timeout.count());
          },
      .starting =
          [&](const Cases& batch) {
            if (!log) return;
            results_->sync();
            log->start(batch, is_alone);
          },
      .finished = [&](Result result) { return record(console, std::move(result)); }};
  std::optional<Stop> stop;
  for (auto next = suspects.begin(); next != suspects.end() && !stop; ++next)
    stop = supervise({{*next}}, device_, options_.settings, observer);
  is_alone = false;
  if (!stop)
    stop = supervise({rest, endless_tests(), first_fresh_number(finished), witnesses}, device_, options_.settings,
                     observer);
  if (log) stop && stop->is_device_lost ? log->record_lost_device() : log->remove();
  return stop;
}

std::set<std::string> DeviceRun::endless_tests() const {
  std::set<std::string> tests;
  for (const Case* each : plan_.cases) {
    if (each->numbered && options_.settings.duration.count() > 0 && !plan_.skips.contains(each->name))
      tests.insert(each->test);
  }
  return tests;
}

size_t DeviceRun::first_fresh_number(const std::set<std::string>& taken) const {
  // Past the listed cases, and far apart for different seeds and shards.
  size_t first =
      (options_.settings.seed % 1'000'000'000 + 1) * 1'000'000 + (options_.shard.index - 1) * 2'000'000'000'000'000;
  for (const std::string& name : taken) {
    const size_t number = std::strtoull(name.c_str() + name.rfind('_') + 1, nullptr, 10);
    first = std::max(first, number + 1);
  }
  return first;
}

void DeviceRun::execute() {
  const auto start = std::chrono::steady_clock::now();
  std::map<std::string, size_t> cases_per_test = plan_.cases_per_test();
  for (const std::string& test : endless_tests()) cases_per_test[test] = SIZE_MAX;
  Console console(std::cout, os::terminal_width(), report_, cases_per_test);

  std::optional<Stop> stop;
  try {
    stop = run_cases(console);
    if (!stop && results_) results_->complete();
  } catch (const std::system_error& error) {
    stop = Stop{error.what()};
  }
  report_.is_complete = !stop;
  if (stop) {
    const size_t left = plan_.cases.size() - std::min(plan_.cases.size(), report_.cases.size());
    report_.problems.push_back(
        concat(stop->reason, '.', left == 0 ? "" : formatted(" {} did not run.", counted(left, "case"))));
  }

  const auto can_run = [&](const Case* each) {
    return !missing_feature(*each, device_.identity) && !plan_.skips.contains(each->name);
  };
  const bool is_idle_share =
      options_.shard.count > 1 && std::any_of(plan_.selected.begin(), plan_.selected.end(), can_run);
  gate_.conclude(report_,
                 options_.shard.index == 1 ? std::vector{report_.header.selection} : std::vector<SelectionRecord>{},
                 is_idle_share);
  try {
    if (results_) write_reports(options_.output, {{&report_}});
  } catch (const std::system_error& error) {
    report_.problems.emplace_back(error.what());
  }
  report_.seconds = os::Seconds(std::chrono::steady_clock::now() - start).count();
  console.finish();
}

}  // namespace clvet::internal
