// Faults on one path into a compiler, which kernels built from source never meet.

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/program_modules.hpp"

namespace clvet::layer {
namespace {

const Host by_spir_v{.driver = "intel", .route = "spir-v"};
const Host by_link{.driver = "intel", .route = "link"};
const Host by_binary{.driver = "intel", .route = "binary"};

void drop_initialiser(Operands& variable) {
  constexpr uint32_t cross_workgroup = 5;
  if (variable[2] == cross_workgroup) variable.resize(3);
}

void make_exclusive_scan_inclusive(Operands& sum) { sum[3] = std::min(sum[3], 1U); }
void swap_value_and_comparator(Operands& exchange) { std::swap(exchange[6], exchange[7]); }
/// The count of elements becomes the stride, which is smaller.
void copy_stride_as_count(Operands& copy) { copy[5] = copy[6]; }

void ignore_uniform_option_when_compiling() {
  INTERCEPT(clCompileProgram, [](const auto& next, auto program, auto count, auto devices, const char* options,
                                 auto... rest) {
    const std::string kept = replaced(options == nullptr ? "" : options, "-cl-uniform-work-group-size", "");
    return next(program, count, devices, kept.c_str(), rest...);
  });
}

void cut_binaries_short() {
  editing_arguments<&Api::clCreateProgramWithBinary>([](auto, auto, auto, const size_t*& sizes, auto...) {
    static constexpr size_t too_short = 4;
    sizes = &too_short;
  })();
}

const Faults faults{"routes",
                    {{"spirv_barrier_is_dropped", by_spir_v, "barrier", reading_as(op_control_barrier, op_nop)},
                     {"spirv_signed_minimum_is_unsigned", by_spir_v, "atomic_fetch_min",
                      reading_as(op_atomic_s_min, op_atomic_u_min)},
                     {"spirv_all_is_any", by_spir_v, "work_group_all", reading_as(op_group_all, op_group_any)},
                     {"spirv_initialiser_is_dropped", by_spir_v, "globals_initialised",
                      editing_operands(op_variable, drop_initialiser)},
                     {"spirv_exclusive_scan_is_inclusive", by_spir_v, "work_group_scan_exclusive_add",
                      editing_operands(op_group_i_add, make_exclusive_scan_inclusive)},
                     {"spirv_compare_exchange_swaps_operands", by_spir_v, "atomic_compare_exchange_strong",
                      editing_operands(op_atomic_compare_exchange, swap_value_and_comparator)},
                     {"spirv_copy_takes_stride_for_count", by_spir_v, "async_copy_global_to_local",
                      editing_operands(op_group_async_copy, copy_stride_as_count)},
                     {"compile_ignores_uniform_option", by_link, "ndrange_uniform_required_by_option",
                      ignore_uniform_option_when_compiling},
                     {"own_binary_is_refused", by_binary, "prefetch", cut_binaries_short}}};

}  // namespace
}  // namespace clvet::layer
