#include "test_images/parents.hpp"

#include <bit>

#include "harness/data/format.hpp"
#include "test_images/features.hpp"

namespace clvet::images {

size_t pixel_alignment(Fixture& fx, const Traced<cl_device_info>& query) {
  const Traced<cl_uint> alignment = fx.device_info<cl_uint>(query);
  const std::string_view rule = fx.checking("image.from-buffer");
  fx.expect_value("the number of bits set in " + query.text,
                  Traced<int>(std::popcount(alignment.value), formatted("__builtin_popcount({})", alignment.text)),
                  1);
  fx.checking(rule);
  return alignment.value;
}

size_t least_row_pitch(Fixture& fx, const Format& format, size_t width) {
  return round_up(width, pixel_alignment(fx, NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT))) * format.pixel_bytes();
}

Traced<void*> host_memory_aligned(const Fixture& fx, const Bytes& contents, size_t alignment, size_t misalignment) {
  const Traced<uint8_t*> room = fx.calls().host_memory(contents.size() + 3 * alignment + misalignment);
  const size_t offset = 3 * alignment + misalignment - reinterpret_cast<uintptr_t>(room.value) % (2 * alignment);
  const Traced<uint8_t*> start(room.value + offset, formatted("{0} + {1} - (size_t){0} % {2}", room.text,
                                                              3 * alignment + misalignment, 2 * alignment));
  fx.host_copy({start, type_named("uchar"), contents.size()}, fx.staged(byte_array(contents)));
  return start;
}

Bytes spread_rows(const Bytes& pixels, size_t row_bytes, size_t row_pitch) {
  const size_t rows = pixels.size() / row_bytes;
  Bytes spread(rows * row_pitch, poison_byte);
  for (size_t row = 0; row < rows; ++row)
    std::copy_n(&pixels[row * row_bytes], row_bytes, &spread[row * row_pitch]);
  return spread;
}

std::vector<Field> padding_fields(const Description& image, size_t row_pitch) {
  constexpr size_t word = sizeof(uint32_t);
  std::vector<Field> fields;
  for (size_t row = 0; row < image.size[1]; ++row) {
    for (size_t at = image.row_bytes(); at < row_pitch; at += word) {
      fields.push_back({8 * (row * row_pitch + at), static_cast<uint32_t>(8 * std::min(word, row_pitch - at)),
                        Number::unsigned_integer, anything});
    }
  }
  return fields;
}

Features needs_for_parent(const ImageType& type, bool is_on_image) {
  Features needs{Feature::images, Feature::opencl_1_2};
  if (type.is(CL_MEM_OBJECT_IMAGE2D)) needs.insert(images_from_buffers);
  if (is_on_image) needs.insert(Feature::opencl_2_0);
  return needs;
}

}  // namespace clvet::images
