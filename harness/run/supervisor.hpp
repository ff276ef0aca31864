#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/run/drivers.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/selection.hpp"

namespace clvet {

/// What the supervisor asks and tells. It makes one call at a time.
struct RunObserver {
  /// Whether a result is news, and so worth the time of further runs.
  std::function<bool(const Result&)> is_news;
  /// Returns whether to go on.
  std::function<bool(Result)> finished;
};

/// Runs the cases in parallel workers, without loading the driver itself.
/// Returns why it stopped early, unless every case finished.
std::optional<std::string> supervise(const Cases& cases, const FoundDevice& device, const RunSettings& settings,
                                     const RunObserver& observer);

}  // namespace clvet
