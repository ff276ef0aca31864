#include "test_pipes/teams.hpp"

namespace clvet::pipes {

Axis<Team> reserving_teams() {
  return choices<Team>({{"item", Team::item},
                        {"workgroup", Team::work_group},
                        {"subgroup", Team::sub_group, {Feature::sub_groups}}});
}

Axis<Team> all_teams() { return choices<Team>({{"plain", Team::plain}}) + reserving_teams(); }

void bind_team(KernelSource& out, Team team) {
  if (team == Team::work_group) {
    out.bind("SCOPE", "work_group_")
        .bind("TEAM", "0")
        .bind("TEAMS", "1")
        .bind("RANK", "item")
        .bind("MEMBERS", "items");
    out.bind("SYNC", "work_group_barrier(CLK_GLOBAL_MEM_FENCE)");
  } else if (team == Team::sub_group) {
    out.bind("SCOPE", "sub_group_").bind("TEAM", "get_sub_group_id()").bind("TEAMS", "get_num_sub_groups()");
    out.bind("RANK", "get_sub_group_local_id()").bind("MEMBERS", "get_sub_group_size()");
    out.bind("SYNC", "sub_group_barrier(CLK_GLOBAL_MEM_FENCE)");
  } else {
    out.bind("SCOPE", "")
        .bind("TEAM", "item")
        .bind("TEAMS", "items")
        .bind("RANK", "0")
        .bind("MEMBERS", "1")
        .bind("SYNC", "");
  }
}

Extent team_group(const Fixture& fx, const Kernel& kernel) { return fx.limits(kernel).fit({40}); }

std::string_view rule_of(Team team) {
  if (team == Team::plain) return "pipe.round-trip";
  if (team == Team::item) return "pipe.reserve-success";
  return team == Team::work_group ? "pipe.work-group-reserve" : "pipe.sub-group-reserve";
}

void expect_reserved_accesses(Fixture& fx, const std::string& what, const Buffer& codes) {
  const HostView view = fx.download(codes);
  const HostArray got = view.contents();
  bool was_refused = false;
  for (size_t i = 0; i < got.size(); ++i) was_refused |= got.lane(i) == poison_word;
  const std::string_view own_rule = fx.checking(was_refused ? "pipe.reserve-granted" : "pipe.reserve-success");
  fx.expect_equal(what + " (poison: reservation refused)", view, Words(got.size(), 0));
  fx.checking(own_rule);
}

}  // namespace clvet::pipes
