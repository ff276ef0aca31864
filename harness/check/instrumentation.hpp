#pragma once

// Oclgrind does not check arithmetic. These edits of a kernel's unoptimised LLVM IR make it do so.

#include <optional>
#include <string>
#include <vector>

namespace clvet::internal {

/// An operation that is guarded, and its line in the source.
struct Hazard {
  std::string kind;
  size_t line;
};

struct Instrumented {
  std::string ir;
  /// When hazard N strikes, the kernel reads from the invalid address `first_hazard_address` + N.
  std::vector<Hazard> hazards;
};

inline constexpr size_t first_hazard_address = 0xc1000000;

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
