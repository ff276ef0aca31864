#pragma once

// Graphs of two commands that use the same memory, with the first held back.

#include "harness/suite/command_graph.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::graphs {

inline constexpr size_t contested = Graph::first_buffer;

/// A command that uses the contested memory.
struct Use {
  Command::Kind kind;
  bool as_source = false;

  bool writes() const { return Command{kind}.writes_target() && !as_source; }
  std::string name() const { return concat(name_of(kind), as_source ? "_from" : ""); }
  Command command(size_t queue, const std::vector<size_t>& waits, uint32_t key) const {
    const size_t own = contested + key;
    return {kind, queue, as_source ? own : contested, as_source ? contested : own, waits, key};
  }
};

/// Every kind of command that can come second.
Axis<Use> second_uses();

/// The first command is on queue 0, which may be out of order.
struct Link {
  bool out_of_order;
  size_t second_queue;
  /// Adds any commands that go between the two, and gives the second one's wait list.
  std::vector<size_t> (*connect)(Graph&, size_t first);
};

using Waits = std::vector<size_t>;

inline Waits by_nothing(Graph& /*graph*/, size_t /*first*/) { return {}; }
inline Waits by_event(Graph& /*graph*/, size_t first) { return {first}; }

using GraphRunner = std::function<void(Fixture&, const Graph&)>;

/// A subcase for each kind of first command that conflicts with the second.
void run_pairs(Fixture& fx, const Link& link, const Use& second, const GraphRunner& run);
/// A subcase for each of several places that the first command's event has in a long wait list.
void run_positions(Fixture& fx, const Use& second, const GraphRunner& run);

}  // namespace clvet::graphs
