#pragma once

#include <mutex>

#include "harness/run/worker.hpp"

namespace clvet::internal {

/// Tells a device that has stopped working from a stretch of failing cases, by running again what has passed.
/// Without it, a wedged GPU that still opens would cost every remaining case its whole time limit.
class DeviceHealthCheck {
 public:
  DeviceHealthCheck(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled)
      : device_(device), settings_(settings), cancelled_(std::move(cancelled)) {}

  /// Takes each result. Throws DeviceLost. Any thread may call this.
  void observe(const Case& test_case, Status status);

 private:
  static constexpr size_t first_patience = 8;

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  std::mutex mutex_;
  /// The first and the latest case with a kernel that passed.
  Cases witnesses_;
  size_t trouble_ = 0;
  size_t patience_ = first_patience;
};

}  // namespace clvet::internal
