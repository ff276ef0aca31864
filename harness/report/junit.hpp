#pragma once

#include "harness/data/text_file.hpp"
#include "harness/gate/verdict.hpp"

namespace clvet::internal {

/// What fails the gate is a failure or an error here, and a known failure is skipped.
void write_junit(const Overview& overview, const Append& append);

}  // namespace clvet::internal
