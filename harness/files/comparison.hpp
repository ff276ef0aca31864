#pragma once

#include <optional>

#include "harness/data/compare.hpp"
#include "harness/files/test_file.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {

/// How `actual` misses the output's listed values by more than its tolerance. Zeros of either sign are equal, a NaN
/// wants any NaN, and an infinity itself.
std::optional<Difference> compare_with(const Argument& output, const HostArray& actual);

/// The same as a check, which a reproducer makes too. With `must_differ`, it is agreement that fails.
void expect_output(Fixture& fx, const std::string& what, const Argument& output, const HostView& actual,
                   bool must_differ);

}  // namespace clvet::internal
