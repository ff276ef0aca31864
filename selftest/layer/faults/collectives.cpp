#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

constexpr const char* shorthands = R"(
#define LAYER_TYPE(x) __typeof__(((void)0, (x)))
#define LAYER_HAS(x, type) __builtin_types_compatible_p(LAYER_TYPE(x), type)
#define LAYER_ITEM get_local_linear_id()
#define LAYER_SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define LAYER_LANE get_sub_group_local_id()
)";

/// `call` is a built-in with its parameters. In `value`, `SOUND` stands for the real one.
std::string macro(const std::string& call, const std::string& value) {
  return "#define " + call + " (" + replaced(value, "SOUND", call.substr(0, call.find('('))) + ")\n";
}

Plant bending(const std::string& call, const std::string& value) {
  return with_prelude(shorthands + macro(call, value));
}

/// Bends the call with each of `words` in place of its `*`.
Plant bending_each(const std::string& call, const std::vector<std::string>& words, const std::string& value) {
  std::string prelude = shorthands;
  for (const std::string& word : words) prelude += macro(replaced(call, "*", word), value);
  return with_prelude(prelude);
}

const std::vector<std::string> folds{"reduce", "scan_inclusive", "scan_exclusive"};
const std::vector<std::string> scopes{"work_group", "sub_group"};

/// `edit` gets the input and the answer of one query of clGetKernelSubGroupInfo.
Plant editing_query(cl_uint edited,
                    void (*edit)(const size_t* input, size_t inputs, size_t* answer, size_t answers)) {
  return [=] {
    INTERCEPT(clGetKernelSubGroupInfo,
              [=](const auto& next, auto kernel, auto device, cl_uint query, size_t input_bytes, const void* input,
                  size_t room, void* value, size_t* size) {
                const cl_int code = next(kernel, device, query, input_bytes, input, room, value, size);
                if (code == CL_SUCCESS && query == edited && value != nullptr)
                  edit(static_cast<const size_t*>(input), input_bytes / sizeof(size_t), static_cast<size_t*>(value),
                       room / sizeof(size_t));
                return code;
              });
  };
}

void break_scans_where_progress_is_waived() {
  with_prelude("#ifdef LAYER_WAIVED\n" + macro("sub_group_scan_inclusive_add(x)", "x") + "#endif")();
  building_with([](const std::string& options) {
    return options + (contains(options, "-cl-no-subgroup-ifp") ? " -DLAYER_WAIVED" : "");
  })();
}

/// It becomes a mode that changes nothing.
void lose_the_execution_mode() {
  editing_arguments<&Api::clCreateProgramWithIL>([](auto, const void*& module, size_t bytes, auto) {
    constexpr uint32_t sub_groups_per_work_group = 36;
    constexpr uint32_t vector_type_hint = 30;
    static std::vector<uint32_t> words;
    words.assign(static_cast<const uint32_t*>(module),
                 static_cast<const uint32_t*>(module) + bytes / sizeof(uint32_t));
    std::replace(words.begin(), words.end(), sub_groups_per_work_group, vector_type_hint);
    module = words.data();
  })();
}

