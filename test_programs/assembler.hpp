#pragma once

// A small assembler for the SPIR-V that this suite writes.

#include <string>

#include "harness/cl/api.hpp"
#include "harness/data/host_array.hpp"

namespace clvet::programs {

/// Takes one instruction to a line, in the usual notation, with `;` before a comment. A constant is a whole number,
/// which for a floating-point type gives its bits.
///
/// So that a module can be put together from fragments, the assembler moves each instruction to its section, takes
/// a repeated type for the first, and adds the variables to each entry point as the version demands.
Words assemble(const std::string& assembly, Version version);

}  // namespace clvet::programs
