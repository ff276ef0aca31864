#pragma once

#include "harness/language/interpreted_kernel.hpp"

namespace clvet::barriers {

/// Whether the kernel with this number may use `double` and `ulong`.
inline bool uses_wide_types(size_t number) { return number % 4 == 3; }

/// A kernel that depends on its number alone, and is free of undefined behaviour at any group size up to 64.
language::InterpretedKernel generate_kernel(size_t number);

}  // namespace clvet::barriers
