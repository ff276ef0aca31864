#include "test_pipelining/graph.hpp"

namespace clvet::pipelining {
namespace {

Point<Graph> numbered_graph(size_t number) {
  Random random(number, "graph");
  const bool may_be_out_of_order = number % 2 == 1;
  // Half the graphs keep to plain buffers, so that a bug in sub-buffers does not hide the rest.
  const Graph graph = graphs::random_graph(random, {may_be_out_of_order, number % 4 < 2});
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
