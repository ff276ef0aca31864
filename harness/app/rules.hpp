#pragma once

#include "harness/app/options.hpp"

namespace clvet::internal {

/// `clvet rules`.
int execute(const RulesOptions& options);

}  // namespace clvet::internal
