#pragma once

// Runs a kernel on some pixels of an image, and compares what it read and stored with the host's model.

#include "test_images/conversions.hpp"
#include "test_images/kernels.hpp"

namespace clvet::images {

/// The numbers of some pixels. None comes twice, so no two work-items race.
using Places = std::vector<size_t>;
using Colours = std::vector<Colour>;

Bytes ordinary_pixels(const Format& format, size_t count, Random& random);
/// For each of these pixels, a colour that is stored as it.
Colours colours_near(const Format& format, const Bytes& pixels, Random& random);
Places every_place(const Size& size);
/// The first pixel, the last and about two in three of the others, in random order.
Places scattered_places(const Size& size, Random& random);

Buffer upload_places(const Fixture& fx, const Size& size, const Places& places);
Buffer upload_colours(const Fixture& fx, const Format& format, const Colours& colours);

std::vector<ColourLimits> limits_of_reads(const Fixture& fx, const Format& format, const Bytes& pixels,
                                          const Places& places);
void expect_colours(Fixture& fx, const Format& format, const Buffer& seen, const std::vector<ColourLimits>& limits,
                    const std::function<std::string(size_t index)>& describe);

/// What the colours may become at these places, where rows are `row_pitch` bytes apart.
std::vector<Field> written_fields(const Description& image, size_t row_pitch, const Places& places,
                                  const Colours& colours);
/// The places must hold the colours, and all other pixels what they held before.
void expect_stored(Fixture& fx, const Image& image, const Bytes& before, const Places& places,
                   const Colours& colours);

/// What a kernel with the `$PARAMETERS` of bind_use() is to do.
struct Visit {
  Access access;
  Places places;
  /// One for each place, unless the kernel only reads.
  Colours colours{};
  /// The components that the format lacks are compared, in place of those that it has.
  bool sees_only_missing_components = false;
};

std::vector<ColourLimits> limits_of_visit(const Fixture& fx, const Format& format, const Bytes& pixels,
                                          const Visit& visit);

/// A visit that writes ordinary pixels, if it writes.
Visit ordinary_visit(Fixture& fx, const Format& format, Access access, Places places);

/// Launches the kernel on an image that holds `before`, and checks what it read.
void launch_visit(Fixture& fx, const Kernel& kernel, const Range& range, const Image& image, const Bytes& before,
                  const Visit& visit);
/// The same with the shared kernel.
void launch_visit(Fixture& fx, const Image& image, const Bytes& before, const Visit& visit);
/// Also checks what the image holds afterwards.
void check_pixels(Fixture& fx, const Image& image, const Bytes& before, const Visit& visit);

using Position = std::array<float, 4>;
/// In unnormalised coordinates. A layer is a whole number.
Position centre_of(const Description& image, size_t pixel);
/// Reads with a shared kernel that takes a sampler.
void expect_samples(Fixture& fx, const Image& image, const Traced<cl_sampler>& sampler,
                    const std::vector<Position>& positions, const std::vector<ColourLimits>& limits,
                    Addressing addressing = Addressing::float_sampler);
/// With unnormalised coordinates, made by the call that every version has.
Traced<cl_sampler> new_sampler(const Fixture& fx, const Traced<cl_addressing_mode>& addressing,
                               const Traced<cl_filter_mode>& filter = NAMED(CL_FILTER_NEAREST));

}  // namespace clvet::images
