#pragma once

#include "harness/app/options.hpp"

namespace clvet {

/// `clvet run`, and each suite's own executable. Returns the exit code.
int execute(const RunOptions& options);

}  // namespace clvet
