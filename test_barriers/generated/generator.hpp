#pragma once

#include "test_barriers/specimen.hpp"

namespace clvet {

/// Whether the kernel with this number may use `double` and `ulong`.
inline bool uses_wide_types(size_t number) { return number % 4 == 3; }

/// A kernel that depends on its number alone, and is free of undefined behaviour at any group size up to 64.
Specimen generate_kernel(size_t number);

}  // namespace clvet
