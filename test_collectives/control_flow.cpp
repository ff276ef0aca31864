// Collectives in chains, loops, branches and callees, with private values and local memory live across them.

#include <algorithm>
#include <numeric>

#include "test_collectives/cases.hpp"

namespace clvet::collectives {
namespace {

// The collectives of `uint`, for the flows' models.
uint32_t sum(const Words& x) { return std::accumulate(x.begin(), x.end(), uint32_t{0}); }
uint32_t least(const Words& x) { return *std::min_element(x.begin(), x.end()); }
uint32_t greatest(const Words& x) { return *std::max_element(x.begin(), x.end()); }

Words inclusive_sums(Words x) {
  std::partial_sum(x.begin(), x.end(), x.begin());
  return x;
}

Words exclusive_sums(const Words& x) {
  Words sums = inclusive_sums(x);
  for (size_t i = 0; i < x.size(); ++i) sums[i] -= x[i];
  return sums;
}

/// Element i is `value(i)`.
Words each(const Words& x, const std::function<uint32_t(size_t)>& value) {
  Words result(x.size());
  for (size_t i = 0; i < x.size(); ++i) result[i] = value(i);
  return result;
}

Words mixed_with(const Words& x, const Words& other) {
  return each(x, [&](size_t i) { return x[i] * 3 + other[i]; });
}
Words mixed_with(const Words& x, uint32_t other) { return mixed_with(x, Words(x.size(), other)); }

/// The statements change `r`, which starts as `x`. The whole team has one `n`, which is below 6.
struct Flow {
  std::string name;
  std::string statements;
  Words (*model)(Words r, uint32_t n);
  /// Whether `n` decides which calls are made.
  bool branches = true;
  Tier tier = Tier::standard;
  Tile tile = Tile::none;
  std::string definitions{};
};

Words after_loop(Words r, uint32_t n) {
  for (uint32_t i = 0; i < n; ++i) r = mixed_with(r, exclusive_sums(r));
  return r;
}

Words after_tile(Words r, uint32_t /*n*/) {
  const Words x = r;
  r = mixed_with(r, inclusive_sums(r));
  r = mixed_with(r, greatest(r));
  return mixed_with(r, each(x, [&](size_t i) { return ~x[i]; }));
}

constexpr const char* around_tile = R"(
      tile[item] = ~x;
      r = r * 3 + $TEAM_scan_inclusive_add(r);
      r = r * 3 + $TEAM_reduce_max(r);
      r = r * 3 + tile[item];)";

const std::vector<Flow> flows{
    {"chain", R"(
      r = r * 3 + $TEAM_scan_inclusive_add(r);
      r = r * 3 + $TEAM_reduce_max(r);
      r = r * 3 + $TEAM_broadcast(r, 0);
      r = r * 3 + $TEAM_scan_exclusive_add(r);
      r = r * 3 + $TEAM_reduce_min(r);)",
     [](Words r, uint32_t) {
       r = mixed_with(r, inclusive_sums(r));
       r = mixed_with(r, greatest(r));
       r = mixed_with(r, r[0]);
       r = mixed_with(r, exclusive_sums(r));
       return mixed_with(r, least(r));
     },
     false, Tier::quick},
    {"nested", R"(
      r = $TEAM_scan_inclusive_add($TEAM_scan_exclusive_add(x) ^ $TEAM_reduce_add($TEAM_scan_inclusive_add(x)));)",
     [](Words r, uint32_t) {
       const Words before = exclusive_sums(r);
       const uint32_t total = sum(inclusive_sums(r));
       return inclusive_sums(each(r, [&](size_t i) { return before[i] ^ total; }));
     },
     false},
    {"back_to_back", R"(
      const uint a = $TEAM_reduce_add(x), b = $TEAM_reduce_add(x * x), c = $TEAM_reduce_add(x >> 7);
      const uint d = $TEAM_broadcast(x, 0), e = $TEAM_broadcast(~x, 0);
      r = (((a * 3 + b) * 3 + c) * 3 + d) * 5 + e;)",
     [](Words x, uint32_t) {
       const uint32_t b = sum(each(x, [&](size_t i) { return x[i] * x[i]; }));
       const uint32_t c = sum(each(x, [&](size_t i) { return x[i] >> 7; }));
       return Words(x.size(), (((sum(x) * 3 + b) * 3 + c) * 3 + x[0]) * 5 + ~x[0]);
     },
     false},
    {"mixed_types", R"(
      r = r * 3 + (uint)$TEAM_reduce_add((float)(r & 255));
      r = r * 3 + $TEAM_scan_inclusive_add(r);
      r = r * 3 + (uint)$TEAM_reduce_max((int)(r >> 1));)",
     [](Words r, uint32_t) {
       r = mixed_with(r, sum(each(r, [&](size_t i) { return r[i] & 255; })));
       r = mixed_with(r, inclusive_sums(r));
       return mixed_with(r, greatest(r) >> 1);
     },
     false},
    {"loop", R"(
      for (uint i = 0; i < n; ++i) r = r * 3 + $TEAM_scan_exclusive_add(r);)",
     after_loop, true, Tier::quick},
    {"invariant_in_loop", R"(
      for (uint i = 0; i < n; ++i) r = r * 3 + $TEAM_reduce_add(x);)",
     [](Words r, uint32_t n) {
       const uint32_t total = sum(r);
       for (uint32_t i = 0; i < n; ++i) r = mixed_with(r, total);
       return r;
     }},
    {"nested_loops", R"(
      for (uint i = 0; i < n; ++i) {
        for (uint j = 0; j < i; ++j) r = r * 3 + $TEAM_scan_exclusive_add(r);
        if (i == 3) break;
        r = r * 3 + $TEAM_reduce_min(r);
      })",
     [](Words r, uint32_t n) {
       for (uint32_t i = 0; i < n; ++i) {
         r = after_loop(r, i);
         if (i == 3) break;
         r = mixed_with(r, least(r));
       }
       return r;
     }},
    {"loop_until_vote", R"(
      for (uint left = x % (n + 1); $TEAM_any(left != 0); left -= left != 0) r = r * 3 + left;)",
     [](Words r, uint32_t n) {
       Words left = each(r, [&](size_t i) { return r[i] % (n + 1); });
       while (greatest(left) != 0) {
         r = mixed_with(r, left);
         for (uint32_t& count : left) count -= count != 0 ? 1 : 0;
       }
       return r;
     }},
    {"branch", R"(
      if (n % 2 == 0) r = r * 3 + $TEAM_scan_inclusive_add(r);
      else r = r * 3 + $TEAM_reduce_max(r);)",
     [](Words r, uint32_t n) { return n % 2 == 0 ? mixed_with(r, inclusive_sums(r)) : mixed_with(r, greatest(r)); },
     true, Tier::quick},
    {"switch", R"(
      switch (n) {
        case 0: r = r * 3 + $TEAM_reduce_add(r); break;
        case 1: r = r * 3 + $TEAM_broadcast(r, 0); break;
        case 3: r = r * 3 + $TEAM_scan_exclusive_add(r); break;
        default: r = ~r;
      })",
     [](Words r, uint32_t n) {
       if (n < 2) return mixed_with(r, n == 0 ? sum(r) : r[0]);
       return n == 3 ? after_loop(r, 1) : each(r, [&](size_t i) { return ~r[i]; });
     }},
    {"short_circuit", R"(
      r = r * 3 + (n > 2 && $TEAM_any(x % 64 == 0));)",
     [](Words r, uint32_t n) {
       return mixed_with(r, n > 2 && least(each(r, [&](size_t i) { return r[i] % 64; })) == 0);
     }},
    {"early_return", R"(
      results[at] = x;
      if (n % 2 == 0) return;
      r = r * 3 + $TEAM_scan_exclusive_add(r);)",
     [](Words r, uint32_t n) { return after_loop(std::move(r), n % 2); }},
    {"divergence_between", R"(
      if (x & 1) r = ~r;
      r = r * 3 + $TEAM_scan_inclusive_add(r);
      for (uint i = 0; i < x % 5; ++i) r = r * 7 + i;
      r = r * 3 + $TEAM_reduce_add(r);)",
     [](Words x, uint32_t) {
       Words r = each(x, [&](size_t i) { return (x[i] & 1) != 0 ? ~x[i] : x[i]; });
       r = mixed_with(r, inclusive_sums(r));
       for (size_t member = 0; member < x.size(); ++member) {
         for (uint32_t i = 0; i < x[member] % 5; ++i) r[member] = r[member] * 7 + i;
       }
       return mixed_with(r, sum(r));
     },
     false},
    // A compiler must not sink the call into the branch that uses its result.
    {"result_used_by_some", R"(
      const uint before = $TEAM_scan_exclusive_add(x), total = $TEAM_reduce_add(x);
      if (x & 1) r = r * 3 + before;
      else if (x & 2) r = r * 3 + total;)",
     [](Words x, uint32_t) {
       const Words before = exclusive_sums(x);
       const uint32_t total = sum(x);
       return each(
           x, [&](size_t i) { return (x[i] & 3) == 0 ? x[i] : x[i] * 3 + ((x[i] & 1) != 0 ? before[i] : total); });
     },
     false},
    {"callee", R"(
      r = $twice($step(r));)",
     [](Words r, uint32_t) { return after_loop(std::move(r), 3); }, false, Tier::quick, Tile::none, R"(
  __attribute__((noinline)) uint $step(uint r) { return r * 3 + $TEAM_scan_exclusive_add(r); }
  __attribute__((noinline)) uint $twice(uint r) { return $step($step(r)); })"},
    {"callee_in_loop", R"(
      for (uint i = 0; i < n; ++i) $step(&r);)",
     after_loop, true, Tier::standard, Tile::none, R"(
  __attribute__((noinline)) void $step(private uint* r) { *r = *r * 3 + $TEAM_scan_exclusive_add(*r); })"},
    {"private_array", R"(
      uint kept[6];
      for (uint i = 0; i < 6; ++i) kept[i] = x * (2 * i + 1);
      kept[x % 6] += $TEAM_scan_inclusive_add(x);
      r = $TEAM_reduce_add(kept[n]);
      for (uint i = 0; i < 6; ++i) r = r * 3 + kept[i];)",
     [](Words x, uint32_t n) {
       const Words sums = inclusive_sums(x);
       const auto kept = [&](uint32_t index) {
         return each(x, [&](size_t i) { return x[i] * (2 * index + 1) + (x[i] % 6 == index ? sums[i] : 0); });
       };
       Words r(x.size(), sum(kept(n)));
       for (uint32_t index = 0; index < 6; ++index) r = mixed_with(r, kept(index));
       return r;
     },
     false},
    {"local_variable", around_tile, after_tile, false, Tier::quick, Tile::variable},
    {"local_argument", around_tile, after_tile, false, Tier::standard, Tile::argument},
    {"between_barriers", R"(
      tile[items - 1 - item] = ~x;
      barrier(CLK_LOCAL_MEM_FENCE);
      r = r * 3 + $TEAM_scan_inclusive_add(r);
      r = r * 3 + $TEAM_reduce_max(r);
      barrier(CLK_LOCAL_MEM_FENCE);
      r = r * 3 + tile[items - 1 - item];)",
     after_tile, false, Tier::standard, Tile::variable}};

