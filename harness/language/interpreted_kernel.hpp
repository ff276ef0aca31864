#pragma once

#include <functional>
#include <optional>

#include "harness/clvet.hpp"
#include "harness/language/memory.hpp"

namespace clvet::language {

/// A kernel whose right answer the interpreter works out, and which can be shrunk when it fails.
///
/// The kernel is called `$k`. It may take `global const uint* in` (256 words that depend on `data_seed` alone),
/// `global uint* out` and `global uint* shared` (a word for each work-item, starting as poison), `local uint* tile`
/// (64 words), and numbers named for their values, such as `uint k16`, which the compiler cannot see through.
///
/// Any other pointer parameter is scratch memory with an element for each work-item of its group, or of all groups.
/// A kernel that uses sub-groups takes `global uint* sub_groups`, in which it is made to report where its
/// work-items are before it does anything else.
struct InterpretedKernel {
  /// A function, so that listing cases does not parse or generate them.
  std::function<Node()> program;
  Extent group{16};
  size_t groups = 2;
  uint64_t data_seed = 0;
  bool has_required_size = false;
  Dialect dialect = Dialect::unsigned_words;
  /// The groups in dimensions 1 and 2; `groups` are those in dimension 0.
  Extent further_groups{1, 1};
  Extent offset{};
  /// Those in which the last group is cut short. Buffers have room for whole groups all the same.
  std::vector<size_t> uneven_dimensions{};
  /// How many words of `out` each work-item has.
  size_t output_words = 1;

  bool is_valid() const;
  std::optional<InterpretedKernel> candidate(size_t index) const;
};

InterpretedKernel interpreted_kernel(const char* source, Extent group = {16}, size_t groups = 2);
/// Each shape as it is, with `reqd_work_group_size`, without optimisation, and from a reloaded binary.
Axis<InterpretedKernel> in_every_build(const Axis<InterpretedKernel>& shapes);

void write_interpreted(KernelSource& out, const InterpretedKernel& subject);
void run_interpreted(Fixture& fx, const InterpretedKernel& subject);

}  // namespace clvet::language
