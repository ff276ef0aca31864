#pragma once

#include "harness/app/options.hpp"

namespace clvet {

/// `clvet rules`.
int execute(const RulesOptions& options);

}  // namespace clvet