const Faults work_group_faults{
    "collectives",
    {{"all_misses_item_40", intel, "work_group_all_booleans",
      bending("work_group_all(x)", "SOUND((x) || LAYER_ITEM == 40)")},
     {"any_reads_the_low_byte", intel, "work_group_any_any_int sub_group_any_any_int",
      bending_each("*_any(x)", scopes, "SOUND((uchar)(x))")},
     {"broadcast_keeps_32_bits", intel, "work_group_broadcast_1d_long_x1",
      bending("work_group_broadcast(x, ...)",
              "SOUND(LAYER_HAS(x, long) ? (LAYER_TYPE(x))(int)(x) : (x), __VA_ARGS__)")},
     {"broadcast_takes_rows_for_as_long_as_columns", intel,
      "work_group_broadcast_2d_float_x1 work_group_broadcast_3d_uint_x1",
      bending("work_group_broadcast(x, id, ...)",
              "SOUND(x, (id) % (get_work_dim() == 1 ? get_local_size(0) : get_local_size(1)), ##__VA_ARGS__)")},
     {"float_min_compares_bits", intel,
      "work_group_reduce_min_float_x1 work_group_scan_inclusive_min_float_x1 "
      "work_group_scan_exclusive_min_float_x1",
      bending_each("work_group_*_min(x)", folds,
                   "LAYER_HAS(x, float) ? (LAYER_TYPE(x))as_float(SOUND(as_int((float)(x)))) : SOUND(x)")},
     {"float_min_starts_from_the_largest_finite_value", intel, "work_group_scan_exclusive_min_float_x1",
      bending("work_group_scan_exclusive_min(x)",
              "{ LAYER_TYPE(x) least = SOUND(x); LAYER_HAS(x, float) && LAYER_ITEM == 0 ? (LAYER_TYPE(x))FLT_MAX : "
              "least; }")},
     {"max_starts_from_zero", intel,
      "work_group_functions_int_x1 work_group_reduce_max_int_x1 work_group_scan_inclusive_max_int_x1 "
      "work_group_scan_exclusive_max_int_x1",
      bending_each("work_group_*_max(x)", folds, "max(SOUND(x), (LAYER_TYPE(x))0)")},
     {"doubles_are_added_as_floats", intel,
      "work_group_functions_double_x1 work_group_reduce_add_double_x1 work_group_scan_inclusive_add_double_x1 "
      "work_group_scan_exclusive_add_double_x1",
      bending_each("work_group_*_add(x)", folds, "SOUND(LAYER_HAS(x, double) ? (LAYER_TYPE(x))(float)(x) : (x))")},
     {"reduction_has_room_for_1024_items", intel, "work_group_shape_largest_1d",
      bending("work_group_reduce_add(x)", "SOUND(LAYER_ITEM < 1024 ? (x) : (LAYER_TYPE(x))0)")},
     {"scan_forgets_the_third_dimension", intel, "work_group_shape_3d",
      bending("work_group_scan_inclusive_add(x)", "SOUND(get_local_id(2) == 0 ? (x) : (LAYER_TYPE(x))0)")},
     {"reduction_counts_items_that_a_remainder_lacks", intel, "work_group_shape_remainder_3d",
      bending("work_group_reduce_min(x)",
              "SOUND(get_local_size(0) < get_enqueued_local_size(0) ? min(x, (LAYER_TYPE(x))0) : (x))")},
     {"sum_of_a_constant_is_the_constant", intel,
      "work_group_same_argument_int_constant sub_group_same_argument_int_constant",
      bending_each("*_reduce_add(x)", scopes, "__builtin_constant_p(x) ? (x) : SOUND(x)")},
     {"scratch_memory_overlaps_a_local_array", intel,
      "work_group_flow_local_variable sub_group_flow_local_variable",
      miscompiling("_reduce_max(r);\n    r = r * 3 + tile",
                   "_reduce_max(r);\n    if (item == 0) tile[0] = r;\n    r = r * 3 + tile")},
     {"scan_is_hoisted_out_of_a_loop", intel, "work_group_flow_loop sub_group_flow_loop",
      miscompiling("_scan_exclusive_add(r);", "_scan_exclusive_add(x);")},
     {"identity_of_and_is_1",
      {"intel", "supply_uniform_arithmetic"},
      "work_group_uniform_arithmetic_bitwise_uint_x1",
      with_prelude("#define LAYER_IDENTITY(identity) ((identity) != 0)")}}};

