#pragma once

// Which entry points newer than OpenCL 1.2 this process can call. A process tests one device.

#include <string_view>

#include "harness/cl/device.hpp"

namespace clvet::internal {

/// From now on a KHR function of this device stands in for the core one that the device or the loader lacks.
void use_aliases_of(const Device& device);

bool is_called_by_alias(std::string_view name);
/// Whether libOpenCL has the function, or an alias stands in for it.
bool is_callable(std::string_view name);

}  // namespace clvet::internal
