#pragma once

#include <optional>
#include <string>

#include "harness/cl/api.hpp"

namespace clvet::internal {

/// The OpenCL C that build options ask for, if they do.
std::optional<Version> language_in(const std::string& options);

}  // namespace clvet::internal
