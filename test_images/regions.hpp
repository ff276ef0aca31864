#pragma once

// The host's commands on a part of an image, beside a model of its pixels.

#include "harness/suite/axes.hpp"
#include "test_images/image.hpp"

namespace clvet::images {

struct Box {
  Size origin;
  Size size;
};

enum class RegionCommand {
  write_host,
  read_host,
  fill,
  copy_to,
  copy_from,
  from_buffer,
  to_buffer,
  map_write,
  map_read
};

/// Each is a concern of its own.
Axis<RegionCommand> region_commands();
bool stores(RegionCommand command);

/// The format of these tests. Host memory must be aligned to its pixels.
inline Format region_format() { return format_of(CL_RGBA, CL_UNSIGNED_INT8); }

/// The pixels of a box of an image of this size, with no padding.
Bytes pixels_in(const Bytes& image, const Size& size, const Box& box);
void put_pixels(Bytes& image, const Size& size, const Box& box, const Bytes& pixels);
/// Pixels that the command can store.
Bytes storable_pixels(Fixture& fx, RegionCommand command, const Box& box);

/// How the other end of a command lies in host memory, in a buffer or in an image.
struct OtherEnd {
  /// Bytes in host memory, and pixels elsewhere.
  size_t skew = 0;
  /// Pixels after each row in host memory. Slices have one more row if it is not 0.
  size_t padding = 0;
};

struct StartedCommand {
  /// Call it once the event is complete. It checks what a load saw, and ends a map.
  std::function<void()> conclude;
  Event event;
};

/// Stores `pixels` in the box, or loads the box and expects to see them. Nothing blocks.
StartedCommand start_command(Fixture& fx, const On& on, RegionCommand command, const Image& image, const Box& box,
                             const Bytes& pixels, const OtherEnd& other = {});

inline Traced<size_t*> as_sizes(const Fixture& fx, const Size& size) {
  return fx.calls().sizes({size.begin(), size.end()});
}

}  // namespace clvet::images
