#include "test_atomics/arithmetic.hpp"

#include <cmath>
#include <stdexcept>

namespace clvet::atomics {
namespace {

bool is_floating(const Scalar& scalar) { return scalar.kind == Scalar::Kind::floating; }

/// `operand` replaces `before` under min if this holds, and under max with the two swapped.
bool is_less(const Scalar& scalar, uint64_t left, uint64_t right) {
  if (is_floating(scalar)) return real_of(scalar, left) < real_of(scalar, right);
  const uint64_t bias = scalar.kind == Scalar::Kind::signed_integer ? scalar.sign_bit() : 0;
  return (left ^ bias) < (right ^ bias);
}

uint64_t sum(const Scalar& scalar, uint64_t before, int sign, uint64_t operand) {
  if (!is_floating(scalar)) return (sign > 0 ? before + operand : before - operand) & scalar.all_bits();
  return bits_of_whole(scalar, std::llround(real_of(scalar, before) + sign * real_of(scalar, operand)));
}

}  // namespace

uint64_t bits_of_whole(const Scalar& scalar, int64_t whole) {
  if (!is_floating(scalar) || whole == 0) return static_cast<uint64_t>(whole) & scalar.all_bits();
  return scalar.bits_of(static_cast<uint64_t>(std::abs(whole))) | (whole < 0 ? scalar.sign_bit() : 0);
}

uint64_t infinity_of(const Scalar& scalar) {
  return (scalar.sign_bit() - 1) >> scalar.mantissa_bits << scalar.mantissa_bits;
}

uint64_t quiet_nan_of(const Scalar& scalar) {
  return infinity_of(scalar) | uint64_t{1} << (scalar.mantissa_bits - 1);
}

double real_of(const Scalar& scalar, uint64_t bits) {
  const uint64_t magnitude = bits & (scalar.sign_bit() - 1);
  if (magnitude > infinity_of(scalar)) return NAN;
  const uint64_t one = uint64_t{1} << scalar.mantissa_bits;
  const int exponent = static_cast<int>(magnitude / one);
  const int bias = static_cast<int>(infinity_of(scalar) / one / 2);
  const double size = magnitude == infinity_of(scalar)
                          ? INFINITY
                          : std::ldexp(static_cast<double>(magnitude % one + (exponent == 0 ? 0 : one)),
                                       std::max(exponent, 1) - bias - scalar.mantissa_bits);
  return magnitude == bits ? size : -size;
}

uint64_t after(Operation operation, const Scalar& scalar, uint64_t before, uint64_t operand) {
  using enum Operation;
  const bool was_nan = is_floating(scalar) && std::isnan(real_of(scalar, before));
  switch (operation) {
    case load: return before;
    case init:
    case store:
    case exchange: return operand;
    case add: return sum(scalar, before, 1, operand);
    case sub: return sum(scalar, before, -1, operand);
    case inc: return sum(scalar, before, 1, 1);
    case dec: return sum(scalar, before, -1, 1);
    case min: return was_nan || is_less(scalar, operand, before) ? operand : before;
    case max: return was_nan || is_less(scalar, before, operand) ? operand : before;
    case bit_and: return before & operand;
    case bit_or: return before | operand;
    case bit_xor: return before ^ operand;
    default: throw std::logic_error("what a comparison stores depends on the expected value too");
  }
}

}  // namespace clvet::atomics
