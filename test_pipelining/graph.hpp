#pragma once

// Commands over several queues and memory objects, with a host model of their result.

#include <optional>
#include <vector>

#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {

struct Command {
  /// A gate is a user event. Gates stay shut until the host needs a result, so that whatever fails to wait runs
  /// early.
  enum class Kind { kernel, copy, write, fill, map_write, read, map_read, migrate, marker, barrier, gate };

  Kind kind;
  size_t queue = 0;
  /// Indices of memory objects. Only a kernel and a copy have a source.
  size_t target = 0;
  size_t source = 0;
  /// Indices of earlier commands.
  std::vector<size_t> waits{};
  /// Picks the stage, the data, and which part of the target a transfer covers.
  uint32_t key = 0;

  bool has_source() const { return kind <= Kind::copy; }
  bool has_target() const { return kind <= Kind::migrate; }
  bool writes_target() const { return kind <= Kind::map_write || kind == Kind::migrate; }
};

const char* name_of(Command::Kind kind);

struct Graph {
  // Memory objects 0 to 2 are sub-buffers that make up the parent, and the rest are buffers of their own.
  static constexpr size_t parent = 3;
  static constexpr size_t first_buffer = 4;

  /// For each queue, whether it is out of order.
  std::vector<bool> queues;
  std::vector<Command> commands{};

  /// Returns the command's index.
  size_t add(Command command);
  /// The earlier commands that use the same memory as this one, one of them writing, and are not ordered before it.
  std::vector<size_t> conflicts_of(size_t command) const;

  bool is_valid() const;
  std::optional<Graph> candidate(size_t index) const;
};

/// The stages, after a comment that lists the commands.
void write_graph(KernelSource& out, const Graph& graph);
/// Checks every read and mapping, and all memory at the end.
void run_graph(Fixture& fx, const Graph& graph);
/// The same for a test whose own rule is that the graph ends. Wrong data then break `rule_of_data`.
void run_graph_to_its_end(Fixture& fx, const Graph& graph, std::string_view rule_of_data);

}  // namespace clvet::pipelining
