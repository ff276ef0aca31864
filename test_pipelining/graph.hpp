#pragma once

// Graphs of commands on buffers and sub-buffers.

#include "harness/suite/command_graph.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {

using graphs::Command;
using graphs::Graph;

/// The stages, after a comment that lists the commands.
void write_graph(KernelSource& out, const Graph& graph);
/// Checks every read and mapping, and all memory at the end.
void run_graph(Fixture& fx, const Graph& graph);
/// The same for a test whose own rule is that the graph ends. Wrong data then break `rule_of_data`.
void run_graph_to_its_end(Fixture& fx, const Graph& graph, std::string_view rule_of_data);

}  // namespace clvet::pipelining
