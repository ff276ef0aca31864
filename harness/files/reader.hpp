#pragma once

#include <filesystem>

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// Whether an `arg_out` may leave its values out.
enum class UnknownOutputs { refused, allowed };

/// Whether the name ends in .cl or .program_test, in any letter case.
bool is_test_file_name(const std::filesystem::path& path);

/// The same however the way to the file's folder is spelled.
std::filesystem::path full_path_of(const std::filesystem::path& file);

/// Throws UsageError, with the file, the line and what was expected there.
TestFile read_test_file(const std::filesystem::path& path, UnknownOutputs unknown = UnknownOutputs::refused);

}  // namespace clvet::internal
