#pragma once

#include "harness/files/test_file.hpp"
#include "harness/files/words.hpp"

namespace clvet::internal {

/// Reads the value of an `arg_in` or an `arg_out`, and adds it to the test. Throws Malformed.
void add_argument(FileTest& test, std::string_view text, size_t line, bool is_output);

}  // namespace clvet::internal
