// Each of these shows in any schedule. Faults that need a real race are in selftest/system/atomics_test.cpp.

#include <algorithm>
#include <sstream>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

/// `body` stands for a call with the object `p`, the operand `v` and any further arguments. It may make `REAL`
/// ones.
Plant bending(const std::string& function, const std::string& body) {
  return with_prelude("#define " + function + "(p, v, ...) (" +
                      replaced(replaced(body, "REAL", function), "REST", ", ##__VA_ARGS__") + ')');
}

Plant all_of(const std::vector<Plant>& plants) {
  return [=] {
    for (const Plant& plant : plants) plant();
  };
}

Plant bending_each(const std::vector<std::string>& functions, const std::string& body) {
  std::vector<Plant> plants;
  for (const std::string& function : functions) plants.push_back(bending(function, body));
  return all_of(plants);
}

/// In a litmus test, the loads after a statement with all these words return what memory held at the start.
Plant hoisting_loads_above(const std::vector<std::string>& words) {
  return [=] {
    edit_source([=](const std::string& source) {
      std::istringstream lines(source);
      std::string edited;
      bool is_past = false;
      for (std::string line; std::getline(lines, line);) {
        if (contains(line, "while (false)") || line.starts_with("kernel ")) is_past = false;
        edited += (is_past ? replaced(line, " = as_uint(", " = 0 * as_uint(") : line) + '\n';
        is_past |= std::all_of(words.begin(), words.end(), [&](const auto& word) { return contains(line, word); });
      }
      return edited;
    });
  };
}

/// `condition` may use the object `p`, the value `v` and the order `o`.
Plant losing_stores(const std::string& condition) {
  return with_prelude("#define atomic_store_explicit(p, v, o, ...) ((" + condition +
                      ") ? (void)0 : atomic_store_explicit(p, v, o, ##__VA_ARGS__))");
}

/// Intel's compiler defines none of the macros, so only a device without the capabilities agrees with it.
const Behaviour no_float_atomics{"deny_float_atomics", [](const std::string&) {
                                   for (const cl_device_info query : {0x4231, 0x4232, 0x4233})
                                     set_device_answer<cl_bitfield>(query, 0);
                                 }};

/// The litmus runner has other settings for a GPU.
const Behaviour gpu{"claim_to_be_a_gpu", [](const std::string&) {
                      set_device_answer<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
                    }};

