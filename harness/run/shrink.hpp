#pragma once

#include <functional>
#include <optional>

#include "harness/result/result.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/test.hpp"

namespace clvet::internal {

/// Takes one valid candidate after another that still has the same kind of trouble, until none is left or the time
/// is up. Gives the result of the last, or nothing if there was none. `attempt` gives nothing to stop early.
std::optional<Result> shrink(const Case& failing, const Result& failure, os::Seconds limit,
                             const std::function<std::optional<Result>(const Case&)>& attempt);

}  // namespace clvet::internal
