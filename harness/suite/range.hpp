#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <iosfwd>
#include <vector>

namespace clvet {

/// A size or position in one, two or three dimensions.
using Extent = std::vector<size_t>;

size_t volume(const Extent& extent);
inline size_t ceil_div(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }
inline size_t round_up(size_t value, size_t multiple) { return ceil_div(value, multiple) * multiple; }

/// One work-group of a range. Unused dimensions have id 0 and size 1.
struct Group {
  /// Dimension 0 runs fastest.
  size_t index;
  std::array<size_t, 3> id;
  std::array<size_t, 3> size;

  size_t items() const { return size[0] * size[1] * size[2]; }
  std::array<size_t, 3> local_id(size_t item) const {
    return {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
  }
};

struct Range {
  Extent global;
  /// Empty lets the driver choose.
  Extent local{};
  Extent offset{};

  /// Whole groups: `count` of them in each dimension.
  static Range of_groups(const Extent& count, const Extent& local, const Extent& offset = {});
  /// The same range with the last group of `dimension` cut short, unless groups are one item wide there.
  Range with_remainder(size_t dimension) const;

  size_t items() const { return volume(global); }
  std::vector<Group> groups() const;
};

std::ostream& operator<<(std::ostream& out, const Range& range);

/// A launch as a test would like it.
struct Shape {
  Extent group;
  Extent groups;
  Extent offset{};
  /// Those in which the last group is cut short.
  std::vector<size_t> uneven_dimensions{};
};

/// What one kernel may use on one device.
struct KernelLimits {
  size_t group_size;
  Extent item_sizes;
  /// Left for `local` arguments. A case that does less when this is small asks local_room().
  size_t local_bytes;
  /// Called when local memory is what a case runs short of. It throws if the device has less than is legal.
  std::function<void()> on_local_shortage{};

  /// The largest group, no larger than `wanted` in any dimension, that fits with so much local memory per item.
  /// Skips the case if it wanted several work-items and would get one, since no barrier or group function can then
  /// go wrong.
  Extent fit(Extent wanted, size_t local_bytes_per_item = 0) const;
  /// The same without that skip, for a case that can fail in groups of one.
  Extent largest(Extent wanted, size_t local_bytes_per_item = 0) const;
  /// As many of the `wanted` bytes of local memory as there are.
  size_t local_room(size_t wanted) const;
  /// The shape, with groups fitted as by fit(). Skips the case if that loses all of the shape's remainders.
  Range range_for(const Shape& shape, size_t local_bytes_per_item = 0) const;
  /// Skips the case unless groups of just this size fit.
  void require(const Extent& group, size_t local_bytes_per_item = 0) const;
};

}  // namespace clvet
