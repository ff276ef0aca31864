// Images of one pixel, at each of the device's limits, and with more pixels than 16 or 24 bits can count.

#include "harness/suite/device_limits.hpp"
#include "harness/suite/scale.hpp"
#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

/// Larger images would tell more about the machine's memory than about the driver.
constexpr size_t most_bytes = size_t{1} << 28;

using Sizer = std::function<Size(const Fixture&, const ImageType&)>;

Sizer at_limit_of(size_t dimension) {
  return [dimension](const Fixture& fx, const ImageType& type) {
    Size size = type.fit({3, 2, 2});
    size[dimension] = size_limit(fx, type, dimension);
    // Some devices' buffers hold a thousand million pixels.
    if (type.is(CL_MEM_OBJECT_IMAGE1D_BUFFER)) size[0] = std::min<size_t>(size[0], (1 << 24) + 4099);
    return size;
  };
}

/// The last row or slice starts past the pixel that `bits` bits can number, in a type that has several.
Sizer past_bits(int bits) {
  return [bits](const Fixture& fx, const ImageType& type) {
    Size size{1, 1, 1};
    size_t rest = size_t{1} << bits;
    for (size_t d = 0; d < type.dimensions(); ++d) {
      const bool is_last = d + 1 == type.dimensions();
      const size_t wanted = is_last ? rest + 2 : (size_t{1} << (bits / type.dimensions() + 2)) - 3;
      size[d] = std::min(wanted, size_limit(fx, type, d));
      rest /= size[d];
    }
    if (pixel_count(size) <= size_t{1} << bits) Fixture::skip("needs a larger image than the device allows");
    return size;
  };
}

/// The corners, each side of every power of two in each coordinate and in the pixel's number, and random others.
Places probes(const Size& size, Random& random) {
  const size_t count = pixel_count(size);
  std::set<size_t> places;
  const auto add = [&](const Size& at) { places.insert((at[2] * size[1] + at[1]) * size[0] + at[0]); };
  for (size_t corner = 0; corner < 8; ++corner)
    add({(corner & 1) * (size[0] - 1), (corner >> 1 & 1) * (size[1] - 1), (corner >> 2) * (size[2] - 1)});
  for (size_t power = 1; power < count; power *= 2) {
    for (const size_t value : {power - 1, power, power + 1}) {
      if (value < count) places.insert(value);
      for (size_t d = 0; d < size.size(); ++d) {
        Size at = coordinates_of(random.below(count), size);
        at[d] = std::min(value, size[d] - 1);
        add(at);
      }
    }
  }
  for (int i = 0; i < 64; ++i)
    places.insert({random.below(count), count - 1 - random.below(std::min<size_t>(count, 64))});
  return {places.begin(), places.end()};
}

/// The sweep's formats are alternatives, of which the first that is listed is used.
void run(Fixture& fx, const Sweep& sweep, const Sizer& sizer) {
  const ImageType& type = *sweep.types[0];
  const FormatList listed = listed_formats(fx, type, listing_flag(sweep.access));
  const Format& format = listed.has(sweep.formats[0]) ? sweep.formats[0] : sweep.formats.back();
  require_listed(fx, type, sweep.access, format);
  const Description description{&type, format, sizer(fx, type)};
  if (description.bytes() > std::min(most_bytes, fx.device().max_allocation_bytes)) {
    require_legal_limit(fx, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    Fixture::skip("needs more memory than one image may take");
  }
  fx.note("size", join(description.size, "x"));
  fx.checking(rule_of({&type, format, sweep.access}, "image.coordinates"));
  const Bytes pixels = noise_bytes(description.bytes(), fx.rng());
  const Image image = upload_image(fx, description, creation_flag(sweep.access), pixels);
  check_pixels(fx, image, pixels, ordinary_visit(fx, format, sweep.access, probes(image.size, fx.rng())));
}

Axis<Sweep, Sizer> sizes() {
  const Format widest = format_of(CL_RGBA, CL_UNSIGNED_INT32);
  const Formats narrowest{format_of(CL_R, CL_UNSIGNED_INT8), format_of(CL_RGBA, CL_UNSIGNED_INT8)};
  Axis<Sweep, Sizer> axis;
  for (const Access access : every_access) {
    for (const ImageType& type : image_types()) {
      const auto add = [&](const std::string& name, const Formats& formats, const Sizer& sizer, Tier tier) {
        const Axis<Sweep> use{point_of(concat(access, '_', type.id), {access, {&type}, formats})};
        axis = std::move(axis) + use * separate_concerns(choices<Sizer>({{name, sizer}}));
        axis.back().traits.tier = tier;
      };
      const bool is_buffer = type.is(CL_MEM_OBJECT_IMAGE1D_BUFFER);
      const bool is_sampled = type.is(access == Access::write_only ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D);
      add(
          "one_pixel", {widest},
          [](const Fixture&, const ImageType&) {
            return Size{1, 1, 1};
          },
          quick_if(is_sampled));
      for (size_t d = 0; d < type.dimensions(); ++d) {
        const bool is_layers = type.is_array && d + 1 == type.dimensions();
        add(concat("max_", is_layers ? "layers" : std::array{"width", "height", "depth"}[d]),
            is_buffer ? narrowest : Formats{widest}, at_limit_of(d), quick_if(is_sampled));
      }
      if (type.is(CL_MEM_OBJECT_IMAGE1D)) continue;
      add("past_16_bits", {widest}, past_bits(16), quick_if(is_sampled));
      if (!is_buffer) add("past_24_bits", narrowest, past_bits(24), type.is_array ? Tier::deep : Tier::standard);
    }
  }
  return axis;
}

const Test extremes{{.name = "image_size",
                     .summary = "Kernels reach the right pixels of the smallest and the largest images.",
                     .rules = {"image.coordinates", "image.read-write", "image.write-3d"}},
                    sizes(),
                    [](KernelSource& out, const Sweep& sweep, const Sizer&) { write_sweep_kernels(out, sweep); },
                    run};

}  // namespace
}  // namespace clvet::images
