#pragma once

// Runs a graph of commands on any kind of memory, with a host model of its result.

#include "harness/suite/command_graph.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::graphs {

/// A graph's memory objects, by their indices, and the commands that use them. Places and counts are in words.
class GraphMemory {
 public:
  virtual ~GraphMemory() = default;

  /// The size of every memory object but the parent, which is 32 or more.
  virtual size_t unit() const = 0;
  virtual void create(size_t index, const Words& contents) = 0;
  /// The parent exists by now.
  virtual void create_part(size_t index) = 0;
  /// Runs the key's kernel to its end, if it has not run yet. A driver that compiles at the first launch would be
  /// too slow to run it too early.
  virtual void warm_up(uint32_t key) = 0;

  /// The key's kernel makes the target's first unit from the source's, as after_kernel() does.
  virtual Event launch(const On& on, size_t source, size_t target, uint32_t key) = 0;
  virtual Words after_kernel(Words source, uint32_t key) const = 0;
  /// From the start of the source.
  virtual Event copy(const On& on, size_t source, size_t target, size_t first, size_t count) = 0;
  virtual Event fill(const On& on, size_t target, size_t first, size_t count, uint32_t word) = 0;
  virtual Event migrate(const On& on, size_t target, const Traced<cl_mem_migration_flags>& flags) = 0;
  virtual Event write(const On& on, size_t target, const HostView& from, size_t first) = 0;
  virtual Event read(const On& on, size_t target, const HostView& to, size_t first) = 0;
  virtual Mapping map(const On& on, size_t target, const Traced<cl_map_flags>& flags, size_t first,
                      size_t count) = 0;
  virtual Event unmap(const On& on, size_t target, const HostView& mapped) = 0;

  /// Reads a whole memory object, once all commands have completed.
  virtual HostView download(size_t index) = 0;
};

/// Checks every read and mapping, and all memory at the end. If there is a `rule_of_data`, wrong data break that
/// one, and the case's own rule is left for a graph that does not end.
void run_on(Fixture& fx, GraphMemory& memory, const Graph& graph, std::string_view rule_of_data = {});

}  // namespace clvet::graphs
