// Votes, broadcasts, reductions and scans of work-groups.

#include "test_collectives/cases.hpp"

namespace clvet::collectives {
namespace {

constexpr Scope scope = Scope::work_group;
const std::string family = "work_group";
const Type int_type = type_named("int");
const Features core{Feature::collectives};

Scenario scenario_of(Type type, CallList calls) {
  return {scope, type, type, std::move(calls), usual_shapes(scope)};
}

Scenarios votes(bool needs_all) {
  Scenario scenario = scenario_of(int_type, {vote_call(family, needs_all)});
  // There are enough groups for a dissenter of each kind in each position.
  scenario.shapes = {{{67}, {140}}, {{16, 4}, {12, 12}}, {{largest_size}, {6}}};
  return with_both_truths(scenario, Tier::quick) + with_fixed_argument(scenario, {1}, "1") +
         with_literal_0(scenario);
}

const ScenarioTest all{{.name = "work_group_all",
                        .summary = "work_group_all is false just when some predicate is 0, wherever it is.",
                        .rules = {"collective.vote"},
                        .needs = core},
                       votes(true)};

const ScenarioTest any{{.name = "work_group_any",
                        .summary = "work_group_any is true just when some predicate is not 0, wherever it is.",
                        .rules = {"collective.vote"},
                        .needs = core},
                       votes(false)};

/// The ids are literals, and the call is made in the groups that have such a work-item.
Call constant_broadcast(const Extent& id) {
  std::vector<std::string> conditions;
  for (size_t d = 0; d < id.size(); ++d) {
    if (id[d] != 0) conditions.push_back(concat("get_local_size(", d, ") > ", id[d]));
  }
  Extent full = id;
  full.resize(3);
  return {"work_group_broadcast(x, " + join(id, ", ") + ')', any_values,
          [full](CallInstance& instance) {
            const auto& size = instance.team.group.size;
            for (const size_t member : instance.callers)
              instance.expect_value_of(member, (full[2] * size[1] + full[1]) * size[0] + full[0]);
          },
          join(conditions, " && "),
          [full](const CallInstance& instance) {
            const auto& size = instance.team.group.size;
            return full[0] < size[0] && full[1] < size[1] && full[2] < size[2];
          }};
}

Scenarios broadcasts(const Shape& shape, const Shape& largest, const Extent& constant_id,
                     const std::string& quick) {
  const size_t dimensions = shape.group.size();
  const auto from = [&](Type type, CallList calls, std::vector<Shape> shapes) {
    return Scenario{scope, type, type, std::move(calls), std::move(shapes)};
  };
  const CallList chosen{broadcast_call(scope, dimensions)};
  Shape uneven{shape.group, Extent(dimensions, 2), Extent(dimensions, 11)};
  for (size_t d = 0; d < dimensions; ++d) uneven.uneven_dimensions.push_back(d);
  Scenario remainder = from(int_type, chosen, {uneven});
  remainder.rule = "collective.remainder-group";
  return for_types(core_types(), {quick}, [&](Type type) { return from(type, chosen, {shape}); }) +
         single("largest", from(int_type, chosen, {largest})) +
         single("constant_id",
                from(int_type, {constant_broadcast(Extent(dimensions, 0)), constant_broadcast(constant_id)},
                     {shape})) +
         single("remainder", remainder, Tier::standard, {Feature::non_uniform_groups});
}

TestInfo broadcast_info(const std::string& form) {
  return {.name = "work_group_broadcast_" + form,
          .summary = "Each work-group gets the whole value of the work-item that it names, whichever that is.",
          .rules = {"collective.broadcast", "collective.remainder-group"},
          .needs = core};
}

const ScenarioTest broadcast_1d{
    broadcast_info("1d"), broadcasts({{67}, {69}}, {{largest_size}, {4}}, {33}, "long") +
                              single("wide_constant_id", {scope,
                                                          int_type,
                                                          int_type,
                                                          {constant_broadcast({255}), constant_broadcast({256}),
                                                           constant_broadcast({1023})},
                                                          {{{largest_size}, {2}}}})};
const ScenarioTest broadcast_2d{broadcast_info("2d"),
                                broadcasts({{9, 5}, {7, 7}}, {{largest_size, 64}, {2, 2}}, {2, 3}, "float")};
const ScenarioTest broadcast_3d{broadcast_info("3d"),
                                broadcasts({{5, 3, 4}, {4, 4, 4}}, {{64, 64, 64}, {2, 1, 2}}, {3, 1, 2}, "uint")};

ScenarioTest fold_test(Fold fold, Operation operation) {
  const Call call = fold_call(family, fold, operation);
  // The quick tier meets the other functions in one kernel for each type.
  const TypeNames quick =
      operation == Operation::min && fold != Fold::scan_inclusive ? TypeNames{"float"} : TypeNames{};
  return {{.name = family + '_' + name_of(fold) + '_' + name_of(operation),
           .summary = "The function gives exact results from arguments that show a wrong identity, sign, width or "
                      "order.",
           .rules = {fold == Fold::reduce ? "collective.reduce" : "collective.scan"},
           .needs = core},
          for_types(core_types(), quick, [&](Type type) { return scenario_of(type, {call}); })};
}

const ScenarioTest folds[]{
    fold_test(Fold::reduce, Operation::add),         fold_test(Fold::reduce, Operation::min),
    fold_test(Fold::reduce, Operation::max),         fold_test(Fold::scan_inclusive, Operation::add),
    fold_test(Fold::scan_inclusive, Operation::min), fold_test(Fold::scan_inclusive, Operation::max),
    fold_test(Fold::scan_exclusive, Operation::add), fold_test(Fold::scan_exclusive, Operation::min),
    fold_test(Fold::scan_exclusive, Operation::max)};

Scenario every_function(Type type) {
  Scenario scenario = scenario_of(type, core_folds(scope));
  scenario.shapes = {{{67}, {12}}, {{largest_size}, {2}}};
  return scenario;
}

const ScenarioTest types{
    {.name = "work_group_functions",
     .summary = "One kernel makes every reduction and scan of a type, in a small work-group and in the largest.",
     .rules = {"collective.types"},
     .needs = core},
    for_types(core_types(), {"int", "ulong", "double"}, every_function) +
        unoptimised(for_types({"int", "ulong", "float"}, {}, every_function))};

const ScenarioTest shapes{{.name = "work_group_shape",
                           .summary = "Votes, reductions and scans hold in every kind of work-group.",
                           .rules = {"collective.any-shape", "collective.remainder-group"},
                           .needs = core},
                          in_every_shape(scenario_of(int_type, sample_of_folds(scope) + boolean_votes(family)),
                                         "collective.remainder-group")};

Scenarios same_argument(const std::string& type_name, double number, const std::string& literal) {
  const Type type = type_named(type_name);
  Scenario scenario = scenario_of(type, core_folds(scope));
  scenario.shapes.push_back({{32}, {2}, {}, {0}});
  return concern(type_name, with_fixed_argument(scenario, {bits_of_number(scalar_of(type), number)}, literal));
}

const ScenarioTest same{
    {.name = "work_group_same_argument",
     .summary = "An argument that the compiler knows to be the same for all still counts once for "
                "each work-item.",
     .rules = {"collective.scan"},
     .needs = core},
    same_argument("int", -6, "-6") + same_argument("float", 1.5, "1.5f")};

Scenarios uniform_arithmetic() {
  using enum Operation;
  const auto of = [](const std::vector<Operation>& operations) {
    return [operations](Type type) {
      Scenario scenario = scenario_of(type, fold_calls(family, operations));
      scenario.shapes.insert(scenario.shapes.end(), {{{257}, {4}}, {{5, 3, 4}, {2, 2, 2}, {}, {0, 2}}});
      return scenario;
    };
  };
  return concern("mul", for_types(core_types(), {"float"}, of({mul}))) +
         concern("bitwise", for_types({"int", "uint", "long", "ulong"}, {"uint"}, of({bit_and, bit_or, bit_xor}))) +
         concern("logical", with_both_truths(of({logical_and, logical_or, logical_xor})(int_type), Tier::quick));
}

const ScenarioTest extension{
    {.name = "work_group_uniform_arithmetic",
     .summary = "Reductions and scans multiply, and combine bits and truth values.",
     .rules = {"collective.uniform-arithmetic"},
     .needs = {Feature::collectives, needs_extension("cl_khr_work_group_uniform_arithmetic")}},
    uniform_arithmetic()};

}  // namespace
}  // namespace clvet::collectives
