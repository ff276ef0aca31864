#include "harness/run/supervisor.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "harness/os/system.hpp"
#include "harness/run/batch_runner.hpp"
#include "harness/run/batches.hpp"
#include "harness/run/investigator.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet {
namespace {

std::optional<Feature> missing_feature(const Case& test_case, const DeviceIdentity& device) {
  Features needs = test_case.traits.needs;
  if (test_case.write) needs.insert(Feature::compiler);
  // The last is the most particular: a test of half pipes is skipped for want of pipes.
  const auto missing = std::find_if(needs.rbegin(), needs.rend(), [&](Feature feature) {
    return std::count(device.features.begin(), device.features.end(), feature_info(feature).name) == 0;
  });
  return missing == needs.rend() ? std::nullopt : std::optional(*missing);
}

class Supervisor {
 public:
  Supervisor(const FoundDevice& device, const RunSettings& settings, const RunObserver& observer)
      : device_(device), settings_(settings), observer_(observer) {}

  std::optional<std::string> run(const Cases& cases) {
    Cases runnable;
    for (const Case* each : cases) {
      if (const std::optional<Feature> missing = missing_feature(*each, device_.identity)) {
        const std::string reason = "needs " + std::string(feature_info(*missing).description);
        finish(result_for(*each, {.status = Status::skip, .message = reason}));
      } else {
        runnable.push_back(each);
      }
    }
    batches_ = plan_batches(runnable);
    {
      std::vector<std::jthread> helpers;
      const size_t jobs = settings_.in_process ? 1 : std::min(settings_.jobs, batches_.size());
      while (helpers.size() + 1 < jobs) helpers.emplace_back([this] { work(); });
      work();
    }
    if (finished_ == cases.size()) return {};
    return stop_reason_.value_or("The run was interrupted");
  }

 private:
  bool cancelled() const { return stopping_ || os::interrupt_signal() != 0; }

  void stop(const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    if (!stopping_.exchange(true)) stop_reason_ = reason;
  }

  void finish(Result result) {
    const std::scoped_lock lock(mutex_);
    if (stopping_) return;
    try {
      if (!observer_.finished(std::move(result))) stop("The run stopped at its first failure");
      ++finished_;
    } catch (const std::system_error& error) {
      stop(error.what());
    }
  }

  bool is_news(const Result& result) {
    const std::scoped_lock lock(mutex_);
    return observer_.is_news(result);
  }

  void work() {
    try {
      Worker worker(device_, settings_, [this] { return cancelled(); });
      BatchRunner runner(worker, settings_.repeat, [&](const Case& test_case, Result result) {
        if (result.status > Status::skip) investigator_.investigate(test_case, result, is_news(result));
        finish(std::move(result));
      });
      for (size_t next = next_batch_++; next < batches_.size(); next = next_batch_++) runner.run(batches_[next]);
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      stop(error.what());
    }
  }

  const FoundDevice& device_;
  const RunSettings& settings_;
  const RunObserver& observer_;
  Investigator investigator_{device_, settings_, [this] { return cancelled(); }};
  std::vector<Cases> batches_;
  std::atomic<size_t> next_batch_ = 0;
  std::atomic<bool> stopping_ = false;

  std::recursive_mutex mutex_;
  std::optional<std::string> stop_reason_;
  size_t finished_ = 0;
};

}  // namespace

std::optional<std::string> supervise(const Cases& cases, const FoundDevice& device, const RunSettings& settings,
                                     const RunObserver& observer) {
  return Supervisor(device, settings, observer).run(cases);
}

}  // namespace clvet
