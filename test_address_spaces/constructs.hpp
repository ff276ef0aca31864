#pragma once

// A case takes `p` and `q` through some construct of the language, from which they come out as `a` and `b`. It
// ends in `$WORK`, the same loads and stores for all, so one host model serves every construct and every type.
//
// `$work(a, b, $PASS)` does the work in a function that is not inlined, and `$REST` declares what `$PASS` passes.

#include "test_address_spaces/pointer_kernel.hpp"

namespace clvet::address_spaces {

void write_construct(KernelSource& out, const KernelParts& construct, Type type, Origin origin);
/// `more` are the arguments for the construct's own parameters.
void check_construct(Fixture& fx, const Kernel& kernel, Type type, Origin origin,
                     const std::optional<Shape>& shape = {},
                     const std::function<std::vector<KernelArg>(size_t items)>& more = {});
void run_construct(Fixture& fx, const KernelParts& construct, Type type, Origin origin);

/// Each construct from every origin, and by each work-item's choice also unoptimised and with other types.
Axis<KernelParts, Type, Origin> constructs(const std::vector<Choice<KernelParts>>& list);

}  // namespace clvet::address_spaces
