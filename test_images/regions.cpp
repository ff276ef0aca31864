#include "test_images/regions.hpp"

#include "harness/data/format.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::images {
namespace {

using enum RegionCommand;

constexpr size_t pixel_bytes = 4;

/// Where each row of a box starts in a block of memory.
struct Layout {
  size_t first;
  size_t row_pitch;
  size_t slice_pitch;

  size_t at(size_t row, const Size& size) const {
    return first + row % size[1] * row_pitch + row / size[1] * slice_pitch;
  }
};

Layout layout_in(const Size& size, const Size& origin) {
  const size_t row = size[0] * pixel_bytes;
  return {(origin[2] * size[1] + origin[1]) * row + origin[0] * pixel_bytes, row, row * size[1]};
}

void copy_rows(Bytes& to, const Layout& to_layout, const Bytes& from, const Layout& from_layout, const Size& size) {
  for (size_t row = 0; row < size[1] * size[2]; ++row)
    std::copy_n(&from[from_layout.at(row, size)], size[0] * pixel_bytes, &to[to_layout.at(row, size)]);
}

/// The pixels with poison before and between their rows.
Bytes spread(const Bytes& pixels, const Size& size, const Layout& layout) {
  Bytes block(layout.first + size[2] * layout.slice_pitch, poison_byte);
  copy_rows(block, layout, pixels, layout_in(size, {}), size);
  return block;
}

StartedCommand start_with_host(Fixture& fx, const On& on, bool is_write, const Image& image, const Box& box,
                               const Bytes& pixels, const OtherEnd& other) {
  const size_t row = (box.size[0] + other.padding) * pixel_bytes;
  const Layout layout{other.skew * pixel_bytes, row, row * (box.size[1] + (other.padding == 0 ? 0 : 1))};
  const HostArray block = byte_array(spread(pixels, box.size, layout));
  const HostView view = is_write ? fx.staged(block) : fx.landing(byte_type(), block.size());
  // The layers of a 1-D array are slices of one row.
  const size_t slice = image.type->dimensions() == 3 ? layout.slice_pitch : image.type->is_array ? row : 0;
  const auto enqueue = [&](const auto& entry) {
    return fx.calls().enqueue(entry, on.after, on.queue, image.memory, NAMED(CL_FALSE), as_sizes(fx, box.origin),
                              as_sizes(fx, box.size), other.padding == 0 ? 0 : row, other.padding == 0 ? 0 : slice,
                              view.slice(layout.first, 1).address);
  };
  if (is_write) return {[] {}, enqueue(api::clEnqueueWriteImage)};
  return {[&fx, view, block] { fx.expect_equal("the host's memory", view, block); },
          enqueue(api::clEnqueueReadImage)};
}

StartedCommand start_with_buffer(Fixture& fx, const On& on, bool is_source, const Image& image, const Box& box,
                                 const Bytes& pixels, size_t skew) {
  Layout layout = layout_in(box.size, {});
  layout.first = skew * pixel_bytes;
  const HostArray block = byte_array(spread(pixels, box.size, layout));
  Calls& calls = fx.calls();
  if (is_source) {
    return {[] {}, calls.enqueue(api::clEnqueueCopyBufferToImage, on.after, on.queue, fx.upload(block).memory,
                                 image.memory, layout.first, as_sizes(fx, box.origin), as_sizes(fx, box.size))};
  }
  const Buffer buffer = fx.poisoned(byte_type(), block.size());
  return {[&fx, buffer, block] { fx.expect_equal("the buffer", buffer, block); },
          calls.enqueue(api::clEnqueueCopyImageToBuffer, on.after, on.queue, image.memory, buffer.memory,
                        as_sizes(fx, box.origin), as_sizes(fx, box.size), layout.first)};
}

StartedCommand start_with_image(Fixture& fx, const On& on, bool is_source, const Image& image, const Box& box,
                                const Bytes& pixels, size_t skew) {
  const Size place{std::min(skew, image.size[0] - box.size[0]), 0, 0};
  const Description description{image.type, image.format, {place[0] + box.size[0], box.size[1], box.size[2]}};
  const Bytes blank(description.bytes(), poison_byte);
  Bytes filled = blank;
  put_pixels(filled, description.size, {place, box.size}, pixels);
  const Image other = upload_image(fx, description, NAMED(CL_MEM_READ_WRITE), is_source ? filled : blank);
  const auto copy = [&](const Image& from, const Size& from_origin, const Image& to, const Size& to_origin) {
    return fx.calls().enqueue(api::clEnqueueCopyImage, on.after, on.queue, from.memory, to.memory,
                              as_sizes(fx, from_origin), as_sizes(fx, to_origin), as_sizes(fx, box.size));
  };
  if (is_source) return {[] {}, copy(other, place, image, box.origin)};
  return {[&fx, other, filled] {
            fx.expect_equal("the target of the copy", download_image(fx, other), byte_array(filled));
          },
          copy(image, box.origin, other, place)};
}

/// Copies between packed pixels and a mapping, with one loop in the journal.
void copy_mapped(Fixture& fx, bool is_write, const HostView& packed, const Traced<void*>& mapped,
                 const Traced<size_t>& row_pitch, const Traced<size_t>& slice_pitch, const Size& size) {
  const size_t bytes = size[0] * pixel_bytes;
  const std::string own = formatted("{} + row * {}", packed.address.text, bytes);
  const std::string theirs = formatted("(char*){} + row % {} * {} + row / {} * {}", mapped.text, size[1],
                                       row_pitch.text, size[1], slice_pitch.text);
  fx.calls().journal().write(formatted("for (size_t row = 0; row < {}; ++row) memcpy({}, {}, {});",
                                       size[1] * size[2], is_write ? theirs : own, is_write ? own : theirs, bytes));
  for (size_t row = 0; row < size[1] * size[2]; ++row) {
    uint8_t* const in_packed = packed.address.value + row * bytes;
    uint8_t* const in_mapped =
        static_cast<uint8_t*>(mapped.value) + Layout{0, row_pitch.value, slice_pitch.value}.at(row, size);
    std::copy_n(is_write ? in_packed : in_mapped, bytes, is_write ? in_mapped : in_packed);
  }
}

StartedCommand start_map(Fixture& fx, const On& on, bool is_write, const Image& image, const Box& box,
                         const Bytes& pixels) {
  Calls& calls = fx.calls();
  const Traced<size_t*> row_pitch = calls.variable<size_t>("pitch");
  const Traced<size_t*> slice_pitch = calls.variable<size_t>("pitch");
  const Traced<cl_event*> event = calls.variable<cl_event>("event");
  const Traced<void*> mapped = calls.create(api::clEnqueueMapImage, on.queue, image.memory, NAMED(CL_FALSE),
                                            is_write ? NAMED(CL_MAP_WRITE) : NAMED(CL_MAP_READ),
                                            as_sizes(fx, box.origin), as_sizes(fx, box.size), row_pitch,
                                            slice_pitch, on.after.size(), calls.array("cl_event", on.after), event);
  return {[=, &fx] {
            const Traced<size_t> between_rows =
                read(image.type->is(CL_MEM_OBJECT_IMAGE1D_ARRAY) ? slice_pitch : row_pitch);
            if (box.size[1] > 1)
              fx.expect_at_least("the pitch of the mapping", between_rows, box.size[0] * pixel_bytes);
            const HostView packed =
                is_write ? fx.staged(byte_array(pixels)) : fx.landing(byte_type(), pixels.size());
            copy_mapped(fx, is_write, packed, mapped, between_rows, read(slice_pitch), box.size);
            fx.wait({fx.calls().enqueue(api::clEnqueueUnmapMemObject, {}, on.queue, image.memory, mapped)});
            if (!is_write) fx.expect_equal("the mapped pixels", packed, byte_array(pixels));
          },
          calls.adopt(read(event))};
}

}  // namespace

