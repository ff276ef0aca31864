#include "test_collectives/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace clvet::collectives {
namespace {

using Values = std::vector<uint64_t>;
using enum Operation;

bool is_logical(Operation operation) { return operation >= logical_and; }
bool is_signed(const Scalar& scalar) { return scalar.kind == Scalar::Kind::signed_integer; }
int exponent_bias(const Scalar& scalar) {
  return static_cast<int>(infinity_of(scalar) >> scalar.mantissa_bits) / 2;
}

/// For a zero or a normal number.
double number_of(const Scalar& scalar, uint64_t bits) {
  const int exponent = static_cast<int>((bits & infinity_of(scalar)) >> scalar.mantissa_bits);
  if (exponent == 0) return 0;
  const double size = std::ldexp(static_cast<double>((bits & mantissa_mask(scalar)) + mantissa_mask(scalar) + 1),
                                 exponent - exponent_bias(scalar) - scalar.mantissa_bits);
  return (bits & scalar.sign_bit()) == 0 ? size : -size;
}

/// An unsigned number that orders values as their type does.
uint64_t rank_of(const Scalar& scalar, uint64_t bits) {
  if (scalar.kind == Scalar::Kind::unsigned_integer) return bits;
  const bool is_reversed = is_floating(scalar) && (bits & scalar.sign_bit()) != 0;
  return bits ^ (is_reversed ? scalar.all_bits() : scalar.sign_bit());
}

uint64_t identity_of(Operation operation, const Scalar& scalar) {
  const uint64_t sign = is_signed(scalar) ? scalar.sign_bit() : 0;
  switch (operation) {
    case min: return is_floating(scalar) ? infinity_of(scalar) : scalar.all_bits() ^ sign;
    case max: return is_floating(scalar) ? infinity_of(scalar) | scalar.sign_bit() : sign;
    case mul: return bits_of_number(scalar, 1);
    case bit_and: return scalar.all_bits();
    case logical_and: return 1;
    default: return 0;
  }
}

uint64_t combined(Operation operation, const Scalar& scalar, uint64_t a, uint64_t b) {
  switch (operation) {
    case add:
      return is_floating(scalar) ? bits_of_number(scalar, number_of(scalar, a) + number_of(scalar, b))
                                 : (a + b) & scalar.all_bits();
    case mul:
      return is_floating(scalar) ? bits_of_number(scalar, number_of(scalar, a) * number_of(scalar, b))
                                 : (a * b) & scalar.all_bits();
    case min: return rank_of(scalar, a) < rank_of(scalar, b) ? a : b;
    case max: return rank_of(scalar, a) > rank_of(scalar, b) ? a : b;
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case logical_and: return a != 0 && b != 0 ? 1 : 0;
    case logical_or: return a != 0 || b != 0 ? 1 : 0;
    default: return (a != 0) != (b != 0) ? 1 : 0;
  }
}

/// Every whole number up to this one, of either sign, is a value of the type.
uint64_t exact_limit(const Scalar& scalar) {
  return is_floating(scalar) ? 2 * mantissa_mask(scalar) + 1 : scalar.sign_bit() - 1;
}

uint64_t signed_value(const Scalar& scalar, uint64_t size, bool is_negative, int exponent = 0) {
  if (!is_floating(scalar)) return (is_negative ? 0 - size : size) & scalar.all_bits();
  return bits_of_number(scalar, std::ldexp(static_cast<double>(size), exponent) * (is_negative ? -1 : 1));
}

/// The terms of each sign share a budget, so no order of additions overflows or rounds. They use most of it.
Values terms(const Scalar& scalar, size_t count, Random& rng) {
  std::array<uint64_t, 2> budgets{exact_limit(scalar), exact_limit(scalar)};
  const size_t negative_share = rng.pick<size_t>({0, 50, 50, 100});
  const int exponent = static_cast<int>(rng.below(12)) - 8;
  bool is_large = rng.percent(50);
  Values values(count);
  size_t left = count;
  for (const uint32_t i : rng.permutation(count)) {
    const bool is_negative = rng.percent(negative_share);
    uint64_t& budget = budgets.at(is_negative ? 1 : 0);
    const uint64_t share = is_large ? budget - budget / 4 : budget / left;
    const uint64_t size = std::min(budget, std::max<uint64_t>(1, share - rng.below(share / 2 + 1)));
    budget -= size;
    values[i] = signed_value(scalar, size, is_negative, exponent);
    is_large = false;
    --left;
  }
  return values;
}

/// No order of multiplications overflows or rounds. Once the budget is spent, the factors are 1 and -1.
Values factors(const Scalar& scalar, size_t count, Random& rng) {
  uint64_t budget = exact_limit(scalar);
  const uint64_t largest = rng.pick<uint64_t>({3, 11, budget});
  Values values(count);
  for (const uint32_t i : rng.permutation(count)) {
    const uint64_t size = 1 + rng.below(std::min(budget, largest));
    budget /= size;
    values[i] = signed_value(scalar, size, rng.percent(50));
  }
  return values;
}

/// In some teams all have one sign, which shows a wrong identity, or share their upper bits, which shows a narrow
/// comparison. In some each beats all before it, so that every one counts in a scan.
Values min_max_arguments(Operation operation, const Scalar& scalar, size_t count, const CallInstance& instance) {
  Random& rng = instance.rng;
  const uint64_t low_bits = is_floating(scalar) ? mantissa_mask(scalar) >> scalar.mantissa_bits / 2
                                                : scalar.all_bits() >> 4 * scalar.size;
  const uint64_t shared = ordinary_value(scalar, rng);
  const bool is_infinite = is_floating(scalar) && (shared & ~scalar.sign_bit()) == infinity_of(scalar);
  const uint64_t kept = instance.number % 4 == 1 || is_infinite ? scalar.sign_bit()
                        : instance.number % 4 == 3              ? ~low_bits
                                                                : 0;
  Values values(count);
  for (uint64_t& value : values) value = (shared & kept) | (ordinary_value(scalar, rng) & ~kept);
  // A smaller team may be the only one of its size. A zero from a member that it lacks must then win.
  if (instance.number == 0 && instance.size() < instance.first_team.slots.size()) {
    for (uint64_t& value : values)
      value = operation == max ? value | scalar.sign_bit() : value & ~scalar.sign_bit();
  }
  if (instance.number % 3 == 2) return values;
  std::sort(values.begin(), values.end(), [&](uint64_t a, uint64_t b) {
    return operation == max ? rank_of(scalar, a) < rank_of(scalar, b) : rank_of(scalar, a) > rank_of(scalar, b);
  });
  if (instance.number % 3 == 1) std::swap(values.back(), values[instance.position(1 + instance.number / 3, count)]);
  return values;
}

/// Most bits are decided by a single member, since random values would soon leave all ones or all zeros.
Values sparse_bits(const Scalar& scalar, size_t count, bool is_inverted, Random& rng) {
  Values values(count, is_inverted ? scalar.all_bits() : 0);
  for (size_t bit = 0; bit < 8 * scalar.size; ++bit) {
    for (size_t times = rng.pick<size_t>({0, 1, 1, 2}); times > 0; --times)
      values[rng.below(count)] ^= uint64_t{1} << bit;
  }
  return values;
}

Values arguments(Operation operation, const Scalar& scalar, size_t count, const CallInstance& instance) {
  if (operation == min || operation == max) return min_max_arguments(operation, scalar, count, instance);
  if (operation == bit_and || operation == bit_or)
    return sparse_bits(scalar, count, operation == bit_and, instance.rng);
  if (operation != bit_xor && scalar.kind != Scalar::Kind::unsigned_integer)
    return operation == add ? terms(scalar, count, instance.rng) : factors(scalar, count, instance.rng);
  Values values(count);
  // Many even factors would make the product 0.
  for (uint64_t& value : values)
    value = instance.rng.bits() | (operation == mul && instance.rng.below(count) > 1 ? 1 : 0);
  return values;
}

/// True values that share no bit, are negative or have empty low bytes, as well as 1.
uint32_t true_value(Random& rng) {
  return rng.pick<uint32_t>({1, UINT32_MAX, 0x80000000, 1U << rng.below(32), 1U << rng.below(32), rng.word() | 2});
}

void draw_with_dissenter(CallInstance& instance, const Members& members) {
  const bool majority = instance.number % 2 == 0;
  const size_t turn = instance.number / 2;
  const size_t dissenter = turn == 1 ? members.size() : instance.position(turn == 0 ? 0 : turn - 1, members.size());
  for (size_t i = 0; i < members.size(); ++i)
    instance.values.set_lane(members[i], 0, majority == (i != dissenter) ? true_value(instance.rng) : 0);
}

void draw_for(Operation operation, CallInstance& instance, const Members& members) {
  if (operation == logical_xor) return draw_mixed_predicates(instance);
  if (is_logical(operation)) return draw_with_dissenter(instance, members);
  const Values values = arguments(operation, scalar_of(instance.values.type()), members.size(), instance);
  for (size_t i = 0; i < members.size(); ++i) instance.values.set_lane(members[i], 0, values[i]);
}

void expect_folded(Fold fold, Operation operation, CallInstance& instance, const Members& members) {
  const Scalar& scalar = scalar_of(instance.values.type());
  Values prefixes{identity_of(operation, scalar)};
  for (const size_t member : members)
    prefixes.push_back(combined(operation, scalar, prefixes.back(), instance.values.lane(member)));
  for (size_t i = 0; i < members.size(); ++i) {
    const uint64_t result =
        fold == Fold::reduce ? prefixes.back() : prefixes[fold == Fold::scan_inclusive ? i + 1 : i];
    instance.expect(members[i], result);
    // The sign of a zero sum depends on the order and on the rounding mode.
    if (is_floating(scalar) && result == 0) instance.defined.set_lane(members[i], 0, ~scalar.sign_bit());
  }
}

std::vector<Members> clusters_of(const CallInstance& instance, size_t cluster_size) {
  std::vector<Members> clusters;
  for (const size_t member : instance.callers) {
    if (clusters.empty() || clusters.back()[0] / cluster_size != member / cluster_size) clusters.emplace_back();
    clusters.back().push_back(member);
  }
  return clusters;
}

}  // namespace