const Faults operation_faults{
    "atomics",
    {{"add_does_not_carry_into_the_upper_half", intel, "atomic_fetch_add_ulong_global",
      bending("atomic_fetch_add_explicit",
              "REAL(p, sizeof(*(p)) == 8 && (uint)(v) == ~0u ? v - 4294967296 : v REST)")},
     {"negative_difference_is_zero_extended", intel, "atomic_fetch_add_uintptr_t_global",
      miscompiling("(ptrdiff_t)cell[1]", "(ptrdiff_t)(uint)cell[1]")},
     {"sub_of_a_constant_becomes_an_add", intel,
      "atomic_fetch_sub_int_global atomic_fetch_sub_uint_local atomic_sub",
      bending_each({"atomic_fetch_sub_explicit", "atomic_sub"},
                   "REAL(p, __builtin_constant_p(v) ? -(v) : v REST)")},
     {"max_compares_only_the_lower_half", intel, "atomic_fetch_max_long_global",
      bending("atomic_fetch_max_explicit", "REAL(p, sizeof(*(p)) == 8 ? (__typeof__(v))(int)(v) : v REST)")},
     {"min_and_max_ignore_the_sign", intel, "atomic_min atomic_max",
      all_of({bending("atomic_min", "as_int(atomic_min((volatile LAYER_UNSIGNED(p))(p), as_uint(v)))"),
              bending("atomic_max", "as_int(atomic_max((volatile LAYER_UNSIGNED(p))(p), as_uint(v)))"),
              with_prelude("__attribute__((overloadable)) global uint* layer_unsigned(volatile global void* p);\n"
                           "__attribute__((overloadable)) local uint* layer_unsigned(volatile local void* p);\n"
                           "#define LAYER_UNSIGNED(p) __typeof__(layer_unsigned(p))")})},
     {"bitwise_fetch_returns_the_new_value", intel,
      "atomic_fetch_or_int_global atomic_fetch_and atomic_fetch_xor atomic_or atomic_and atomic_xor",
      all_of({bending_each({"atomic_fetch_or_explicit", "atomic_or"}, "REAL(p, v REST) | (v)"),
              bending_each({"atomic_fetch_and_explicit", "atomic_and"}, "REAL(p, v REST) & (v)"),
              bending_each({"atomic_fetch_xor_explicit", "atomic_xor"}, "REAL(p, v REST) ^ (v)")})},
     {"exchange_with_zero_is_dropped", intel, "atomic_exchange_uint_global atomic_xchg",
      all_of({bending("atomic_exchange_explicit", "(v) == 0 ? atomic_load(p) : REAL(p, v REST)"),
              bending("atomic_xchg", "(v) == 0 ? *(p) : REAL(p, v)")})},
     {"inc_and_dec_saturate", intel, "atomic_inc atomic_dec",
      with_prelude("#define atomic_inc(p) (*(p) == -1 ? *(p) : atomic_inc(p))\n"
                   "#define atomic_dec(p) (*(p) == 0 ? *(p) : atomic_dec(p))")},
     {"wide_cmpxchg_compares_the_lower_half", intel, "atomic_cmpxchg_atom_long_global",
      bending("atom_cmpxchg", "REAL(p, (uint)*(p) == (uint)(v) ? *(p) : v REST)")},
     {"wide_legacy_add_truncates_its_operand", intel, "atomic_add_atom_long_global",
      bending("atom_add", "REAL(p, (int)(v))")},
     {"failed_exchange_keeps_the_expected_value", intel,
      "atomic_compare_exchange_strong_int_global atomic_compare_exchange_weak",
      bending_each({"atomic_compare_exchange_strong_explicit", "atomic_compare_exchange_weak_explicit"},
                   "{ __typeof__(+*(v)) copy = *(v); REAL(p, &copy REST); }")},
     {"strong_exchange_fails_spuriously", intel, "atomic_compare_exchange_strong_uint_local",
      bending("atomic_compare_exchange_strong_explicit", "get_global_id(0) % 37 != 9 && REAL(p, v REST)")},
     {"floats_are_compared_by_value", intel, "atomic_compare_exchange_strong_float_global_special_values",
      bending("atomic_compare_exchange_strong_explicit", "*(v) == *(v) && REAL(p, v REST)")},
     {"float_add_rounds_to_fewer_bits", intel, "atomic_fetch_add_float_global",
      bending("atomic_fetch_add_explicit", "REAL(p, (v) + 16777216 - 16777216 REST)")},
     {"float_min_keeps_a_nan", intel, "atomic_fetch_min_float_global_special_values",
      bending("atomic_fetch_min_explicit", "(v) != (v) ? atomic_exchange(p, v) : REAL(p, v REST)")},
     {"generic_atomic_takes_the_first_lanes_space", intel, "atomic_fetch_add_int_generic",
      miscompiling("object = id % 2 ?", "object = id / 4 * 4 % 2 ?")},
     {"seq_cst_load_and_store_have_31_bits", intel, "atomic_load_uint_global atomic_store",
      with_prelude("#define atomic_load(p) (atomic_load(p) * 2 / 2)\n"
                   "#define atomic_store(p, v) atomic_store(p, (v) * 2 / 2)")},
     {"init_only_zeroes", intel, "atomic_init_int_global atomic_local_variable",
      bending("atomic_init", "REAL(p, 0)")},
     {"var_init_is_ignored", intel, "atomic_program_scope",
      miscompiling("ATOMIC_VAR_INIT(-42)", "ATOMIC_VAR_INIT(0)")},
     {"test_and_set_is_false_for_a_whole_lane_pair", intel, "atomic_flag_one_winner atomic_flag atomic_flag_lock",
      all_of({bending("atomic_flag_test_and_set_explicit", "REAL(p, v REST) && get_local_id(0) != 1"),
              miscompiling("left = found + 1;", "left = found + 1; if (get_local_id(0) == 1) --*(uint*)object;")})},
     {"merged_add_gives_one_lane_its_neighbours_value", intel,
      "atomic_indivisible_in_group_fetch_add_int_local atomic_indivisible_on_device_fetch_add_int_global "
      "atomic_legacy_in_group_add_int_local",
      bending_each({"atomic_fetch_add_explicit", "atomic_add"},
                   "REAL(p, v REST) - (get_local_id(0) == 64 ? v : 0)")},
     {"legacy_add_is_cached_by_each_group", intel, "atomic_legacy_on_device_add_int_global",
      miscompiling("(shares_with_all ? 0 : 2 * get_group_id(0))", "(shares_with_all ? get_group_id(0) % 2 : 0)"),
      Symptom::warning},
     {"wide_store_is_split_and_half_lost", intel, "atomic_whole_values_ulong_global_on_device",
      bending("atomic_store_explicit", "REAL(p, get_global_id(0) == 70 ? (uint)(v) : v REST)")},
     {"narrow_add_carries_into_its_neighbour", intel, "atomic_neighbours_narrow_global",
      with_prelude("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                   "#define atomic_fetch_add_explicit(p, v, ...) ((size_t)(p) % 16 ? atomic_fetch_add(p, v) : "
                   "atomic_fetch_add((volatile atomic_ulong*)(p), (ulong)(v)))")},
     {"relaxed_fence_discards_a_pending_store", intel, "atomic_fence_both_flags",
      miscompiling("memory_order_relaxed, memory_scope_device);\n  *in_global +=",
                   "memory_order_relaxed, memory_scope_device);\n  (void)")},
     {"barrier_is_merged_with_the_fence_before_it", intel, "atomic_fences_before_barrier",
      miscompiling("}\n  barrier(CLK_LOCAL_MEM_FENCE);\n  out[id] = tile[", "}\n  out[id] = tile[")},
     {"flag_has_one_byte", intel, "atomic_sizeof_flag", miscompiling("sizeof(atomic_flag)", "sizeof(char)")},
     {"preferred_alignment_is_a_size_t", intel, "atomic_preferred_alignment",
      [] { set_device_answer<size_t>(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0); }},
     {"float_macro_without_its_capability",
      {"intel", "deny_float_atomics"},
      "atomic_float_macros_fp32",
      with_prelude("#define __opencl_c_ext_fp32_local_atomic_add 1")},
     {"operators_work_on_atomics", intel, "atomic_reject_addition", accepting_misuse("*object + 1"),
      Symptom::warning}}};

