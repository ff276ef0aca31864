// What each function stores and returns, where no other work-item uses the object.

#include <list>

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "test_atomics/arithmetic.hpp"
#include "test_atomics/value_kernel.hpp"

namespace clvet::atomics {
namespace {

using enum Operation;

/// Every pair of the eight edge values, and as many others.
constexpr size_t calls_per_site = 128;

std::vector<uint64_t> edge_values(const Scalar& scalar, const Overload& overload, Variation variation) {
  const uint64_t sign = scalar.sign_bit();
  const uint64_t carry = uint64_t{1} << (4 * scalar.size);
  if (!overload.is_floating()) return {0, 1, sign - 1, sign, scalar.all_bits(), carry - 1, carry, carry / 2};
  const auto whole = [&](int64_t value) { return bits_of_whole(scalar, value); };
  if (variation != Variation::special_values && overload.operation >= compare_strong) {
    // The sum of two of these needs every bit of the type.
    const int64_t large = (int64_t{1} << scalar.mantissa_bits) - 1;
    return {0, whole(1), whole(-1), whole(2), whole(-2), whole(large), whole(-large), whole(large - 1)};
  }
  const uint64_t nan = quiet_nan_of(scalar);
  const uint64_t subnormal = overload.is_float_arithmetic() ? whole(-3) : 1;
  return {0, sign, whole(3), subnormal, infinity_of(scalar), infinity_of(scalar) | sign, nan, nan | sign | 0x55};
}

/// An object's value and the one that it meets: the operand, or the expected value of a comparison.
std::pair<uint64_t, uint64_t> pair_for(size_t call, const Scalar& scalar, const Overload& overload,
                                       const std::vector<uint64_t>& edges, Random& random) {
  if (call < edges.size() * edges.size()) return {edges[call / edges.size()], edges[call % edges.size()]};
  const auto any = [&] {
    if (!overload.is_floating()) return random.bits() & scalar.all_bits();
    return bits_of_whole(scalar, static_cast<int64_t>(random.below(2001)) - 1000);
  };
  const uint64_t first = any();
  if (call % 3 == 0) return {first, first};
  if (call % 3 == 1 && !overload.is_floating())
    return {first, first ^ uint64_t{1} << random.below(8 * scalar.size)};
  return {first, any()};
}

struct Model {
  HostArray start;
  HostArray expected;
  /// The same where every weak compare-exchange has failed.
  HostArray spurious;
};

void model_call(Model& model, size_t cell, const Overload& overload, const CallSite& site,
                std::pair<uint64_t, uint64_t> pair, Random& random) {
  const Scalar& scalar = scalar_of(model.start.type());
  if (site.constant_expected) {
    // The object differs from the literal in the bits in which the pair differ.
    const uint64_t literal = bits_of_whole(scalar, *site.constant_expected);
    pair = {pair.first ^ pair.second ^ literal, literal};
  }
  const auto [before, other] = pair;
  const bool compares = overload.effect() == Effect::compare || overload.operation == cmpxchg;
  const uint64_t given = !compares ? other
                         : overload.is_floating()
                             ? bits_of_whole(scalar, 1001 + static_cast<int>(random.below(999)))
                             : random.bits();
  const uint64_t used = site.constant_operand ? bits_of_whole(scalar, *site.constant_operand) : given;
  for (HostArray* array : {&model.start, &model.expected, &model.spurious}) {
    array->set_lane(cell + object, 0, before);
    array->set_lane(cell + operand, 0, given);
    if (compares) array->set_lane(cell + result, 0, other);
  }
  const bool matches = before == other;
  model.expected.set_lane(cell + object, 0,
                          compares ? (matches ? used : before) : after(overload.operation, scalar, before, used));
  if (site.uses_result || overload.effect() == Effect::compare) {
    model.expected.set_lane(cell + result, 0, before);
    model.spurious.set_lane(cell + result, 0, before);
  }
  if (site.uses_result && overload.effect() == Effect::compare) {
    model.expected.set_lane(cell + swapped, 0, bits_of_whole(scalar, matches ? 1 : 0));
    model.spurious.set_lane(cell + swapped, 0, 0);
  }
}

void check_values(Fixture& fx, const Overload& overload, Variation variation) {
  require_claimed(fx.device(), overload);
  const bool is_special = variation == Variation::special_values;
  if (is_special && overload.is_float_arithmetic() && fx.device().embedded_profile)
    Fixture::skip("needs the infinities and NaNs of the full profile");
  fx.checking(is_special && overload.effect() == Effect::compare ? "atomic.compare-bitwise" : overload.rule());
  const Type type = overload.host_type(fx.device());
  const Scalar& scalar = scalar_of(type);
  const std::vector<CallSite> sites = call_sites(fx.device(), overload, variation);
  const Kernel kernel = fx.kernel("apply");
  const size_t group = fx.limits(kernel).largest({32}, (sites.size() + 1) * type.size())[0];
  const size_t calls = round_up(calls_per_site, group);

  const HostArray blank(type, sites.size() * calls * cell_size);
  Model model{blank, blank, blank};
  const std::vector<uint64_t> edges = edge_values(scalar, overload, variation);
  for (size_t i = 0; i < sites.size() * calls; ++i) {
    // The shift gives each pair to even and to odd work-items, whose generic pointers differ.
    const size_t call = (i + i / calls) % calls;
    model_call(model, i * cell_size, overload, sites[i / calls], pair_for(call, scalar, overload, edges, fx.rng()),
               fx.rng());
  }
  const Buffer cells = fx.writable(model.start);
  fx.launch(kernel, {{calls}, {group}}, cells, local_array(type, sites.size() * group), local_array(type, group));

  const std::string layout = "as cells of object, operand, result and whether it swapped";
  const std::string what = formatted("{} calls at each site, {}", calls, layout);
  if (overload.is_float_arithmetic()) {
    // Either zero and any NaN will do.
    std::vector<double> exact;
    for (size_t i = 0; i < blank.size(); ++i) exact.push_back(real_of(scalar, model.expected.lane(i)));
    return expect_close(fx, what, cells, exact, {});
  }
  const HostView view = fx.download(cells);
  if (overload.operation == compare_weak) {
    expect_one_of(fx, what, cells, {model.expected, model.spurious}, cell_size);
    if (!compare_in_order(model.spurious, view.contents().bytes())) lack_evidence(fx, "every exchange failed");
    return;
  }
  const size_t size = calls * cell_size;
  for (size_t i = 0; i < sites.size(); ++i) {
    fx.expect_equal(formatted("{}, {}", call_at(sites[i], overload, variation), layout), view.slice(i * size, size),
                    model.expected.slice(i * size, size));
  }
  fx.expect_equal(what, view, model.expected);
}

bool is(const Overload& overload, const char* type, Space space) {
  return overload.type == type && overload.space == space;
}

/// The quick tier has each function in both named spaces, and each kind of type with a function or two.
Tier tier_of_sample(const Overload& overload) {
  const Operation operation = overload.operation;
  if (overload.is_pointer_sized() && overload.space != Space::global) return Tier::deep;
  const bool is_signed_first = static_cast<int>(operation) % 2 == 0;
  bool is_quick = is(overload, is_signed_first ? "int" : "uint", Space::global) ||
                  is(overload, is_signed_first ? "uint" : "int", Space::local);
  if (overload.family == Family::atom) {
    is_quick = (operation == add || operation == cmpxchg) && is(overload, "long", Space::global);
  } else if (overload.family == Family::c11 && operation == add) {
    is_quick |= is(overload, "int", Space::generic) || is(overload, "uintptr_t", Space::global) ||
                is(overload, "float", Space::global) || is(overload, "ulong", Space::global);
  } else if (overload.family == Family::c11 && (operation == max || operation == compare_strong)) {
    is_quick |= is(overload, "long", Space::global);
  }
  return is_quick ? Tier::quick : Tier::standard;
}

Axis<Overload, Variation> cases_of(Family family, Operation operation) {
  Axis<Overload, Variation> axis;
  for (const Point<Overload>& point : overloads_of(family, operation)) {
    const Overload& overload = std::get<0>(point.values);
    const auto vary = [&](Variation variation, Traits traits) {
      traits.concern = traits.suffix;
      axis.push_back({combine(point.traits, traits), {overload, variation}});
    };
    const bool is_plainest = is(overload, "int", Space::global);
    const Tier usual = is_plainest || is(overload, "ulong", Space::local) ? Tier::standard : Tier::deep;
    vary(Variation::sample, {.tier = tier_of_sample(overload)});
    if (overload.family != Family::atom && (is_plainest || is(overload, "uint", Space::local)))
      vary(Variation::sample, {.suffix = "unoptimised", .tier = usual, .build = {"-cl-opt-disable"}});
    if (takes_operand(operation) && !overload.is_floating() && !overload.is_pointer_sized()) {
      const bool is_usual = is_plainest && overload.family != Family::atom;
      vary(Variation::wide_constants, {.suffix = "wide_constants", .tier = is_usual ? Tier::standard : Tier::deep});
    }
    if (family != Family::c11 || operation == init) continue;

    vary(Variation::every_form, {.suffix = "every_form", .tier = is_plainest ? Tier::standard : Tier::deep});
    if (is_plainest) {
      vary(Variation::run_time_order,
           {.suffix = "run_time_order", .needs = needs_of({.order = Order::seq_cst}), .tier = Tier::standard});
      vary(Variation::run_time_scope,
           {.suffix = "run_time_scope", .needs = needs_of({.scope = Scope::device}), .tier = Tier::standard});
    }
    const bool compares = overload.effect() == Effect::compare;
    if (overload.is_floating() && (compares || operation == min || operation == max)) {
      const bool is_quick =
          is(overload, "float", Space::global) && (operation == compare_strong || operation == min);
      vary(Variation::special_values, {.suffix = "special_values",
                                       .tier = is_quick                           ? Tier::quick
                                               : overload.space == Space::generic ? Tier::deep
                                                                                  : Tier::standard});
    }
    if (compares) {
      vary(Variation::expected_in_global, {.suffix = "expected_in_global", .tier = usual});
      vary(Variation::expected_in_local, {.suffix = "expected_in_local", .tier = usual});
    }
  }
  return axis;
}

TestInfo info_of(Family family, Operation operation) {
  const std::string function = Overload{family, operation}.function();
  TestInfo info{
      .name = function,
      .summary = formatted("{} has the right effect on edge values, at each type and in each space.", function)};
  for (const Point<Overload>& point : overloads_of(family, operation)) {
    const std::string_view rule = std::get<0>(point.values).rule();
    if (std::count(info.rules.begin(), info.rules.end(), rule) == 0) info.rules.push_back(rule);
  }
  if (operation == compare_strong || operation == compare_weak) info.rules.emplace_back("atomic.compare-bitwise");
  return info;
}

const std::list<Test> tests = [] {
  std::list<Test> all;
  for (const Family family : {Family::c11, Family::legacy}) {
    for (const Operation operation : operations_of(family))
      all.emplace_back(info_of(family, operation), cases_of(family, operation), write_value_kernel, check_values);
  }
  return all;
}();

}  // namespace
}  // namespace clvet::atomics
