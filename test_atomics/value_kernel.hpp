#pragma once

// A kernel in which each work-item applies one function to objects of its own, once at each of several call sites.

#include "test_atomics/functions.hpp"

namespace clvet::atomics {

enum class Variation {
  /// A few forms, with constant operands and an unused result too.
  sample,
  every_form,
  /// Zeros of both signs, infinities and NaNs.
  special_values,
  run_time_order,
  run_time_scope,
  /// Operands that do not fit an instruction's immediate field, and literal values to compare with.
  wide_constants,
  /// Where a compare-exchange finds its expected value.
  expected_in_global,
  expected_in_local,
};

struct CallSite {
  Form form;
  std::optional<int> constant_operand{};
  bool uses_result = true;
  /// What the compare-exchange of OpenCL 1.x compares with.
  std::optional<int> constant_expected{};
};

/// A call works on a cell of four values. `result` starts as the expected value of a comparison.
enum Field { object, operand, result, swapped, cell_size };

inline bool takes_operand(Operation operation) {
  return operation != Operation::load && operation != Operation::inc && operation != Operation::dec;
}

std::vector<CallSite> call_sites(const Device& device, const Overload& overload, Variation variation);
/// The call, with the object named `object`.
std::string call_at(const CallSite& site, const Overload& overload, Variation variation);

/// Writes `$apply(cells, tile, spare)`. The cells of one site lie together, and `tile` has an object for each site
/// and work-item.
void write_value_kernel(KernelSource& out, const Overload& overload, Variation variation);

}  // namespace clvet::atomics
