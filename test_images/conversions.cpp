#include "test_images/conversions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clvet::images {
namespace {

using enum Encoding;

constexpr double write_error_in_codes = 0.6;
constexpr double srgb_read_error_in_codes = 0.5;
constexpr double read_error_in_ulp = 1.5;
constexpr double embedded_read_error_in_ulp = 2;
constexpr double least_normal_half = 0x1p-14;
constexpr int64_t half_infinity = 0x7c00;

uint32_t bits_of(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }
int64_t float_rank(float value) { return rank_of(Number::floating, 32, std::bit_cast<uint32_t>(value)); }
Limits exactly(int64_t rank, bool or_zero = false) { return {rank, rank, or_zero}; }

/// The components of a colour that a channel stands for, as a range of indices.
std::pair<size_t, size_t> components_of(const Channel& channel) {
  switch (channel.name) {
    case 'g': return {1, 2};
    case 'b': return {2, 3};
    case 'a': return {3, 4};
    case 'l': return {0, 3};
    case 'i': return {0, 4};
    case 'x': return {0, 0};
    default: return {0, 1};
  }
}

double linear_to_srgb(double linear) {
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Limits normalised_read_limits(const Channel& channel, double code, bool is_embedded) {
  const auto one = static_cast<double>(largest_code(channel));
  const double exact = std::max(-1.0, code / one);
  if (exact == 0 || std::abs(exact) == 1) return exactly(float_rank(static_cast<float>(exact)), exact == 0);
  // The specification has no bound for channels of under 8 bits, so those need only tell their codes apart.
  const double error = channel.bits < 8 ? 0.5 / one
                                        : std::ldexp(is_embedded ? embedded_read_error_in_ulp : read_error_in_ulp,
                                                     std::ilogb(exact) - 23);
  return floats_between(exact - error, exact + error);
}

Limits channel_read_limits(const Channel& channel, uint32_t code, bool is_embedded) {
  const int64_t rank = rank_of(stored_number(channel), channel.bits, code);
  switch (channel.encoding) {
    case unorm:
    case snorm: return normalised_read_limits(channel, static_cast<double>(rank), is_embedded);
    case srgb:
      return floats_between(srgb_to_linear(std::max(0.0, (code - srgb_read_error_in_codes) / 255)),
                            srgb_to_linear(std::min(1.0, (code + srgb_read_error_in_codes) / 255)));
    case floating: {
      const float value = channel.bits == 16 ? half_to_float(code) : std::bit_cast<float>(code);
      // Every half is a normal float, so reading one loses nothing.
      const double least_normal = channel.bits == 16 && is_embedded ? least_normal_half : 0x1p-126;
      return exactly(float_rank(value), value != 0 && std::abs(value) < least_normal);
    }
    default: return exactly(rank);
  }
}

Limits normalised_write_limits(const Channel& channel, double value) {
  if (std::isnan(value)) return exactly(0);
  const int64_t one = largest_code(channel);
  if (channel.encoding == srgb) value = linear_to_srgb(std::clamp(value, 0.0, 1.0));
  // Two signed codes stand for -1, and a device may saturate to either.
  const int64_t least = channel.encoding == snorm ? -one - 1 : 0;
  const double scaled = std::clamp<double>(value * one, least, one);
  return {static_cast<int64_t>(std::ceil(scaled - write_error_in_codes)),
          std::max(-one, static_cast<int64_t>(std::floor(scaled + write_error_in_codes)))};
}

/// From rounding towards zero to rounding to nearest even.
Limits half_write_limits(double value) {
  if (std::isnan(value)) return exactly(nan_rank);
  const double magnitude = std::abs(value);
  int64_t towards_zero = half_infinity;
  int64_t nearest = half_infinity;
  if (std::isfinite(value)) {
    const int exponent = std::ilogb(std::max(magnitude, least_normal_half));
    const double code = (exponent + 14) * 1024.0 + std::ldexp(magnitude, 10 - exponent);
    towards_zero = std::min(half_infinity - 1, static_cast<int64_t>(code));
    nearest = std::min(half_infinity, static_cast<int64_t>(std::nearbyint(code)));
  }
  const bool may_flush = magnitude < least_normal_half;
  return std::signbit(value) ? Limits{-1 - nearest, -1 - towards_zero, may_flush}
                             : Limits{towards_zero, nearest, may_flush};
}

uint32_t ordinary_code(const Channel& channel, Random& random) {
  const uint32_t sign = uint32_t{1} << (channel.bits - 1);
  const uint32_t all = sign | (sign - 1);
  if (channel.encoding == floating) {
    const size_t least_normal = channel.bits == 16 ? 0x400 : 0x800000;
    const size_t largest = channel.bits == 16 ? half_infinity - 1 : 0x7f7fffff;
    return static_cast<uint32_t>(random.between(least_normal, largest)) | (random.word() & sign);
  }
  const uint32_t code = random.percent(15) ? random.pick({0U, 1U, sign - 1, sign, all}) : random.word() & all;
  return channel.encoding == snorm && code == sign ? code + 1 : code;
}

/// A quarter of a step further from zero than the code's own value.
uint32_t component_near(const Channel& channel, uint32_t code) {
  const int64_t rank = rank_of(stored_number(channel), channel.bits, code);
  const auto normalised = [&] {
    return std::clamp((rank + (rank < 0 ? -0.25 : 0.25)) / largest_code(channel), -1.0, 1.0);
  };
  switch (channel.encoding) {
    case unorm:
    case snorm: return bits_of(normalised());
    case srgb: return bits_of(srgb_to_linear(normalised()));
    case floating: return channel.bits == 16 ? bits_of(half_to_float(code)) + (1 << 11) : code;
    default: return static_cast<uint32_t>(rank);
  }
}

}  // namespace

Number colour_number(const Format& format) {
  return format.type->is_integer() ? stored_number(format.channels[0]) : Number::floating;
}

Number stored_number(const Channel& channel) {
  if (channel.encoding == floating) return Number::floating;
  const bool is_signed = channel.encoding == snorm || channel.encoding == signed_integer;
  return is_signed ? Number::signed_integer : Number::unsigned_integer;
}

int64_t largest_code(const Channel& channel) {
  return (int64_t{1} << (channel.bits - (stored_number(channel) == Number::signed_integer ? 1 : 0))) - 1;
}

Pixel load_pixel(const Format& format, const uint8_t* bytes) {
  Pixel pixel{};
  for (size_t i = 0; const Channel& channel : format.channels)
    pixel[i++] = load_bits(bytes, channel.first_bit, channel.bits);
  return pixel;
}

void store_pixel(const Format& format, uint8_t* bytes, const Pixel& pixel) {
  for (size_t i = 0; const Channel& channel : format.channels)
    store_bits(bytes, channel.first_bit, channel.bits, pixel[i++]);
}

float half_to_float(uint32_t code) {
  const int exponent = code >> 10 & 31;
  const int mantissa = code & 1023;
  const double magnitude = exponent == 31  ? (mantissa == 0 ? INFINITY : NAN)
                           : exponent == 0 ? std::ldexp(mantissa, -24)
                                           : std::ldexp(1024 + mantissa, exponent - 25);
  return static_cast<float>((code & 0x8000) != 0 ? -magnitude : magnitude);
}

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

Limits floats_between(double low, double high) {
  const auto nearest_low = static_cast<float>(low);
  const auto nearest_high = static_cast<float>(high);
  return {float_rank(nearest_low) + (nearest_low < low ? 1 : 0),
          float_rank(nearest_high) - (nearest_high > high ? 1 : 0), low <= 0 && 0 <= high};
}

ColourLimits read_limits(const Format& format, const Pixel& pixel, bool is_embedded) {
  ColourLimits colour{anything, anything, anything, anything};
  for (size_t i = 0; const Channel& channel : format.channels) {
    const auto [first, end] = components_of(channel);
    std::fill(colour.begin() + first, colour.begin() + end, channel_read_limits(channel, pixel[i++], is_embedded));
  }
  return colour;
}

ColourLimits missing_component_limits(const Format& format) {
  const bool is_float = colour_number(format) == Number::floating;
  const Limits zero = exactly(0, is_float);
  ColourLimits colour{zero, zero, zero, exactly(is_float ? float_rank(1) : 1)};
  for (const Channel& channel : format.channels) {
    const auto [first, end] = components_of(channel);
    std::fill(colour.begin() + first, colour.begin() + end, anything);
  }
  return colour;
}

Limits write_limits(const Channel& channel, const Colour& colour) {
  if (channel.name == 'x') return anything;
  const uint32_t component = colour[components_of(channel).first];
  const auto value = std::bit_cast<float>(component);
  const int64_t largest = largest_code(channel);
  switch (channel.encoding) {
    case signed_integer:
      return exactly(std::clamp<int64_t>(static_cast<int32_t>(component), -largest - 1, largest));
    case unsigned_integer: return exactly(std::min<int64_t>(component, largest));
    case floating:
      return channel.bits == 16 ? half_write_limits(value)
                                : exactly(float_rank(value), std::fpclassify(value) == FP_SUBNORMAL);
    default: return normalised_write_limits(channel, value);
  }
}

Pixel ordinary_pixel(const Format& format, Random& random) {
  Pixel pixel{};
  for (size_t i = 0; const Channel& channel : format.channels) pixel[i++] = ordinary_code(channel, random);
  return pixel;
}

Colour colour_near(const Format& format, const Pixel& pixel, Random& random) {
  Colour colour;
  for (uint32_t& component : colour) component = bits_of(static_cast<double>(random.between(1, 999)) / 1000);
  for (size_t i = 0; const Channel& channel : format.channels)
    set_components(colour, channel, component_near(channel, pixel[i++]));
  return colour;
}

void set_components(Colour& colour, const Channel& channel, uint32_t bits) {
  const auto [first, end] = components_of(channel);
  std::fill(colour.begin() + first, colour.begin() + end, bits);
}

}  // namespace clvet::images
