#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "harness/result/recording.hpp"
#include "harness/run/drivers.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// What the supervisor asks and tells. It makes one call at a time.
struct RunObserver {
  /// Whether a failure is one that no baseline or list of flakes knows, and so worth the time of further runs.
  std::function<bool(const Result&)> is_unknown;
  /// Writes a reproducer into the folder that the result names. Unlike the others, any thread may call it at any
  /// time.
  std::function<void(const Result&, const Recording&)> recorded;
  /// Comes before a batch is built.
  std::function<void(const Cases&)> starting;
  /// Returns whether to go on.
  std::function<bool(Result)> finished;
};

struct Workload {
  Cases cases;
  /// Generated tests that get further cases, numbered from `first_number`, until the run's duration is over.
  std::set<std::string> endless_tests{};
  size_t first_number = 0;
  /// Cases with kernels that have passed on the device before.
  Cases witnesses{};
};

/// Why a run ended early.
struct Stop {
  std::string reason;
  bool is_device_lost = false;
};

/// What a case needs and the device lacks, if anything.
std::optional<Feature> missing_feature(const Case& test_case, const DeviceIdentity& device);

/// Runs the cases in parallel workers, without loading the driver itself.
std::optional<Stop> supervise(const Workload& workload, const FoundDevice& device, const RunSettings& settings,
                              const RunObserver& observer);

}  // namespace clvet::internal
