#include "harness/suite/range.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

#include "harness/cl/errors.hpp"
#include "harness/data/text.hpp"

namespace clvet {

size_t volume(const Extent& extent) {
  return std::accumulate(extent.begin(), extent.end(), size_t{1}, std::multiplies<>());
}

Range Range::of_groups(const Extent& count, const Extent& local, const Extent& offset) {
  Range range{local, local, offset};
  for (size_t d = 0; d < local.size(); ++d) range.global[d] *= count.at(d);
  return range;
}

Range Range::with_remainder(size_t dimension) const {
  Range range = *this;
  range.global.at(dimension) -= local.at(dimension) == 1 ? 0 : ceil_div(local[dimension], 3);
  return range;
}

std::vector<Group> Range::groups() const {
  Group grid{.size = {1, 1, 1}};
  for (size_t d = 0; d < global.size(); ++d) grid.size.at(d) = ceil_div(global[d], local.at(d));
  std::vector<Group> all;
  for (size_t index = 0; index < grid.items(); ++index) {
    Group& group = all.emplace_back(Group{index, grid.local_id(index), {1, 1, 1}});
    for (size_t d = 0; d < global.size(); ++d)
      group.size[d] = std::min(local[d], global[d] - group.id[d] * local[d]);
  }
  return all;
}

std::ostream& operator<<(std::ostream& out, const Range& range) {
  out << "global " << join(range.global, "x");
  if (!range.local.empty()) out << ", local " << join(range.local, "x");
  if (!range.offset.empty()) out << ", offset " << join(range.offset, ",");
  return out;
}

size_t KernelLimits::local_room(size_t wanted) const {
  if (wanted > local_bytes && on_local_shortage) on_local_shortage();
  return std::min(wanted, local_bytes);
}

Extent KernelLimits::largest(Extent wanted, size_t local_bytes_per_item) const {
  const auto shrink_to = [&](size_t items) {
    while (volume(wanted) > std::max<size_t>(items, 1)) --*std::max_element(wanted.begin(), wanted.end());
  };
  for (size_t d = 0; d < wanted.size(); ++d) wanted[d] = std::max<size_t>(1, std::min(wanted[d], item_sizes.at(d)));
  shrink_to(group_size);
  if (local_bytes_per_item == 0) return wanted;
  const size_t items = local_room(volume(wanted) * local_bytes_per_item) / local_bytes_per_item;
  if (items == 0) throw Unsupported("needs more local memory than the device has");
  shrink_to(items);
  return wanted;
}

Extent KernelLimits::fit(Extent wanted, size_t local_bytes_per_item) const {
  const bool wants_several = std::any_of(wanted.begin(), wanted.end(), [](size_t size) { return size > 1; });
  Extent group = largest(std::move(wanted), local_bytes_per_item);
  if (wants_several && volume(group) == 1) throw Unsupported("needs work-groups of more than one item");
  return group;
}

Range KernelLimits::range_for(const Shape& shape, size_t local_bytes_per_item) const {
  const auto has_remainder = [&](const Extent& group) {
    return std::any_of(shape.uneven_dimensions.begin(), shape.uneven_dimensions.end(),
                       [&](size_t dimension) { return group.at(dimension) > 1; });
  };
  Range range = Range::of_groups(shape.groups, fit(shape.group, local_bytes_per_item), shape.offset);
  if (has_remainder(shape.group) && !has_remainder(range.local))
    throw Unsupported("needs work-groups wide enough to leave a remainder");
  for (const size_t dimension : shape.uneven_dimensions) range = range.with_remainder(dimension);
  return range;
}

void KernelLimits::require(const Extent& group, size_t local_bytes_per_item) const {
  if (largest(group, local_bytes_per_item) != group)
    throw Unsupported("needs larger work-groups than the device allows");
}

}  // namespace clvet
