#pragma once

// Oclgrind does not check arithmetic. These edits of a kernel's unoptimised LLVM IR make it do so.

#include "harness/check/ir_editor.hpp"

namespace clvet::internal {

/// Guards the operations that can be undefined behaviour.
Instrumented guarding_undefined(const std::string& ir);
/// Guards those whose result can be any value, and makes it another than Oclgrind's.
Instrumented guarding_unspecified(const std::string& ir);

inline constexpr size_t rounding_variants = 5;
/// Gives inexact floating-point operations a little more error than the specification allows, in directions that
/// depend on the variant. The last flushes denormals and changes NaNs instead.
std::string rounding_otherwise(const std::string& ir, size_t variant);

/// Whether no atomic's result is used, and all are of one kind whose order makes no difference.
bool atomics_commute(const std::string& ir);

}  // namespace clvet::internal
