#pragma once

#include "harness/clvet.hpp"
#include "harness/language/memory.hpp"

namespace clvet::language {

/// Where the driver has put a work-item. Nothing else about sub-groups is assumed.
struct SubGroupPlace {
  uint32_t sub_group;
  uint32_t lane;
};

/// For each work-group, the places of its work-items.
using SubGroupPlaces = std::vector<std::vector<SubGroupPlace>>;

/// Runs a kernel on the host, and gives the contents of its global buffers afterwards. Throws Rejected if its
/// result is not defined: a race, a barrier, copy or collective that work-items disagree on, an uninitialised read,
/// an access out of bounds, inexact or overflowing arithmetic, or a loop that does not end.
///
/// Each work-group has as many slots as a full one has work-items. Without `places`, sub-groups are rejected.
Buffers interpret(const Node& program, const Range& range, const Buffers& buffers,
                  Dialect dialect = Dialect::unsigned_words, const SubGroupPlaces& places = {});

}  // namespace clvet::language
