// Copies as programs use them: in loops, branches and helpers, and next to ordinary loads and stores.

#include "test_async_copy/tile_kernel.hpp"

namespace clvet::async_copy {
namespace {

using enum Direction;

constexpr size_t rounds = 5;

/// The tile has two blocks of `count` elements, and global memory twice `rounds` blocks.
struct Flow {
  const char* body;
  void (*model)(GroupMemory&, size_t count);
  const char* helpers = "";
};

void copy_reversed(GroupMemory& own, Direction direction, size_t local_first, size_t global_first, size_t count) {
  for (size_t i = 0; i < count; ++i) own.copy(direction, local_first + count - 1 - i, global_first + i, 1);
}

constexpr Flow double_buffered_in{R"(
    event_t next = async_work_group_copy(tile, memory, count, 0);
    for (uint round = 0; round < rounds; ++round) {
      wait_group_events(1, &next);
      barrier(CLK_LOCAL_MEM_FENCE);  // The other block has been read, and may be filled again.
      if (round + 1 < rounds) next = async_work_group_copy(tile + (round + 1) % 2 * count, memory + (round + 1) * count, count, 0);
      for (uint i = item; i < count; i += items) memory[(rounds + round) * count + i] = tile[(round % 2 + 1) * count - 1 - i];
    })",
                                  [](GroupMemory& own, size_t count) {
                                    for (size_t round = 0; round < rounds; ++round) {
                                      own.copy(to_local, round % 2 * count, round * count, count);
                                      copy_reversed(own, to_global, round % 2 * count, (rounds + round) * count,
                                                    count);
                                    }
                                  }};

constexpr Flow double_buffered_out{R"(
    event_t sent[2];
    for (uint round = 0; round < rounds; ++round) {
      if (round >= 2) wait_group_events(1, &sent[round % 2]);
      for (uint i = item; i < count; i += items) tile[(round % 2 + 1) * count - 1 - i] = memory[round * count + i];
      barrier(CLK_LOCAL_MEM_FENCE);
      sent[round % 2] = async_work_group_copy(memory + (rounds + round) * count, tile + round % 2 * count, count, 0);
    }
    wait_group_events(2, sent);)",
                                   [](GroupMemory& own, size_t count) {
                                     for (size_t round = 0; round < rounds; ++round) {
                                       copy_reversed(own, to_local, round % 2 * count, round * count, count);
                                       own.copy(to_global, round % 2 * count, (rounds + round) * count, count);
                                     }
                                   }};

constexpr Flow branches{R"(
    if (group % 3 == 0) {
      event_t copied = async_work_group_copy(tile, memory, count, 0);
      wait_group_events(1, &copied);
    } else if (group % 3 == 1) {
      event_t copied = async_work_group_strided_copy(memory, tile + count, count, 2, 0);
      wait_group_events(1, &copied);
    })",
                        [](GroupMemory& own, size_t count) {
                          if (own.group.index % 3 == 0) own.copy(to_local, 0, 0, count);
                          if (own.group.index % 3 == 1) own.copy(to_global, count, 0, count, 2);
                        }};

constexpr Flow wait_after_branches{R"(
    event_t copied;
    switch (group % 2) {
      case 0: copied = async_work_group_copy(tile, memory + count, count, 0); break;
      default: copied = async_work_group_strided_copy(tile + count, memory, count, 3, 0);
    }
    wait_group_events(1, &copied);)",
                                   [](GroupMemory& own, size_t count) {
                                     own.group.index % 2 == 0 ? own.copy(to_local, 0, count, count)
                                                              : own.copy(to_local, count, 0, count, 3);
                                   }};

constexpr Flow wait_in_branch_in_loop{R"(
    for (uint round = 0; round < rounds - group; ++round) {
      if ((round + group) % 2 == 0) {
        event_t copied = async_work_group_copy(tile, memory + round * count, count, 0);
        wait_group_events(1, &copied);
      }
      for (uint i = item; i < count; i += items) memory[(rounds + round) * count + i] = tile[count - 1 - i];
      barrier(CLK_LOCAL_MEM_FENCE);
    })",
                                      [](GroupMemory& own, size_t count) {
                                        for (size_t round = 0; round < rounds - own.group.index; ++round) {
                                          if ((round + own.group.index) % 2 == 0)
                                            own.copy(to_local, 0, round * count, count);
                                          copy_reversed(own, to_global, 0, (rounds + round) * count, count);
                                        }
                                      }};

