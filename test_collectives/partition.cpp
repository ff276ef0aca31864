// How work-groups are divided into sub-groups, and what work-items are told of that.

#include "harness/data/format.hpp"
#include "test_collectives/cases.hpp"

namespace clvet::collectives {
namespace {

using Shapes = std::vector<Shape>;

const Shapes shapes_1d{{{3}, {3}}, {{45}, {3}, {1001}}, {{64}, {3}}, {{largest_size}, {2}}};
const Shapes shapes_2d_and_3d{{{20, 3}, {2, 2}}, {{1, 37}, {2, 2}}, {{5, 3, 4}, {2, 2, 2}, {1, 20, 300}}};
const Shapes uneven{{{64}, {3}, {}, {0}}, {{32, 6}, {2, 2}, {}, {0, 1}}};

Scenarios asking(const std::string& name, size_t (*answer)(const CallInstance&)) {
  const Type type = type_named("uint");
  const Step model = [answer](CallInstance& instance) {
    for (const size_t member : instance.callers) instance.expect(member, answer(instance));
  };
  const auto in = [&](const Shapes& shapes) {
    return Scenario{Scope::sub_group, type, type, {{"get_" + name + "()", any_values, model}}, shapes};
  };
  return concern(name, single("one_item", in({{{1}, {3}}})) + single("1d", in(shapes_1d)) +
                           single("2d_and_3d", in(shapes_2d_and_3d)) +
                           single("remainder", in(uneven), Tier::quick, {Feature::non_uniform_groups}) +
                           unoptimised(single("", in({shapes_1d[1], shapes_2d_and_3d[0]}))));
}

const ScenarioTest counts{
    {.name = "sub_group_get",
     .summary = "The sizes and counts that a work-item is told agree with the ids that all work-items have.",
     .rules = {"subgroup.partition"},
     .needs = {Feature::sub_groups}},
    asking("sub_group_size", [](const CallInstance& instance) { return instance.size(); }) +
        asking("max_sub_group_size", [](const CallInstance& instance) { return instance.first_team.max_size; }) +
        asking("num_sub_groups", [](const CallInstance& instance) { return instance.team.teams_in_group; }) +
        asking("enqueued_num_sub_groups",
               [](const CallInstance& instance) { return instance.first_team.teams_in_group; })};

/// The kernel records each work-item's place at its top, and these calls ask again.
Scenarios asking_elsewhere() {
  const auto call_of = [](const char* expression, size_t (*answer)(const CallInstance&, size_t member)) {
    return Call{expression, any_values, [answer](CallInstance& instance) {
                  for (const size_t member : instance.callers) instance.expect(member, answer(instance, member));
                }};
  };
  const Type type = type_named("uint");
  const Scenario plain{
      Scope::sub_group,
      type,
      type,
      {call_of("get_sub_group_local_id()", [](const CallInstance&, size_t member) { return member; }),
       call_of("get_sub_group_id()",
               [](const CallInstance& instance, size_t) {
                 return static_cast<size_t>(&instance.team - &instance.first_team) % instance.team.teams_in_group;
               }),
       call_of("get_sub_group_size()", [](const CallInstance& instance, size_t) { return instance.size(); }),
       call_of("get_max_sub_group_size()",
               [](const CallInstance& instance, size_t) { return instance.first_team.max_size; }),
       call_of("get_num_sub_groups()",
               [](const CallInstance& instance, size_t) { return instance.team.teams_in_group; })},
      {shapes_1d[1], shapes_2d_and_3d[0]}};
  Scenario after_barriers = plain;
  for (Call& call : after_barriers.calls) call.statements = "\n      barrier(CLK_GLOBAL_MEM_FENCE);";
  Scenario in_helpers = plain;
  in_helpers.uses_callees = true;
  Scenario in_branches = plain;
  in_branches.callers = Callers::marked;
  return single("after_barriers", after_barriers) + single("in_helpers", in_helpers) +
         single("in_branches", in_branches);
}

const ScenarioTest asked{{.name = "sub_group_asked",
                          .summary = "A work-item is told the same of its sub-group wherever it asks.",
                          .rules = {"subgroup.partition"},
                          .needs = {Feature::sub_groups}},
                         asking_elsewhere()};

Axis<Shapes> kinds_of_group() {
  return separate_concerns(choices<Shapes>({{"1d", shapes_1d},
                                            {"2d_and_3d", shapes_2d_and_3d},
                                            {"remainder", uneven, {Feature::non_uniform_groups}, Tier::standard}}));
}

void for_each_range(Fixture& fx, const Shapes& shapes, void (*check)(Fixture&, const Kernel&, const Range&)) {
  const Kernel kernel = fx.kernel("record_places");
  for (const Shape& shape : shapes) {
    const Range range = fx.limits(kernel).range_for(shape);
    fx.subcase(concat(range), [&] { check(fx, kernel, range); });
  }
}

void check_sizes(Fixture& fx, const Kernel& kernel, const Range& range) {
  const HostView places = record_places(fx, kernel, range);
  expect_equal_sizes(fx, range, places, sub_groups_of(fx, range, places));
}

const Test sizes{{.name = "sub_group_equal_sizes",
                  .summary = "All sub-groups of a work-group have one size, except that the last may be smaller.",
                  .rules = {"subgroup.partition"},
                  .needs = {Feature::sub_groups}},
                 kinds_of_group(),
                 write_place_recorder,
                 [](Fixture& fx, const Shapes& shapes) { for_each_range(fx, shapes, check_sizes); }};

/// One work-group alone is the pattern for every full-size one of a larger launch.
void check_mapping(Fixture& fx, const Kernel& kernel, const Range& range) {
  const Range alone{range.local, range.local};
  const HostView pattern = record_places(fx, kernel, alone);
  require_same_places(fx, pattern);
  const HostView places = record_places(fx, kernel, range);
  for (const Group& group : range.groups()) {
    if (group.items() != volume(range.local)) continue;
    fx.expect_equal(formatted("the places in work-group {}, against those in a launch of one", group.index),
                    places.slice(group.index * pattern.count, pattern.count), pattern.contents());
  }
}

const Test mapping{{.name = "sub_group_stable_mapping",
                    .summary = "Every full-size work-group is divided as it is in a launch of its own.",
                    .rules = {"subgroup.stable-mapping"},
                    .needs = {Feature::sub_groups}},
                   kinds_of_group(),
                   write_place_recorder,
                   [](Fixture& fx, const Shapes& shapes) { for_each_range(fx, shapes, check_mapping); }};

}  // namespace
}  // namespace clvet::collectives
