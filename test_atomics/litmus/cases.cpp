// Each shape, written in each way and placed in each way that the specification makes a promise about.

#include <list>

#include "harness/clvet.hpp"
#include "test_atomics/features.hpp"
#include "test_atomics/litmus/kernel.hpp"
#include "test_atomics/litmus/runner.hpp"

namespace clvet::atomics {
namespace {

using enum Style;
using Kind = LitmusShape::Kind;

constexpr std::array<bool, most_locations> all_local{true, true, true};

const Placement on_device{"device", Team::device, Scope::device};
const Placement in_group{"group", Team::group, Scope::work_group};
const Placement in_local{"local", Team::group, Scope::work_group, all_local};
const std::vector<Placement> usual_placements{on_device,
                                              in_group,
                                              in_local,
                                              {"sub_group", Team::sub_group, Scope::sub_group},
                                              {"sub_group_local", Team::sub_group, Scope::sub_group, all_local}};
const std::vector<Placement> across_spaces{{"local_flag", Team::group, Scope::work_group, {false, true, false}},
                                           {"local_data", Team::group, Scope::work_group, {true, false, true}}};
const std::vector<Placement> wider_scopes{
    {"all_devices_scope", Team::device, Scope::all_svm_devices},
    {"group_device_scope", Team::group, Scope::device},
    {"local_device_scope", Team::group, Scope::device, all_local},
    {"unequal_scopes", Team::group, Scope::work_group, {}, Scope::device},
    {"unequal_device_scopes", Team::device, Scope::device, {}, Scope::all_svm_devices}};
const Placement scope_chain{"scope_chain", Team::chain, Scope::device};

Ordering both(const std::string& name, Style style) { return {name, style, style}; }

/// The first is the plainest.
std::vector<Ordering> orderings_of(const LitmusShape& shape) {
  if (shape.kind == Kind::coherence) {
    std::vector<Ordering> orderings{both("relaxed", weakest), both("seq_cst", seq_cst)};
    if (shape.rule != "model.rmw-atomicity")
      orderings.insert(orderings.end(), {{"rmw_stores", update, weakest}, {"rmw_loads", weakest, update}});
    return orderings;
  }
  const bool is_sequential = shape.kind == Kind::sequential;
  std::vector<Ordering> orderings{both(is_sequential ? "seq_cst" : "acq_rel", weakest),
                                  both("short_form", no_order),
                                  both("no_scope", no_scope),
                                  both("rmw", update),
                                  {"rmw_stores", update, weakest},
                                  {"rmw_loads", weakest, update}};
  // A compare-exchange is sure to store only where nobody else stores.
  if (shape.name == "mp" || shape.name == "sb") orderings.push_back(both("compare_exchange", compare_exchange));
  // The rules for seq_cst fences do not forbid IRIW.
  if (shape.name != "iriw") orderings.push_back(both("fences", fence));
  if (is_sequential) return orderings;
  orderings.insert(orderings.end(), {both("seq_cst", seq_cst),
                                     {"release_fence", fence, weakest},
                                     {"acquire_fence", weakest, fence},
                                     both("acq_rel_fences", acq_rel_fence),
                                     both("seq_cst_fences", seq_cst_fence),
                                     both("mem_fence", mem_fence),
                                     both("write_read_mem_fence", one_way_mem_fence)});
  return orderings;
}

/// Some ways to write an ordering fix its scope, and before OpenCL 3.1 both ends must have the same.
bool is_promised(const LitmusShape& shape, const Ordering& ordering, const Placement& placement) {
  const Style style = ordering.writes;
  if (shape.kind == Kind::sequential && placement.team == Team::sub_group) return false;
  if (style == no_order || style == no_scope) return placement.scope == Scope::device;
  return (style != mem_fence && style != one_way_mem_fence) || placement.scope == Scope::work_group;
}

bool is_among(const std::vector<Placement>& placements, const Placement& placement) {
  return std::any_of(placements.begin(), placements.end(),
                     [&](const Placement& each) { return each.name == placement.name; });
}

std::string_view rule_of(const Litmus& litmus) {
  const LitmusShape& shape = *litmus.shape;
  const Style style = litmus.ordering.writes;
  const bool has_fence = uses_fence(style) || uses_fence(litmus.ordering.reads);
  if (litmus.placement.team == Team::chain) return "model.scope-chain";
  if (is_among(wider_scopes, litmus.placement)) return "model.wider-scope";
  if (is_among(across_spaces, litmus.placement)) return has_fence ? "model.both-flags" : "model.sc-across-spaces";
  if (shape.rule.starts_with("model.release-sequence")) return shape.rule;
  if (style == no_order || style == no_scope) return "atomic.defaults";
  if (style == mem_fence || style == one_way_mem_fence) return "atomic.fence-equivalents";
  if (shape.kind == Kind::sequential && litmus.placement.is_in_one_group()) return "model.sc-work-group";
  if (!has_fence) return shape.rule;
  if (shape.kind == Kind::sequential) return "model.sc-fences";
  if (shape.rule != "atomic.release-acquire") return "model.fence-forms";
  return style == litmus.ordering.reads ? "model.mp-fences" : "model.mp-mixed";
}

/// Message passing and store buffering are where drivers go wrong, so by default they have every ordering.
Tier tier_of(const Litmus& litmus, bool is_plainest) {
  const std::string& shape = litmus.shape->name;
  const std::string& ordering = litmus.ordering.name;
  const Team team = litmus.placement.team;
  const bool is_main = shape == "mp" || shape == "sb";
  const bool has_fences = ordering == "fences";
  if (team == Team::device) {
    const bool is_variant =
        shape == "one_order" || shape == "stale_read" || shape == "wrc" || shape == "release_counter";
    if (is_plainest) return is_variant ? Tier::standard : Tier::quick;
    if ((is_main && has_fences) || (shape == "sb" && ordering == "short_form")) return Tier::quick;
    return is_main || has_fences || ordering == "rmw" ? Tier::standard : Tier::deep;
  }
  if (team == Team::sub_group)
    return (shape == "mp" && (is_plainest || has_fences)) || (shape == "corr" && is_plainest) ? Tier::standard
                                                                                              : Tier::deep;
  // These need no optional feature.
  const bool is_everywhere = litmus.shape->kind == Kind::coherence ? is_plainest : has_fences;
  if (is_everywhere && (shape == "mp" || (shape == "corr" && litmus.placement.uses_local()))) return Tier::quick;
  const bool is_legacy = shape == "mp" && ordering.ends_with("mem_fence");
  return is_everywhere || is_legacy || (is_main && is_plainest) ? Tier::standard : Tier::deep;
}

Point<Litmus> point_of(const Litmus& litmus, Traits traits) {
  const std::string name = litmus.placement.name + '_' + litmus.ordering.name;
  Features needs = needs_of(litmus);
  if (litmus.placement.first_scope) needs.insert(unequal_scopes);
  return {combine({.suffix = name, .needs = needs, .concern = name}, traits), {litmus}};
}

void add_special_placements(Axis<Litmus>& axis, const LitmusShape& shape, const Ordering& ordering) {
  const auto add = [&](const Placement& placement, Tier tier) {
    axis.push_back(point_of({&shape, ordering, placement}, {.tier = tier}));
  };
  const bool is_basic = ordering.name == "acq_rel" || ordering.name == "fences";
  if (shape.name == "isa2" && is_basic) add(scope_chain, Tier::standard);
  if (shape.name == "sb" && (ordering.name == "seq_cst" || is_basic)) add(wider_scopes[0], Tier::standard);
  if (shape.name != "mp") return;
  for (const Placement& placement : across_spaces) {
    if (ordering.name == "fences") add(placement, placement.is_local[y] ? Tier::quick : Tier::standard);
    if (ordering.name == "seq_cst" || ordering.name == "mem_fence") add(placement, Tier::standard);
  }
  for (const Placement& placement : wider_scopes) {
    if (is_basic) add(placement, ordering.name == "acq_rel" ? Tier::standard : Tier::deep);
    if (ordering.name == "short_form" && placement.scope == Scope::device && !placement.first_scope)
      add(placement, Tier::standard);
  }
}

Axis<Litmus> cases_of(const LitmusShape& shape) {
  Axis<Litmus> axis;
  const std::vector<Ordering> orderings = orderings_of(shape);
  for (const Ordering& ordering : orderings) {
    const bool is_plainest = &ordering == &orderings.front();
    for (const Placement& placement : usual_placements) {
      if (!is_promised(shape, ordering, placement)) continue;
      const Litmus litmus{&shape, ordering, placement};
      const Tier tier = tier_of(litmus, is_plainest);
      axis.push_back(point_of(litmus, {.tier = tier}));
      if (tier != Tier::quick || (shape.name != "mp" && shape.name != "sb" && shape.name != "corr")) continue;
      axis.push_back(
          point_of(litmus, {.suffix = "unoptimised", .tier = Tier::standard, .build = {"-cl-opt-disable"}}));
      if (!is_plainest) continue;
      for (const char* type : {"ulong", "float"})
        axis.push_back(point_of({&shape, ordering, placement, type}, {.suffix = type, .tier = Tier::standard}));
    }
    add_special_placements(axis, shape, ordering);
  }
  return axis;
}

const Axis<Litmus>& all_litmus_cases() {
  static const Axis<Litmus> all = [] {
    Axis<Litmus> axis;
    for (const LitmusShape& shape : litmus_shapes()) axis = std::move(axis) + cases_of(shape);
    return axis;
  }();
  return all;
}

void add_rules(TestInfo& info, const Axis<Litmus>& cases) {
  for (const Point<Litmus>& point : cases) {
    const std::string_view rule = rule_of(std::get<0>(point.values));
    if (std::count(info.rules.begin(), info.rules.end(), rule) == 0) info.rules.push_back(rule);
  }
}

const std::list<Test> tests = [] {
  std::list<Test> all;
  for (const LitmusShape& shape : litmus_shapes()) {
    TestInfo info{.name = "litmus_" + shape.name, .summary = shape.summary, .rules = {shape.rule}};
    Axis<Litmus> cases;
    std::ranges::copy_if(all_litmus_cases(), std::back_inserter(cases),
                         [&](const Point<Litmus>& each) { return std::get<0>(each.values).shape == &shape; });
    add_rules(info, cases);
    all.emplace_back(info, std::move(cases), write_litmus, [](Fixture& fx, const Litmus& litmus) {
      fx.checking(rule_of(litmus));
      run_litmus(fx, litmus);
    });
  }
  return all;
}();

/// A litmus test is as small as it gets, so there is nothing to shrink.
struct Soak {
  Litmus litmus;
  size_t number;

