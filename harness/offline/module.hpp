#pragma once

#include <string>

#include "harness/offline/target.hpp"

namespace clvet::internal {

/// Why the device need not take a SPIR-V module, even if a validator does. Empty if there is no such reason.
std::string objection_to(const std::string& module, const Target& target);

/// llvm-spirv gives a module the oldest version that fits it, which a device need not list. This raises it to the
/// next that is listed, as far as that changes no meaning.
void raise_to_listed_version(std::string& module, const Target& target);

}  // namespace clvet::internal
