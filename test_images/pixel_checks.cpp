#include "test_images/pixel_checks.hpp"

#include <numeric>

#include "harness/data/format.hpp"

namespace clvet::images {
namespace {

template <class Element>
Buffer upload_elements(const Fixture& fx, Type type, const std::vector<Element>& elements) {
  return fx.upload({type, {reinterpret_cast<const uint8_t*>(elements.data()), elements.size() * sizeof(Element)}});
}

std::string pixel_name(const Description& image, size_t pixel) {
  const Size at = coordinates_of(pixel, image.size);
  return formatted("pixel ({})", join(std::span(at).first(image.type->dimensions()), ", "));
}

}  // namespace

Bytes ordinary_pixels(const Format& format, size_t count, Random& random) {
  Bytes pixels(count * format.pixel_bytes());
  for (size_t at = 0; at < pixels.size(); at += format.pixel_bytes())
    store_pixel(format, &pixels[at], ordinary_pixel(format, random));
  return pixels;
}

Colours colours_near(const Format& format, const Bytes& pixels, Random& random) {
  Colours colours;
  for (size_t at = 0; at < pixels.size(); at += format.pixel_bytes())
    colours.push_back(colour_near(format, load_pixel(format, &pixels[at]), random));
  return colours;
}

Places every_place(const Size& size) {
  Places places(pixel_count(size));
  std::iota(places.begin(), places.end(), 0);
  return places;
}

Places scattered_places(const Size& size, Random& random) {
  const size_t count = pixel_count(size);
  Places places;
  for (const size_t pixel : random.permutation(count)) {
    if (pixel == 0 || pixel == count - 1 || random.percent(67)) places.push_back(pixel);
  }
  return places;
}

Buffer upload_places(const Fixture& fx, const Size& size, const Places& places) {
  std::vector<std::array<uint32_t, 4>> coordinates;
  for (const size_t pixel : places) {
    const auto [x, y, z] = coordinates_of(pixel, size);
    // The fourth coordinate must be ignored.
    coordinates.push_back({static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(z),
                           static_cast<uint32_t>(pixel % 3)});
  }
  return upload_elements(fx, type_named("int4"), coordinates);
}

Buffer upload_colours(const Fixture& fx, const Format& format, const Colours& colours) {
  return upload_elements(fx, colour_type(format), colours);
}

std::vector<ColourLimits> limits_of_reads(const Fixture& fx, const Format& format, const Bytes& pixels,
                                          const Places& places) {
  std::vector<ColourLimits> limits;
  for (const size_t pixel : places) {
    limits.push_back(read_limits(format, load_pixel(format, &pixels[pixel * format.pixel_bytes()]),
                                 fx.device().embedded_profile));
  }
  return limits;
}

void expect_colours(Fixture& fx, const Format& format, const Buffer& seen, const std::vector<ColourLimits>& limits,
                    const std::function<std::string(size_t)>& describe) {
  const Number number = colour_number(format);
  std::vector<Field> fields;
  for (const ColourLimits& colour : limits) {
    for (const Limits& component : colour) fields.push_back({32 * fields.size(), 32, number, component});
  }
  expect_fields(fx, "the colours read", fx.download(seen), Bytes(seen.bytes(), poison_byte), fields,
                [&](size_t bit) { return formatted("{} {}", describe(bit / 128), "rgba"[bit / 32 % 4]); });
}

std::vector<Field> written_fields(const Description& image, size_t row_pitch, const Places& places,
                                  const Colours& colours) {
  std::vector<Field> fields;
  for (size_t i = 0; i < colours.size(); ++i) {
    const size_t byte =
        places[i] / image.size[0] * row_pitch + places[i] % image.size[0] * image.format.pixel_bytes();
    for (const Channel& channel : image.format.channels) {
      fields.push_back({8 * byte + channel.first_bit, static_cast<uint32_t>(channel.bits), stored_number(channel),
                        write_limits(channel, colours[i])});
    }
  }
  return fields;
}

void expect_stored(Fixture& fx, const Image& image, const Bytes& before, const Places& places,
                   const Colours& colours) {
  const size_t pixel_bits = 8 * image.format.pixel_bytes();
  const auto describe = [&](size_t bit) {
    std::string name = pixel_name(image, bit / pixel_bits);
    for (const Channel& channel : image.format.channels) {
      if (channel.first_bit == bit % pixel_bits) name += {' ', channel.name};
    }
    return name;
  };
  expect_fields(fx, "the stored pixels", download_image(fx, image), before,
                written_fields(image, image.row_bytes(), places, colours), describe);
}

std::vector<ColourLimits> limits_of_visit(const Fixture& fx, const Format& format, const Bytes& pixels,
                                          const Visit& visit) {
  std::vector<ColourLimits> limits = limits_of_reads(fx, format, pixels, visit.places);
  if (visit.sees_only_missing_components) std::ranges::fill(limits, missing_component_limits(format));
  return limits;
}

Visit ordinary_visit(Fixture& fx, const Format& format, Access access, Places places) {
  const size_t writes = access == Access::read_only ? 0 : places.size();
  return {access, std::move(places), colours_near(format, ordinary_pixels(format, writes, fx.rng()), fx.rng())};
}

void launch_visit(Fixture& fx, const Kernel& kernel, const Range& range, const Image& image, const Bytes& before,
                  const Visit& visit) {
  const Buffer places = upload_places(fx, image.size, visit.places);
  const Buffer colours = upload_colours(fx, image.format, visit.colours);
  const Buffer seen = fx.poisoned(colour_type(image.format), visit.places.size());
  fx.launch(kernel, range, image.memory, places, colours, seen, visit.places.size());
  if (visit.access == Access::write_only) return;
  expect_colours(fx, image.format, seen, limits_of_visit(fx, image.format, before, visit),
                 [&](size_t index) { return pixel_name(image, visit.places[index]); });
}

void launch_visit(Fixture& fx, const Image& image, const Bytes& before, const Visit& visit) {
  const Kernel kernel = shared_kernel(fx, {image.type, image.format, visit.access});
  launch_visit(fx, kernel, covering(fx, kernel, visit.places.size()), image, before, visit);
}

void check_pixels(Fixture& fx, const Image& image, const Bytes& before, const Visit& visit) {
  launch_visit(fx, image, before, visit);
  expect_stored(fx, image, before, visit.places, visit.colours);
}

Position centre_of(const Description& image, size_t pixel) {
  const Size at = coordinates_of(pixel, image.size);
  Position centre{};
  for (size_t d = 0; d < image.type->dimensions(); ++d) {
    const bool is_layer = image.type->is_array && d + 1 == image.type->dimensions();
    centre[d] = static_cast<float>(at[d]) + (is_layer ? 0 : 0.5F);
  }
  return centre;
}

void expect_samples(Fixture& fx, const Image& image, const Traced<cl_sampler>& sampler,
                    const std::vector<Position>& positions, const std::vector<ColourLimits>& limits,
                    Addressing addressing) {
  const Kernel kernel = shared_kernel(fx, {image.type, image.format, Access::read_only}, addressing);
  const Buffer places = upload_elements(fx, type_named("float4"), positions);
  const Buffer seen = fx.poisoned(colour_type(image.format), positions.size());
  fx.launch(kernel, covering(fx, kernel, positions.size()), image.memory, sampler, places, seen, positions.size());
  expect_colours(fx, image.format, seen, limits, [&](size_t index) {
    return formatted("at ({})", join(std::span(positions[index]).first(image.type->dimensions()), ", "));
  });
}

Traced<cl_sampler> new_sampler(const Fixture& fx, const Traced<cl_addressing_mode>& addressing,
                               const Traced<cl_filter_mode>& filter) {
  return fx.calls().create(api::clCreateSampler, fx.context(), NAMED(CL_FALSE), addressing, filter);
}

}  // namespace clvet::images
