#pragma once

#include "harness/suite/fixture.hpp"

namespace clvet::atomics {

/// What the work-items that shared some objects did to them.
struct History {
  /// For each work-item in turn, a pair for each of its operations: the value found, and the value left.
  HostView steps;
  size_t steps_per_item;
  /// Each object is shared by this many consecutive work-items.
  size_t items_per_object;
  uint64_t initial;
  /// Two elements for each object, of which the first is its final value.
  HostView objects;
};

/// The steps on each object must form one chain from its initial to its final value, in which each finds what the
/// last one left. Where the chain never returns to a value, it must keep each work-item's program order too.
void expect_modification_order(Fixture& fx, const History& history);

/// How often a work-item found another value than its own previous step had left.
size_t count_interruptions(const History& history);

}  // namespace clvet::atomics
