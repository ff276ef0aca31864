// The hard values of each channel type. Each kind of value is a case, so that one bug does not hide the next.

#include <bit>
#include <cmath>

#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

using enum Encoding;
using Values = std::vector<uint32_t>;

uint32_t bits_of(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

/// Each value with both signs.
Values signed_floats(const std::vector<double>& magnitudes) {
  Values values;
  for (const double magnitude : magnitudes) values.insert(values.end(), {bits_of(magnitude), bits_of(-magnitude)});
  return values;
}

bool is_normalised(const ChannelType& type) { return type.encoding == unorm || type.encoding == snorm; }
/// The specification bounds no conversion to or from channels of five or six bits.
bool has_bounds(const ChannelType& type) { return !(type.is_packed() && type.bits == 16); }

/// Every code of up to 16 bits, if `is_exhaustive`. Otherwise those at the ends of the range and of each exponent.
Values finite_codes(const Channel& channel, bool is_exhaustive, Random& random) {
  const auto all = static_cast<uint32_t>((uint64_t{1} << channel.bits) - 1);
  Values codes;
  if (channel.bits <= (is_exhaustive ? 16 : 10)) {
    for (uint32_t code = 0; code <= all; ++code) codes.push_back(code);
  } else {
    for (size_t bit = 0; bit < channel.bits; ++bit) {
      const uint32_t power = uint32_t{1} << bit;
      codes.insert(codes.end(), {power - 1, power, power + 1, all - power, all - power + 1, random.word() & all});
    }
  }
  const uint32_t exponent = channel.bits == 16 ? 0x7c00 : 0x7f800000;
  if (channel.encoding == floating)
    std::erase_if(codes, [&](uint32_t code) { return (code & exponent) == exponent; });
  return codes;
}

Values non_finite_codes(const Channel& channel, bool /*is_exhaustive*/, Random& /*random*/) {
  if (channel.bits == 16) return {0x7c00, 0xfc00, 0x7e00, 0xfe00, 0x7c01, 0x7fff};
  return {0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 0x7f800001, 0x7fffffff};
}

Values rounded_values(const Channel& channel, bool /*is_exhaustive*/, Random& random) {
  Values values;
  for (const uint32_t code : finite_codes(channel, false, random)) {
    if (channel.encoding == floating) {
      const bool is_normal_below_largest = (code & 0x7fff) >= 0x400 && (code & 0x7fff) < 0x7bff;
      if (!is_normal_below_largest) continue;
      // A float has 13 more bits than a half, so 0x1000 is a tie.
      for (const uint32_t more : {0, 1, 0xfff, 0x1000, 0x1001, 0x1fff})
        values.push_back(bits_of(half_to_float(code)) + more);
      continue;
    }
    for (const double fraction : {0.0, 0.38, 0.5, 0.62, 0.99}) {
      const double value = (rank_of(stored_number(channel), channel.bits, code) + fraction) / largest_code(channel);
      if (std::abs(value) <= 1) values.push_back(bits_of(channel.encoding == srgb ? srgb_to_linear(value) : value));
    }
  }
  return values;
}

Values saturated_values(const Channel& channel, bool /*is_exhaustive*/, Random& random) {
  if (channel.encoding == floating) return signed_floats({65504, 65519, 65520, 65536, 1e5, 131072, 0x1p32, 3e38});
  if (channel.encoding != signed_integer && channel.encoding != unsigned_integer) {
    // The larger ones no longer fit an integer of 8, 16 or 32 bits once they are scaled.
    return signed_floats({1, 1.00001, 1.003, 1.01, 1.5, 2, 3, 258, 65536, 0x1p24, 0x1p31, 0x1p32, 1e20});
  }
  Values values;
  for (int bit = 0; bit < 32; ++bit) {
    const uint32_t power = uint32_t{1} << bit;
    values.insert(values.end(), {power - 1, power, power + 1, ~power, -power, random.word()});
  }
  return values;
}

Values tiny_values(const Channel& /*channel*/, bool /*is_exhaustive*/, Random& /*random*/) {
  return signed_floats({0, 0x1p-149, 0x1.8p-130, 0x1p-126, 1e-20, 0x1p-46, 0x1p-26, 0x1p-25, 0x1.8p-25, 0x1p-24,
                        0x1.8p-24, 0x1.4p-20, 0x1.ff8p-15, 0x1.ffep-15, 0x1p-14});
}

Values infinities(const Channel& /*channel*/, bool /*is_exhaustive*/, Random& /*random*/) {
  return signed_floats({INFINITY});
}

/// One has its payload only in the bits that a half drops.
Values nans(const Channel& /*channel*/, bool /*is_exhaustive*/, Random& /*random*/) {
  return {0x7fc00000, 0xffc00000, 0x7f800001, 0x7fffffff, 0xffffffff};
}

/// Codes to read, or components to write.
struct HardValues {
  std::string name;
  Values (*make)(const Channel& channel, bool is_exhaustive, Random& random);
  bool (*applies_to)(const ChannelType& type);
  bool needs_inf_and_nan = false;
};

const HardValues every_code{"codes", finite_codes, has_bounds};
const HardValues non_finite{"non_finite", non_finite_codes,
                            [](const ChannelType& type) { return type.encoding == floating; }, true};
const HardValues rounding{"rounding", rounded_values, [](const ChannelType& type) {
                            return (is_normalised(type) && has_bounds(type)) || type.code.value == CL_HALF_FLOAT;
                          }};
const HardValues saturation{"saturation", saturated_values, [](const ChannelType&) { return true; }};
bool takes_floats(const ChannelType& type) { return !type.is_integer() && has_bounds(type); }
const HardValues tiny{"tiny", tiny_values, takes_floats};
const HardValues infinity{"infinity", infinities, takes_floats, true};
const HardValues nan{"nan", nans, takes_floats, true};

/// Room for `count` pixels, or for as many as the least legal width holds if the type has only one row.
Size size_for(const ImageType& type, size_t count) {
  constexpr size_t width = 2039;
  return type.fit({std::min(count, width), ceil_div(count, width), 1});
}

/// Every value comes in every channel, beside other values in the rest.
void run(Fixture& fx, const HardValues* hard, const Sweep& sweep) {
  const Device& device = fx.device();
  if (hard->needs_inf_and_nan && device.embedded_profile &&
      !device.claims(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN))
    Fixture::skip("needs infinities and NaNs");
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    const Format& format = use.format;
    // OpenCL C saturates these, but the SPIR-V environment leaves them to the implementation.
    const bool is_disputed = hard->needs_inf_and_nan && is_normalised(*format.type);
    fx.checking(format.order->is_srgb() ? rule_of(use, "")
                : is_disputed           ? "image.non-finite-writes"
                                        : "image.precision");
    const bool is_exhaustive = use.type == &image_2d() && format.order->code.value == CL_RGBA;
    std::vector<Values> lists;
    size_t count = 0;
    for (const Channel& channel : format.channels)
      count = std::max(count, lists.emplace_back(hard->make(channel, is_exhaustive, fx.rng())).size());
    const Size size = size_for(*use.type, count);
    const auto value = [&](size_t pixel, size_t channel) {
      return lists[channel][(pixel + 3 * channel) % lists[channel].size()];
    };

    const bool is_of_reads = hard == &every_code || hard == &non_finite;
    Visit visit{use.access, every_place(size)};
    Bytes pixels(pixel_count(size) * format.pixel_bytes());
    for (const size_t place : visit.places) {
      Pixel pixel = is_of_reads ? Pixel{} : ordinary_pixel(format, fx.rng());
      Colour colour{};
      for (size_t i = 0; i < lists.size(); ++i) {
        if (is_of_reads) {
          pixel[i] = value(place, i);
        } else {
          set_components(colour, format.channels[i], value(place, i));
        }
      }
      store_pixel(format, &pixels[place * format.pixel_bytes()], pixel);
      if (use.access != Access::read_only) visit.colours.push_back(colour);
    }
    check_pixels(fx, upload_image(fx, {use.type, format, size}, flags, pixels), pixels, visit);
  });
}

