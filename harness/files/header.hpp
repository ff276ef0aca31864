#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// Where a header says that the program is.
struct ProgramPlace {
  size_t line;
  bool is_binary;
  /// Another file, or else the lines after `line` and before `end_line`.
  std::string file{};
  size_t end_line = 0;
};

/// Reads `[config]` and the `[test]` sections into `file`. `lines` start at the file's first. Throws Malformed.
std::optional<ProgramPlace> read_header(const std::vector<std::string>& lines, TestFile& file);

}  // namespace clvet::internal