/// Where paths are `apart`, each team has an `n` of its own. Otherwise a work-group has one.
Scenario scenario_of(const Flow& flow, Scope scope, bool apart) {
  const Step draw = [apart](CallInstance& instance) {
    const size_t path = apart ? instance.rng.below(6) : (instance.launch_word + instance.team.group.index) % 6;
    instance.operands.assign(instance.size(), static_cast<uint32_t>(path));
    for (const size_t member : instance.callers) instance.values.set_lane(member, 0, instance.rng.word());
  };
  const Step model = [run = flow.model](CallInstance& instance) {
    instance.expected =
        run(each(instance.operands, [&](size_t i) { return static_cast<uint32_t>(instance.values.lane(i)); }),
            instance.operands[0]);
  };
  const Type type = type_named("uint");
  // The 1-D form of work_group_broadcast is only for 1-D groups.
  const bool is_1d_only = scope == Scope::work_group && flow.statements.find("broadcast") != std::string::npos;
  return {.scope = scope,
          .in = type,
          .out = type,
          .calls = {{.expression = "r",
                     .draw = draw,
                     .model = model,
                     .statements = "\n      uint r = x;" + flow.statements}},
          .shapes = {{{77}, {12}}, is_1d_only ? Shape{{32}, {12}} : Shape{{32, 3}, {4, 3}}},
          .tile = flow.tile,
          .definitions = flow.definitions,
          .needs_several_sub_groups = apart};
}

