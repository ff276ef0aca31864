#include "harness/language/numbers.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "harness/language/syntax.hpp"

namespace clvet::language {
namespace {

__extension__ using Unsigned = unsigned __int128;

constexpr Exact one = Exact{1} << fraction_bits;

int width(const Scalar& scalar) { return static_cast<int>(8 * scalar.size); }
int exponent_bias(const Scalar& scalar) { return (1 << (width(scalar) - scalar.mantissa_bits - 2)) - 1; }
Exact magnitude(Exact value) { return value < 0 ? -value : value; }
Exact largest(const Scalar& scalar) { return scalar.all_bits() >> (is_signed(scalar) ? 1 : 0); }
Exact least(const Scalar& scalar) { return is_signed(scalar) ? -largest(scalar) - 1 : 0; }
Exact saturated(Exact value, const Scalar& scalar) { return std::clamp(value, least(scalar), largest(scalar)); }
int top_bit(uint64_t bits) { return 63 - std::countl_zero(bits); }

Exact unless(bool is_undefined, const char* reason, Exact value) {
  if (is_undefined) throw Rejected(reason);
  return value;
}

/// Some devices flush denormals, so they count as inexact.
bool is_exact(Exact value, const Scalar& scalar) {
  if (value == 0 || magnitude(value) >> 62 != 0) return value == 0;
  const auto bits = static_cast<uint64_t>(magnitude(value));
  const int exponent = top_bit(bits) - fraction_bits;
  return top_bit(bits) - std::countr_zero(bits) <= scalar.mantissa_bits && exponent > -exponent_bias(scalar) &&
         exponent <= exponent_bias(scalar);
}

Exact floor_of(Exact value) { return value & -one; }
Exact ceiling_of(Exact value) { return -floor_of(-value); }
Exact truncated(Exact value) { return value < 0 ? ceiling_of(value) : floor_of(value); }
Exact nearest_even(Exact value) { return floor_of(value + one / 2 - ((value & one) == 0 ? 1 : 0)); }

Exact product(const Exact* x, const Scalar& scalar) {
  const auto whole = static_cast<Exact>(static_cast<Unsigned>(x[0]) * static_cast<Unsigned>(x[1]));
  return is_floating(scalar) ? unless(whole % one != 0, "a product is inexact", whole / one) : whole;
}

Exact high_half(const Exact* x, const Scalar& scalar) {
  const Exact half = product(x, scalar) >> width(scalar);
  return is_signed(scalar) ? half : half & largest(scalar);
}

Exact saturated_mad(const Exact* x, const Scalar& scalar) {
  if (!is_signed(scalar) && high_half(x, scalar) != 0) return largest(scalar);
  return saturated(product(x, scalar) + x[2], scalar);
}

Exact product_of_24_bits(const Exact* x, const Scalar& scalar) {
  const Exact low = is_signed(scalar) ? -(1 << 23) : 0;
  if (scalar.size != 4 || std::min(x[0], x[1]) < low || std::max(x[0], x[1]) >= low + (1 << 24))
    throw Rejected("a factor has more than 24 bits");
  return fitted(x[0] * x[1], scalar);
}

Exact quotient(const Exact* x, const Scalar& scalar) {
  if (x[1] == 0) throw Rejected("there is a division by zero");
  return fitted(x[0] / x[1], scalar);
}

int shift_count(Exact count, const Scalar& scalar) {
  if (&scalar == &size_scalar && (count < 0 || count >= 32))
    throw Rejected("a shift depends on the width of size_t");
  return static_cast<int>(count & (width(scalar) - 1));
}

Exact rotated(const Exact* x, const Scalar& scalar) {
  const Unsigned shifted = Unsigned{encoded(x[0], scalar)} << shift_count(x[1], scalar);
  return decoded(static_cast<uint64_t>(shifted | shifted >> width(scalar)) & scalar.all_bits(), scalar);
}

/// Versions of the specification differ on a distance that the signed type cannot hold.
Exact distance(Exact difference, const Scalar& scalar) { return fitted(magnitude(difference), scalar); }

}  // namespace

const Scalar& integer_scalar(size_t size, bool has_sign) {
  static const auto scalars = [] {
    std::vector<const Scalar*> all;
    for (const char* name : {"uchar", "char", "ushort", "short", "uint", "int", "ulong", "long"})
      all.push_back(type_named(name).lanes()[0].scalar);
    return all;
  }();
  return *scalars.at(2 * static_cast<size_t>(std::countr_zero(size)) + (has_sign ? 1 : 0));
}

Exact fitted(Exact value, const Scalar& scalar) {
  if (&scalar == &bool_scalar) return value != 0 ? 1 : 0;
  if (&scalar == &size_scalar) return unless(value >> 32 != 0, "a value depends on the width of size_t", value);
  if (is_floating(scalar)) return unless(!is_exact(value, scalar), "a floating-point value is inexact", value);
  if (is_signed(scalar)) return unless(value != saturated(value, scalar), "a signed value overflows", value);
  return value & scalar.all_bits();
}

Exact converted(Exact value, const Scalar& from, const Scalar& to, std::string_view manner) {
  if (manner == "as")
    return decoded(encoded(unless(is_floating(from) && value == 0, "a zero has two signs", value), from), to);
  if (is_floating(to)) return fitted(is_floating(from) ? value : value * one, to);
  if (is_floating(from) && &to != &bool_scalar) {
    value = (manner.ends_with("_rte")   ? nearest_even(value)
             : manner.ends_with("_rtp") ? ceiling_of(value)
             : manner.ends_with("_rtn") ? floor_of(value)
                                        : truncated(value)) /
            one;
    if (!manner.starts_with("_sat") && value != saturated(value, to)) throw Rejected("a conversion overflows");
  }
  return fitted(manner.starts_with("_sat") ? saturated(value, to) : value, to);
}

uint64_t encoded(Exact value, const Scalar& scalar) {
  if (!is_floating(scalar) || value == 0) return static_cast<uint64_t>(value) & scalar.all_bits();
  const int top = top_bit(static_cast<uint64_t>(magnitude(value)));
  // The leading bit of the mantissa adds the last 1 to the exponent.
  const auto exponent = static_cast<uint64_t>(top - fraction_bits + exponent_bias(scalar) - 1);
  const auto mantissa = static_cast<uint64_t>(magnitude(value) << scalar.mantissa_bits >> top);
  return (value < 0 ? scalar.sign_bit() : 0) | ((exponent << scalar.mantissa_bits) + mantissa);
}

Exact decoded(uint64_t bits, const Scalar& scalar) {
  const bool has_sign_bit = (bits & scalar.sign_bit()) != 0;
  if (!is_floating(scalar) || bits == 0)
    return is_signed(scalar) && has_sign_bit ? Exact{bits} - scalar.all_bits() - 1 : Exact{bits};
  const Exact leading = Exact{1} << scalar.mantissa_bits;
  const int top =
      static_cast<int>((bits & ~scalar.sign_bit()) >> scalar.mantissa_bits) - exponent_bias(scalar) + fraction_bits;
  if (top < 0 || top > 61) throw Rejected("a floating-point value is inexact");
  const Exact scaled = (leading | (bits & (leading - 1))) << top;
  return fitted(unless(scaled % leading != 0, "a floating-point value is inexact", scaled / leading), scalar) *
         (has_sign_bit ? -1 : 1);
}

#define GIVES(value) [](const Exact* x, [[maybe_unused]] const Scalar& scalar) -> Exact { return value; }

const Operation* operation_named(const std::string& name) {
  using enum Operation::Domain;
  using enum Operation::Result;
  static const std::map<std::string, Operation> operations{
      {"+", {2, both, GIVES(x[0] + x[1])}},
      {"-", {2, both, GIVES(x[0] - x[1])}},
      {"*", {2, both, product}},
      // Floating-point division need not be exact even where it could be.
      {"/", {2, integers, quotient}},
      {"%", {2, integers, GIVES(x[0] - quotient(x, scalar) * x[1])}},
      {"&", {2, integers, GIVES(x[0] & x[1])}},
      {"|", {2, integers, GIVES(x[0] | x[1])}},
      {"^", {2, integers, GIVES(x[0] ^ x[1])}},
      {"<<",
       {2, integers, GIVES(unless(x[0] < 0, "a negative value is shifted", x[0]) << shift_count(x[1], scalar))}},
      {">>", {2, integers, GIVES(x[0] >> shift_count(x[1], scalar))}},
      {"<", {2, both, GIVES(x[0] < x[1]), truth}},
      {">", {2, both, GIVES(x[0] > x[1]), truth}},
      {"<=", {2, both, GIVES(x[0] <= x[1]), truth}},
      {">=", {2, both, GIVES(x[0] >= x[1]), truth}},
      {"==", {2, both, GIVES(x[0] == x[1]), truth}},
      {"!=", {2, both, GIVES(x[0] != x[1]), truth}},
      {"!", {1, integers, GIVES(x[0] == 0), truth}},
      {"~", {1, integers, GIVES(~x[0])}},
      {"negate", {1, both, GIVES(-x[0])}},
      {"choose", {3, both, GIVES(x[0] < 0 ? x[1] : x[2])}},
      {"min", {2, both, GIVES(std::min(x[0], x[1]))}},
      {"max", {2, both, GIVES(std::max(x[0], x[1]))}},
      {"clamp", {3, both, GIVES(std::min(std::max(x[0], x[1]), unless(x[1] > x[2], "the bounds cross", x[2])))}},
      {"abs", {1, integers, GIVES(distance(x[0], scalar)), without_sign}},
      {"abs_diff", {2, integers, GIVES(distance(x[0] - x[1], scalar)), without_sign}},
      {"add_sat", {2, integers, GIVES(saturated(x[0] + x[1], scalar))}},
      {"sub_sat", {2, integers, GIVES(saturated(x[0] - x[1], scalar))}},
      {"hadd", {2, integers, GIVES((x[0] + x[1]) >> 1)}},
      {"rhadd", {2, integers, GIVES((x[0] + x[1] + 1) >> 1)}},
      {"mul_hi", {2, integers, high_half}},
      {"mad_hi", {3, integers, GIVES(high_half(x, scalar) + x[2])}},
      {"mad_sat", {3, integers, saturated_mad}},
      {"mul24", {2, integers, product_of_24_bits}},
      {"mad24", {3, integers, GIVES(product_of_24_bits(x, scalar) + x[2])}},
      {"rotate", {2, integers, rotated}},
      {"clz", {1, integers, GIVES(width(scalar) - 1 - top_bit(encoded(x[0], scalar)))}},
      {"popcount", {1, integers, GIVES(std::popcount(encoded(x[0], scalar)))}},
      {"bitselect", {3, integers, GIVES((x[0] & ~x[2]) | (x[1] & x[2]))}},
      {"fabs", {1, floats, GIVES(magnitude(x[0]))}},
      {"fmin", {2, floats, GIVES(std::min(x[0], x[1]))}},
      {"fmax", {2, floats, GIVES(std::max(x[0], x[1]))}},
      {"fdim", {2, floats, GIVES(std::max<Exact>(x[0] - x[1], 0))}},
      {"fma", {3, floats, GIVES(fitted(product(x, scalar), scalar) + x[2])}},
      {"sign",
       {1, floats,
        GIVES(x[0] == 0  ? 0
              : x[0] < 0 ? -one
                         : one)}},
      {"step", {2, floats, GIVES(x[1] < x[0] ? 0 : one)}},
      {"floor", {1, floats, GIVES(floor_of(x[0]))}},
      {"ceil", {1, floats, GIVES(ceiling_of(x[0]))}},
      {"trunc", {1, floats, GIVES(truncated(x[0]))}},
      {"rint", {1, floats, GIVES(nearest_even(x[0]))}},
      {"round", {1, floats, GIVES(truncated(x[0] + (x[0] < 0 ? -one : one) / 2))}}};
  const auto found = operations.find(name);
  return found == operations.end() ? nullptr : &found->second;
}

}  // namespace clvet::language
