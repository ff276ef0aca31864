#pragma once

#include <cstddef>

namespace clvet::os {

/// How much of this process is in physical memory now, or 0 if the system does not say.
size_t resident_bytes();

}  // namespace clvet::os