std::string name_of(Operation operation) {
  constexpr std::array names{"add", "min", "max",         "mul",        "and",
                             "or",  "xor", "logical_and", "logical_or", "logical_xor"};
  return names.at(static_cast<size_t>(operation));
}

std::string name_of(Fold fold) {
  constexpr std::array names{"reduce", "scan_inclusive", "scan_exclusive"};
  return names.at(static_cast<size_t>(fold));
}

uint64_t bits_of_number(const Scalar& scalar, double number) {
  if (!is_floating(scalar)) return static_cast<uint64_t>(static_cast<int64_t>(number)) & scalar.all_bits();
  if (number == 0) return 0;
  const int exponent = std::ilogb(number);
  const auto mantissa = static_cast<uint64_t>(std::ldexp(std::abs(number), scalar.mantissa_bits - exponent));
  const int biased = exponent + exponent_bias(scalar);
  return (number < 0 ? scalar.sign_bit() : 0) | static_cast<uint64_t>(biased) << scalar.mantissa_bits |
         (mantissa & mantissa_mask(scalar));
}

uint64_t ordinary_value(const Scalar& scalar, Random& rng) {
  const uint64_t bits = rng.bits() & scalar.all_bits();
  if (!is_floating(scalar))
    return rng.percent(3) ? rng.pick<uint64_t>({0, scalar.all_bits(), scalar.sign_bit(), scalar.sign_bit() - 1})
                          : bits;
  if (rng.percent(1)) return (bits & scalar.sign_bit()) | infinity_of(scalar);
  const uint64_t exponent = rng.between(1, 2 * static_cast<size_t>(exponent_bias(scalar)));
  return (bits & ~infinity_of(scalar)) | exponent << scalar.mantissa_bits;
}

