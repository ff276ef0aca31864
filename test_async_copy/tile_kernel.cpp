#include "test_async_copy/tile_kernel.hpp"

#include "harness/data/format.hpp"

namespace clvet::async_copy {
namespace {

/// The rule that a copy has broken if it wrote its destination right, and something else too. Otherwise it is
/// empty.
std::string_view rule_of_stray_write(const HostArray& before, const HostArray& expected, const HostArray& got,
                                     size_t group_size) {
  if (!compare_in_order(expected, got.bytes())) return {};
  const auto differs = [&](const HostArray& other, size_t i) {
    return compare_in_order(expected.slice(i, 1), other.slice(i, 1).bytes()).has_value();
  };
  std::set<size_t> destination;
  std::optional<size_t> stray;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (differs(before, i)) destination.insert(i);
    if (!differs(got, i)) continue;
    if (destination.contains(i)) return {};
    if (!stray) stray = i;
  }
  if (!stray) return {};
  const auto next = destination.upper_bound(*stray);
  const bool is_in_gap = next != destination.begin() && next != destination.end() &&
                         *std::prev(next) / group_size == *next / group_size;
  return is_in_gap ? "async.strided-gaps" : "async.exact-extent";
}

}  // namespace

Axis<Direction> directions() {
  return choices<Direction>({{"global_to_local", Direction::to_local}, {"local_to_global", Direction::to_global}});
}

void write_tile_kernel(KernelSource& out, Type type, const std::string& parameters, const std::string& body) {
  out.bind("T", type) << R"(
  kernel void $tile_kernel(global $T* memory, global const $T* tile_before, global $T* tile_after, local $T* tile,
                     uint tile_size, uint region_size)";
  for (const std::string& name : split(parameters, ' ')) out << ", uint " << name;
  out << R"() {
    $IDS
    memory += group * region_size;
    for (uint i = item; i < tile_size; i += items) tile[i] = tile_before[group * tile_size + i];
    barrier(CLK_LOCAL_MEM_FENCE);)"
      << body << R"(
    // From the far end, so that an item reads what others may have been copying.
    for (uint i = item; i < tile_size; i += items) tile_after[(group + 1) * tile_size - 1 - i] = tile[tile_size - 1 - i];
  })";
}

void bind_copy(KernelSource& out, Direction direction, bool strided, const std::string& event) {
  const char* const ends = direction == Direction::to_local ? "tile + local_first, memory + global_first"
                                                            : "memory + global_first, tile + local_first";
  out.bind("COPY", concat("async_work_group_", strided ? "strided_" : "", "copy(", ends, ", count, ",
                          strided ? "stride, " : "", event, ')'));
}

void GroupMemory::copy(Direction direction, size_t local_first, size_t global_first, size_t count, size_t stride) {
  const size_t run = stride == 1 ? count : 1;
  for (size_t i = 0; i < count; i += run) {
    if (direction == Direction::to_local) {
      tile.assign(local_first + i, memory, global_first + i * stride, run);
    } else {
      memory.assign(global_first + i * stride, tile, local_first + i, run);
    }
  }
}

Range plain_range(const Fixture& fx) {
  return Range::of_groups({3}, fx.limits(fx.kernel("tile_kernel")).largest({21}));
}

size_t tile_capacity(const Fixture& fx, Type type, size_t wanted) {
  return fx.limits(fx.kernel("tile_kernel")).local_room(wanted * type.size()) / type.size();
}

void check_tile_kernel(Fixture& fx, Type type, const TileLaunch& launch,
                       const std::function<void(GroupMemory&)>& model) {
  const Kernel kernel = fx.kernel("tile_kernel");
  if (fx.limits(kernel).local_room(launch.tile_size * type.size()) < launch.tile_size * type.size())
    Fixture::skip("needs more local memory than the device has");
  const std::vector<Group> groups = launch.range.groups();
  const auto initial = [&](size_t size, Direction only_written_by) {
    return launch.direction == only_written_by ? HostArray(type, groups.size() * size)
                                               : fx.random(type, groups.size() * size);
  };
  HostArray tiles = initial(launch.tile_size, Direction::to_local);
  HostArray regions = initial(launch.region_size, Direction::to_global);

  const Buffer memory = fx.writable(regions);
  const Buffer tiles_after = fx.poisoned(type, tiles.size());
  std::vector<KernelArg> args{memory,           fx.upload(tiles),  tiles_after, local_array(type, launch.tile_size),
                              launch.tile_size, launch.region_size};
  args.insert(args.end(), launch.arguments.begin(), launch.arguments.end());
  fx.set_args(kernel, args);
  fx.enqueue_kernel({fx.queue()}, kernel, launch.range);

  const HostArray tiles_before = tiles;
  const HostArray regions_before = regions;
  for (const Group& group : groups) {
    GroupMemory own{group, tiles.slice(group.index * launch.tile_size, launch.tile_size),
                    regions.slice(group.index * launch.region_size, launch.region_size)};
    model(own);
    tiles.assign(group.index * launch.tile_size, own.tile, 0, launch.tile_size);
    regions.assign(group.index * launch.region_size, own.memory, 0, launch.region_size);
  }
  const auto compare = [&](const char* space, size_t size, const Buffer& buffer, const HostArray& before,
                           const HostArray& expected) {
    const HostView got = fx.download(buffer);
    const std::string_view rule =
        launch.is_one_copy ? rule_of_stray_write(before, expected, got.contents(), size) : "";
    if (!rule.empty()) fx.checking(rule);
    fx.expect_equal(formatted("{} memory, {} elements a group", space, size), got, expected);
  };
  compare("local", launch.tile_size, tiles_after, tiles_before, tiles);
  compare("global", launch.region_size, memory, regions_before, regions);
}

}  // namespace clvet::async_copy
