#pragma once

#include <fnmatch.h>

#include <string>

namespace clvet::os {

/// Shell wildcards: `*`, `?` and `[...]`.
inline bool glob_matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace clvet::os
