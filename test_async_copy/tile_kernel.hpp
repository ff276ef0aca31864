#pragma once

// Most copy tests share one kernel: it loads a local `tile`, runs the test's statements, and stores the tile
// again. The host checks all of the tile and all of the group's region of global `memory`, so every test also
// shows that sources, gaps and surroundings are left alone.

#include <functional>

#include "harness/clvet.hpp"

namespace clvet::async_copy {

enum class Direction { to_local, to_global, both };

Axis<Direction> directions();

/// Writes `$tile_kernel`. `parameters` names further `uint` parameters, as in "count stride". `body` may use
/// `$IDS`'s names.
void write_tile_kernel(KernelSource& out, Type type, const std::string& parameters, const std::string& body);
/// Binds `$COPY` to a call that takes `local_first`, `global_first`, `count` and, if strided, `stride`.
void bind_copy(KernelSource& out, Direction direction, bool strided, const std::string& event = "0");

/// One work-group's memory, as the host models it.
struct GroupMemory {
  const Group& group;
  HostArray tile;
  HostArray memory;

  void copy(Direction direction, size_t local_first, size_t global_first, size_t count, size_t stride = 1);
};

struct TileLaunch {
  /// Whatever is only a destination starts as poison.
  Direction direction;
  Range range;
  size_t tile_size;
  size_t region_size;
  std::vector<size_t> arguments{};
  /// The kernel stores nothing but one copy, so that copy has strayed if anything else changes.
  bool is_one_copy = false;
};

/// A launch of a few groups that are no multiple of a vector width.
Range plain_range(const Fixture& fx);
/// How many of the `wanted` elements fit in local memory.
size_t tile_capacity(const Fixture& fx, Type type, size_t wanted);
void check_tile_kernel(Fixture& fx, Type type, const TileLaunch& launch,
                       const std::function<void(GroupMemory&)>& model);

}  // namespace clvet::async_copy
