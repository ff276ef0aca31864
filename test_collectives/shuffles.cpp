// Shuffles, relative shuffles and rotations.

#include <algorithm>

#include "test_collectives/extensions.hpp"

namespace clvet::collectives {
namespace {

/// Whose value a member gets. An id that no caller has leaves the result undefined.
using Source = std::function<size_t(size_t member, size_t operand, const CallInstance& instance)>;

struct Shuffle {
  std::string function;
  Source source;
  /// Gives each caller an operand that is valid for it.
  Step draw;
  /// Operands for which hardware tends to have instructions of its own.
  std::vector<uint32_t> constants;
  /// Nothing unless the function takes one.
  size_t cluster_size = 0;
};

Call call_of(const Shuffle& shuffle, const std::string& operand, const Step& draw) {
  const std::string cluster = std::to_string(shuffle.cluster_size);
  Call call{shuffle.function + "(x, " + operand + (shuffle.cluster_size == 0 ? ")" : ", " + cluster + ')'), draw,
            [source = shuffle.source](CallInstance& instance) {
              for (const size_t member : instance.callers)
                instance.expect_value_of(member, source(member, instance.operands[member], instance));
            }};
  call.cluster_size = shuffle.cluster_size;
  return call;
}

CallList with_constants(const Shuffle& shuffle) {
  CallList calls;
  for (const uint32_t constant : shuffle.constants) {
    calls.push_back(call_of(shuffle, std::to_string(constant), [constant](CallInstance& instance) {
      instance.operands.assign(instance.size(), constant);
    }));
  }
  return calls;
}

/// Each caller picks another at random, and `operand_for` says how it names that one, or itself if it cannot.
Step each_picks(size_t (*operand_for)(size_t member, size_t source)) {
  return [operand_for](CallInstance& instance) {
    for (const size_t member : instance.callers) {
      size_t operand = 0;
      for (int attempt = 0; attempt < 2 && operand == 0; ++attempt)
        operand = operand_for(member, instance.rng.pick(instance.callers));
      instance.operands[member] = static_cast<uint32_t>(operand);
    }
  };
}

/// Some teams rotate by more than a whole turn.
void draw_rotation(CallInstance& instance) {
  const size_t delta = instance.position(instance.number, instance.team.max_size);
  instance.operands.assign(instance.size(), static_cast<uint32_t>(delta + instance.rng.pick<size_t>({0, 0, 1, 5}) *
                                                                              instance.team.max_size));
}

const Shuffle by_index{"sub_group_shuffle",
                       [](size_t, size_t index, const CallInstance&) { return index; },
                       each_picks([](size_t, size_t source) { return source; }),
                       {0, 3, 15}};
const Shuffle by_xor{"sub_group_shuffle_xor",
                     [](size_t member, size_t mask, const CallInstance&) { return member ^ mask; },
                     each_picks([](size_t member, size_t source) { return member ^ source; }),
                     {0, 1, 2, 3, 4, 7, 8, 15, 16, 32}};
const Shuffle up{"sub_group_shuffle_up",
                 [](size_t member, size_t delta, const CallInstance&) { return member - delta; },
                 each_picks([](size_t member, size_t source) { return member - std::min(member, source); }),
                 {0, 1, 2, 3, 4, 8, 16, 32}};
const Shuffle down{"sub_group_shuffle_down",
                   [](size_t member, size_t delta, const CallInstance&) { return member + delta; },
                   each_picks([](size_t member, size_t source) { return source - std::min(member, source); }),
                   {0, 1, 2, 3, 4, 8, 16, 32}};
const Shuffle rotation{"sub_group_rotate",
                       [](size_t member, size_t delta, const CallInstance& instance) {
                         return (member + delta) % instance.team.max_size;
                       },
                       draw_rotation,
                       {0, 1, 2, 7, 16, 33}};

Shuffle rotation_within(size_t size) {
  return {"sub_group_clustered_rotate",
          [size](size_t member, size_t delta, const CallInstance&) {
            return member / size * size + (member + delta) % size;
          },
          draw_rotation,
          {1, 3},
          size};
}

/// Types are tried with all members active, so that a fault of divergence does not hide one of a type.
Scenarios cases_of(const std::vector<Shuffle>& shuffles, const std::string& quick_type) {
  CallList varying;
  CallList constant;
  for (const Shuffle& shuffle : shuffles) {
    varying.push_back(call_of(shuffle, "n", shuffle.draw));
    constant = constant + with_constants(shuffle);
  }
  const auto scenario_of = [](Type type, const CallList& calls) {
    Scenario scenario = extension_scenario(type, type, calls, Callers::all);
    if (type.spelling() == "uint") scenario.shapes.push_back({{128}, {8}});
    return scenario;
  };
  const Type uint_type = type_named("uint");
  Scenarios by_callers = by_any_callers(scenario_of(uint_type, varying), Tier::standard);
  std::erase_if(by_callers, [](const Point<Scenario>& each) { return each.traits.suffix == "converged"; });
  Scenario wide = scenario_of(type_named("ulong"), varying);
  wide.callers = Callers::marked;
  return for_types(scalar_types(), {quick_type}, [&](Type type) { return scenario_of(type, varying); }) +
         by_callers + single("divergent_64_bits", wide, Tier::standard, {Feature::int64}) +
         single("constant_operand", scenario_of(uint_type, constant));
}

const ScenarioTest shuffle{
    extension_info("shuffle", "shuffle", "subgroup.shuffle",
                   "Each caller gets the whole value of the member that it names."),
    concern("index", cases_of({by_index}, "long")) + concern("xor", cases_of({by_xor}, "uchar"))};

const ScenarioTest relative{extension_info("relative_shuffle", "shuffle_relative", "subgroup.shuffle-relative",
                                           "Each caller gets the whole value of the member at its own distance."),
                            concern("up", cases_of({up}, "short")) + concern("down", cases_of({down}, "float"))};

/// Each size has its own kernel, which only a device with sub-groups that large runs.
Scenarios every_cluster_size() {
  const Type type = type_named("uint");
  Scenarios scenarios;
  for (const size_t size : {1, 8, 16, 32, 64, 128}) {
    const Shuffle within = rotation_within(size);
    Scenario scenario = extension_scenario(
        type, type, with_constants(within) + CallList{call_of(within, "n", within.draw)}, Callers::all);
    scenario.shapes.push_back({{128}, {8}});
    scenarios = scenarios + variants({{.suffix = "size_" + std::to_string(size)}}) * single("", scenario);
  }
  return scenarios;
}

const ScenarioTest rotate{
    extension_info("rotate", "rotate", "subgroup.rotate",
                   "Values move around the sub-group or the cluster by any distance."),
    concern("whole", cases_of({rotation}, "ulong")) +
        concern("clustered", cases_of({rotation_within(2), rotation_within(4)}, "int") + every_cluster_size())};

}  // namespace
}  // namespace clvet::collectives