Axis<RegionCommand> region_commands() {
  return separate_concerns(choices<RegionCommand>({{"write", write_host},
                                                   {"read", read_host},
                                                   {"fill", fill},
                                                   {"copy_to", copy_to},
                                                   {"copy_from", copy_from},
                                                   {"from_buffer", from_buffer},
                                                   {"to_buffer", to_buffer},
                                                   {"map_write", map_write},
                                                   {"map_read", map_read}}));
}

bool stores(RegionCommand command) {
  return command == write_host || command == fill || command == copy_to || command == from_buffer ||
         command == map_write;
}

Bytes pixels_in(const Bytes& image, const Size& size, const Box& box) {
  Bytes pixels(pixel_count(box.size) * pixel_bytes);
  copy_rows(pixels, layout_in(box.size, {}), image, layout_in(size, box.origin), box.size);
  return pixels;
}

void put_pixels(Bytes& image, const Size& size, const Box& box, const Bytes& pixels) {
  copy_rows(image, layout_in(size, box.origin), pixels, layout_in(box.size, {}), box.size);
}

Bytes storable_pixels(Fixture& fx, RegionCommand command, const Box& box) {
  Bytes pixels = noise_bytes(pixel_count(box.size) * pixel_bytes, fx.rng());
  for (size_t i = pixel_bytes; command == fill && i < pixels.size(); ++i) pixels[i] = pixels[i - pixel_bytes];
  return pixels;
}

StartedCommand start_command(Fixture& fx, const On& on, RegionCommand command, const Image& image, const Box& box,
                             const Bytes& pixels, const OtherEnd& other) {
  switch (command) {
    case write_host:
    case read_host: return start_with_host(fx, on, stores(command), image, box, pixels, other);
    case copy_to:
    case copy_from: return start_with_image(fx, on, stores(command), image, box, pixels, other.skew);
    case from_buffer:
    case to_buffer: return start_with_buffer(fx, on, stores(command), image, box, pixels, other.skew);
    case map_write:
    case map_read: return start_map(fx, on, stores(command), image, box, pixels);
    case fill: break;
  }
  return {[] {}, fx.calls().enqueue(api::clEnqueueFillImage, on.after, on.queue, image.memory,
                                    fx.staged(Words(pixels.begin(), pixels.begin() + pixel_bytes)).address,
                                    as_sizes(fx, box.origin), as_sizes(fx, box.size))};
}

}  // namespace clvet::images
