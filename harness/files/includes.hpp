#pragma once

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// Gives `file` its source: these lines of its `source_path`, with each included file that can be found put in
/// place. Workers, offline compilers and reproducers then need neither those files nor a working folder. Throws
/// UsageError.
void set_source(TestFile& file, const std::vector<std::string>& lines);

}  // namespace clvet::internal
