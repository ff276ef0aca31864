#include "harness/check/schedules.hpp"

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

constexpr std::string_view reversed_ids = R"(
size_t clvet_pick(uint d, size_t x, size_t y, size_t z, size_t other) {
  return d == 0 ? x : d == 1 ? y : d == 2 ? z : other;
}
size_t clvet_opposite(uint d, size_t index, size_t x, size_t y, size_t z) {
  index = x * y * z - 1 - index;
  return clvet_pick(d, index % x, index / x % y, index / x / y, 0);
}
size_t clvet_local_id(uint d) { return clvet_opposite(d, get_local_id(0), CLVET_LOCAL); }
size_t clvet_group_id(uint d) { return clvet_opposite(d, get_group_id(0), CLVET_GROUPS); }
size_t clvet_from_offset(uint d) { return clvet_group_id(d) * clvet_pick(d, CLVET_LOCAL, 1) + clvet_local_id(d); }
size_t clvet_global_id(uint d) { return clvet_from_offset(d) + clvet_pick(d, CLVET_OFFSET, 0); }
size_t clvet_local_index(void) { return get_local_size(0) - 1 - get_local_id(0); }
#define get_work_dim() CLVET_DIMENSIONS
#define get_global_size(d) clvet_pick(d, CLVET_GLOBAL, 1)
#define get_global_offset(d) clvet_pick(d, CLVET_OFFSET, 0)
#define get_num_groups(d) clvet_pick(d, CLVET_GROUPS, 1)
#define get_local_size(d) clvet_pick(d, CLVET_LOCAL, 1)
#define get_enqueued_local_size get_local_size
#define get_local_id clvet_local_id
#define get_group_id clvet_group_id
#define get_global_id clvet_global_id
#if __OPENCL_C_VERSION__ >= 200
#define get_local_linear_id clvet_local_index
#define get_global_linear_id() \
  (clvet_from_offset(0) + get_global_size(0) * (clvet_from_offset(1) + get_global_size(1) * clvet_from_offset(2)))
#endif
#define reqd_work_group_size(x, y, z) reqd_work_group_size((x) * (y) * (z), 1, 1)
#line 1
)";

std::string definition(std::string_view name, Extent extent, size_t otherwise) {
  extent.resize(3, otherwise);
  return formatted("#define CLVET_{} {}UL\n", name, join(extent, "UL, "));
}

}  // namespace

TestFile in_reverse(TestFile file) {
  Range& range = file.tests.at(0).range;
  Extent groups = range.global;
  for (size_t i = 0; i < groups.size(); ++i) groups[i] /= range.local.at(i);
  file.source = concat("#define CLVET_DIMENSIONS ", groups.size(), "U\n", definition("GLOBAL", range.global, 1),
                       definition("LOCAL", range.local, 1), definition("GROUPS", groups, 1),
                       definition("OFFSET", range.offset, 0), reversed_ids, file.source);
  range = {{range.items()}, {volume(range.local)}};
  return file;
}

TestFile without_copies(TestFile file, std::string_view wait) {
  file.source = concat(
      "#define async_work_group_copy(to, from, count, event) (event)\n"
      "#define async_work_group_strided_copy(to, from, count, stride, event) (event)\n"
      "#define wait_group_events(count, events) ",
      wait, "\n#line 1\n", file.source);
  return file;
}

Extent large_group_in(const Extent& global) {
  Extent group;
  size_t room = 64;
  for (const size_t size : global) {
    // Later dimensions get their share.
    size_t side = group.size() + 1 < global.size() ? 4 : room;
    while (size % side != 0) --side;
    group.push_back(side);
    room /= side;
  }
  return group;
}

}  // namespace clvet::internal
