// cl_khr_extended_async_copies and cl_khr_async_work_group_copy_fence.

#include "harness/data/format.hpp"
#include "test_async_copy/tile_kernel.hpp"

namespace clvet::async_copy {
namespace {

using enum Direction;

Type byte() { return type_named("uchar"); }

/// One end of a block copy, in elements.
struct Side {
  size_t offset;
  size_t line_length;
  size_t plane_area;

  size_t at(size_t line, size_t plane) const { return offset + line * line_length + plane * plane_area; }
};

struct Block {
  size_t element_bytes, width, lines, planes;
};

void write_block_copy(KernelSource& out, Direction direction, size_t dimensions) {
  const std::string to = direction == to_local ? "local" : "global";
  const std::string from = direction == to_local ? "global" : "local";
  const auto lengths = [&](const std::string& side) {
    return side + "_line, " + (dimensions == 3 ? side + "_plane, " : "");
  };
  out.bind("ENDS", direction == to_local ? "tile, local_offset, memory, global_offset"
                                         : "memory, global_offset, tile, local_offset");
  out.bind("SIZES", concat("width, lines, ", dimensions == 3 ? "planes, " : "", lengths(from), lengths(to)));
  write_tile_kernel(
      out, byte(),
      "element_bytes width lines planes local_offset local_line local_plane global_offset global_line global_plane",
      concat(R"(
    event_t copied = async_work_group_copy_)",
             dimensions, 'D', dimensions, R"(D($ENDS, element_bytes, $SIZES 0);
    wait_group_events(1, &copied);)"));
}

void check_block(Fixture& fx, Direction direction, const Block& block, size_t local_padding,
                 size_t global_padding) {
  const auto side = [&](size_t offset, size_t padding) {
    return Side{offset, block.width + padding, (block.width + padding) * block.lines + 2 * padding};
  };
  const Side local = side(local_padding + 1, local_padding);
  const Side global = side(global_padding * 2, global_padding);
  const size_t bytes = block.element_bytes;
  const size_t tile_size = (local.at(0, block.planes) + 2) * bytes;
  if (tile_size > tile_capacity(fx, byte(), tile_size)) return;
  fx.subcase(
      formatted("{}x{}x{} elements of {} bytes, lines padded by {} in local and {} in global memory", block.width,
                block.lines, block.planes, bytes, local_padding, global_padding),
      [&] {
        const TileLaunch launch{direction,
                                plain_range(fx),
                                tile_size,
                                (global.at(0, block.planes) + 2) * bytes,
                                {bytes, block.width, block.lines, block.planes, local.offset, local.line_length,
                                 local.plane_area, global.offset, global.line_length, global.plane_area}};
        check_tile_kernel(fx, byte(), launch, [&](GroupMemory& own) {
          for (size_t row = 0; row < block.lines * block.planes; ++row) {
            const size_t line = row % block.lines;
            const size_t plane = row / block.lines;
            own.copy(direction, local.at(line, plane) * bytes, global.at(line, plane) * bytes, block.width * bytes);
          }
        });
      });
}

void run_blocks(Fixture& fx, Direction direction, size_t dimensions) {
  const size_t planes = dimensions == 3 ? 3 : 1;
  for (const size_t bytes : {1, 2, 3, 4, 7, 8, 16, 47, 128}) {
    check_block(fx, direction, {bytes, 5, 4, planes}, 0, 0);
    check_block(fx, direction, {bytes, 7, 3, planes}, 2, 5);
    check_block(fx, direction, {bytes, 1, 6, planes}, 3, 0);
    check_block(fx, direction, {bytes, 23, 1, 1}, 0, 1);
  }
}

const Test two_d{
    {.name = "async_copy_2d",
     .summary = "A 2-D copy moves lines of elements of any size, between any offsets and line lengths.",
     .rules = {"async.copy-2d"},
     .needs = {Feature::extended_async_copies}},
    directions() * choices<size_t>({{"", 2}}),
    write_block_copy,
    run_blocks};

const Test three_d{
    {.name = "async_copy_3d",
     .summary = "A 3-D copy moves planes of lines, between any offsets, line lengths and plane areas.",
     .rules = {"async.copy-3d"},
     .needs = {Feature::extended_async_copies}},
    directions() * choices<size_t>({{"", 3}}),
    write_block_copy,
    run_blocks};

const Test as_gather{
    {.name = "async_copy_2d_as_gather",
     .summary = "2-D and 3-D copies of one-element lines match a strided copy, and share its event.",
     .rules = {"async.2d-equals-strided", "async.event-chaining"},
     .needs = {Feature::extended_async_copies}},
    some_types(),
    [](KernelSource& out, Type type) {
      write_tile_kernel(out, type, "count stride", R"(
    event_t copied = async_work_group_strided_copy(tile, memory, count, stride, 0);
    copied = async_work_group_copy_2D2D(tile, count, memory, 0, sizeof($T), 1, count, stride, 1, copied);
    copied = async_work_group_copy_3D3D(tile, 2 * count, memory, 0, sizeof($T), 1, 1, count, 1, stride, 1, 1, copied);
    wait_group_events(1, &copied);)");
    },
    [](Fixture& fx, Type type) {
      constexpr size_t count = 29;
      constexpr size_t stride = 6;
      check_tile_kernel(fx, type, {to_local, plain_range(fx), 3 * count + 1, count * stride, {count, stride}},
                        [](GroupMemory& own) {
                          for (size_t part = 0; part < 3; ++part)
                            own.copy(to_local, part * count, 0, count, stride);
                        });
    }};

constexpr size_t fenced_count = 60;

struct Step {
  Direction direction;
  size_t local_first;
  size_t global_first;
};

/// Two copies that meet in one address space only. Their ranges are shifted, so that a driver which shares a copy
/// out among work-items cannot get the order by accident.
struct Hazard {
  const char* flag;
  Step first;
  Step second;
};

void write_fenced(KernelSource& out, const Hazard& hazard, bool both_flags, Type type) {
  const auto copy = [&](const Step& step, const char* event) {
    const std::string local = concat("tile + ", step.local_first);
    const std::string global = concat("memory + ", step.global_first);
    return concat("async_work_group_copy(",
                  step.direction == to_local ? local + ", " + global : global + ", " + local, ", count, ", event,
                  ')');
  };
  out.bind("FIRST", copy(hazard.first, "0")).bind("SECOND", copy(hazard.second, "copied"));
  write_tile_kernel(out.bind("FLAGS", both_flags ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE" : hazard.flag),
                    type, "count", R"(
    event_t copied = $FIRST;
    async_work_group_copy_fence($FLAGS);
    copied = $SECOND;
    wait_group_events(1, &copied);)");
}

void run_fenced(Fixture& fx, const Hazard& hazard, bool /*both_flags*/, Type type) {
  check_tile_kernel(fx, type, {both, plain_range(fx), 2 * fenced_count + 2, 2 * fenced_count + 2, {fenced_count}},
                    [&](GroupMemory& own) {
                      for (const Step& step : {hazard.first, hazard.second})
                        own.copy(step.direction, step.local_first, step.global_first, fenced_count);
                    });
}

constexpr const char* local_flag = "CLK_LOCAL_MEM_FENCE";
constexpr const char* global_flag = "CLK_GLOBAL_MEM_FENCE";
constexpr size_t apart = fenced_count + 1;

const Test fence{
    {.name = "async_fence",
     .summary = "The copy fence orders two copies that read and write the same memory.",
     .rules = {"async.fence"},
     .needs = {Feature::async_copy_fence}},
    choices<Hazard>({{"local_write_read", {local_flag, {to_local, 0, 0}, {to_global, 1, apart}}},
                     {"local_read_write", {local_flag, {to_global, 0, 0}, {to_local, 1, apart}}},
                     {"local_write_write", {local_flag, {to_local, 0, 0}, {to_local, 1, apart}}},
                     {"global_write_read", {global_flag, {to_global, 0, 0}, {to_local, apart, 1}}},
                     {"global_read_write", {global_flag, {to_local, 0, 0}, {to_global, apart, 1}}},
                     {"global_write_write", {global_flag, {to_global, 0, 0}, {to_global, apart, 1}}}}) *
        choices<bool>({{"one_flag", false}, {"both_flags", true, {}, Tier::standard}}) * some_types(),
    write_fenced,
    run_fenced};

}  // namespace
}  // namespace clvet::async_copy
