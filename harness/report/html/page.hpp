#pragma once

#include <string>

#include "harness/gate/verdict.hpp"

namespace clvet::internal::html {

/// One file that loads nothing and has no script, since CI servers often forbid both. It stays quick because a
/// browser lays out nothing that is inside a closed <details>.
std::string page(const Overview& overview);

}  // namespace clvet::internal::html
