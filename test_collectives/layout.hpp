#pragma once

// How a launch is divided into the teams that make a collective call: work-groups, or their sub-groups.

#include <vector>

#include "harness/clvet.hpp"

namespace clvet::collectives {

struct Team {
  Group group;
  /// The slot of each member, by its id in the team. A work-item's slot is `group * capacity + item`.
  std::vector<size_t> slots;
  /// What get_max_sub_group_size gave its first member.
  size_t max_size = 0;
  /// How many teams its work-group has.
  size_t teams_in_group = 1;
};

/// In order of work-group, and then of sub-group id.
using Teams = std::vector<Team>;

/// Statements that record a work-item's place in `global uint* places`, at its `slot`.
inline constexpr const char* record_place = R"(
    places[3 * slot] = get_sub_group_id();
    places[3 * slot + 1] = get_sub_group_local_id();
    places[3 * slot + 2] = get_max_sub_group_size();)";
inline constexpr size_t words_per_place = 3;

size_t slot_count(const Range& range);
Teams work_groups_of(const Range& range);

/// Reads what a kernel recorded. Ends the case unless sub-groups and their members are numbered from 0 without gaps
/// or repeats, and no sub-group exceeds the maximum size.
Teams sub_groups_of(Fixture& fx, const Range& range, const HostView& places);
/// Ends the case unless, in each work-group, all sub-groups but the last have one size and the last is no larger.
void expect_equal_sizes(Fixture& fx, const Range& range, const HostView& places, const Teams& teams);
/// What follows depends on this division, so a reproducer gives no verdict on a driver that chooses another.
void require_same_places(Fixture& fx, const HostView& places);

/// The kernel `$record_places`, which does nothing but record places.
void write_place_recorder(KernelSource& out);
/// Launches such a kernel, and returns the places.
HostView record_places(Fixture& fx, const Kernel& kernel, const Range& range);

}  // namespace clvet::collectives
