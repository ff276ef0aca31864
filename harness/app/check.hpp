#pragma once

#include "harness/app/options.hpp"

namespace clvet::internal {

/// `clvet check`.
int execute(const CheckOptions& options);

}  // namespace clvet::internal
