// A flood fill that loops until no work-item changes anything: barriers in a helper, in a loop whose length
// depends on the data and differs from group to group.

#include "harness/clvet.hpp"

namespace clvet::barriers {
namespace {

enum Cell : uint32_t { wall, empty, filled };

void write_kernel(KernelSource& out) {
  out.bind("EMPTY", empty).bind("FILLED", filled) << R"(
  bool $any_in_group(bool mine, local uint* votes, uint item, uint items) {
    votes[item] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < items; step *= 2) {
      if (item % (2 * step) == 0 && item + step < items) votes[item] |= votes[item + step];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    const bool result = votes[0];
    // Without this, item 0 could cast its next vote over the result while others have yet to read it.
    barrier(/* last */ CLK_LOCAL_MEM_FENCE);
    return result;
  }

  kernel void $flood(global const uint* maze, global uint* result, global uint* round_counts, local uint* before,
                     local uint* after, local uint* votes) {
    const uint width = get_local_size(0), height = get_local_size(1), depth = get_local_size(2);
    const uint x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);
    const uint item = (z * height + y) * width + x, items = width * height * depth;
    const uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    before[item] = maze[group * items + item];
    barrier(CLK_LOCAL_MEM_FENCE);

    uint rounds = 0;
    bool changed;
    do {
      changed = before[item] == $EMPTY &&
                ((x > 0 && before[item - 1] == $FILLED) || (x + 1 < width && before[item + 1] == $FILLED) ||
                 (y > 0 && before[item - width] == $FILLED) || (y + 1 < height && before[item + width] == $FILLED) ||
                 (z > 0 && before[item - width * height] == $FILLED) ||
                 (z + 1 < depth && before[item + width * height] == $FILLED));
      after[item] = changed ? $FILLED : before[item];
      local uint* const written = after;
      after = before;
      before = written;
      ++rounds;
    } while ($any_in_group(changed, votes, item, items));

    result[group * items + item] = before[item];
    round_counts[group * items + item] = rounds;
  })";
}

bool touches_filled(const std::vector<uint32_t>& tile, const Group& group, size_t item) {
  size_t step = 1;
  for (size_t d = 0; d < 3; step *= group.size.at(d++)) {
    const size_t position = group.local_id(item).at(d);
    if (position > 0 && tile[item - step] == filled) return true;
    if (position + 1 < group.size.at(d) && tile[item + step] == filled) return true;
  }
  return false;
}

/// Returns the number of rounds, the last of which changes nothing.
uint32_t flood(std::vector<uint32_t>& tile, const Group& group) {
  for (uint32_t rounds = 1;; ++rounds) {
    const std::vector<uint32_t> before = tile;
    for (size_t item = 0; item < tile.size(); ++item) {
      if (before[item] == empty && touches_filled(before, group, item)) tile[item] = filled;
    }
    if (tile == before) return rounds;
  }
}

struct Maze {
  Extent tile;
  Extent groups;
  /// Few enough walls that most of a tile is reached, by winding ways.
  size_t wall_percent;
};

void run(Fixture& fx, const Maze& maze) {
  const Kernel kernel = fx.kernel("flood");
  const Range range = Range::of_groups(maze.groups, fx.limits(kernel).fit(maze.tile, 3 * sizeof(cl_uint)));
  const Type word = type_named("uint");
  HostArray start(word, 0);
  HostArray region(word, 0);
  HostArray rounds(word, 0);
  for (const Group& group : range.groups()) {
    std::vector<uint32_t> tile(group.items());
    for (uint32_t& cell : tile) cell = fx.rng().percent(maze.wall_percent) ? wall : empty;
    // One group has nothing to fill, and leaves in the first round.
    if (group.index != 1) tile[fx.rng().below(tile.size())] = filled;
    start.append(tile);
    rounds.append(std::vector<uint32_t>(tile.size(), flood(tile, group)));
    region.append(tile);
  }

  const Buffer result = fx.poisoned_words(range.items());
  const Buffer round_counts = fx.poisoned_words(range.items());
  const LocalArray slots = local_array(word, volume(range.local));
  fx.launch(kernel, range, fx.upload(start), result, round_counts, slots, slots, slots);
  fx.expect_equal("filled region", result, region);
  fx.expect_equal("round counts", round_counts, rounds);
}

const Test flood_fill{
    {.name = "barrier_flood_fill",
     .summary = "A work-group floods a maze, and votes in a helper on whether to go on.",
     .rules = {"barrier.loop", "barrier.local-visibility", "barrier.in-callee", "barrier.per-group-paths"}},
    choices<Maze>({{"1d", {{96}, {6}, 2}}, {"2d", {{16, 12}, {3, 2}, 25}}, {"3d", {{7, 6, 5}, {2, 2, 2}, 45}}}),
    write_kernel,
    run};

}  // namespace
}  // namespace clvet::barriers
