#pragma once

#include "harness/app/options.hpp"

namespace clvet::internal {

/// `clvet run`, and each suite's own executable. Returns the exit code.
int execute(const RunOptions& options);

}  // namespace clvet::internal
