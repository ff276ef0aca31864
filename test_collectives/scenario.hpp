#pragma once

// A case as data: the calls that one kernel makes, who makes them, and the launches to try.

#include <set>

#include "test_collectives/call.hpp"

namespace clvet::collectives {

enum class Scope { work_group, sub_group };

/// "work_group" or "sub_group", as the functions' names start.
std::string prefix_of(Scope scope);

/// Which members of a sub-group make a call.
enum class Callers {
  all,
  /// Those that the host marks, anew for each call and sub-group. They store the result within the branch.
  marked,
  /// Those with odd ids, or with even ones. They assign the result to a variable that all members store afterwards.
  odd,
  even,
};

/// What a compiler can know about `x`.
enum class Argument { varying, uniform, constant };

/// Local memory that the calls' statements use as `tile`, with a `uint` for each work-item.
enum class Tile { none, variable, argument };

struct Scenario {
  Scope scope;
  /// The types of `x` and of the results.
  Type in;
  Type out;
  CallList calls;
  std::vector<Shape> shapes;
  /// What a wrong result breaks, if not the test's first rule.
  std::string_view rule{};
  Callers callers = Callers::all;
  /// Each call is made by a function of its own that is not inlined.
  bool uses_callees = false;
  Argument argument = Argument::varying;
  /// The lanes of `x` where it does not vary, as bits and as a literal.
  std::vector<uint64_t> fixed_bits{};
  std::string fixed_literal{};
  Tile tile = Tile::none;
  /// Functions that the calls use.
  std::string definitions{};
  /// The kernel has the group size of the first shape as its `reqd_work_group_size`.
  bool requires_size = false;
  /// Where a shape is uneven, its last group is one work-item wide.
  bool has_thin_remainder = false;
  /// The case shows nothing unless some work-group has several sub-groups.
  bool needs_several_sub_groups = false;
};

/// A shape with uneven dimensions is left out on a device without non-uniform work-groups.
void write_scenario(KernelSource& out, const Scenario& scenario);
void run_scenario(Fixture& fx, const Scenario& scenario);

}  // namespace clvet::collectives
