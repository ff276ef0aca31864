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

Extent KernelLimits::fit(Extent wanted, size_t local_bytes_per_item) const {
  if (local_bytes_per_item > local_bytes) throw Unsupported("needs more local memory than the device has");
  const size_t most =
      local_bytes_per_item == 0 ? group_size : std::min(group_size, local_bytes / local_bytes_per_item);
  for (size_t d = 0; d < wanted.size(); ++d) wanted[d] = std::max<size_t>(1, std::min(wanted[d], item_sizes.at(d)));
  while (volume(wanted) > std::max<size_t>(most, 1)) --*std::max_element(wanted.begin(), wanted.end());
  return wanted;
}

Range KernelLimits::range_for(const Shape& shape, size_t local_bytes_per_item) const {
  Range range = Range::of_groups(shape.groups, fit(shape.group, local_bytes_per_item), shape.offset);
  for (const size_t dimension : shape.uneven_dimensions) range = range.with_remainder(dimension);
  return range;
}

void KernelLimits::require(const Extent& group, size_t local_bytes_per_item) const {
  if (fit(group, local_bytes_per_item) != group)
    throw Unsupported("needs larger work-groups than the device allows");
}

}  // namespace clvet
