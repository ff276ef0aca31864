#include "test_generated/kernels/generator.hpp"

namespace clvet::generated {
namespace {

Point<language::InterpretedKernel> numbered_kernel(size_t number) {
  const Recipe recipe(number);
  return {recipe.traits(), {generate_kernel(recipe)}};
}

const Test kernels{{.name = "generated_kernel",
                    .summary = "A random kernel over the whole language gives what the host's interpreter gives.",
                    .rules = {"generated.defined-result"}},
                   Numbered<language::InterpretedKernel>{numbered_kernel, {4, 48, 600}},
                   language::write_interpreted,
                   language::run_interpreted};

}  // namespace
}  // namespace clvet::generated
