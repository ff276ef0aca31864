#pragma once

#include "harness/clvet.hpp"

namespace clvet::pipes {

/// Who moves packets together: one work-item without a reservation, or a team that shares one.
enum class Team { plain, item, work_group, sub_group };

Axis<Team> reserving_teams();
/// `plain` too.
Axis<Team> all_teams();

/// Lets one kernel serve every team. After `$IDS` it may use:
///   $SCOPE            what comes before reserve_ and commit_
///   $TEAM, $TEAMS     the team's number within its work-group, and how many teams there are
///   $RANK, $MEMBERS   the work-item's number within its team, and how many members there are
///   $SYNC             the barrier that must part the members' accesses from their commit
void bind_team(KernelSource& out, Team team);

/// One work-group that holds several teams, where the kernel's limits allow.
Extent team_group(const Fixture& fx, const Kernel& kernel);

/// The rule that says what a team's reservation does.
std::string_view rule_of(Team team);
/// `codes` has what each access to a reserved slot returned, which must be 0, or poison if the reservation was
/// refused.
void expect_reserved_accesses(Fixture& fx, const std::string& what, const Buffer& codes);

}  // namespace clvet::pipes
