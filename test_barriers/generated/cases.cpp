#include "test_barriers/generated/generator.hpp"

namespace clvet::barriers {
namespace {

Point<language::InterpretedKernel> numbered_kernel(size_t number) {
  return {{.needs = uses_wide_types(number) ? Features{Feature::int64, Feature::fp64} : Features{}},
          {generate_kernel(number)}};
}

const Test generated{
    {.name = "barrier_generated",
     .summary = "A random, race-free kernel gives what the host's interpreter gives.",
     .rules = {"barrier.local-visibility", "barrier.global-visibility", "barrier.loop", "barrier.conditional",
               "barrier.per-group-paths", "barrier.in-callee", "async.control-flow"}},
    Numbered<language::InterpretedKernel>{numbered_kernel, {8, 150, 1000}},
    language::write_interpreted,
    language::run_interpreted};

}  // namespace
}  // namespace clvet::barriers
