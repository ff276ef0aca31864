#include "test_pipelining/graph.hpp"

namespace clvet::pipelining {
namespace {

using Kind = Command::Kind;

/// Adds the command after whatever makes it wait for those it conflicts with, and for no more than that.
void add_in_order(Graph& graph, Command command, Random& random) {
  for (;;) {
    const std::vector<size_t> conflicts = graph.conflicts_of(graph.add(command));
    if (conflicts.empty()) return;
    graph.commands.pop_back();
    const size_t earlier = conflicts.front();
    size_t awaited = earlier;
    switch (random.below(8)) {
      case 0: graph.add({.kind = Kind::barrier, .queue = command.queue, .waits = {earlier}}); continue;
      case 1: awaited = graph.add({Kind::barrier, graph.commands[earlier].queue}); break;
      case 2: awaited = graph.add({Kind::marker, graph.commands[earlier].queue}); break;
      case 3:
        awaited = graph.add({.kind = Kind::marker, .queue = random.below(graph.queues.size()), .waits = {earlier}});
        break;
      default: break;
    }
    command.waits.insert(
        command.waits.begin() + static_cast<std::ptrdiff_t>(random.below(command.waits.size() + 1)), awaited);
  }
}

Point<Graph> numbered_graph(size_t number) {
  Random random(number, "graph");
  const bool may_be_out_of_order = number % 2 == 1;
  Graph graph{std::vector<bool>(random.between(2, 4))};
  for (size_t queue = 0; may_be_out_of_order && queue < graph.queues.size(); ++queue)
    graph.queues[queue] = queue == 0 || random.percent(50);
  // Half the graphs keep to plain buffers, so that a bug in sub-buffers does not hide the rest.
  const size_t lowest = number % 4 < 2 ? 0 : Graph::first_buffer;
  const auto any_memory = [&] { return random.between(lowest, Graph::first_buffer + 2); };

  for (size_t left = random.between(6, 20); left > 0; --left) {
    Command command{random.pick({Kind::kernel, Kind::kernel, Kind::kernel, Kind::kernel, Kind::copy, Kind::copy,
                                 Kind::write, Kind::write, Kind::fill, Kind::read, Kind::read, Kind::read,
                                 Kind::map_read, Kind::map_write, Kind::migrate}),
                    random.below(graph.queues.size()),
                    any_memory(),
                    any_memory(),
                    {},
                    random.word()};
    while (!Graph{graph.queues, {{command.kind, 0, command.target, command.source}}}.is_valid())
      command.source = any_memory();
    if (graph.commands.empty() || random.percent(20)) command.waits.push_back(graph.add({Kind::gate}));
    add_in_order(graph, command, random);
  }
  return {{.needs = may_be_out_of_order ? Features{Feature::out_of_order} : Features{}}, {graph}};
}

const Test generated{
    {.name = "queue_generated",
     .summary = "A random graph of commands without conflicts gives what the host's model gives.",
     .rules = {"queue.wait-list", "queue.in-order", "queue.marker", "queue.barrier", "event.user-gates",
               "subbuffer.aliases-parent", "subbuffer.disjoint-concurrent", "map.contents"}},
    Numbered<Graph>{numbered_graph, {4, 60, 200}},
    write_graph,
    run_graph};

}  // namespace
}  // namespace clvet::pipelining
