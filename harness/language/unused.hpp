#pragma once

#include "harness/language/syntax.hpp"

namespace clvet::language {

/// Removes the variables, helpers, parameters and types that `original` used and `program` no longer does, with the
/// assignments to them. Each step of shrinking costs a build, and this saves a step for each of them.
void remove_newly_unused(Node& program, const Node& original);

}  // namespace clvet::language
