#include "harness/files/test_file.hpp"

namespace clvet::internal {

HostArray Argument::values() const {
  HostArray array(type(), count);
  const size_t width = array.type().lanes().size();
  for (size_t i = 0; i < count * width; ++i) array.set_lane(i / width, i % width, lanes[i % lanes.size()]);
  return array;
}

void Argument::set_values(const HostArray& array) {
  const size_t width = type().lanes().size();
  contents = Contents::listed;
  lanes.resize(count * width);
  for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = array.lane(i / width, i % width);
}

}  // namespace clvet::internal