constexpr Flow helpers{R"(
    event_t copied = $fetch(tile, memory, count, 0);
    $finish($fetch(tile + count, memory + 3 * count, count, copied));)",
                       [](GroupMemory& own, size_t count) {
                         own.copy(to_local, 0, 0, count);
                         own.copy(to_local, count, 3 * count, count);
                       },
                       R"(
  event_t $fetch(local $T* to, global const $T* from, uint count, event_t event) {
    return async_work_group_copy(to, from, count, event);
  }

  void $finish(event_t event) { wait_group_events(1, &event); })"};

constexpr Flow after_global_stores{R"(
    for (uint i = item; i < count; i += items) memory[i] = tile[2 * count - 1 - i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_copy(tile, memory, count, 0);
    wait_group_events(1, &copied);)",
                                   [](GroupMemory& own, size_t count) {
                                     copy_reversed(own, to_global, count, 0, count);
                                     own.copy(to_local, 0, 0, count);
                                   }};

constexpr Flow read_back{R"(
    event_t copied = async_work_group_copy(memory, tile, count, 0);
    wait_group_events(1, &copied);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint i = item; i < count; i += items) tile[2 * count - 1 - i] = memory[i];
    barrier(CLK_LOCAL_MEM_FENCE);)",
                         [](GroupMemory& own, size_t count) {
                           own.copy(to_global, 0, 0, count);
                           copy_reversed(own, to_local, count, 0, count);
                         }};

constexpr Flow relay{R"(
    event_t copied = async_work_group_strided_copy(tile, memory, count, 2, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_copy(memory + rounds * count, tile + 1, count, 0);
    wait_group_events(1, &copied);)",
                     [](GroupMemory& own, size_t count) {
                       own.copy(to_local, 0, 0, count, 2);
                       own.copy(to_global, 1, rounds * count, count);
                     }};

void write_kernel(KernelSource& out, const Flow& flow, Type type) {
  out.bind("T", type) << flow.helpers;
  write_tile_kernel(out, type, "count rounds", flow.body);
}

void run(Fixture& fx, const Flow& flow, Type type) {
  const size_t count = tile_capacity(fx, type, size_t{2} * 53) / 2;
  check_tile_kernel(fx, type, {both, plain_range(fx), 2 * count, 2 * rounds * count, {count, rounds}},
                    [&](GroupMemory& own) { flow.model(own, count); });
}

Axis<Flow> flows() {
  return choices<Flow>({{"double_buffered_in", double_buffered_in},
                        {"double_buffered_out", double_buffered_out},
                        {"branches", branches},
                        {"wait_after_branches", wait_after_branches},
                        {"wait_in_branch_in_loop", wait_in_branch_in_loop},
                        {"helpers", helpers}});
}

const Test control_flow{
    {.name = "async_flow",
     .summary = "Copies and waits work in loops, branches and helpers that differ from group to group.",
     .rules = {"async.control-flow", "async.visible-after-wait"}},
    flows() * some_types(),
    write_kernel,
    run};

const Test rebuilt{{.name = "async_rebuilt_flow",
                    .summary = "The same, without optimisation and from a reloaded binary.",
                    .rules = {"async.control-flow"},
                    .tier = Tier::standard},
                   flows() * other_builds() * just_int(),
                   write_kernel,
                   run};

const Test with_accesses{
    {.name = "async_ordered",
     .summary = "A barrier or a wait orders a copy with the loads, stores and copies around it.",
     .rules = {"async.barrier-before-copy", "async.wait-list"}},
    choices<Flow>({{"after_global_stores", after_global_stores},
                   {"before_global_loads", read_back},
                   {"before_another_copy", relay}}) *
        some_types(),
    write_kernel,
    run};

}  // namespace
}  // namespace clvet::async_copy