const Faults memory_model_faults{
    "atomics",
    {{"loads_of_one_object_are_swapped", intel, "litmus_corr_local_relaxed litmus_corr_device_relaxed",
      hoisting_loads_above({"r0 = ", "atomic_load"})},
     {"store_is_merged_into_the_old_value", intel,
      "litmus_coww_device_relaxed litmus_corw litmus_cowr litmus_one_order litmus_exchange_and_store "
      "litmus_s_device_acq_rel litmus_2plus2w_device_seq_cst",
      bending("atomic_store_explicit", "REAL(p, atomic_load(p) == 0 && (v) == 1 ? 1 : 3 REST)")},
     {"add_returns_a_cached_value", intel, "litmus_two_adds_device_relaxed",
      miscompiling("as_uint(atomic_fetch_add", "0 * as_uint(atomic_fetch_add")},
     {"load_is_hoisted_above_an_acquire_load", intel,
      "litmus_mp_device_acq_rel litmus_stale_read_device_acq_rel litmus_release_counter_device_acq_rel "
      "litmus_release_sequence_rmw_device_acq_rel litmus_release_sequence_own_device_acq_rel",
      hoisting_loads_above({"atomic_load", "memory_order_acquire"})},
     {"release_store_stays_in_its_cache", intel,
      "litmus_lb_device_acq_rel litmus_wrc_device_acq_rel litmus_isa2_device_acq_rel",
      losing_stores("o == memory_order_release && get_group_id(0) == 1")},
     {"load_is_hoisted_above_an_acquire_fence", intel, "litmus_mp_local_fences litmus_wrc_local_fences",
      hoisting_loads_above({"atomic_work_item_fence", "memory_order_acquire"})},
     {"acquire_fence_needs_a_release_fence", intel, "litmus_mp_device_acquire_fence",
      hoisting_loads_above({"atomic_work_item_fence", "memory_order_acquire", "memory_scope_device"})},
     {"load_is_hoisted_above_read_mem_fence", intel, "litmus_mp_local_write_read_mem_fence",
      hoisting_loads_above({"read_mem_fence"})},
     {"fence_with_both_flags_orders_one_space", intel, "litmus_mp_local_flag_fences",
      hoisting_loads_above({"CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_acquire"})},
     {"local_seq_cst_orders_only_local_memory", intel, "litmus_mp_local_flag_seq_cst",
      hoisting_loads_above({"tile[", "atomic_load", "memory_order_seq_cst"}), Symptom::warning},
     {"load_overtakes_a_local_seq_cst_store", intel, "litmus_sb_local_seq_cst",
      hoisting_loads_above({"tile[", "atomic_store", "memory_order_seq_cst"})},
     {"load_overtakes_a_seq_cst_store", intel, "litmus_sb_device_seq_cst litmus_r_device_seq_cst",
      hoisting_loads_above({"atomic_store", "memory_order_seq_cst"})},
     {"load_overtakes_a_seq_cst_fence", intel, "litmus_sb_device_fences",
      hoisting_loads_above({"atomic_work_item_fence", "memory_order_seq_cst"})},
     {"short_store_is_relaxed", intel, "litmus_sb_device_short_form", hoisting_loads_above({"atomic_store("})},
     {"seq_cst_store_reaches_only_its_group", intel, "litmus_iriw_device_seq_cst",
      losing_stores("o == memory_order_seq_cst && get_group_id(0) == 2")},
     {"widest_scope_is_taken_for_none", intel,
      "litmus_mp_all_devices_scope_acq_rel litmus_isa2_scope_chain_acq_rel",
      all_of({hoisting_loads_above({"memory_order_acquire, memory_scope_all_svm_devices"}),
              losing_stores("o == memory_order_release && get_local_size(0) > 1 && get_group_id(0) == 1")})},
     {"plain_store_before_a_release_is_dead", intel, "litmus_mp_device_acq_rel",
      miscompiling("*(global uint*)&memory[x] = 1u;", "")},
     // This one shows in every shape, whichever the number picks.
     {"loop_of_atomics_loses_its_last_turn", intel, "litmus_generated_0",
      miscompiling("i < first + length;", "i + 1 < first + length;")}}};

}  // namespace
}  // namespace clvet::layer
