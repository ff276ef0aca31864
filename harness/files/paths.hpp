#pragma once

#include <string>
#include <vector>

#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// Takes the paths out of the selection's patterns, lists the cases of the test files there, and selects them.
/// Returns why each file that cannot be read is refused; such a file is a case too, which ends in an error. Throws
/// UsageError for a path that leads to no test file.
std::vector<std::string> add_test_files(Selection& selection);

/// The words that select the cases of one batch on a command line, in any working folder.
std::string words_to_select(const std::vector<std::string>& names);

}  // namespace clvet::internal
