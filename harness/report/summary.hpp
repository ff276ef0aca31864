#pragma once

#include <string>

#include "harness/gate/verdict.hpp"

namespace clvet::internal {

/// A line for each device, under the verdict on them all.
std::string summary_of(const Overview& overview);
/// A line that says what is unexpected about a case.
std::string headline(const Judged& judged);

}  // namespace clvet::internal
