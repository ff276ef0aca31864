#pragma once

#include <string>

#include "harness/report/verdict.hpp"

namespace clvet::html {

/// One file that loads nothing and has no script, since CI servers often forbid both. It stays quick because a
/// browser lays out nothing that is inside a closed <details>.
std::string page(const Overview& overview);

}  // namespace clvet::html
