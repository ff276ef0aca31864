#pragma once

// The host model of a mixed graph: the places that each command uses, and what it must leave there.

#include <map>

#include "harness/suite/mixed_graph.hpp"
#include "harness/suite/store_commands.hpp"

namespace clvet::graphs {

struct PlannedCommand {
  /// In the command's target.
  Box box{};
  /// In its source, or in host memory.
  Box other{};
  /// The host memory of a transfer or a map, as it is once the command has completed.
  Words host{};
};

struct Plan {
  /// By memory object, without the parts.
  std::map<size_t, Words> initial;
  std::map<size_t, Words> final;
  /// The words from the start of one part to the next.
  size_t part_stride;
  std::vector<PlannedCommand> commands;

  /// A part is a little shorter than its stride, so that the parent has words which no part covers.
  size_t part_words() const { return part_stride - 3; }
};

Plan plan_of(const MixedGraph& mixed, const Device& device, Random& data);

}  // namespace clvet::graphs
