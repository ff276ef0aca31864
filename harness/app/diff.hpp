#pragma once

#include "harness/app/options.hpp"

namespace clvet::internal {

/// `clvet diff`.
int execute(const DiffOptions& options);

}  // namespace clvet::internal
