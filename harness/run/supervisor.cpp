#include "harness/run/supervisor.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/files/cases.hpp"
#include "harness/os/system.hpp"
#include "harness/run/batch_runner.hpp"
#include "harness/run/batches.hpp"
#include "harness/run/blame.hpp"
#include "harness/run/device_health.hpp"
#include "harness/run/investigator.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/suite/program_builder.hpp"

namespace clvet::internal {
namespace {

constexpr size_t fresh_cases_per_test = 16;

class Supervisor {
 public:
  Supervisor(const FoundDevice& device, const RunSettings& settings, const RunObserver& observer,
             const Workload& workload)
      : device_(device),
        settings_(settings),
        observer_(observer),
        investigator_(
            device, settings, [this] { return cancelled(); }, observer.recorded, workload.reproduced) {}

  std::optional<Stop> run(const Workload& workload) {
    plan(workload.cases);
    std::ranges::stable_partition(
        batches_, [&](const Cases& batch) { return std::ranges::any_of(batch, workload.is_known_to_hang); });
    endless_tests_ = workload.endless_tests;
    next_number_ = workload.first_number;
    {
      std::vector<std::jthread> helpers;
      const size_t useful = endless_tests_.empty() ? batches_.size() : settings_.jobs;
      const size_t jobs = settings_.in_process ? 1 : std::min(settings_.jobs, useful);
      has_several_workers_ = jobs > 1;
      while (helpers.size() + 1 < jobs) helpers.emplace_back([this] { work(); });
      work();
    }
    run_postponed_alone();
    if (unfinished_ == 0 && !stop_.is_device_lost && !(cancelled() && has_time_for_more())) return {};
    return stop_;
  }

 private:
  /// Returns the cases that have their results without running.
  Cases plan(const Cases& cases) {
    unfinished_ += cases.size();
    Cases runnable;
    Cases settled;
    for (const Case* each : cases) {
      if (const TestFile* const file = file_of(*each); file != nullptr && !file->refusal.empty()) {
        finish(blamed(*each, {.status = Status::error,
                              .message = file->refusal,
                              .notes = {{std::string(file_note), file->path}},
                              .diagnosis = Diagnosis{.replay = investigator_.replay_command({each->name})}}));
      } else if (const std::string reason = reason_to_skip(*each, device_.identity, settings_); !reason.empty()) {
        finish(result_for(*each, {.status = Status::skip, .message = reason}));
      } else {
        runnable.push_back(each);
        continue;
      }
      settled.push_back(each);
    }
    for (Cases& batch : plan_batches(runnable)) batches_.push_back(std::move(batch));
    return settled;
  }

  /// Another worker may have held the processor that a race needed. A hunt's cases are too many to try twice.
  bool postpone(const Case& test_case, const Result& result) {
    if (!result.lacks_overlap || !has_several_workers_ || endless_tests_.contains(test_case.test)) return false;
    const std::scoped_lock lock(mutex_);
    postponed_.push_back(&test_case);
    return true;
  }

  void run_postponed_alone() {
    has_several_workers_ = false;
    for (Cases& batch : plan_batches(postponed_)) batches_.push_back(std::move(batch));
    if (!postponed_.empty()) work();
  }

  bool has_time_for_more() const {
    return !endless_tests_.empty() && std::chrono::steady_clock::now() - start_ < settings_.duration;
  }

  std::optional<Cases> next_batch() {
    const std::scoped_lock lock(mutex_);
    if (batches_.empty() && has_time_for_more() && !cancelled()) {
      Cases fresh;
      for (const size_t end = next_number_ + fresh_cases_per_test; next_number_ < end; ++next_number_) {
        for (const std::string& test : endless_tests_) {
          const std::string name = concat(test, '_', next_number_);
          fresh.push_back(&fresh_cases_.emplace(name, unlisted_case(name).value()).first->second);
        }
      }
      forget(plan(fresh));
    }
    if (batches_.empty() || cancelled()) return {};
    Cases batch = std::move(batches_.front());
    batches_.pop_front();
    observer_.starting(batch);
    return batch;
  }

  /// A hunt keeps its cases only until they have their results.
  void forget(const Cases& finished) {
    const std::scoped_lock lock(mutex_);
    for (const Case* each : finished) fresh_cases_.erase(std::string(each->name));
  }

  bool cancelled() const { return stopping_ || os::interrupt_signal() != 0; }

