// Compilers that get one construct wrong, for the generated kernels to find.

#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/layer.hpp"

namespace clvet::layer {
namespace {

const std::string kernels = "generated_kernel";

/// In `value`, `SAME(x)` has the type of the first argument, `a`.
Plant redefining(const std::string& call, const std::string& value) {
  return with_prelude("#define " + call + " (" + replaced(value, "SAME(", "(__typeof__(((void)0, (a))))(") + ')');
}

void lose_a_shift_without_optimisation() {
  miscompiling(" >> 32l", " >> LAYER_SHIFT")();
  building_with([](const std::string& options) {
    return options + (contains(options, "-cl-opt-disable") ? " -DLAYER_SHIFT=0" : " -DLAYER_SHIFT=32");
  })();
}

/// Cases are slow to build on Intel, so one that has the construct goes first.
std::string starting_with(int number) { return kernels + '_' + std::to_string(number) + ' ' + kernels; }

const DefaultTierFaults faults{
    "generated",
    {{"upper_word_is_lost_without_optimisation", oclgrind, kernels, lose_a_shift_without_optimisation},
     {"rhadd_rounds_down", oclgrind, kernels, redefining("rhadd(a, b)", "hadd(a, b)")},
     {"rotate_turns_right", oclgrind, kernels, redefining("rotate(a, b)", "rotate(a, SAME(-(b)))")},
     {"clamp_has_no_lower_bound", oclgrind, kernels, redefining("clamp(a, low, high)", "min(a, high)")},
     {"select_swaps_its_values", oclgrind, kernels, redefining("select(a, b, c)", "select(b, a, c)")},
     {"all_lanes_is_any_lane", oclgrind, kernels, redefining("all(a)", "any(a)")},
     {"vload3_steps_by_four", oclgrind, kernels, redefining("vload3(offset, p)", "vload4(offset, p).xyz")},
     {"union_members_do_not_overlap", oclgrind, kernels, miscompiling("typedef union", "typedef struct")},
     {"case_does_not_fall_through", oclgrind, kernels, miscompiling("case 1:", "break; case 1:")},
     {"do_loop_is_not_repeated", oclgrind, kernels, miscompiling("} while (i", "} while (0 && i")},
     {"atomic_xor_is_an_or", oclgrind, kernels, redefining("atomic_xor(p, v)", "atomic_or(p, v)")},
     {"global_id_leaves_out_the_offset", oclgrind, kernels,
      redefining("get_global_id(d)", "get_global_id(d) - get_global_offset(d)")},
     {"third_local_id_is_the_second", oclgrind, kernels,
      miscompiling("(uint)get_local_id(2)", "(uint)get_local_id(1)")},
     {"mul_hi_rounds_up", oclgrind, starting_with(12), redefining("mul_hi(a, b)", "mad_hi(a, b, SAME(1))")},
     {"vstore3_repeats_its_second_lane", oclgrind, starting_with(6) + " generated_found",
      redefining("vstore3(a, offset, p)", "vstore3((a).xyy, offset, p)")},
     {"retried_exchange_stores_nothing", oclgrind, starting_with(0),
      redefining("atomic_cmpxchg(p, expected, v)", "expected")},
     {"forward_goto_is_dropped", intel, starting_with(19), miscompiling("goto skip", "if (0) goto skip")},
     {"remainder_group_claims_the_full_size", intel, starting_with(7),
      miscompiling("(uint)get_local_size(", "(uint)get_enqueued_local_size(")},
     {"inclusive_scan_leaves_out_its_own_value", intel, starting_with(7),
      miscompiling("_scan_inclusive_", "_scan_exclusive_")},
     {"sub_group_broadcast_takes_lane_0", intel, starting_with(13),
      redefining("sub_group_broadcast(a, lane)", "sub_group_broadcast(a, 0u)")},
     {"sub_group_reduction_is_a_scan", intel, starting_with(19),
      miscompiling("sub_group_reduce_", "sub_group_scan_inclusive_")},
     {"work_group_reduction_is_a_scan", intel, starting_with(4),
      miscompiling("work_group_reduce_", "work_group_scan_inclusive_")}}};

}  // namespace
}  // namespace clvet::layer
