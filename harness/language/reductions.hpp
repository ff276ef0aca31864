#pragma once

#include <optional>

#include "harness/language/syntax.hpp"

namespace clvet::language {

/// The program with one thing removed or simplified, the boldest changes first, or nothing past the last.
/// It may well be invalid: the interpreter decides. `program` itself must compile.
std::optional<Node> reduced(const Node& program, size_t index, Dialect dialect);

}  // namespace clvet::language