  void stop(const std::string& reason, bool is_device_lost = false) {
    const std::scoped_lock lock(mutex_);
    if (!stopping_.exchange(true)) stop_ = {reason, is_device_lost};
  }

  void finish(Result result) {
    const std::scoped_lock lock(mutex_);
    if (stopping_) return;
    try {
      if (!observer_.finished(std::move(result))) stop("The run stopped at its first failure");
      --unfinished_;
    } catch (const std::system_error& error) {
      stop(error.what());
    }
  }

  Interest interest_in(const Result& result) {
    const std::scoped_lock lock(mutex_);
    return result.status > Status::skip ? observer_.interest_in(result) : Interest::none;
  }

  void take(const Case& test_case, Result result) {
    if (postpone(test_case, result)) return;
    const Interest interest = interest_in(result);
    const auto loss = health_.observe(test_case, result, interest == Interest::full);
    if (result.status > Status::skip)
      investigator_.investigate(test_case, result, loss ? Interest::none : interest);
    if (!loss || loss->case_is_suspect) finish(std::move(result));
    if (loss) throw DeviceLost(loss->reason);
  }

  void take_exit_trouble(Result trouble) {
    trouble.diagnosis.edit().replay =
        investigator_.replay_command(std::exchange(trouble.diagnosis.edit().batch, {}));
    const std::scoped_lock lock(mutex_);
    ++unfinished_;
    finish(std::move(trouble));
  }

  void work() {
    try {
      Worker worker(device_, settings_, [this] { return cancelled(); });
      BatchRunner runner(worker, settings_.repeat,
                         [this](const Case& test_case, Result result) { take(test_case, std::move(result)); });
      while (const std::optional<Cases> batch = next_batch()) {
        runner.run(*batch);
        forget(*batch);
      }
      worker.finish();
      if (worker.exit_trouble()) take_exit_trouble(*worker.exit_trouble());
    } catch (const Cancelled&) {
      return;
    } catch (const DeviceLost& loss) {
      stop(loss.what(), true);
    } catch (const std::exception& error) {
      stop(error.what());
    }
  }

  const FoundDevice& device_;
  const RunSettings& settings_;
  const RunObserver& observer_;
  Investigator investigator_;
  DeviceHealthCheck health_{device_, settings_, [this] { return cancelled(); }};
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::set<std::string> endless_tests_;
  bool has_several_workers_ = false;
  std::atomic<bool> stopping_ = false;

  std::recursive_mutex mutex_;
  Stop stop_{"The run was interrupted"};
  std::deque<Cases> batches_;
  std::map<std::string, Case> fresh_cases_;
  Cases postponed_;
  size_t unfinished_ = 0;
  size_t next_number_ = 0;
};

}  // namespace

std::string lack_of_route(const RouteSettings& compilation, const DeviceIdentity& device) {
  if (compilation.route != Route::spir_v && compilation.route != Route::link) return {};
  const FeatureInfo& needed = feature_info(compilation.route == Route::link ? Feature::linker : Feature::spirv);
  if (device.offers(needed.name)) return {};
  return formatted("the {} route needs {}", name_of(compilation.route), needed.description);
}

std::string reason_to_skip(const Case& test_case, const DeviceIdentity& device, const RunSettings& settings) {
  const RouteSettings& compilation = settings.compilation;
  if (std::string lack = lack_of_route(compilation, device); !lack.empty()) return lack;
  if (compilation.is_offline() && test_case.traits.build.tests_front_end)
    return "tests how the driver reads OpenCL C, which an offline compiler does on this route";
  Features needs = test_case.traits.needs;
  if (test_case.write && !compilation.is_offline()) needs.insert(Feature::compiler);
  // The last is the most particular: a test of half pipes is skipped for want of pipes.
  const auto missing = std::find_if(needs.rbegin(), needs.rend(),
                                    [&](Feature feature) { return !device.offers(feature_info(feature).name); });
  if (missing != needs.rend()) return formatted("needs {}", feature_info(*missing).description);
  return test_case.write ? conflict_with_options(test_case.traits, settings.build_options) : "";
}

std::optional<Stop> supervise(const Workload& workload, const FoundDevice& device, const RunSettings& settings,
                              const RunObserver& observer) {
  return Supervisor(device, settings, observer, workload).run(workload);
}

}  // namespace clvet::internal
