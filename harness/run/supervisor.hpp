#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "harness/result/recording.hpp"
#include "harness/run/drivers.hpp"
#include "harness/run/investigator.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// What the supervisor asks and tells. It makes one call at a time.
struct RunObserver {
  /// How much further work a failure is worth.
  std::function<Interest(const Result&)> interest_in;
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
  /// The causes that have reproducers already.
  std::vector<Cause> reproduced{};
  /// The batches of such cases start first, so that the other workers have work while they wait.
  std::function<bool(const Case*)> is_known_to_hang = [](const Case*) { return false; };
};

/// Why a run ended early.
struct Stop {
  std::string reason;
  bool is_device_lost = false;
};

/// Why a case cannot run on the device or with the build options, or nothing if it can.
std::string reason_to_skip(const Case& test_case, const DeviceIdentity& device, const RunSettings& settings);

/// Runs the cases in parallel workers, without loading the driver itself.
std::optional<Stop> supervise(const Workload& workload, const FoundDevice& device, const RunSettings& settings,
                              const RunObserver& observer);

/// Why the device cannot take the route at all, as a skip's message, or nothing if it can.
std::string lack_of_route(const RouteSettings& compilation, const DeviceIdentity& device);

}  // namespace clvet::internal
