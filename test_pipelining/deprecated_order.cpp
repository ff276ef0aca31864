// The markers, barriers and waits that OpenCL 1.2 deprecated, with a write held back before them.

#include "harness/clvet.hpp"
#include "harness/suite/mixed_graph.hpp"

namespace clvet::pipelining {
namespace {

using graphs::Graph, graphs::MixedGraph;
using Kind = graphs::Command::Kind;
namespace manner = graphs::manner;

/// Adds what makes a read, which is on the last queue, wait for the held write on the first. Returns its wait list.
using Connect = std::vector<size_t> (*)(Graph&, size_t write);

std::vector<size_t> by_marker(Graph& graph, size_t /*write*/) {
  return {graph.add({.kind = Kind::marker, .key = manner::variant})};
}

std::vector<size_t> by_barrier(Graph& graph, size_t /*write*/) {
  graph.add({.kind = Kind::barrier, .key = manner::variant});
  return {};
}

template <size_t length, size_t position>
std::vector<size_t> by_waiting(Graph& graph, size_t write) {
  const size_t queue = graph.queues.size() - 1;
  std::vector<size_t> waits;
  while (waits.size() < length)
    waits.push_back(waits.size() == position ? write : graph.add({Kind::read, queue, Graph::first_buffer + 1}));
  graph.add({.kind = Kind::barrier, .queue = queue, .waits = waits, .key = manner::variant});
  // It holds every later command, and not only the next.
  graph.add({Kind::read, queue, Graph::first_buffer + 1});
  return {};
}

struct OldLink {
  std::vector<bool> queues;
  Connect connect;
};

void order_by_old_call(Fixture& fx, const OldLink& link) {
  MixedGraph mixed{{link.queues}, std::vector(Graph::first_buffer + 2, storages().data())};
  Graph& graph = mixed.graph;
  const size_t write =
      graph.add({Kind::write, 0, Graph::first_buffer, 0, {graph.add({Kind::gate})}, manner::whole});
  graph.add(
      {Kind::read, link.queues.size() - 1, Graph::first_buffer, 0, link.connect(graph, write), manner::whole});
  run_mixed_graph(fx, mixed);
}

const Features unordered{Feature::out_of_order};

const Test deprecated{
    {.name = "queue_deprecated",
     .summary = "The markers, barriers and waits of OpenCL 1.1 order commands on a device of any version.",
     .rules = {"queue.deprecated-calls"}},
    separate_concerns(choices<OldLink>({{"marker", {{false, false}, by_marker}},
                                        {"marker_out_of_order", {{true}, by_marker}, unordered},
                                        {"barrier", {{false}, by_barrier}},
                                        {"barrier_out_of_order", {{true}, by_barrier}, unordered}})) +
        choices<OldLink>({{"wait_for_events", {{false, false}, by_waiting<1, 0>}},
                          {"wait_for_events_first", {{false, false}, by_waiting<3, 0>}, {}, Tier::standard},
                          {"wait_for_events_last", {{false, false}, by_waiting<3, 2>}},
                          {"wait_for_events_out_of_order", {{true}, by_waiting<3, 1>}, unordered, Tier::standard}}),
    no_kernel,
    order_by_old_call};

}  // namespace
}  // namespace clvet::pipelining
