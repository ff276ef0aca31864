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

inline Trial extension_trial(Type in, Type out, CallList calls, Callers callers) {
  return {.scope = Scope::sub_group,
          .in = in,
          .out = out,
          .calls = std::move(calls),
          .shapes = extension_shapes(),
          .callers = callers};
}

/// The trial as called by all members, by marked ones, by odd and by even ones, and by all without optimisation.
/// `tier` is that of the second.
inline Trials by_any_callers(Trial trial, Tier tier) {
  const auto by = [&](Callers callers) {
    trial.callers = callers;
    return trial;
  };
  return single("converged", by(Callers::all)) + single("divergent", by(Callers::marked), tier) +
         single("odd_ids", by(Callers::odd)) + single("even_ids", by(Callers::even)) +
         unoptimised(single("", by(Callers::all)));
}

}  // namespace clvet::collectives
