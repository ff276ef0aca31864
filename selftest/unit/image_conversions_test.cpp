// The host's model of pixels, against values worked out by hand.

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "test_images/conversions.hpp"

namespace clvet::images {
namespace {

int64_t rank(float value) { return rank_of(Number::floating, 32, std::bit_cast<uint32_t>(value)); }

Limits written(cl_channel_order order, cl_channel_type type, uint32_t red) {
  return write_limits(format_of(order, type).channels[0], {red});
}
Limits written_float(cl_channel_type type, float red, cl_channel_order order = CL_R) {
  return written(order, type, std::bit_cast<uint32_t>(red));
}
Limits read_red(cl_channel_order order, cl_channel_type type, uint32_t code, bool is_embedded = false) {
  return read_limits(format_of(order, type), {code}, is_embedded)[0];
}

TEST(ImageConversions, NormalisedWritesAreWithinSixTenthsOfACode) {
  EXPECT_EQ(written_float(CL_UNORM_INT8, 0.5F), (Limits{127, 128}));
  EXPECT_EQ(written_float(CL_UNORM_INT8, 0.25F), (Limits{64, 64}));
  EXPECT_EQ(written_float(CL_UNORM_INT16, 7), (Limits{65535, 65535}));
  EXPECT_EQ(written_float(CL_UNORM_INT8, NAN), (Limits{0, 0}));
  EXPECT_EQ(written_float(CL_SNORM_INT8, -1), (Limits{-127, -127}));
  EXPECT_EQ(written_float(CL_SNORM_INT8, -2), (Limits{-128, -127}));
  EXPECT_EQ(written_float(CL_UNORM_INT8, 0.2159F, CL_sRGBA), (Limits{128, 128}));
}

TEST(ImageConversions, HalfWritesRoundToNearestEvenOrToZero) {
  EXPECT_EQ(written_float(CL_HALF_FLOAT, 1 + 0x1p-11F), (Limits{0x3c00, 0x3c00}));
  EXPECT_EQ(written_float(CL_HALF_FLOAT, 1 + 0x3p-11F), (Limits{0x3c01, 0x3c02}));
  EXPECT_EQ(written_float(CL_HALF_FLOAT, 65520), (Limits{0x7bff, 0x7c00}));
  EXPECT_EQ(written_float(CL_HALF_FLOAT, 0x1p-24F), (Limits{1, 1, true}));
  EXPECT_EQ(written_float(CL_HALF_FLOAT, -INFINITY).low, rank_of(Number::floating, 16, 0xfc00));
  EXPECT_FALSE(written_float(CL_HALF_FLOAT, NAN).allow(0x7c00));
}

TEST(ImageConversions, IntegerWritesSaturate) {
  EXPECT_EQ(written(CL_R, CL_SIGNED_INT8, static_cast<uint32_t>(-129)), (Limits{-128, -128}));
  EXPECT_EQ(written(CL_R, CL_UNSIGNED_INT16, 0x80000000), (Limits{65535, 65535}));
}

TEST(ImageConversions, ReadsHaveTheBoundOfTheProfile) {
  // The float nearest to 51 / 255 is 0.2 ulp above it.
  EXPECT_EQ(read_red(CL_R, CL_UNORM_INT8, 51), (Limits{rank(0.2F) - 1, rank(0.2F) + 1}));
  EXPECT_EQ(read_red(CL_R, CL_UNORM_INT8, 51, true), (Limits{rank(0.2F) - 2, rank(0.2F) + 1}));
  EXPECT_EQ(read_red(CL_R, CL_SNORM_INT8, 0x80), (Limits{rank(-1), rank(-1)}));
  EXPECT_TRUE(read_red(CL_sRGBA, CL_UNORM_INT8, 128).allow(rank(0.2159F)));
  EXPECT_FALSE(read_red(CL_sRGBA, CL_UNORM_INT8, 128).allow(rank(0.2180F)));
}

TEST(ImageConversions, ChannelsLieWhereTheSpecificationPutsThem) {
  const Bytes bytes{0x03, 0x00, 0xc0, 0xff};
  EXPECT_EQ(load_pixel(format_of(CL_RGBA, CL_UNORM_INT_101010_2), bytes.data()), (Pixel{1023, 0, 0, 3}));
  const Format reversed = format_of(CL_ABGR, CL_UNSIGNED_INT8);
  const ColourLimits colour = read_limits(reversed, load_pixel(reversed, bytes.data()), false);
  EXPECT_EQ(colour[0].low, 0xff);
  EXPECT_EQ(colour[3].low, 0x03);
}

TEST(ImageConversions, AColourNearAPixelIsStoredAsJustThatPixel) {
  Random random(1);
  for (const Format& format : all_formats()) {
    for (int trial = 0; trial < 100; ++trial) {
      const Pixel pixel = ordinary_pixel(format, random);
      const Colour colour = colour_near(format, pixel, random);
      for (size_t i = 0; const Channel& channel : format.channels) {
        const int64_t code = rank_of(stored_number(channel), channel.bits, pixel[i++]);
        ASSERT_EQ(write_limits(channel, colour), channel.name == 'x' ? anything : (Limits{code, code}))
            << format.id();
      }
    }
  }
}

}  // namespace
}  // namespace clvet::images