Scenarios every_flow(Scope scope, bool apart) {
  Scenarios scenarios;
  for (const Flow& flow : flows) {
    if (apart && !flow.branches) continue;
    const Scenarios one = single(flow.name, scenario_of(flow, scope, apart), flow.tier);
    scenarios = scenarios + one + (flow.tier == Tier::quick ? unoptimised(one) : Scenarios{});
  }
  return scenarios;
}

const ScenarioTest work_groups{{.name = "work_group_flow",
                                .summary = "Collectives work wherever a whole work-group goes, and damage nothing.",
                                .rules = {"collective.control-flow"},
                                .needs = {Feature::collectives}},
                               every_flow(Scope::work_group, false)};

const ScenarioTest together{
    {.name = "sub_group_flow",
     .summary = "Sub-group functions work wherever a whole work-group goes, and damage nothing.",
     .rules = {"subgroup.control-flow"},
     .needs = {Feature::sub_groups}},
    every_flow(Scope::sub_group, false)};

const ScenarioTest apart{{.name = "sub_group_own_flow",
                          .summary = "Each sub-group takes a path of its own to its calls.",
                          .rules = {"subgroup.own-control-flow"},
                          .needs = {Feature::sub_groups}},
                         every_flow(Scope::sub_group, true)};

}  // namespace
}  // namespace clvet::collectives
