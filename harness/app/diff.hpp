#pragma once

#include "harness/app/options.hpp"

namespace clvet {

/// `clvet diff`.
int execute(const DiffOptions& options);

}  // namespace clvet
