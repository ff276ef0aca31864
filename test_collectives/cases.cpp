#include "test_collectives/cases.hpp"

#include <algorithm>

namespace clvet::collectives {
namespace {

bool has(const TypeNames& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Either side of each power of two from `first` to `last`, where a tree or a vector loop gains a step.
std::vector<Shape> around_powers_of_two(size_t first, size_t last) {
  std::vector<Shape> shapes;
  for (size_t power = first; power <= last; power *= 2) {
    for (const size_t size : {power - 1, power, power + 1}) shapes.push_back({{size}, {6}});
  }
  return shapes;
}

}  // namespace

ScenarioTest::ScenarioTest(TestInfo info, Scenarios scenarios)
    : test(std::move(info), std::move(scenarios), write_scenario, run_scenario) {}

TypeNames core_types() { return {"int", "uint", "long", "ulong", "half", "float", "double"}; }
TypeNames narrow_types() { return {"char", "uchar", "short", "ushort"}; }
TypeNames integer_types() { return {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}; }

TypeNames scalar_types() {
  TypeNames names = integer_types();
  names.insert(names.end(), {"half", "float", "double"});
  return names;
}

TypeNames vector_type_names() {
  TypeNames names;
  for (const Type& type : vector_types()) {
    if (type.lanes().size() > 1) names.push_back(type.spelling());
  }
  return names;
}

Scenarios single(const std::string& name, Scenario scenario, Tier tier, const Features& needs) {
  return {{{.suffix = name, .needs = needs, .tier = tier, .concern = name}, std::tuple(std::move(scenario))}};
}

Scenarios for_types(const TypeNames& types, const TypeNames& quick, const std::function<Scenario(Type)>& make,
                    Tier tier) {
  static const Axis<Type> all = every_type();
  Scenarios scenarios;
  for (const Point<Type>& point : all) {
    const Type type = std::get<0>(point.values);
    if (!has(types, type.spelling())) continue;
    scenarios.push_back({point.traits, std::tuple(make(type))});
    scenarios.back().traits.tier = has(quick, type.spelling()) ? Tier::quick : tier;
  }
  return scenarios;
}

Scenarios concern(const std::string& name, const Scenarios& scenarios) {
  return variants({{.suffix = name, .concern = name}}) * scenarios;
}

Scenarios unoptimised(const Scenarios& scenarios) {
  return variants({{.suffix = "unoptimised",
                    .tier = Tier::standard,
                    .build = {"-cl-opt-disable"},
                    .concern = "unoptimised"}}) *
         scenarios;
}

Scenarios with_fixed_argument(Scenario scenario, const std::vector<uint64_t>& bits, const std::string& literal) {
  scenario.fixed_bits = bits;
  scenario.fixed_literal = literal;
  scenario.argument = Argument::uniform;
  const Scenarios uniform = single("uniform", scenario);
  scenario.argument = Argument::constant;
  return uniform + single("constant", scenario);
}

Scenarios with_literal_0(Scenario scenario) {
  scenario.fixed_bits = {0};
  scenario.fixed_literal = "0";
  scenario.argument = Argument::constant;
  return single("literal_0", scenario);
}

CallList with_booleans(CallList calls) {
  for (Call& call : calls) {
    call.draw = [draw = call.draw](CallInstance& instance) {
      draw(instance);
      for (size_t member = 0; member < instance.size(); ++member)
        instance.values.set_lane(member, 0, instance.values.lane(member) != 0);
    };
  }
  return calls;
}

Scenarios with_both_truths(Scenario scenario, Tier tier) {
  const Scenarios any_int = single("any_int", scenario, tier);
  scenario.calls = with_booleans(scenario.calls);
  return single("booleans", scenario, tier) + any_int;
}

Scenarios in_every_shape(const Scenario& scenario, std::string_view remainder_rule) {
  Scenarios scenarios;
  const auto add = [&](const std::string& name, const std::vector<Shape>& shapes, Tier tier) -> Scenario& {
    const bool is_uneven = !shapes[0].uneven_dimensions.empty();
    scenarios.push_back(
        single(name, scenario, tier, is_uneven ? Features{Feature::non_uniform_groups} : Features{})[0]);
    Scenario& added = std::get<0>(scenarios.back().values);
    added.shapes = shapes;
    if (is_uneven) added.rule = remainder_rule;
    return added;
  };
  add("one_item", {{{1}, {6}}}, Tier::quick);
  add("small", {{{2}, {12}}, {{3}, {12}}, {{5}, {12}}}, Tier::standard);
  add("near_vector_widths", around_powers_of_two(8, 64), Tier::standard);
  add("near_large_powers", around_powers_of_two(256, 1024), Tier::standard);
  add("near_every_power", around_powers_of_two(4, 8192), Tier::deep);
  add("largest_1d", {{{largest_size}, {3}}}, Tier::quick);
  add("largest_2d", {{{largest_size, 64}, {2, 1}}}, Tier::standard);
  add("largest_3d", {{{64, 64, 64}, {1, 1, 2}}}, Tier::standard);
  add("2d", {{{7, 5}, {3, 4}}, {{20, 3}, {2, 3}}}, Tier::standard);
  add("3d", {{{5, 3, 4}, {2, 3, 2}}}, Tier::quick);
  add("one_item_wide", {{{1, 37}, {3, 2}}, {{1, 1, 19}, {2, 2, 2}}}, Tier::standard);
  add("offset", {{{24}, {6}, {1003}}, {{6, 4, 2}, {2, 2, 2}, {5, 70, 301}}}, Tier::standard);
  add("required_size", {{{12, 3}, {3, 4}}}, Tier::standard).requires_size = true;
  add("remainder_1d", {{{64}, {3}, {}, {0}}, {{29}, {2}, {77}, {0}}}, Tier::standard);
  add("remainder_2d", {{{16, 6}, {2, 3}, {}, {0}}, {{16, 6}, {3, 2}, {}, {1}}}, Tier::standard);
  add("remainder_3d", {{{8, 4, 3}, {2, 2, 2}, {3, 0, 9}, {0, 1, 2}}}, Tier::quick);
  add("remainder_of_one", {{{32}, {2}, {}, {0}}, {{8, 4}, {2, 2}, {}, {0, 1}}}, Tier::standard).has_thin_remainder =
      true;
  add("remainder_of_required_size", {{{12, 3}, {2, 2}, {}, {0, 1}}}, Tier::standard).requires_size = true;
  return scenarios;
}

std::vector<Shape> usual_shapes(Scope scope) {
  if (scope == Scope::work_group) return {{{67}, {12}}, {{16, 4}, {4, 3}}};
  return {{{45}, {16}}, {{32, 2}, {4, 3}}};
}

std::vector<Shape> extension_shapes() {
  std::vector<Shape> shapes = usual_shapes(Scope::sub_group);
  shapes.push_back({{32}, {4}, {}, {0}});
  return shapes;
}

Call broadcast_call(const std::string& function) {
  return {function + "(x, n)",
          [](CallInstance& instance) {
            const size_t source = instance.callers[instance.position(instance.number, instance.callers.size())];
            instance.operands.assign(instance.size(), static_cast<uint32_t>(source));
          },
          [](CallInstance& instance) {
            for (const size_t member : instance.callers)
              instance.expect_value_of(member, instance.operands[member]);
          }};
}

Call broadcast_call(Scope scope, size_t dimensions) {
  Call call = broadcast_call(prefix_of(scope) + "_broadcast");
  if (dimensions == 2) call.expression = "work_group_broadcast(x, n % get_local_size(0), n / get_local_size(0))";
  if (dimensions == 3) {
    call.expression =
        "work_group_broadcast(x, n % get_local_size(0), n / get_local_size(0) % get_local_size(1), "
        "n / get_local_size(0) / get_local_size(1))";
  }
  return call;
}

CallList boolean_votes(const std::string& family) {
  return with_booleans({vote_call(family, true), vote_call(family, false)});
}

CallList sample_of_folds(Scope scope) {
  const std::string family = prefix_of(scope);
  return {fold_call(family, Fold::reduce, Operation::add), fold_call(family, Fold::reduce, Operation::min),
          fold_call(family, Fold::scan_inclusive, Operation::add),
          fold_call(family, Fold::scan_exclusive, Operation::max)};
}

CallList core_folds(Scope scope) {
  return fold_calls(prefix_of(scope), {Operation::add, Operation::min, Operation::max});
}

}  // namespace clvet::collectives
