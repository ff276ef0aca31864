#pragma once

#include <mutex>
#include <set>

#include "harness/run/worker.hpp"

namespace clvet::internal {

/// What goes wrong with a trivial kernel in a new process, if anything does. Wrong data does not count: a device
/// that gives it can be tested, and will be blamed. Throws DeviceLost and Cancelled.
std::optional<Result> trouble_with_trivial_kernel(const FoundDevice& device, RunSettings settings,
                                                  const std::function<bool()>& cancelled);

/// Tells a device or a host that does not work at all from a driver that breaks a rule. Without it, a full disk
/// would be blamed on every rule, and a wedged GPU would cost every remaining case its whole time limit.
class DeviceHealthCheck {
 public:
  DeviceHealthCheck(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled)
      : device_(device), settings_(settings), cancelled_(std::move(cancelled)) {}

  struct Loss {
    std::string reason;
    /// Whether the case at hand may be what took the device down, and so keeps its result.
    bool case_is_suspect;
  };

  /// Takes each result before it is recorded, and runs a trivial kernel when a new cause or a stretch of failures
  /// calls for one. Any thread may call this.
  std::optional<Loss> observe(const Case& test_case, const Result& result, bool is_unknown);

 private:
  static constexpr size_t first_patience = 8;

  bool calls_for_check(const Case& test_case, const Result& result, bool is_unknown);

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  std::mutex mutex_;
  /// The latest case with a kernel that passed.
  std::string last_pass_;
  std::set<std::string> checked_causes_;
  /// Since that pass.
  size_t trouble_ = 0;
  size_t patience_ = first_patience;
};

}  // namespace clvet::internal