const Faults sub_group_faults{
    "collectives",
    {{"sub_group_all_reads_the_lowest_bit", intel, "sub_group_all_any_int",
      bending("sub_group_all(x)", "SOUND((x) & 1)")},
     {"sub_group_broadcast_loses_the_top_bit_of_its_index", intel, "sub_group_broadcast_ulong_x1",
      bending("sub_group_broadcast(x, id)", "SOUND(x, (id) % max(get_max_sub_group_size() / 2, 1u))")},
     {"sub_group_min_is_unsigned", intel,
      "sub_group_functions_long_x1 sub_group_reduce_min_long_x1 sub_group_scan_inclusive_min_long_x1 "
      "sub_group_scan_exclusive_min_long_x1",
      bending_each("sub_group_*_min(x)", folds,
                   "LAYER_HAS(x, long) ? (LAYER_TYPE(x))SOUND((ulong)(x)) : SOUND(x)")},
     {"char_scan_has_the_identity_of_int", intel, "sub_group_extended_types_functions_char_x1",
      bending("sub_group_scan_exclusive_min(x)", "LAYER_HAS(x, char) ? (LAYER_TYPE(x))SOUND((int)(x)) : SOUND(x)")},
     {"short_sub_group_counts_idle_lanes", intel, "sub_group_shape_3d",
      bending("sub_group_all(x)", "SOUND(x) && get_sub_group_size() == get_max_sub_group_size()")},
     {"sub_groups_branch_as_the_first_does", intel, "sub_group_own_flow_branch",
      miscompiling("if (n % 2 == 0) r =", "if (work_group_broadcast(n, 0, 0) % 2 == 0) r =")},
     {"waiving_progress_breaks_scans", intel, "sub_group_progress_waived", break_scans_where_progress_is_waived},
     {"elect_picks_lane_0", intel, "sub_group_elect_divergent", bending("sub_group_elect()", "LAYER_LANE == 0")},
     {"callee_takes_every_lane_for_active", intel, "sub_group_elect_callee",
      miscompiling("{ return sub_group_elect()", "{ return (get_sub_group_local_id() == 0)")},
     {"non_uniform_all_counts_inactive_lanes", intel, "sub_group_non_uniform_vote_divergent",
      bending("sub_group_non_uniform_all(x)",
              "sub_group_non_uniform_reduce_add((uint)((x) != 0)) == get_sub_group_size()")},
     {"all_equal_compares_the_bits_of_floats", intel, "sub_group_non_uniform_all_equal_signed_zeros_float_x1",
      bending("sub_group_non_uniform_all_equal(x)", "LAYER_HAS(x, float) ? SOUND(as_int((float)(x))) : SOUND(x)")},
     {"non_uniform_scan_gives_its_identity_to_lane_0_only", intel, "sub_group_non_uniform_arithmetic_min_char_x1",
      bending(
          "sub_group_non_uniform_scan_exclusive_min(x)",
          "{ LAYER_TYPE(x) least = SOUND(x); sub_group_elect() && LAYER_LANE != 0 ? (LAYER_TYPE(x))0 : least; }")},
     {"clusters_of_4_reduce_in_pairs", intel, "sub_group_clustered_reduce_divergent",
      bending("sub_group_clustered_reduce_add(x, size)", "SOUND(x, size == 4 ? 2 : size)")},
     {"ballot_sets_inactive_lanes", intel, "sub_group_ballot_divergent",
      bending("sub_group_ballot(x)", "~SOUND(!(x)) & (get_sub_group_lt_mask() | get_sub_group_ge_mask())")},
     {"ge_mask_goes_past_the_maximum_size", intel, "sub_group_masks_divergent",
      bending("get_sub_group_ge_mask()", "~get_sub_group_lt_mask()")},
     {"bit_count_stops_at_the_last_member", intel, "sub_group_bits_of_ballot_together_divergent",
      bending("sub_group_ballot_bit_count(x)", "SOUND((x) & (uint4)((1ul << get_sub_group_size()) - 1))")},
     {"first_broadcast_takes_the_last", intel, "sub_group_first_broadcast_float_x1",
      bending("sub_group_broadcast_first(x)",
              "sub_group_shuffle(x, sub_group_non_uniform_reduce_max(LAYER_LANE))")},
     {"non_uniform_broadcast_ignores_its_index", intel, "sub_group_non_uniform_broadcast_long_x1",
      bending("sub_group_non_uniform_broadcast(x, id)", "SOUND(x, sub_group_broadcast_first(LAYER_LANE))")},
     {"shuffle_index_is_taken_as_uniform", intel, "sub_group_shuffle_index_long_x1",
      bending("sub_group_shuffle(x, id)", "SOUND(x, sub_group_broadcast_first(id))")},
     {"shuffle_gives_zeros_beyond_the_first_plane", intel, "sub_group_shuffle_xor_small_and_3d",
      bending("sub_group_shuffle_xor(x, mask)", "SOUND(get_local_id(2) == 0 ? (x) : (LAYER_TYPE(x))0, mask)")},
     {"shuffle_down_by_0_moves_by_1", intel, "sub_group_relative_shuffle_down_float_x1",
      bending("sub_group_shuffle_down(x, delta)", "SOUND(x, max((uint)(delta), 1u))")},
     {"rotation_wraps_at_the_last_member", intel, "sub_group_rotate_whole_ulong_x1",
      bending("sub_group_rotate(x, delta)", "sub_group_shuffle(x, (LAYER_LANE + (delta)) % get_sub_group_size())")},
     {"spin_loop_reads_its_flag_once_too_early",
      {"intel", "claim_sub_group_progress"},
      "sub_group_forward_progress_last_waits",
      miscompiling("value = atomic_load_explicit(flag, memory_order_relaxed, memory_scope_work_group);",
                   "break;")}}};

const Faults layout_faults{
    "collectives",
    {{"enqueued_sub_group_count_is_that_of_the_remainder", intel, "sub_group_get_enqueued_num_sub_groups_remainder",
      bending("get_enqueued_num_sub_groups()", "get_num_sub_groups()")},
     {"short_sub_group_comes_first", intel, "sub_group_equal_sizes_1d",
      bending("get_sub_group_id()", "get_num_sub_groups() - 1 - SOUND()")},
     {"lanes_are_numbered_from_the_global_id", intel, "sub_group_stable_mapping_1d",
      bending("get_sub_group_local_id()", "(SOUND() + (uint)get_group_id(0)) % get_sub_group_size()")},
     {"sub_group_count_query_reads_one_dimension", intel, "sub_group_info_count_2d_and_3d",
      editing_query(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                    [](const size_t* local, size_t dimensions, size_t* count, size_t) {
                      for (size_t d = 1; d < dimensions; ++d) *count /= local[d];
                    })},
     {"local_size_for_a_count_has_zeros_beyond_1d", intel, "sub_group_size_for_count_2d_and_3d",
      editing_query(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                    [](const size_t*, size_t, size_t* local, size_t dimensions) {
                      for (size_t d = 1; d < dimensions; ++d) local[d] = 0;
                    })},
     {"sub_group_count_limit_is_one_short", intel, "sub_group_count_limit_1d",
      editing_query(CL_KERNEL_MAX_NUM_SUB_GROUPS, [](const size_t*, size_t, size_t* most, size_t) { --*most; })},
     {"demanded_sub_group_count_is_lost",
      {"intel", "mend_demanded_sub_group_count"},
      "sub_group_demanded_count",
      lose_the_execution_mode},
     {"unknown_sub_group_query_is_a_bad_operation", intel, "sub_group_query_errors_unknown_query",
      recoding<&Api::clGetKernelSubGroupInfo>(CL_INVALID_VALUE, CL_INVALID_OPERATION)}}};

}  // namespace
}  // namespace clvet::layer
