#pragma once

// Other ways in which a driver may run the same launch.

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// The file's one test, whose groups must be whole, with macros that give each work-item the ids of its opposite.
/// A simulator then runs them from last to first. The launch has one dimension and no offset, since only then does
/// Oclgrind tell all groups apart when it looks for races.
TestFile in_reverse(TestFile file);

/// The file without its async copies, and with this statement for each wait. Its results mean nothing.
TestFile without_copies(TestFile file, std::string_view wait);

/// The largest size of at most 64 work-items that divides the range.
Extent large_group_in(const Extent& global);

}  // namespace clvet::internal
