#pragma once

#include <string>

#include "harness/result/result.hpp"

namespace clvet::internal {

/// The address of the first section that a rule names, or nothing if that is in no document of Khronos's.
std::string specification_link(const CitedRule& rule);

}  // namespace clvet::internal
