// A pipe as a bounded queue: order, capacity and counts, over many launches.

#include "harness/data/format.hpp"
#include "test_pipes/modelled_pipe.hpp"

namespace clvet::pipes {
namespace {

Type int_type() { return type_named("int"); }

void write_int_movers(KernelSource& out, Team team) { write_push_and_pop(out, team, int_type()); }

void write_movers_and_queries(KernelSource& out, Team team, Type type) {
  write_push_and_pop(out, team, type);
  write_queries(out);
}

void for_each_capacity(Fixture& fx, const std::vector<size_t>& capacities,
                       const std::function<void(size_t)>& body) {
  for (const size_t capacity : capacities) fx.subcase(formatted("capacity {}", capacity), [&] { body(capacity); });
}

const Test builtins{
    {.name = "pipe_builtins",
     .summary = "Each family of pipe built-ins that the device claims builds, and moves a packet.",
     .rules = {"pipe.round-trip", "pipe.reserve-success", "pipe.work-group-reserve", "pipe.sub-group-reserve"},
     .needs = {Feature::pipes}},
    all_teams(),
    write_int_movers,
    [](Fixture& fx, Team team) {
      fx.checking(rule_of(team));
      ModelledPipe pipe(fx, team, int_type(), 3);
      pipe.push(1);
      pipe.pop(1);
    }};

const Test fifo{{.name = "pipe_fifo",
                 .summary = "Packets leave in the order they came, and unread ones wait for a later kernel.",
                 .rules = {"pipe.fifo-single-item", "pipe.state-persists", "pipe.commit-write-contiguous"},
                 .needs = {Feature::pipes}},
                all_teams() * some_types(),
                write_push_and_pop,
                [](Fixture& fx, Team team, Type type) {
                  ModelledPipe pipe(fx, team, type, 300);
                  pipe.push(100);
                  pipe.push(1);
                  pipe.pop(37);
                  pipe.push(150);
                  pipe.pop(1);
                  pipe.pop(pipe.stored());
                  pipe.push(20);
                  pipe.pop(20);
                }};

void wrap_around(Fixture& fx, Team team, Type type) {
  for_each_capacity(fx, {1, 2, 7, 16, 100}, [&](size_t capacity) {
    ModelledPipe pipe(fx, team, type, capacity);
    for (int round = 0; round < 24; ++round) {
      pipe.push(fx.rng().percent(30) ? pipe.room() : fx.rng().between(1, pipe.room()));
      pipe.expect_counts();
      pipe.pop(fx.rng().between(1, pipe.stored()));
    }
  });
}

const Test wrapping{
    {.name = "pipe_wrap_around",
     .summary = "Order and counts hold through many partial fills and drains, which wrap around the storage.",
     .rules = {"pipe.fifo-single-item", "pipe.capacity", "pipe.commit-read-removes", "pipe.query-num-packets"},
     .needs = {Feature::pipes},
     .build = {.isolated = true}},
    all_teams() * some_types(),
    write_movers_and_queries,
    wrap_around};

const Test long_life{{.name = "pipe_wrap_around_long_life",
                      .summary = "A small pipe stays in order after more packets than a 16-bit counter holds.",
                      .rules = {"pipe.fifo-single-item"},
                      .needs = {Feature::pipes},
                      .build = {.isolated = true}},
                     all_teams(),
                     write_int_movers,
                     [](Fixture& fx, Team team) {
                       ModelledPipe pipe(fx, team, int_type(), 3001);
                       pipe.push(500);
                       for (int round = 0; round < 60; ++round) {
                         pipe.push(2347);
                         pipe.pop(2347);
                       }
                     }};

void exact_capacity(Fixture& fx, Team team) {
  for_each_capacity(fx, {1, 2, 3, 7, 8, 9, 255, 256, 257, 65537}, [&](size_t capacity) {
    ModelledPipe pipe(fx, team, int_type(), capacity);
    pipe.push(capacity);
    fx.checking(team == Team::plain ? "pipe.write-return" : "pipe.reserve-fails-when-full");
    pipe.push(1);
  });
}

const Test full{{.name = "pipe_full",
                 .summary = "A pipe takes exactly its capacity, and refuses one more packet.",
                 .rules = {"pipe.capacity", "pipe.write-return", "pipe.reserve-fails-when-full"},
                 .needs = {Feature::pipes}},
                all_teams(),
                [](KernelSource& out, Team team) { write_push(out, team, int_type()); },
                exact_capacity};

void refuse_when_empty(Fixture& fx, Team team) {
  if (team != Team::plain) fx.checking("pipe.reserve-fails-when-empty");
  fx.subcase("new", [&] { ModelledPipe(fx, team, int_type(), 5).pop(1); });
  for_each_capacity(fx, {1, 5, 8}, [&](size_t capacity) {
    ModelledPipe pipe(fx, team, int_type(), capacity);
    pipe.push(capacity);
    pipe.pop(capacity);
    pipe.pop(1);
  });
}

const Test empty{{.name = "pipe_empty",
                  .summary = "A new pipe and a drained one refuse a read.",
                  .rules = {"pipe.read-return", "pipe.reserve-fails-when-empty", "pipe.capacity"},
                  .needs = {Feature::pipes}},
                 all_teams(),
                 write_int_movers,
                 refuse_when_empty};

void query(Fixture& fx, Team team, Type type) {
  for_each_capacity(fx, {1, 6, 64, 1000}, [&](size_t capacity) {
    ModelledPipe pipe(fx, team, type, capacity);
    pipe.expect_counts();
    while (pipe.room() != 0) {
      pipe.push(ceil_div(pipe.room(), 2));
      pipe.expect_counts();
    }
    while (pipe.stored() != 0) {
      pipe.pop(ceil_div(pipe.stored(), 2));
      pipe.expect_counts();
    }
  });
}

const Test queries{{.name = "pipe_query_functions",
                    .summary = "Both ends report the capacity and the packets stored, from empty to full.",
                    .rules = {"pipe.query-num-packets", "pipe.query-max-packets"},
                    .needs = {Feature::pipes}},
                   choices<Team>({{"plain", Team::plain}, {"item", Team::item}}) * some_types(),
                   write_movers_and_queries,
                   query};

}  // namespace
}  // namespace clvet::pipes
