#pragma once

#include <vector>

#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// A feature that fails to build spoils a batch, so features keep to their own. Types are too many for that.
Features needs_beyond_types(const Case& test_case);

/// Groups cases that can share a program, largest group first and isolated ones last. The plan depends on the
/// cases alone, never on `--jobs`, and naming the cases of one batch plans that batch again.
std::vector<Cases> plan_batches(const Cases& cases);

}  // namespace clvet::internal
