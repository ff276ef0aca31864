#pragma once

#include <vector>

#include "harness/suite/selection.hpp"

namespace clvet {

/// Groups cases that can share a program, largest group first. The plan depends on the cases alone, never on
/// `--jobs`, and naming the cases of one batch plans that batch again.
std::vector<Cases> plan_batches(const Cases& cases);

}  // namespace clvet
