#pragma once

#include <string>

#include "harness/gate/verdict.hpp"

namespace clvet::internal {

struct ConsoleStyle {
  /// In columns, or 0 for lines of any length.
  size_t width = 0;
  bool has_colour = false;
  /// Every case in full, in place of one screen.
  bool is_verbose = false;
};

/// What the console says when a run is over: causes, features, skips and the verdict.
std::string closing_text(const RunReport& report, const ConsoleStyle& style);

}  // namespace clvet::internal