  static bool is_valid() { return true; }
  static std::optional<Soak> candidate(size_t /*index*/) { return {}; }
};

Point<Soak> numbered_soak(size_t number) {
  Random random(number, "litmus");
  // Half of the cases are between groups, the only place where a CPU has races, and a quarter run on any device.
  const auto suits = [&](const Point<Litmus>& each) {
    if (number % 4 == 1) return each.traits.needs == Features{Feature::opencl_2_0};
    return (std::get<0>(each.values).placement.team == Team::device) == (number % 2 == 0);
  };
  const Point<Litmus>* point = &random.pick(all_litmus_cases());
  while (!suits(*point)) point = &random.pick(all_litmus_cases());
  const Litmus& litmus = std::get<0>(point->values);
  return {{.needs = point->traits.needs, .concern = litmus.shape->name + '_' + point->traits.concern},
          {{litmus, number}}};
}

TestInfo soak_info() {
  TestInfo info{
      .name = "litmus_generated",
      .summary = "A litmus test that the number picks has no forbidden outcome under stress that it picks too."};
  add_rules(info, all_litmus_cases());
  return info;
}

const Test soak{soak_info(), Numbered<Soak>{numbered_soak, {2, 6, 200}},
                [](KernelSource& out, const Soak& each) { write_litmus(out, each.litmus); },
                [](Fixture& fx, const Soak& each) {
                  const Litmus& litmus = each.litmus;
                  fx.note("litmus", litmus.shape->name + '_' + litmus.placement.name + '_' + litmus.ordering.name);
                  fx.checking(rule_of(litmus));
                  run_litmus(fx, litmus, each.number);
                }};

}  // namespace
}  // namespace clvet::atomics
