// Votes, broadcasts, reductions and scans that a whole sub-group makes.

#include "test_collectives/cases.hpp"

namespace clvet::collectives {
namespace {

constexpr Scope scope = Scope::sub_group;
const std::string family = "sub_group";
const Type int_type = type_named("int");

Scenario scenario_of(Type type, CallList calls) {
  return {scope, type, type, std::move(calls), usual_shapes(scope)};
}

TestInfo core_info(const std::string& name, const std::string& summary) {
  return {.name = "sub_group_" + name,
          .summary = summary,
          .rules = {"subgroup.collectives"},
          .needs = {Feature::sub_groups}};
}

Scenarios votes(bool needs_all) {
  Scenario scenario = scenario_of(int_type, {vote_call(family, needs_all)});
  // There are enough groups for a dissenter of each kind in each position, even if a group is one sub-group.
  scenario.shapes = {{{45}, {96}}, {{128}, {262}}};
  return with_both_truths(scenario, Tier::quick) + with_fixed_argument(scenario, {1}, "1") +
         with_literal_0(scenario);
}

const ScenarioTest all{core_info("all", "sub_group_all is false just when some predicate is 0, wherever it is."),
                       votes(true)};
const ScenarioTest any{core_info("any", "sub_group_any is true just when some predicate is not 0, wherever it is."),
                       votes(false)};

Call constant_broadcast(size_t id) {
  return {concat("sub_group_broadcast(x, ", id, ')'), any_values,
          [id](CallInstance& instance) {
            for (const size_t member : instance.callers) instance.expect_value_of(member, id);
          },
          id == 0 ? "" : concat("get_sub_group_size() > ", id),
          [id](const CallInstance& instance) { return instance.size() > id; }};
}

Scenario broadcast_of(Type type) {
  Scenario scenario = scenario_of(type, {broadcast_call(scope)});
  scenario.shapes = {{{77}, {79}}};
  return scenario;
}

const ScenarioTest broadcast{
    core_info("broadcast", "Each sub-group gets the whole value of the member that it names, whichever that is."),
    for_types(core_types(), {"ulong"}, broadcast_of) +
        single("constant_id",
               scenario_of(int_type, {constant_broadcast(0), constant_broadcast(3), constant_broadcast(7),
                                      constant_broadcast(17), constant_broadcast(33)}))};

ScenarioTest fold_test(Fold fold) {
  Scenarios scenarios;
  for (const Operation operation : {Operation::add, Operation::min, Operation::max}) {
    const CallList calls{fold_call(family, fold, operation)};
    scenarios =
        scenarios + concern(name_of(operation),
                            for_types(core_types(), {}, [&](Type type) { return scenario_of(type, calls); }));
  }
  return {core_info(
              name_of(fold),
              "The function gives exact results from arguments that show a wrong identity, sign, width or order."),
          scenarios};
}

const ScenarioTest folds[]{fold_test(Fold::reduce), fold_test(Fold::scan_inclusive),
                           fold_test(Fold::scan_exclusive)};

Scenario every_function(Type type) {
  Scenario scenario = scenario_of(type, core_folds(scope) + CallList{broadcast_call(scope)});
  scenario.shapes = {{{45}, {16}}, {{128, 2}, {3, 2}}};
  return scenario;
}

const ScenarioTest functions{
    core_info("functions", "One kernel calls every broadcast, reduction and scan of a type."),
    for_types(core_types(), {"long", "float"}, every_function) +
        unoptimised(for_types({"int", "ulong", "float"}, {}, every_function))};

const ScenarioTest extended{
    {.name = "sub_group_extended_types",
     .summary = "Every function takes 8-bit and 16-bit integers, and a broadcast keeps every lane of a vector.",
     .rules = {"subgroup.extended-types"},
     .needs = {Feature::sub_groups, needs_extension("cl_khr_subgroup_extended_types")}},
    concern("functions", for_types(narrow_types(), {"char"}, every_function)) +
        concern("broadcast", for_types(vector_type_names(), {"short3"}, broadcast_of))};

const ScenarioTest shapes{{.name = "sub_group_shape",
                           .summary = "Votes, broadcasts, reductions and scans hold in every kind of work-group.",
                           .rules = {"subgroup.any-shape"},
                           .needs = {Feature::sub_groups}},
                          in_every_shape(scenario_of(int_type, sample_of_folds(scope) + boolean_votes(family) +
                                                                   CallList{broadcast_call(scope)}),
                                         "subgroup.any-shape")};

Scenarios same_argument(const std::string& type_name, double number, const std::string& literal) {
  const Type type = type_named(type_name);
  Scenario scenario = scenario_of(type, core_folds(scope) + CallList{broadcast_call(scope)});
  scenario.shapes = extension_shapes();
  return concern(type_name, with_fixed_argument(scenario, {bits_of_number(scalar_of(type), number)}, literal));
}

const ScenarioTest same{
    core_info("same_argument",
              "An argument that the compiler knows to be the same for all still counts once for each "
              "member."),
    same_argument("int", -6, "-6") + same_argument("float", 1.5, "1.5f")};

const ScenarioTest waiver{
    {.name = "sub_group_progress_waived",
     .summary = "A program builds and gives the same results with -cl-no-subgroup-ifp.",
     .rules = {"subgroup.progress-waiver"},
     .needs = {Feature::sub_groups, Feature::opencl_2_1},
     .build = {"-cl-no-subgroup-ifp"}},
    single("", scenario_of(int_type, {fold_call(family, Fold::scan_inclusive, Operation::add)}))};

}  // namespace
}  // namespace clvet::collectives
