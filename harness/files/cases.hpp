#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/files/test_file.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// A case for each test, in their order, or one for a file that has none or was refused. They keep the file alive,
/// and a Worker can run them whether or not they are listed. The first call adds their rules, so make it before
/// other threads start.
std::vector<Case> cases_of(TestFile file);

/// Null unless the case is of a test file.
const TestFile* file_of(const Case& test_case);

inline constexpr std::string_view file_suite = "files";
/// The note of a failure that holds its file's path.
inline constexpr std::string_view file_note = "file";

/// All that a worker needs to make these cases of one file again. It never reads the file, which may have changed.
std::string packed(const Cases& cases);
std::vector<Case> unpacked(const std::string& text);

}  // namespace clvet::internal
