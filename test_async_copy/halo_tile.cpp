// The load of a tiled image filter: a work-group fetches its tile and a halo, row by row, from a striped image.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::async_copy {
namespace {

constexpr size_t stripes = 3;
constexpr size_t pitch = 256;
constexpr size_t stripe_rows = 64;
constexpr size_t halo = 2;
/// Poisoned elements of local memory on each side of the tile.
constexpr size_t guard = 2;

void write_kernel(KernelSource& out, size_t /*width*/, Type type) {
  out.bind("T", type).bind("PITCH", pitch).bind("ROWS", stripe_rows).bind("HALO", halo).bind("GUARD", guard) << R"(
  kernel void $load_tile(global const $T* above, global const $T* stripe, global const $T* below,
                         global const $T* poison, global $T* tiles, local $T* memory, uint size, uint tile_pitch) {
    const uint item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const uint items = get_local_size(0) * get_local_size(1);
    for (uint i = item; i < size; i += items) memory[i] = *poison;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Every buffer starts with as much padding as the halo is wide, so this is where the left halo starts.
    const int left = get_global_id(0) - get_local_id(0);
    const int top = (int)(get_global_id(1) - get_local_id(1) - get_global_offset(1)) - $HALO;
    event_t loaded = 0;
    for (int row = 0; row < (int)get_local_size(1) + 2 * $HALO; ++row) {
      const int y = top + row;
      global const $T* source = y < 0 ? above : y < $ROWS ? stripe : below;
      if (source == 0) continue;
      loaded = async_work_group_copy(memory + $GUARD + row * tile_pitch, source + (y + $ROWS) % $ROWS * $PITCH + left,
                                     get_local_size(0) + 2 * $HALO, loaded);
    }
    wait_group_events(1, &loaded);

    tiles += (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * size;
    for (uint i = item; i < size; i += items) tiles[size - 1 - i] = memory[size - 1 - i];
  })";
}

struct Tile {
  Extent group;

  size_t pitch() const { return group[0] + 2 * halo; }
  size_t rows() const { return group[1] + 2 * halo; }
  size_t guarded_size() const { return pitch() * rows() + 2 * guard; }
};

Tile largest_tile(const KernelLimits& limits, Type type) {
  for (size_t width = 128; width > 0; width /= 2) {
    for (const size_t height : {2, 1}) {
      Tile tile{{width, height}};
      const size_t bytes = tile.guarded_size() * type.size();
      const bool fits = limits.largest(tile.group) == tile.group && limits.local_room(bytes) == bytes;
      if (fits && (height == 2 || width <= 4)) return tile;
    }
  }
  Fixture::skip("needs local memory for a tile of one element and its halo");
}

HostArray expected_tiles(const std::vector<HostArray>& image, size_t stripe, const Range& range, const Tile& tile) {
  const std::vector<Group> groups = range.groups();
  HostArray tiles(image[0].type(), groups.size() * tile.guarded_size());
  for (const Group& group : groups) {
    for (size_t row = 0; row < tile.rows(); ++row) {
      // Counted from a stripe above the image, to stay positive.
      const size_t y = (stripe + 1) * stripe_rows + group.id[1] * tile.group[1] + row - halo;
      if (y < stripe_rows || y >= (stripes + 1) * stripe_rows) continue;
      tiles.assign(group.index * tile.guarded_size() + guard + row * tile.pitch(), image[y / stripe_rows - 1],
                   y % stripe_rows * pitch + group.id[0] * tile.group[0], group.size[0] + 2 * halo);
    }
  }
  return tiles;
}

void run(Fixture& fx, size_t width, Type type) {
  const Kernel kernel = fx.kernel("load_tile");
  const Tile tile = largest_tile(fx.limits(kernel), type);
  if (width != pitch && width % tile.group[0] == 0)
    Fixture::skip("needs work-groups wide enough to leave a remainder");
  fx.note("work-group", join(tile.group, "x"));

  std::vector<HostArray> image;
  std::vector<KernelArg> sources{nullptr};
  for (size_t stripe = 0; stripe < stripes; ++stripe) {
    sources.emplace_back(fx.upload(image.emplace_back(fx.random(type, pitch * stripe_rows + 2 * halo))));
  }
  sources.emplace_back(nullptr);
  const Buffer poison = fx.upload(HostArray(type, 1));

  for (size_t stripe = 0; stripe < stripes; ++stripe) {
    fx.subcase(formatted("stripe {}", stripe), [&] {
      const Range range{{width, stripe_rows}, tile.group, {0, stripe * stripe_rows}};
      const HostArray expected = expected_tiles(image, stripe, range, tile);
      const Buffer tiles = fx.poisoned(type, expected.size());
      fx.launch(kernel, range, sources[stripe], sources[stripe + 1], sources[stripe + 2], poison, tiles,
                local_array(type, tile.guarded_size()), tile.guarded_size(), tile.pitch());
      fx.expect_equal("tiles", tiles, expected);
    });
  }
}

const Test uniform{{.name = "async_halo_tile",
                    .summary = "Chained row copies load a tile and its halo from three stripes of an image.",
                    .rules = {"async.global-to-local", "async.event-chaining", "async.visible-after-wait",
                              "async.exact-extent", "async.control-flow", "async.types", "ndrange.offset"}},
                   choices<size_t>({{"", pitch}}) * every_type_sampled(),
                   write_kernel,
                   run};

const Test non_uniform{{.name = "async_non_uniform_halo_tile",
                        .summary = "The same load at a width that leaves the last work-group narrower.",
                        .rules = {"async.non-uniform", "async.event-chaining", "ndrange.remainder-groups"},
                        .needs = {Feature::non_uniform_groups}},
                       choices<size_t>({{"", 218}}) * every_type_sampled(),
                       write_kernel,
                       run};

}  // namespace
}  // namespace clvet::async_copy
