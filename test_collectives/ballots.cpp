// Ballots, masks, the functions that read them, and the broadcasts of the same extension.

#include <bitset>

#include "test_collectives/extensions.hpp"

namespace clvet::collectives {
namespace {

constexpr size_t ballot_size = 128;
using Ballot = std::bitset<ballot_size>;

const Type int_type = type_named("int");
const Type uint_type = type_named("uint");
const Type ballot_type = type_named("uint4");

Ballot bits_below(size_t end) { return end >= ballot_size ? ~Ballot() : ~(~Ballot() << end); }

Ballot ballot_at(const HostArray& array, size_t index) {
  Ballot ballot;
  for (size_t lane = 0; lane < 4; ++lane) ballot |= Ballot(array.lane(index, lane)) << 32 * lane;
  return ballot;
}

void set_ballot(HostArray& array, size_t index, const Ballot& ballot) {
  for (size_t lane = 0; lane < 4; ++lane)
    array.set_lane(index, lane, (ballot >> 32 * lane & bits_below(32)).to_ulong());
}

/// The last shape fills all four words of a ballot where sub-groups are that wide.
Scenario scenario_of(Type in, Type out, CallList calls) {
  Scenario scenario = extension_scenario(in, out, std::move(calls), Callers::all);
  scenario.shapes.push_back({{ballot_size}, {8}});
  return scenario;
}

TestInfo info_of(const std::string& name, std::string_view rule, const std::string& summary) {
  return extension_info(name, "ballot", rule, summary);
}

const Call ballot_call{"sub_group_ballot(x)",
                       [](CallInstance& instance) {
                         draw_predicates(instance);
                         if (instance.rng.percent(60)) draw_mixed_predicates(instance);
                       },
                       [](CallInstance& instance) {
                         Ballot ballot;
                         for (const size_t member : instance.callers)
                           ballot[member] = instance.values.lane(member) != 0;
                         for (const size_t member : instance.callers) set_ballot(instance.expected, member, ballot);
                       }};

Scenarios ballots() {
  Scenario scenario = scenario_of(int_type, ballot_type, {ballot_call});
  const Scenarios any_int = single("any_int", scenario, Tier::quick);
  scenario.calls = with_booleans(scenario.calls);
  const Scenarios varying = by_any_callers(scenario, Tier::quick) + any_int +
                            with_fixed_argument(scenario, {1}, "1") + with_literal_0(scenario);
  scenario.callers = Callers::even;
  return varying + concern("active_mask", with_fixed_argument(scenario, {1}, "1"));
}

const ScenarioTest ballot{
    info_of("ballot", "subgroup.ballot",
            "A ballot has the bit of each active member whose predicate is true, and no other."),
    ballots()};

Scenarios masks() {
  const auto mask = [](const std::string& relation, Ballot (*bits)(size_t id)) {
    return Call{"get_sub_group_" + relation + "_mask()", any_values, [bits](CallInstance& instance) {
                  for (const size_t member : instance.callers)
                    set_ballot(instance.expected, member, bits(member) & bits_below(instance.team.max_size));
                }};
  };
  const CallList calls{mask("eq", [](size_t id) { return Ballot(1) << id; }),
                       mask("ge", [](size_t id) { return ~bits_below(id); }),
                       mask("gt", [](size_t id) { return ~bits_below(id + 1); }),
                       mask("le", [](size_t id) { return bits_below(id + 1); }), mask("lt", bits_below)};
  return by_any_callers(scenario_of(int_type, ballot_type, calls), Tier::quick);
}

const ScenarioTest mask{
    info_of("masks", "subgroup.ballot",
            "Each mask has the bits that relate so to the caller's id, up to the maximum size."),
    masks()};

/// Dense, full, or with one bit below the maximum size. The bits above it are there to be ignored.
Ballot random_ballot(CallInstance& instance) {
  const Ballot noise = Ballot(instance.rng.bits()) << 64 | Ballot(instance.rng.bits());
  const Ballot one = Ballot(1) << instance.rng.below(instance.team.max_size);
  switch (instance.rng.below(8)) {
    case 0: return ~Ballot();
    case 1: return ~one;
    case 2: return one;
    case 3: return one | ~bits_below(instance.team.max_size);
    default: return noise;
  }
}

/// What a function gives `member` for a value, or nothing where that is undefined.
using Reading = std::optional<size_t> (*)(const Ballot& value, const CallInstance& instance, size_t member);

struct Reader {
  std::string name;
  std::string expression;
  Reading read;
};

std::optional<size_t> find_bit(const Ballot& value, const CallInstance& instance, bool wants_lowest) {
  // It is not clear that a value with bits only past the end of a short sub-group has a defined result.
  if ((value & bits_below(instance.size())).none()) return std::nullopt;
  std::optional<size_t> found;
  for (size_t bit = 0; bit < std::min(instance.team.max_size, ballot_size); ++bit) {
    if (value[bit] && !(wants_lowest && found)) found = bit;
  }
  return found;
}

const std::vector<Reader> readers{
    {"inverse", "sub_group_inverse_ballot(x) != 0",
     [](const Ballot& value, const CallInstance&, size_t member) { return std::optional<size_t>(value[member]); }},
    {"extract", "sub_group_ballot_bit_extract(x, n) != 0",
     [](const Ballot& value, const CallInstance& instance, size_t member) {
       return std::optional<size_t>(value[instance.operands[member]]);
     }},
    {"count", "sub_group_ballot_bit_count(x)",
     [](const Ballot& value, const CallInstance& instance, size_t) {
       return std::optional((value & bits_below(instance.team.max_size)).count());
     }},
    {"inclusive_scan", "sub_group_ballot_inclusive_scan(x)",
     [](const Ballot& value, const CallInstance&, size_t member) {
       return std::optional((value & bits_below(member + 1)).count());
     }},
    {"exclusive_scan", "sub_group_ballot_exclusive_scan(x)",
     [](const Ballot& value, const CallInstance&, size_t member) {
       return std::optional((value & bits_below(member)).count());
     }},
    {"find_lsb", "sub_group_ballot_find_lsb(x)",
     [](const Ballot& value, const CallInstance& instance, size_t) { return find_bit(value, instance, true); }},
    {"find_msb", "sub_group_ballot_find_msb(x)",
     [](const Ballot& value, const CallInstance& instance, size_t) { return find_bit(value, instance, false); }}};

Call reading_call(const Reader& reader, bool is_shared) {
  return {reader.expression,
          [is_shared](CallInstance& instance) {
            const Ballot shared = random_ballot(instance);
            for (size_t member = 0; member < instance.size(); ++member) {
              set_ballot(instance.values, member, is_shared ? shared : random_ballot(instance));
              instance.operands[member] = static_cast<uint32_t>(instance.rng.below(instance.size()));
            }
          },
          [read = reader.read](CallInstance& instance) {
            for (const size_t member : instance.callers) {
              const std::optional<size_t> result = read(ballot_at(instance.values, member), instance, member);
              result ? instance.expect(member, *result) : instance.leave_undefined(member);
            }
          }};
}

Scenarios readings() {
  Scenarios scenarios;
  CallList together;
  for (const Reader& reader : readers) {
    const Scenario shared = scenario_of(ballot_type, uint_type, {reading_call(reader, true)});
    Scenarios forms = single("shared", shared) + with_fixed_argument(shared, {0x80c3016d, 0x10204, 0, 0x80000001},
                                                                     "(uint4)(0x80c3016d, 0x10204, 0, 0x80000001)");
    // Only the inverse ballot needs all callers to pass one value.
    if (reader.name != "inverse")
      forms = forms + single("varying", scenario_of(ballot_type, uint_type, {reading_call(reader, false)}));
    scenarios = scenarios + concern(reader.name, forms);
    together = together + shared.calls;
  }
  return scenarios +
         concern("together", by_any_callers(scenario_of(ballot_type, uint_type, together), Tier::quick));
}

const ScenarioTest bits{
    info_of("bits_of_ballot", "subgroup.ballot-bits",
            "The functions that read a ballot use just the bits that they should, of any value."),
    readings()};

Scenario broadcast_of(Type type, Callers callers) {
  return extension_scenario(type, type, {broadcast_call("sub_group_non_uniform_broadcast")}, callers);
}

Scenarios broadcasts() {
  const TypeNames sampled{"char3",  "uchar16", "short2", "ushort8", "int4",   "uint3",
                          "long16", "ulong2",  "half3",  "float8",  "double4"};
  TypeNames others = vector_type_names();
  for (const std::string& name : sampled) std::erase(others, name);
  const auto divergent = [](Type type) { return broadcast_of(type, Callers::marked); };
  return by_any_callers(broadcast_of(int_type, Callers::all), Tier::standard) +
         for_types(scalar_types(), {"long"}, divergent) + for_types(sampled, {}, divergent) +
         for_types(others, {}, divergent, Tier::deep);
}

const ScenarioTest broadcast{info_of("non_uniform_broadcast", "subgroup.non-uniform-broadcast",
                                     "The active members get the whole value of the one that they name."),
                             broadcasts()};

Scenario first_of(Type type) {
  const Step model = [](CallInstance& instance) {
    for (const size_t member : instance.callers) instance.expect_value_of(member, instance.callers[0]);
  };
  return extension_scenario(type, type, {{"sub_group_broadcast_first(x)", any_values, model}}, Callers::marked);
}

const ScenarioTest first{
    info_of("first_broadcast", "subgroup.non-uniform-broadcast",
            "sub_group_broadcast_first gives the whole value of the first active member."),
    by_any_callers(first_of(int_type), Tier::standard) + for_types(scalar_types(), {"float"}, first_of)};

}  // namespace
}  // namespace clvet::collectives
