#pragma once

// The host's model of what reads and writes do to a pixel, with the bounds of the specification.

#include <array>

#include "harness/data/random.hpp"
#include "test_images/fields.hpp"
#include "test_images/formats.hpp"

namespace clvet::images {

/// The code of each channel, in the order of Format::channels.
using Pixel = std::array<uint32_t, 4>;
/// The bits of a float4, an int4 or a uint4: red, green, blue and alpha.
using Colour = std::array<uint32_t, 4>;
using ColourLimits = std::array<Limits, 4>;

/// What a kernel sees each component as.
Number colour_number(const Format& format);
Number stored_number(const Channel& channel);
/// The code that stands for 1 in a normalised channel, and the largest code of an integer one.
int64_t largest_code(const Channel& channel);

Pixel load_pixel(const Format& format, const uint8_t* bytes);
void store_pixel(const Format& format, uint8_t* bytes, const Pixel& pixel);

float half_to_float(uint32_t code);
double srgb_to_linear(double encoded);
/// The floats that lie in this range of real numbers.
Limits floats_between(double low, double high);

/// What a read of the pixel may give. The embedded profile has a wider bound. The components that the format lacks
/// may be anything here, since they have cases of their own.
ColourLimits read_limits(const Format& format, const Pixel& pixel, bool is_embedded);
/// 0 for each colour that the format lacks, 1 for an alpha that it lacks, and anything for the rest.
ColourLimits missing_component_limits(const Format& format);
/// What a write of the colour may store in the channel.
Limits write_limits(const Channel& channel, const Colour& colour);

/// Has no subnormal, infinity, NaN or code below -1, since those have cases of their own.
Pixel ordinary_pixel(const Format& format, Random& random);
/// A colour that is stored as this ordinary pixel however the device rounds, but is not what a read of it gives.
/// Components that the format lacks are random.
Colour colour_near(const Format& format, const Pixel& pixel, Random& random);
/// Sets the components that the channel stands for. A write may take a luminance or an intensity from any of them.
void set_components(Colour& colour, const Channel& channel, uint32_t bits);

}  // namespace clvet::images
