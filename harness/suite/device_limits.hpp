#pragma once

// A device must not escape a test by reporting a limit that the specification does not allow.

#include <string_view>

#include "harness/suite/fixture.hpp"

namespace clvet {

inline constexpr std::string_view limit_rule = "limits.minimum";

/// A limit is missing or below its minimum. This breaks `limit_rule`, whatever the case is about.
struct IllegalLimit : Mismatch {
  explicit IllegalLimit(const std::string& message) : Mismatch(message) { kind = Kind::value; }
};

/// Throws IllegalLimit unless the answer to this query of minimum_table() is legal. Call it before a case skips or
/// does less because of a limit.
void require_legal_limit(const Workbench& bench, cl_device_info query);
/// The same for local memory, of which the case's kernel is said to use `used_bytes` by itself.
void require_legal_local_memory(const Workbench& bench, size_t used_bytes);
/// The same for any number that a call gave.
void require_at_least(const Workbench& bench, const std::string& what, const Traced<cl_ulong>& actual,
                      cl_ulong least);

}  // namespace clvet
