#include "harness/run/supervisor.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <queue>
#include <set>
#include <thread>

#include "harness/data/text.hpp"
#include "harness/os/system.hpp"
#include "harness/run/batch_runner.hpp"
#include "harness/run/batches.hpp"
#include "harness/run/device_health.hpp"
#include "harness/run/investigator.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

constexpr size_t fresh_cases_per_test = 16;

class Supervisor {
 public:
  Supervisor(const FoundDevice& device, const RunSettings& settings, const RunObserver& observer)
      : device_(device), settings_(settings), observer_(observer) {}

  std::optional<Stop> run(const Workload& workload) {
    for (const Case* each : workload.witnesses) health_.observe(*each, Status::pass);
    plan(workload.cases);
    endless_tests_ = workload.endless_tests;
    next_number_ = workload.first_number;
    {
      std::vector<std::jthread> helpers;
      const size_t useful = endless_tests_.empty() ? batches_.size() : settings_.jobs;
      const size_t jobs = settings_.in_process ? 1 : std::min(settings_.jobs, useful);
      while (helpers.size() + 1 < jobs) helpers.emplace_back([this] { work(); });
      work();
    }
    if (unfinished_ == 0 && !(cancelled() && has_time_for_more())) return {};
    return stop_;
  }

 private:
  void plan(const Cases& cases) {
    unfinished_ += cases.size();
    Cases runnable;
    for (const Case* each : cases) {
      if (const std::optional<Feature> missing = missing_feature(*each, device_.identity)) {
        const std::string reason = "needs " + std::string(feature_info(*missing).description);
        finish(result_for(*each, {.status = Status::skip, .message = reason}));
      } else {
        runnable.push_back(each);
      }
    }
    for (Cases& batch : plan_batches(runnable)) batches_.push(std::move(batch));
  }

  bool has_time_for_more() const {
    return !endless_tests_.empty() && std::chrono::steady_clock::now() - start_ < settings_.duration;
  }

  std::optional<Cases> next_batch() {
    const std::scoped_lock lock(mutex_);
    if (batches_.empty() && has_time_for_more() && !cancelled()) {
      Cases fresh;
      for (const size_t end = next_number_ + fresh_cases_per_test; next_number_ < end; ++next_number_) {
        for (const std::string& name : endless_tests_) fresh.push_back(find_case(concat(name, '_', next_number_)));
      }
      plan(fresh);
    }
    if (batches_.empty() || cancelled()) return {};
    Cases batch = std::move(batches_.front());
    batches_.pop();
    observer_.starting(batch);
    return batch;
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

  bool is_unknown(const Result& result) {
    const std::scoped_lock lock(mutex_);
    return observer_.is_unknown(result);
  }

  void work() {
    try {
      Worker worker(device_, settings_, [this] { return cancelled(); });
      BatchRunner runner(worker, settings_.repeat, [&](const Case& test_case, Result result) {
        if (result.status > Status::skip) investigator_.investigate(test_case, result, is_unknown(result));
        const Status status = result.status;
        finish(std::move(result));
        health_.observe(test_case, status);
      });
      while (const std::optional<Cases> batch = next_batch()) runner.run(*batch);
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
  Investigator investigator_{device_, settings_, [this] { return cancelled(); }, observer_.recorded};
  DeviceHealthCheck health_{device_, settings_, [this] { return cancelled(); }};
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::set<std::string> endless_tests_;
  std::atomic<bool> stopping_ = false;

  std::recursive_mutex mutex_;
  Stop stop_{"The run was interrupted"};
  std::queue<Cases> batches_;
  size_t unfinished_ = 0;
  size_t next_number_ = 0;
};

}  // namespace

std::optional<Feature> missing_feature(const Case& test_case, const DeviceIdentity& device) {
  Features needs = test_case.traits.needs;
  if (test_case.write) needs.insert(Feature::compiler);
  // The last is the most particular: a test of half pipes is skipped for want of pipes.
  const auto missing = std::find_if(needs.rbegin(), needs.rend(),
                                    [&](Feature feature) { return !device.offers(feature_info(feature).name); });
  return missing == needs.rend() ? std::nullopt : std::optional(*missing);
}

std::optional<Stop> supervise(const Workload& workload, const FoundDevice& device, const RunSettings& settings,
                              const RunObserver& observer) {
  return Supervisor(device, settings, observer).run(workload);
}

}  // namespace clvet::internal
