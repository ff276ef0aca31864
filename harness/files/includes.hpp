#pragma once

#include <filesystem>

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// Of a test file or of one that it names. Throws UsageError, also past the limits on bytes and lines.
std::vector<std::string> lines_of(const std::filesystem::path& path);

/// Gives `file` its source: these lines of its `source_path`, with each included file that can be found put in
/// place. Workers, offline compilers and reproducers then need neither those files nor a working folder. Throws
/// UsageError.
void set_source(TestFile& file, const std::vector<std::string>& lines);

}  // namespace clvet::internal
