#pragma once

#include <string>
#include <vector>

#include "harness/suite/registry.hpp"

namespace clvet {

using Cases = std::vector<const Case*>;

struct Selection {
  /// Globs, or the leading words of names. None selects everything.
  std::vector<std::string> patterns;
  std::vector<std::string> excluded;
  Tier tier = Tier::standard;
};

/// The selected cases, in the order of all_cases(). A case named in full is selected whatever its tier.
/// Throws UsageError, with near names, for a pattern that matches nothing.
Cases select_cases(const Selection& selection);

}  // namespace clvet
