#pragma once

// What the tests of the cl_khr_subgroup_ extensions share. Part of a sub-group may call any of their functions.

#include "test_collectives/cases.hpp"

namespace clvet::collectives {

/// `extension` completes "cl_khr_subgroup_".
inline TestInfo extension_info(const std::string& name, const std::string& extension, std::string_view rule,
                               const std::string& summary) {
  return {.name = "sub_group_" + name,
          .summary = summary,
          .rules = {rule},
          .needs = {Feature::sub_groups, needs_extension("cl_khr_subgroup_" + extension)}};
}

inline Scenario extension_scenario(Type in, Type out, CallList calls, Callers callers) {
  return {.scope = Scope::sub_group,
          .in = in,
          .out = out,
          .calls = std::move(calls),
          .shapes = extension_shapes(),
          .callers = callers};
}

/// The scenario as called by all members, by marked ones, by odd and by even ones, by marked ones through a callee,
/// by all without optimisation, and by all in tiny and 3-D work-groups. `tier` is that of the second.
Scenarios by_any_callers(const Scenario& scenario, Tier tier);

}  // namespace clvet::collectives
