#include "test_collectives/extensions.hpp"

namespace clvet::collectives {

Scenarios by_any_callers(const Scenario& scenario, Tier tier) {
  const auto by = [&](Callers callers) {
    Scenario changed = scenario;
    changed.callers = callers;
    return changed;
  };
  Scenario through_callees = by(Callers::marked);
  through_callees.uses_callees = true;
  Scenario reshaped = by(Callers::all);
  reshaped.shapes = {{{1}, {6}}, {{3}, {12}}, {{12, 3, 2}, {2, 2, 2}, {5, 70, 301}}};
  return single("converged", by(Callers::all)) + single("divergent", by(Callers::marked), tier) +
         single("odd_ids", by(Callers::odd)) + single("even_ids", by(Callers::even)) +
         single("callee", through_callees) + unoptimised(single("", by(Callers::all))) +
         single("small_and_3d", reshaped);
}

}  // namespace clvet::collectives
