#pragma once

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// The comment that makes a source a test file with these tests. Outputs are written without values.
std::string header_text(const TestFile& file);

/// A test for each kernel in the source, with arguments that suit its parameters. Throws UsageError if there is no
/// kernel, or one has a parameter that a test file cannot give.
std::vector<FileTest> tests_to_start_from(const TestFile& file);

}  // namespace clvet::internal
