#include "harness/data/lane_values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clvet::internal {
namespace {

int least_exponent(const Scalar& scalar) {
  return 2 - (1 << (8 * static_cast<int>(scalar.size) - scalar.mantissa_bits - 2));
}

}  // namespace

double value_of(const Scalar& scalar, uint64_t bits) {
  if (scalar.name == "double") return std::bit_cast<double>(bits);
  if (scalar.name == "float") return std::bit_cast<float>(static_cast<uint32_t>(bits));
  const bool is_negative = scalar.kind != Scalar::Kind::unsigned_integer && (bits & scalar.sign_bit()) != 0;
  if (scalar.name != "half") return static_cast<double>(bits) - (is_negative ? 2.0 * scalar.sign_bit() : 0);
  const int exponent = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  const double size = exponent == 31 ? (mantissa == 0 ? INFINITY : NAN)
                                     : std::ldexp(exponent == 0 ? 2 * mantissa : 1024 + mantissa, exponent - 25);
  return is_negative ? -size : size;
}

double ulp_at(const Scalar& scalar, double exact) {
  if (scalar.kind != Scalar::Kind::floating) return 1;
  return std::ldexp(1, std::max(std::ilogb(exact), least_exponent(scalar)) - scalar.mantissa_bits);
}

uint64_t infinity_bits(const Scalar& scalar) { return scalar.sign_bit() - (uint64_t{1} << scalar.mantissa_bits); }

uint64_t truncated_bits(const Scalar& scalar, double value) {
  const uint64_t sign = std::signbit(value) ? scalar.sign_bit() : 0;
  if (std::isnan(value)) return sign | scalar.quieted(infinity_bits(scalar) + 1);
  if (std::isinf(value)) return sign | infinity_bits(scalar);
  const auto binade =
      static_cast<uint64_t>(std::max(std::ilogb(value), least_exponent(scalar)) - least_exponent(scalar));
  // The leading bit of a normal number carries into the exponent.
  const auto significand = static_cast<uint64_t>(std::abs(value) / ulp_at(scalar, value));
  return sign | std::min((binade << scalar.mantissa_bits) + significand, infinity_bits(scalar) - 1);
}

}  // namespace clvet::internal
