// Elections, votes, reductions and scans among the active members of a sub-group.

#include <algorithm>

#include "test_collectives/extensions.hpp"

namespace clvet::collectives {
namespace {

using enum Operation;
const std::string family = "sub_group_non_uniform";
const Type int_type = type_named("int");
const Type uint_type = type_named("uint");

Scenario scenario_of(Type type, CallList calls, Callers callers = Callers::marked) {
  return extension_scenario(type, type, std::move(calls), callers);
}

const Call elect_call{"sub_group_elect() != 0", any_values, [](CallInstance& instance) {
                        for (const size_t member : instance.callers)
                          instance.expect(member, member == instance.callers[0]);
                      }};

const ScenarioTest elect{extension_info("elect", "non_uniform_vote", "subgroup.elect",
                                        "Of any set of active members, just the first is elected."),
                         by_any_callers(scenario_of(int_type, {elect_call}), Tier::quick)};

Scenarios votes() {
  Scenario scenario = scenario_of(int_type, {vote_call(family, true), vote_call(family, false)});
  scenario.shapes[0].groups = {96};
  const Scenarios any_int = single("any_int", scenario);
  scenario.calls = with_booleans(scenario.calls);
  return by_any_callers(scenario, Tier::quick) + any_int + with_fixed_argument(scenario, {1}, "1");
}

const ScenarioTest vote{extension_info("non_uniform_vote", "non_uniform_vote", "subgroup.non-uniform-vote",
                                       "A vote notices one dissenter among the active members, and no other."),
                        votes()};

void give_callers(CallInstance& instance, uint64_t bits) {
  for (const size_t member : instance.callers) instance.values.set_lane(member, 0, bits);
}

/// In two teams of three, one caller differs from the others in a single bit.
void draw_near_equals(CallInstance& instance) {
  const Scalar& scalar = scalar_of(instance.values.type());
  uint64_t shared = ordinary_value(scalar, instance.rng);
  if (is_floating(scalar) && (shared & infinity_of(scalar)) == infinity_of(scalar))
    shared = bits_of_number(scalar, 3);
  give_callers(instance, shared);
  if (instance.number % 3 == 0) return;
  // Another exponent could make a denormal, which a device may take for 0.
  const size_t free_bits = is_floating(scalar) ? static_cast<size_t>(scalar.mantissa_bits) : 8 * scalar.size;
  const uint64_t bit =
      instance.rng.pick<uint64_t>({1, scalar.sign_bit(), uint64_t{1} << instance.rng.below(free_bits)});
  instance.values.set_lane(instance.callers[instance.position(instance.number / 3, instance.callers.size())], 0,
                           shared ^ bit);
}

void draw_zeros(CallInstance& instance) {
  for (const size_t member : instance.callers)
    instance.values.set_lane(member, 0,
                             instance.rng.percent(50) ? scalar_of(instance.values.type()).sign_bit() : 0);
}

/// All callers have one NaN, or just one has it.
void draw_nans(CallInstance& instance) {
  const Scalar& scalar = scalar_of(instance.values.type());
  const uint64_t nan = infinity_of(scalar) | mantissa_mask(scalar);
  give_callers(instance, instance.number % 2 == 0 ? nan : bits_of_number(scalar, 3));
  instance.values.set_lane(instance.callers[instance.position(instance.number / 2, instance.callers.size())], 0,
                           nan);
}

void expect_all_equal(CallInstance& instance) {
  const Scalar& scalar = scalar_of(instance.values.type());
  const uint64_t first = instance.values.lane(instance.callers[0]);
  const bool are_equal = std::all_of(instance.callers.begin(), instance.callers.end(), [&](size_t member) {
    const uint64_t other = instance.values.lane(member);
    return !is_nan(scalar, other) &&
           (other == first || (is_floating(scalar) && ((other | first) & ~scalar.sign_bit()) == 0));
  });
  for (const size_t member : instance.callers) instance.expect(member, are_equal);
  // A lone caller has nothing to be compared with, so its NaN may give either answer.
  if (instance.callers.size() == 1 && !are_equal) instance.leave_undefined(instance.callers[0]);
}

Scenarios equality_votes() {
  const auto drawn_by = [](const Step& draw) {
    return [draw](Type type) {
      return extension_scenario(
          type, int_type, {{"sub_group_non_uniform_all_equal(x) != 0", draw, expect_all_equal}}, Callers::marked);
    };
  };
  const TypeNames floats{"half", "float", "double"};
  return by_any_callers(drawn_by(draw_near_equals)(int_type), Tier::standard) +
         for_types(scalar_types(), {"long"}, drawn_by(draw_near_equals)) +
         concern("signed_zeros", for_types(floats, {"float"}, drawn_by(draw_zeros))) +
         concern("nan", for_types(floats, {}, drawn_by(draw_nans)));
}

const ScenarioTest all_equal{
    extension_info("non_uniform_all_equal", "non_uniform_vote", "subgroup.non-uniform-vote",
                   "One differing bit makes values unequal, as does a NaN, but not the sign of a zero."),
    equality_votes()};

/// A case for each operation on numbers and each type, in which marked members call, and one kernel for each kind
/// of callers.
Scenarios every_operation(const std::function<CallList(Operation)>& calls_of, const CallList& sample) {
  Scenarios scenarios = by_any_callers(scenario_of(uint_type, sample), Tier::quick);
  const auto add_concern = [&](const std::string& name, const std::vector<Operation>& operations,
                               const TypeNames& types, const TypeNames& quick) {
    CallList calls;
    for (const Operation operation : operations) calls = calls + calls_of(operation);
    scenarios =
        scenarios + concern(name, for_types(types, quick, [&](Type type) { return scenario_of(type, calls); }));
  };
  add_concern("add", {add}, scalar_types(), {});
  add_concern("mul", {mul}, scalar_types(), {});
  add_concern("min", {min}, scalar_types(), {"char"});
  add_concern("max", {max}, scalar_types(), {});
  add_concern("bitwise", {bit_and, bit_or, bit_xor}, integer_types(), {});
  return scenarios + with_fixed_argument(scenario_of(uint_type, sample), {3}, "3");
}

Scenarios logical_cases(const std::string& name, CallList calls) {
  return concern(name, with_both_truths(scenario_of(int_type, std::move(calls)), Tier::standard));
}

/// Each function has cases of its own, since drivers get them wrong in different ways.
Scenarios logical_folds() {
  Scenarios scenarios;
  for (const Operation operation : {logical_and, logical_or, logical_xor}) {
    for (const Fold fold : {Fold::reduce, Fold::scan_inclusive, Fold::scan_exclusive})
      scenarios =
          scenarios + logical_cases(name_of(operation) + '_' + name_of(fold), {fold_call(family, fold, operation)});
  }
  return scenarios;
}

const ScenarioTest arithmetic{
    extension_info("non_uniform_arithmetic", "non_uniform_arithmetic", "subgroup.non-uniform-arithmetic",
                   "Reductions and scans combine just the active members, exactly."),
    every_operation([](Operation operation) { return fold_calls(family, {operation}); },
                    fold_calls(family, {add, bit_xor}) + CallList{fold_call(family, Fold::scan_exclusive, bit_and),
                                                                  fold_call(family, Fold::reduce, mul),
                                                                  fold_call(family, Fold::scan_exclusive, max)}) +
        logical_folds()};

CallList clustered_calls(Operation operation, const std::vector<size_t>& sizes) {
  CallList calls;
  for (const size_t size : sizes) calls.push_back(clustered_call(operation, size));
  return calls;
}

Scenarios logical_clusters() {
  Scenarios scenarios;
  for (const Operation operation : {logical_and, logical_or, logical_xor})
    scenarios = scenarios + logical_cases(name_of(operation), clustered_calls(operation, {2, 4}));
  return scenarios;
}

/// Each size has its own kernels, which only a device with sub-groups that large runs.
Scenarios every_cluster_size() {
  Scenarios scenarios;
  for (const size_t size : {1, 8, 16, 32, 64, 128}) {
    const auto make = [size](Type type) {
      CallList calls;
      for (const Operation operation : {add, mul, min, max}) calls.push_back(clustered_call(operation, size));
      Scenario scenario = scenario_of(type, calls);
      scenario.shapes.push_back({{128}, {6}});
      return scenario;
    };
    TypeNames others = scalar_types();
    std::erase(others, "int");
    scenarios = scenarios + variants({{.suffix = "size_" + std::to_string(size)}}) *
                                (for_types({"int"}, {}, make) + for_types(others, {}, make, Tier::deep));
  }
  return concern("of", scenarios);
}

const ScenarioTest clustered{
    extension_info("clustered_reduce", "clustered_reduce", "subgroup.clustered-reduce",
                   "A reduction combines just the active members of the caller's cluster, at every cluster size."),
    every_operation(
        [](Operation operation) {
          return clustered_calls(operation, {2, 4});
        },
        clustered_calls(add, {2, 4}) + clustered_calls(bit_xor, {4})) +
        logical_clusters() + every_cluster_size()};

}  // namespace
}  // namespace clvet::collectives
