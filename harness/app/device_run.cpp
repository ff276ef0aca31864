#include "harness/app/device_run.hpp"

#include <algorithm>
#include <iostream>
#include <set>

#include "harness/app/run_header.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/offline/compiler.hpp"
#include "harness/os/system.hpp"
#include "harness/report/console.hpp"
#include "harness/report/report_files.hpp"
#include "harness/repro/bug_report.hpp"
#include "harness/repro/reproducer.hpp"
#include "harness/run/blame.hpp"
#include "harness/run/in_flight.hpp"
#include "harness/run/supervisor.hpp"

namespace clvet::internal {
namespace {

void require_same_run(const RunHeader& earlier, const RunHeader& now, const std::filesystem::path& folder) {
  std::string difference = difference_between(earlier, now);
  if (difference.empty() && earlier.shard != now.shard) difference = formatted("shard {}", earlier.shard);
  if (difference.empty() && earlier.cases != now.cases) difference = counted(earlier.cases, "case");
  if (!difference.empty())
    throw UsageError(formatted("cannot resume {}: that run had {}. --overwrite in place of --resume starts again.",
                               folder.string(), difference));
}

/// The first failure after the last pass may be what lost the device. Those after it never had a chance.
size_t count_before_loss(const std::deque<Result>& results) {
  const auto last_pass = std::find_if(results.rbegin(), results.rend(),
                                      [](const Result& each) { return each.status == Status::pass; });
  const auto first_failure =
      std::find_if(last_pass.base(), results.end(), [](const Result& each) { return each.status > Status::skip; });
  return std::min(results.size(), static_cast<size_t>(first_failure - results.begin()) + 1);
}

/// Cases without a kernel pass even then.
bool translated_nothing(const RunReport& report) {
  bool has_tried = false;
  for (const Judged& judged : report.cases) {
    const Result& result = judged.result;
    const Case* const test_case = find_case(result.name);
    if (test_case != nullptr && test_case->write && result.status != Status::skip) return false;
    has_tried |= result.status == Status::skip && result.message.starts_with(offline_fault_prefix);
  }
  return has_tried;
}

Result second_death(bool machine_went_down) {
  if (machine_went_down)
    return {.status = Status::crash,
            .message = "the machine went down in this case, with no other running",
            .diagnosis = Diagnosis{{Symptom::crash, Phase::call}}};
  return {
      .status = Status::error,
      .message =
          "the run was killed twice in this case. The machine stayed up, so that may be no doing of the driver's"};
}

}  // namespace

DeviceRun::DeviceRun(RunOptions options, FoundDevice device, const Plan& plan, Gate gate,
                     const std::vector<std::string>& unloaded)
    : options_(std::move(options)), device_(std::move(device)), plan_(plan), gate_(std::move(gate)) {
  for (const Case* each : plan_.cases) planned_.insert(each->name);
  if (!options_.output.empty()) results_.emplace(options_.output, options_.earlier);
  const StoredRun* const resumed = results_ && results_->resumed() ? &*results_->resumed() : nullptr;
  if (resumed != nullptr && options_.has_random_seed) options_.settings.seed = resumed->header.seed;
  report_ = {.header = header_of(options_, device_, plan_), .baseline = gate_.baseline_path()};
  report_.header.unloaded = unloaded;
  if (resumed == nullptr) return;
  require_same_run(resumed->header, report_.header, options_.output);
  reopen_cases();
}

void DeviceRun::reopen_cases() {
  StoredRun& earlier = *results_->resumed();
  const size_t results_before = earlier.results.size();
  const size_t required_before = earlier.header.required.size();
  if (!earlier.is_complete && InFlightCases::records_lost_device(options_.output))
    earlier.results.resize(count_before_loss(earlier.results));
  // An error said nothing about the driver, and the host may be well again.
  std::erase_if(earlier.results, [](const Result& each) { return each.status == Status::error; });
  add_missing(earlier.header.required, report_.header.required);
  report_.header.required = earlier.header.required;
  report_.header.date = earlier.header.date;
  if (earlier.results.size() != results_before || earlier.header.required.size() != required_before) {
    results_->rewrite_resumed();
  } else if (earlier.is_complete) {
    report_.notices.push_back(
        formatted("Nothing was run now. These are the results of the run of {}, on the same build of the driver.",
                  earlier.header.date));
  }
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
  result.is_extra = !planned_.contains(result.name);
  // Every worker may go wrong as it exits, and the first tells enough.
  if (result.name == worker_exit_name && std::exchange(has_exit_result_, true)) return true;
  if (results_) results_->add(result);
  const Verdict verdict = judge_and_show(console, std::move(result));
  return !(options_.fail_fast && is_unexpected(verdict));
}

Verdict DeviceRun::judge_and_show(Console& console, Result result) {
  Judged judged = gate_.judged(std::move(result));
  const Verdict verdict = judged.verdict;
  console.show(judged);
  report_.add(std::move(judged));
  return verdict;
}

std::set<std::string> DeviceRun::take_over(Console& console, std::vector<Cause>& reproduced) {
  std::set<std::string> finished;
  for (Result& result : results_->resumed()->results) {
    finished.insert(result.name);
    has_exit_result_ |= result.name == worker_exit_name;
    if (!result.diagnosis->reproducer.empty()) reproduced.push_back(result.diagnosis->cause);
    judge_and_show(console, std::move(result));
  }
  return finished;
}

std::optional<Stop> DeviceRun::run_cases(Console& console) {
  const bool resumes = results_ && results_->resumed();
  std::vector<Cause> reproduced;
  std::set<std::string> finished = resumes ? take_over(console, reproduced) : std::set<std::string>{};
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
      record(console, blamed(*each, second_death(log->machine_went_down())));
    } else {
      (log && log->was_started(*each) ? suspects : rest).push_back(each);
    }
  }

  bool is_alone = true;
  const RunObserver observer{.interest_in =
                                 [&](const Result& result) {
                                   const Judged judged = gate_.judged(result);
                                   if (!is_tolerated(judged.verdict)) return Interest::full;
                                   return public_reports_in(judged.note).empty() ? Interest::none
                                                                                 : Interest::reproducer;
                                 },
                             .recorded =
                                 [&](const Result& result, const Recording& recording) {
                                   write_reproducer(result.diagnosis->reproducer, result, recording, report_.header,
                                                    gate_.judged(result).note, options_.settings.timeout.count());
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
  // With --fail-fast, the first news matters more than the end of the run.
  const auto is_known_to_hang = [&](const Case* each) {
    return !options_.fail_fast && gate_.expects_timeout(*each);
  };
  if (!stop)
    stop = supervise({rest, endless_tests(), first_fresh_number(finished), reproduced, is_known_to_hang}, device_,
                     options_.settings, observer);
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
  CtsTests tests = plan_.tests;
  for (const std::string& test : endless_tests()) tests.case_counts[test] = SIZE_MAX;
  Console console(std::cout, options_.style, report_, tests);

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

  if (const size_t unlisted = report_.size() - report_.cases.size(); unlisted != 0 && results_)
    report_.notices.push_back(formatted("The reports leave out {} that passed or were skipped, which {} has.",
                                        counted(unlisted, "further case"), results_file_name));

  const auto can_run = [&](const Case* each) {
    return reason_to_skip(*each, device_.identity, options_.settings).empty() && !plan_.skips.contains(each->name);
  };
  constexpr std::ptrdiff_t small_share = 10;
  report_.is_small_share = options_.shard.count > 1 &&
                           std::any_of(plan_.selected.begin(), plan_.selected.end(), can_run) &&
                           std::count_if(plan_.cases.begin(), plan_.cases.end(), can_run) <= small_share;
  if (translated_nothing(report_)) {
    const bool is_required = !options_.gate.baseline.empty() || options_.required.contains(Feature::spirv);
    (is_required ? report_.problems : report_.notices)
        .emplace_back("The offline compiler gave the driver no kernel, so the route went untested.");
  }
  gate_.conclude(
      report_, options_.shard.index == 1 ? std::vector{report_.header.selection} : std::vector<SelectionRecord>{});
  try {
    if (results_) write_reports(options_.output, {{&report_}});
  } catch (const std::system_error& error) {
    report_.problems.emplace_back(error.what());
  }
  report_.seconds = os::Seconds(std::chrono::steady_clock::now() - start).count();
  console.finish();
}

}  // namespace clvet::internal