void draw_predicates(CallInstance& instance) {
  for (size_t member = 0; member < instance.size(); ++member)
    instance.values.set_lane(member, 0, instance.number % 2 == 0 ? 0 : true_value(instance.rng));
  draw_with_dissenter(instance, instance.callers);
}

void draw_mixed_predicates(CallInstance& instance) {
  for (const size_t member : instance.callers)
    instance.values.set_lane(member, 0, instance.rng.percent(50) ? true_value(instance.rng) : 0);
}

Call fold_call(const std::string& family, Fold fold, Operation operation) {
  const bool is_vote = operation == logical_and || operation == logical_or;
  return {family + '_' + name_of(fold) + '_' + name_of(operation) + (is_logical(operation) ? "(x) != 0" : "(x)"),
          [=](CallInstance& instance) {
            is_vote ? draw_predicates(instance) : draw_for(operation, instance, instance.callers);
          },
          [=](CallInstance& instance) { expect_folded(fold, operation, instance, instance.callers); }};
}

CallList fold_calls(const std::string& family, const std::vector<Operation>& operations) {
  CallList calls;
  for (const Operation operation : operations) {
    for (const Fold fold : {Fold::reduce, Fold::scan_inclusive, Fold::scan_exclusive})
      calls.push_back(fold_call(family, fold, operation));
  }
  return calls;
}

Call clustered_call(Operation operation, size_t cluster_size) {
  const std::string size = std::to_string(cluster_size);
  Call call{
      "sub_group_clustered_reduce_" + name_of(operation) + "(x, " + size + (is_logical(operation) ? ") != 0" : ")"),
      [=](CallInstance& instance) {
        for (const Members& cluster : clusters_of(instance, cluster_size)) {
          draw_for(operation, instance, cluster);
          ++instance.number;
        }
      },
      [=](CallInstance& instance) {
        for (const Members& cluster : clusters_of(instance, cluster_size))
          expect_folded(Fold::reduce, operation, instance, cluster);
      }};
  call.cluster_size = cluster_size;
  return call;
}

Call vote_call(const std::string& family, bool needs_all) {
  Call call = fold_call(family, Fold::reduce, needs_all ? logical_and : logical_or);
  call.expression = family + (needs_all ? "_all(x) != 0" : "_any(x) != 0");
  return call;
}

}  // namespace clvet::collectives
