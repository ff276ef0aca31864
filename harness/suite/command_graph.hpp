#pragma once

// Commands over several queues and memory objects, and the order that they are promised.

#include <optional>
#include <vector>

#include "harness/data/random.hpp"
#include "harness/suite/kernel_source.hpp"

namespace clvet::graphs {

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
  /// Picks the kernel, the data, and which part of the target a transfer covers.
  uint32_t key = 0;

  bool has_source() const { return kind <= Kind::copy; }
  bool has_target() const { return kind <= Kind::migrate; }
  bool writes_target() const { return kind <= Kind::map_write || kind == Kind::migrate; }
};

const char* name_of(Command::Kind kind);

struct Graph {
  // Memory objects 0 to 2 are the parts that make up the parent, and the rest have storage of their own.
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

/// What a random graph may have.
struct GraphOptions {
  bool may_be_out_of_order;
  /// Whether it has the parent and its parts.
  bool has_parts;
  /// Any other command that would use a part uses the whole parent.
  bool only_kernels_use_parts = false;
};

/// A valid graph, in which commands wait for those they conflict with and for no more than that.
Graph random_graph(Random& random, const GraphOptions& options);

/// A comment that lists the commands. It calls a part and a memory object of its own by the given nouns.
void list_commands(KernelSource& out, const Graph& graph, std::string_view part, std::string_view whole);

}  // namespace clvet::graphs
