#pragma once

// A journey takes `p` and `q` through some construct of the language, from which they come out as `a` and `b`. It
// ends in `$WORK`, the same loads and stores for all, so one host model serves every journey and every type.
//
// `$work(a, b, $PASS)` does the work in a function that is not inlined, and `$REST` declares what `$PASS` passes.

#include "test_address_spaces/homes.hpp"

namespace clvet::address_spaces {

void write_journey(KernelSource& out, const KernelParts& journey, Type type, Origin origin);
/// `more` are the arguments for the journey's own parameters.
void check_journey(Fixture& fx, const Kernel& kernel, Type type, Origin origin, const Shape& shape = {{37}, {3}},
                   const std::function<std::vector<KernelArg>(size_t items)>& more = {});
void run_journey(Fixture& fx, const KernelParts& journey, Type type, Origin origin);

/// Each journey from every origin, and by each work-item's choice also unoptimised and with other types.
Axis<KernelParts, Type, Origin> journeys(const std::vector<Choice<KernelParts>>& list);

}  // namespace clvet::address_spaces
