// Every way to make one command wait for another, for every kind of command, with the first held back.

#include "harness/data/format.hpp"
#include "harness/suite/command_pairs.hpp"
#include "test_pipelining/graph.hpp"

namespace clvet::pipelining {
namespace {

using graphs::by_event, graphs::by_nothing, graphs::contested, graphs::second_uses;
using graphs::Link, graphs::Use, graphs::Waits;
using Kind = Command::Kind;

void run_on_buffers(Fixture& fx, const Link& link, const Use& second) {
  graphs::run_pairs(fx, link, second, run_graph);
}

const Features out_of_order{Feature::out_of_order};

const Test in_order{{.name = "queue_in_order",
                     .summary = "In an in-order queue each kind of command waits for each other kind.",
                     .rules = {"queue.in-order", "event.user-gates"}},
                    choices<Link>({{"", {false, 0, by_nothing}}}) * second_uses(),
                    write_stages,
                    run_on_buffers};

const Test events{
    {.name = "queue_wait",
     .summary = "Each kind of command waits for an event, of another queue or of its own out-of-order one.",
     .rules = {"queue.wait-list", "queue.cross-queue-event", "map.contents"}},
    choices<Link>({{"across_queues", {false, 1, by_event}}, {"out_of_order", {true, 0, by_event}, out_of_order}}) *
        second_uses(),
    write_stages,
    run_on_buffers};

Waits by_marker(Graph& graph, size_t /*first*/) { return {graph.add({Kind::marker, 0})}; }
Waits by_marker_in_third_queue(Graph& graph, size_t first) {
  return {graph.add({.kind = Kind::marker, .queue = 2, .waits = {first}})};
}

template <Kind kind>
Waits by_listing_in_second_queue(Graph& graph, size_t first) {
  graph.add({.kind = kind, .queue = 1, .waits = {first}});
  return {};
}

const Test markers{
    {.name = "queue_marker",
     .summary = "A marker stands for all that came before it, or for its list, even of another queue.",
     .rules = {"queue.marker"}},
    choices<Link>({{"in_order", {false, 1, by_marker}},
                   {"out_of_order", {true, 0, by_marker}, out_of_order},
                   {"relayed", {false, 1, by_marker_in_third_queue}},
                   {"ahead_in_queue", {false, 1, by_listing_in_second_queue<Kind::marker>}}}) *
        second_uses(),
    write_stages,
    run_on_buffers};

template <bool lists_first>
Waits by_barrier(Graph& graph, size_t first) {
  graph.add({.kind = Kind::barrier, .waits = lists_first ? Waits{first} : Waits{}});
  // The barrier holds every later command, not only the next.
  graph.add({.kind = Kind::write, .target = contested + 5});
  return {};
}

/// The second barrier lists something else, but is itself a command that the first holds back.
Waits by_two_barriers(Graph& graph, size_t first) {
  const size_t other = graph.add({.kind = Kind::write, .queue = 1, .target = contested + 5});
  graph.add({.kind = Kind::barrier, .waits = {first}});
  graph.add({.kind = Kind::barrier, .waits = {other}});
  return {};
}

const Test barriers{
    {.name = "queue_barrier",
     .summary = "A queue barrier holds later commands until earlier ones, or those it lists, are done.",
     .rules = {"queue.barrier"}},
    choices<Link>({{"out_of_order", {true, 0, by_barrier<false>}, out_of_order},
                   {"with_list", {true, 0, by_barrier<true>}, out_of_order},
                   {"two_in_a_row", {true, 0, by_two_barriers}, out_of_order},
                   {"for_another_queue", {false, 1, by_listing_in_second_queue<Kind::barrier>}}}) *
        second_uses(),
    write_stages,
    run_on_buffers};

void run_positions(Fixture& fx, const Use& second) { graphs::run_positions(fx, second, run_graph); }

const Test positions{{.name = "queue_long_wait_list",
                      .summary = "Every event of a wait list counts, wherever it stands.",
                      .rules = {"queue.wait-list"}},
                     second_uses(),
                     write_stages,
                     run_positions};

const Test ping_pong{
    {.name = "queue_ping_pong",
     .summary = "A long chain that goes back and forth between queues completes.",
     .rules = {"queue.cross-queue-progress", "queue.cross-queue-event"}},
    once(),
    write_stages,
    [](Fixture& fx) {
      Graph graph{{false, false, false}, {{Kind::gate}}};
      for (uint32_t step = 0; step < 60; ++step) {
        graph.add({Kind::kernel, step % 3, contested + step % 2, contested + 1 - step % 2, {step}, step});
      }
      run_graph_to_its_end(fx, graph, "queue.cross-queue-event");
    }};

const Test readers{
    {.name = "buffer_concurrent_reads",
     .summary = "Unordered commands read a buffer and its sub-buffers, and a writer waits for them all.",
     .rules = {"buffer.concurrent-reads", "subbuffer.aliases-parent"}},
    once(),
    write_stages,
    [](Fixture& fx) {
      Graph graph{std::vector<bool>(5), {{Kind::gate}}};
      graph.add({Kind::kernel, 0, contested, Graph::parent, {0}, 1});
      graph.add({Kind::kernel, 1, contested + 1, 0, {0}, 2});
      graph.add({Kind::copy, 2, contested + 2, 0, {0}, 3});
      graph.add({Kind::read, 3, Graph::parent, 0, {0}, 4});
      graph.add({Kind::write, 4, Graph::parent, 0, {1, 2, 3, 4}, 5});
      graph.add({Kind::read, 4, 1, 0, {}, 6});
      run_graph(fx, graph);
    }};

const Test migration{
    {.name = "migrate_keeps_contents",
     .summary = "Migration to the device and to the host keeps contents and order.",
     .rules = {"migrate.keeps-contents"},
     .needs = {Feature::opencl_1_2}},
    once(),
    write_stages,
    [](Fixture& fx) {
      Graph graph{{false, false}, {{Kind::gate}}};
      for (uint32_t step = 0; step < 4; ++step) {
        const size_t written = contested + step % 2;
        const size_t kernel = graph.add({Kind::kernel, 0, written, written ^ 1, {graph.commands.size() - 1}, step});
        graph.add({Kind::migrate, 1, written, 0, {kernel}, step});
      }
      run_graph(fx, graph);
    }};

void migrate_sub_buffers(Fixture& fx, uint32_t key) {
  for (size_t part = 0; part < Graph::parent; ++part) {
    fx.subcase(formatted("sub-buffer {}, unused", part), [&] {
      run_graph(fx, {{false}, {{Kind::gate}, {Kind::migrate, 0, part, 0, {0}, key}}});
    });
    fx.subcase(formatted("sub-buffer {}, between kernels", part), [&] {
      run_graph(fx, {{false},
                     {{Kind::gate},
                      {Kind::kernel, 0, part, contested, {0}, 1},
                      {Kind::migrate, 0, part, 0, {}, key},
                      {Kind::kernel, 0, contested, part, {}, 2}}});
    });
  }
}

const Test migrating_parts{
    {.name = "migrate_sub_buffer",
     .summary = "A sub-buffer migrates, and it and the rest of its parent keep their contents.",
     .rules = {"migrate.keeps-contents"},
     .needs = {Feature::opencl_1_2},
     .build = {.isolated = true}},
    // A migration with an odd key goes to the host.
    separate_concerns(choices<uint32_t>({{"to_device", 0}, {"to_host", 1}})),
    write_stages,
    migrate_sub_buffers};

}  // namespace
}  // namespace clvet::pipelining
