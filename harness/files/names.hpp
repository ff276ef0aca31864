#pragma once

// A case of a test file is named file_FOLDER__FILE__TEST. No part has two underscores in a row, so the names of
// different files never meet.

#include <filesystem>
#include <string>
#include <vector>

#include "harness/files/test_file.hpp"

namespace clvet::internal {

inline constexpr std::string_view file_case_prefix = "file_";
inline constexpr std::string_view name_separator = "__";

/// The names that a file can have, from the usual one to one that no other path gives. `path` is absolute.
std::vector<std::string> names_for(const std::filesystem::path& path);

/// Gives each file the first of its names that no other has. A file takes a later one if a case in `wanted` has
/// that, so that it can be run again without the others.
void name_files(std::vector<TestFile>& files, const std::vector<std::string>& wanted);

/// Gives each test its label.
void label_tests(std::vector<FileTest>& tests);

}  // namespace clvet::internal
