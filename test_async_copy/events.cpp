// Several copies in flight: shared events, lists of events, and waits in any order.

#include "test_async_copy/tile_kernel.hpp"

namespace clvet::async_copy {
namespace {

constexpr size_t parts = 4;

struct Wait {
  const char* statements;
  std::string_view rule = "async.wait-list";
};

/// Each starts the four copies `$PART(p, event)`. After a wait, `$USE(p)` depends on part p being done.
Axis<Wait> waits() {
  return choices<Wait>({{"chained",
                         {R"(
    event_t shared = $PART(0, 0);
    for (uint p = 1; p < 4; ++p) shared = $PART(p, shared);
    wait_group_events(1, &shared);
    $USE(3); $USE(0); $USE(2); $USE(1);)",
                          "async.event-chaining"}},
                        {"chained_result_ignored",
                         {R"(
    event_t first = $PART(0, (event_t)0);
    $PART(1, first); $PART(2, first); $PART(3, first);
    wait_group_events(1, &first);
    $USE(3); $USE(2); $USE(1); $USE(0);)",
                          "async.event-chaining"}},
                        {"one_at_a_time",
                         {R"(
    for (uint p = 0; p < 4; ++p) {
      event_t copied = $PART(p, 0);
      wait_group_events(1, &copied);
      $USE(p);
    })",
                          "async.visible-after-wait"}},
                        {"cast_zero",
                         {R"(
    event_t events[4];
    for (uint p = 0; p < 4; ++p) events[p] = $PART(p, (event_t)0);
    wait_group_events(4, events);
    $USE(0); $USE(1); $USE(2); $USE(3);)",
                          "async.event-zero"}},
                        {"list", {R"(
    event_t events[4];
    for (uint p = 0; p < 4; ++p) events[p] = $PART(p, 0);
    wait_group_events(4, events);
    $USE(3); $USE(1); $USE(2); $USE(0);)"}},
                        {"list_of_chains", {R"(
    event_t events[2];
    events[0] = $PART(0, 0);
    events[1] = $PART(1, 0);
    events[0] = $PART(2, events[0]);
    events[1] = $PART(3, events[1]);
    wait_group_events(2, events);
    $USE(3); $USE(2); $USE(1); $USE(0);)"}},
                        {"part_of_list", {R"(
    event_t events[4];
    for (uint p = 0; p < 4; ++p) events[p] = $PART(p, 0);
    wait_group_events(2, events + 1);
    $USE(2); $USE(1);
    wait_group_events(1, events + 3);
    $USE(3);
    wait_group_events(1, events);
    $USE(0);)"}},
                        {"in_reverse", {R"(
    event_t events[4];
    for (uint p = 0; p < 4; ++p) events[p] = $PART(p, 0);
    for (int p = 3; p >= 0; --p) {
      wait_group_events(1, &events[p]);
      $USE(p);
    })"}},
                        {"in_run_time_order", {R"(
    event_t events[4];
    for (uint p = 0; p < 4; ++p) events[p] = $PART(p, 0);
    for (uint turn = 0; turn < 4; ++turn) {
      const uint p = (group + turn * 3) % 4;
      wait_group_events(1, &events[p]);
      $USE(p);
    })"}}});
}

/// A part that has arrived in local memory is echoed, reversed, to the second half of global memory. One that has
/// left local memory is overwritten there.
void write_kernel(KernelSource& out, const Wait& wait, Direction direction, Type type) {
  out.bind("T", type).bind("PART", "$part").bind("USE", "$use");
  out << (direction == Direction::to_local ? R"(
  #define $part(p, event) async_work_group_copy(tile + (p) * count, memory + (p) * count, count, event)
  #define $use(p) for (uint i = item; i < count; i += items) memory[(4 + (p)) * count + i] = tile[((p) + 1) * count - 1 - i])"
                                           : R"(
  #define $part(p, event) async_work_group_copy(memory + (p) * count, tile + (p) * count, count, event)
  #define $use(p) for (uint i = item; i < count; i += items) tile[((p) + 1) * count - 1 - i] = memory[(4 + (p)) * count + i])");
  write_tile_kernel(out, type, "count", wait.statements + std::string("\n    barrier(CLK_LOCAL_MEM_FENCE);"));
}

void run(Fixture& fx, const Wait& wait, Direction direction, Type type) {
  const bool is_about_arrival = wait.rule == "async.visible-after-wait";
  fx.checking(is_about_arrival && direction == Direction::to_global ? "async.local-to-global" : wait.rule);
  const size_t count = tile_capacity(fx, type, 47 * parts) / parts;
  check_tile_kernel(fx, type, {Direction::both, plain_range(fx), parts * count, 2 * parts * count, {count}},
                    [&](GroupMemory& own) {
                      own.copy(direction, 0, 0, parts * count);
                      for (size_t i = 0; i < parts * count; ++i)
                        own.copy(direction == Direction::to_local ? Direction::to_global : Direction::to_local,
                                 i / count * count + count - 1 - i % count, parts * count + i, 1);
                    });
}

const Test events{
    {.name = "async_events",
     .summary = "Copies share events or have their own, and each is done after whichever wait covers it.",
     .rules = {"async.wait-list", "async.event-chaining", "async.event-zero", "async.visible-after-wait"}},
    waits() * directions() *
        choices<Type>({{"int_x1", type_named("int")}, {"short_x3", type_named("short3"), {}, Tier::standard}}),
    write_kernel,
    run};

constexpr size_t long_chain = 200;

const Test many{{.name = "async_events_long_chain",
                 .summary = "Hundreds of small copies, plain and strided, in both directions, share one event.",
                 .rules = {"async.event-chaining"}},
                once(),
                [](KernelSource& out) {
                  write_tile_kernel(out, type_named("uint"), "copies", R"(
    event_t shared = 0;
    for (uint i = 0; i < copies; i += 2) {
      shared = async_work_group_strided_copy(tile + i, memory + i, 1, 5, shared);
      shared = async_work_group_copy(memory + i + 1, tile + i + 1, 1, shared);
    }
    wait_group_events(1, &shared);)");
                },
                [](Fixture& fx) {
                  check_tile_kernel(fx, type_named("uint"),
                                    {Direction::both, plain_range(fx), long_chain, long_chain, {long_chain}},
                                    [](GroupMemory& own) {
                                      for (size_t i = 0; i < long_chain; ++i)
                                        own.copy(i % 2 == 0 ? Direction::to_local : Direction::to_global, i, i, 1);
                                    });
                }};

}  // namespace
}  // namespace clvet::async_copy
