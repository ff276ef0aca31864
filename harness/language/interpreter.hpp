#pragma once

#include "harness/clvet.hpp"
#include "harness/language/memory.hpp"

namespace clvet::language {

/// Runs a kernel on the host, and gives the contents of its global buffers afterwards. Throws Rejected if its
/// result is not defined: a race, a barrier or copy that work-items disagree on, an uninitialised read, an access
/// out of bounds, inexact or overflowing arithmetic, or a loop that does not end.
Buffers interpret(const Node& program, const Range& range, const Buffers& buffers);

}  // namespace clvet::language
