#include "test_async_copy/tile_kernel.hpp"

#include "harness/data/format.hpp"

namespace clvet::async_copy {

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

  for (const Group& group : groups) {
    GroupMemory own{group, tiles.slice(group.index * launch.tile_size, launch.tile_size),
                    regions.slice(group.index * launch.region_size, launch.region_size)};
    model(own);
    tiles.assign(group.index * launch.tile_size, own.tile, 0, launch.tile_size);
    regions.assign(group.index * launch.region_size, own.memory, 0, launch.region_size);
  }
  fx.expect_equal(formatted("local memory, {} elements a group", launch.tile_size), tiles_after, tiles);
  fx.expect_equal(formatted("global memory, {} elements a group", launch.region_size), memory, regions);
}

}  // namespace clvet::async_copy
