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

TrialTest::TrialTest(TestInfo info, Trials trials)
    : test(std::move(info), std::move(trials), write_trial, run_trial) {}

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

Trials single(const std::string& name, Trial trial, Tier tier, const Features& needs) {
  return {{{.suffix = name, .needs = needs, .tier = tier, .concern = name}, std::tuple(std::move(trial))}};
}

Trials for_types(const TypeNames& types, const TypeNames& quick, const std::function<Trial(Type)>& make,
                 Tier tier) {
  static const Axis<Type> all = every_type();
  Trials trials;
  for (const Point<Type>& point : all) {
    const Type type = std::get<0>(point.values);
    if (!has(types, type.spelling())) continue;
    trials.push_back({point.traits, std::tuple(make(type))});
    trials.back().traits.tier = has(quick, type.spelling()) ? Tier::quick : tier;
  }
  return trials;
}

Trials concern(const std::string& name, const Trials& trials) {
  return variants({{.suffix = name, .concern = name}}) * trials;
}

Trials unoptimised(const Trials& trials) {
  return variants({{.suffix = "unoptimised",
                    .tier = Tier::standard,
                    .build = {"-cl-opt-disable"},
                    .concern = "unoptimised"}}) *
         trials;
}

Trials with_fixed_argument(Trial trial, const std::vector<uint64_t>& bits, const std::string& literal) {
  trial.fixed_bits = bits;
  trial.fixed_literal = literal;
  trial.argument = Argument::uniform;
  const Trials uniform = single("uniform", trial);
  trial.argument = Argument::constant;
  return uniform + single("constant", trial);
}

CallList with_booleans(CallList calls) {
  for (Call& call : calls) {
    call.draw = [draw = call.draw](Round& round) {
      draw(round);
      for (size_t member = 0; member < round.size(); ++member)
        round.values.set_lane(member, 0, round.values.lane(member) != 0);
    };
  }
  return calls;
}

Trials with_both_truths(Trial trial, Tier tier) {
  const Trials any_int = single("any_int", trial, tier);
  trial.calls = with_booleans(trial.calls);
  return single("booleans", trial, tier) + any_int;
}

Trials in_every_shape(const Trial& trial, std::string_view remainder_rule) {
  Trials trials;
  const auto add = [&](const std::string& name, const std::vector<Shape>& shapes, Tier tier) -> Trial& {
    const bool is_uneven = !shapes[0].uneven_dimensions.empty();
    trials.push_back(single(name, trial, tier, is_uneven ? Features{Feature::non_uniform_groups} : Features{})[0]);
    Trial& added = std::get<0>(trials.back().values);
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
  return trials;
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
          [](Round& round) {
            const size_t source = round.callers[round.position(round.number, round.callers.size())];
            round.operands.assign(round.size(), static_cast<uint32_t>(source));
          },
          [](Round& round) {
            for (const size_t member : round.callers) round.expect_value_of(member, round.operands[member]);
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
