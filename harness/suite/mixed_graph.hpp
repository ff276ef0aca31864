#pragma once

// Graphs of commands on memory of several kinds, with rectangles and images, enqueued by one host thread or
// several.

#include "harness/suite/command_graph.hpp"
#include "harness/suite/stores.hpp"

namespace clvet::graphs {

/// The low bits of a command's key, which say how it is made. The other bits pick its places, data and thread.
namespace manner {
/// A transfer or copy of a buffer is rectangular, a transfer of an image has padded host rows, a write map
/// invalidates, a migration goes to the host, a kernel is a task, and a marker or barrier uses the calls of 1.1.
inline constexpr uint32_t variant = 1;
/// For a read, a write or a map.
inline constexpr uint32_t blocking = 2;
/// The command gets no event, unless another waits for it.
inline constexpr uint32_t unwatched = 4;
/// A read or a write covers all of its memory.
inline constexpr uint32_t whole = 8;
/// A kernel is a function of the host.
inline constexpr uint32_t native = 16;
inline constexpr uint32_t all = 255;
}  // namespace manner

struct MixedGraph {
  Graph graph;
  /// For each memory object. The parent is a buffer, and its parts are its sub-buffers.
  std::vector<const Storage*> storages;
  /// With more than one, each command is enqueued by the thread that its key picks, once the commands that it
  /// follows have been.
  size_t threads = 1;

  const Storage& storage_of(size_t memory) const { return *storages.at(std::max(memory, Graph::parent)); }
  Features needs() const;

  bool is_valid() const;
  std::optional<MixedGraph> candidate(size_t index) const;
};

/// A comment that lists the commands, and the kernels that they need.
void write_mixed_graph(KernelSource& out, const MixedGraph& mixed);
/// Checks every read and mapping, and all memory at the end, against a host model.
void run_mixed_graph(Fixture& fx, const MixedGraph& mixed);

}  // namespace clvet::graphs