void write_kernels(KernelSource& out, const HardValues* /*hard*/, const Sweep& sweep) {
  write_sweep_kernels(out, sweep);
}

using Cases = Axis<const HardValues*, Sweep>;

/// Each channel type has three cases: four channels in 2-D, those in the other image types, and the other orders.
Cases hard_cases(Access access, const std::vector<const HardValues*>& kinds, bool is_srgb) {
  Cases cases;
  for (const HardValues* hard : kinds) {
    for (const ChannelType& type : channel_types()) {
      if (!hard->applies_to(type)) continue;
      const std::string name =
          concat(access == Access::read_write ? "in_place_" : "", hard->name, is_srgb ? "" : '_' + type.id);
      const auto add = [&](const std::string& suffix, const ImageTypes& types, bool is_rgba, Tier tier) {
        const Formats formats = formats_where([&](const Format& format) {
          return format.type == &type && format.order->is_srgb() == is_srgb &&
                 (format.order->channels == "rgba") == is_rgba;
        });
        if (formats.empty()) return;
        const Point<Sweep> point = concern_of(hard->name, name + suffix, {access, types, formats}, tier);
        cases.push_back({point.traits, {hard, std::get<0>(point.values)}});
      };
      const bool is_quick = access != Access::read_write && (type.bits == 8 || type.code.value == CL_HALF_FLOAT) &&
                            (hard == &rounding || hard == &non_finite || hard == &saturation ||
                             (hard == &every_code && type.bits == 8));
      const Tier later = access == Access::read_write ? Tier::deep : Tier::standard;
      add("_2d", {&image_2d()}, true, quick_if(is_quick));
      add("_other_types", types_but_2d(), true, later);
      add("_other_orders", {&image_2d()}, false, later);
    }
  }
  return cases;
}

Cases read_cases(bool is_srgb) { return hard_cases(Access::read_only, {&every_code, &non_finite}, is_srgb); }

Cases write_cases(bool is_srgb) {
  const std::vector kinds{&rounding, &saturation, &tiny, &infinity, &nan};
  return hard_cases(Access::write_only, kinds, is_srgb) + hard_cases(Access::read_write, kinds, is_srgb);
}

const Test reads{{.name = "image_precision_read",
                  .summary = "The codes of each channel type are read within the specification's bound.",
                  .rules = {"image.precision"}},
                 with_unoptimised_sample(read_cases(false)),
                 write_kernels,
                 run};

const Test writes{
    {.name = "image_precision_write",
     .summary = "Writes round and saturate, and treat tiny values, infinities and NaNs, as specified.",
     .rules = {"image.precision", "image.non-finite-writes"}},
    with_unoptimised_sample(write_cases(false)),
    write_kernels,
    run};

const Test decoding{{.name = "image_srgb_decode",
                     .summary = "Every sRGB code is decoded to within half a code.",
                     .rules = {"image.srgb-read"}},
                    read_cases(true),
                    write_kernels,
                    run};

const Test encoding{{.name = "image_srgb_encode",
                     .summary = "Colours are clamped, with NaN as 0, and encoded as sRGB to within 0.6 of a code.",
                     .rules = {"image.srgb-write"}},
                    write_cases(true),
                    write_kernels,
                    run};

}  // namespace
}  // namespace clvet::images
