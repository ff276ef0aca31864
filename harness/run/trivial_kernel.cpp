#include "harness/run/trivial_kernel.hpp"

#include <random>

#include "harness/clvet.hpp"

namespace clvet::internal {

const Case& trivial_kernel() {
  // No cache has a kernel with this number, so the compiler and its disk are tried too.
  static const uint32_t number = std::random_device()();
  static const TestInfo info{.name = "clvet_trivial_kernel", .rules = {general_rule::survives}};
  static const Case trivial{.info = &info,
                            .test = info.name,
                            .name = info.name,
                            .write =
                                [](KernelSource& out) {
                                  out << "kernel void $clvet_trivial_kernel(global uint* word) { *word = " << number
                                      << "u; }";
                                },
                            .run =
                                [](Fixture& fx) {
                                  const Buffer word = fx.poisoned_words(1);
                                  fx.launch(fx.kernel(info.name), {{1}, {1}}, word);
                                  fx.expect_equal("the word", word, Words{number});
                                }};
  return trivial;
}

}  // namespace clvet::internal
