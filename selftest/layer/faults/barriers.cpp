#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

constexpr const char* items = "(get_local_size(0) * get_local_size(1) * get_local_size(2))";

/// `condition` may use `flags`, and must be the same for a whole work-group.
Plant eliding_barriers(const std::string& condition) {
  return with_prelude("#define barrier(flags) do { if (!(" + condition + ")) barrier(flags); } while (0)");
}

void elide_barriers_without_optimisation() {
  eliding_barriers("LAYER_UNOPTIMISED")();
  building_with([](const std::string& options) {
    return options + (contains(options, "-cl-opt-disable") ? " -DLAYER_UNOPTIMISED=1" : " -DLAYER_UNOPTIMISED=0");
  })();
}

/// `value` stands for the call, whose arguments are `...`.
Plant redefining(const std::string& builtin, const std::string& value) {
  return with_prelude("#define " + builtin + "(...) (" + value + ')');
}

void choose_uneven_groups() {
  building_with([](const std::string& options) { return replaced(options, "-cl-uniform-work-group-size", ""); })();
  editing_arguments<&Api::clEnqueueNDRangeKernel>([](auto, auto, auto, auto, auto, const size_t*& local, auto...) {
    static constexpr size_t wavefront = 64;
    if (local == nullptr) local = &wavefront;
  })();
}

const Faults faults{
    "barriers",
    {{"global_barrier_does_nothing", oclgrind, "barrier", eliding_barriers("(flags) == CLK_GLOBAL_MEM_FENCE")},
     {"barrier_with_both_flags_does_nothing", oclgrind, "barrier_exchange_int barrier_found barrier_generated",
      eliding_barriers("(flags) == (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")},
     {"barrier_is_elided_for_one_wavefront", oclgrind,
      "barrier_rotate_in_place barrier_branch barrier_loop barrier_divergent barrier_never barrier_helper "
      "barrier_live barrier_found",
      eliding_barriers(std::string(items) + " <= 64")},
     {"barrier_is_elided_in_2d_groups", oclgrind, "barrier_algorithm barrier_flood_fill",
      eliding_barriers("get_local_size(1) > 1 && get_local_size(2) == 1")},
     {"barrier_forgets_the_third_dimension", oclgrind, "barrier_group_shape",
      eliding_barriers("get_local_size(0) * get_local_size(1) == 1")},
     {"barrier_counter_has_9_bits", oclgrind, "barrier_group_shape_maximal",
      eliding_barriers(std::string(items) + " > 512")},
     {"barrier_is_elided_in_the_last_smaller_group", intel, "barrier_non_uniform_group",
      eliding_barriers("get_local_size(0) < get_enqueued_local_size(0)")},
     {"barrier_is_elided_without_optimisation", oclgrind, "barrier_rebuilt", elide_barriers_without_optimisation},
     {"barrier_without_flags_ends_the_kernel", oclgrind, "barrier_no_flags",
      miscompiling("barrier(0);", "return;")},
     {"work_group_barrier_is_a_fence_for_local_memory", intel, "wg_barrier",
      with_prelude("#define work_group_barrier(flags, ...) do { if ((flags) != CLK_LOCAL_MEM_FENCE) "
                   "barrier(flags); } while (0)")},
     {"barrier_with_device_scope_is_a_fence", intel, "wg_barrier_write_read_device",
      with_prelude("#define work_group_barrier(flags, scope) mem_fence(flags)")},
     {"sub_group_barrier_without_flags_ends_the_kernel", intel, "barrier_no_flags_sub_group",
      miscompiling("sub_group_barrier(0);", "return;")},
     {"barrier_ignores_the_image_flag", intel, "barrier_image",
      miscompiling("work_group_barrier(CLK_IMAGE_MEM_FENCE)", "")},
     {"image_read_overtakes_a_fence", intel, "barrier_own_image_write",
      miscompiling("seen = read_imageui(image, mine) ^ before", "seen = before ^ before")},
     {"flag_overtakes_the_data_it_publishes", intel, "barrier_publishes_to_other_groups",
      redefining("atomic_load_explicit", "atomic_load_explicit(__VA_ARGS__) | 1")},
     {"last_sub_group_claims_the_full_size", intel, "barrier_sub_group",
      redefining("get_sub_group_size", "get_max_sub_group_size()")},
     {"divergent_loop_runs_as_for_item_0", oclgrind, "barrier_untaken_in_divergent_loop barrier_divergent",
      miscompiling("i < id ", "i < 0 ")},
     {"divergent_branch_goes_as_for_item_0", oclgrind, "barrier_untaken_return barrier_never",
      miscompiling("if (id < ", "if (0 < ")},
     {"do_loop_is_peeled_and_then_lost", oclgrind, "barrier_loop_do barrier_found",
      miscompiling("} while (", "} while (0 && ")},
     {"negation_is_lost_across_a_barrier", oclgrind, "barrier_live_butterfly_float",
      miscompiling("= a - c * ", "= a + c * ")},
     {"global_id_ignores_offset_in_z", oclgrind, "ndrange_get_global_id",
      with_prelude("#define get_global_id(d) (get_global_id(d) - ((d) == 2 ? get_global_offset(2) : 0))")},
     {"offset_in_y_is_that_in_x", intel, "ndrange_get_global_offset",
      with_prelude("#define get_global_offset(d) get_global_offset((d) == 1 ? 0 : (d))")},
     {"smaller_group_has_the_enqueued_size", intel, "ndrange_required_size_non_uniform ndrange_get_local_size",
      with_prelude("#define get_local_size get_enqueued_local_size")},
     {"local_linear_id_counts_by_the_enqueued_size", intel, "ndrange_get_local_linear_id",
      redefining("get_local_linear_id",
                 "(get_local_id(2) * get_enqueued_local_size(1) + get_local_id(1)) * get_enqueued_local_size(0) + "
                 "get_local_id(0)")},
     {"uniform_option_is_ignored", intel, "ndrange_uniform_required_by_option", choose_uneven_groups},
     {"uniform_option_is_unknown", intel, "ndrange_uniform_required_by_option",
      building_with(
          [](const std::string& options) { return replaced(options, "-cl-uniform-work", "-cl-unknown-work"); }),
      Symptom::refused_build},
     {"group_count_rounds_down", intel, "ndrange_get_num_groups",
      with_prelude("#define get_num_groups(d) max((size_t)1, get_global_size(d) / get_enqueued_local_size(d))")},
     {"linear_id_includes_the_offset", intel, "ndrange_get_global_linear_id",
      redefining("get_global_linear_id", "get_global_linear_id() + get_global_offset(0)")},
     {"unused_dimension_has_size_0", oclgrind, "ndrange_get_global_size",
      with_prelude("#define get_global_size(d) ((d) < get_work_dim() ? get_global_size(d) : 0)")},
     {"bad_group_size_is_a_bad_item_size", intel, "ndrange_uniform_required ndrange_required_size",
      recoding<&Api::clEnqueueNDRangeKernel>(CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE)}}};

}  // namespace
}  // namespace clvet::layer
