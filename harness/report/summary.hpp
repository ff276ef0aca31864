#pragma once

#include <string>

#include "harness/gate/triage.hpp"

namespace clvet::internal {

/// A line for each device, under the verdict on them all.
std::string summary_of(const Overview& overview);
/// A line that says what is unexpected about a case.
std::string headline(const Judged& judged);

/// How a new cause stands against the baseline: "regression", "not in the baseline". It is empty without one.
std::string novelty_of(const CauseGroup& cause, const RunReport& report);

}  // namespace clvet::internal
