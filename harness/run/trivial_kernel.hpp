#pragma once

#include "harness/suite/test.hpp"

namespace clvet::internal {

/// A case that any working device passes. It is in no suite, and never has a result of its own.
const Case& trivial_kernel();

}  // namespace clvet::internal
