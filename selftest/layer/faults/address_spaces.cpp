// A layer cannot reach a compiler's own handling of pointers, so most of these edit the source to what a compiler
// with the fault would make of it.

#include <map>
#include <regex>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

/// No driver at hand tells the spaces apart, so these ask the kernel's own record of where `p` points.
const Behaviour strict_conversions{"mend_to_other_space", [](const std::string&) {
                                     edit_source([](std::string source) {
                                       source = replaced(source, "to_global(p) == 0", "!(p_space == GLOBAL)");
                                       source = replaced(source, "to_local(p) == 0", "!(p_space == LOCAL)");
                                       return replaced(source, "to_private(p) == 0", "!(p_space == PRIVATE)");
                                     });
                                   }};

const Behaviour both_fences{"mend_get_fence", [](const std::string&) {
                              add_prelude(R"(
#ifndef get_fence
#define get_fence(pointer) (CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#endif)");
                            }};

Plant rewriting(const std::string& pattern, const std::string& replacement) {
  return [=] {
    edit_source([expression = std::regex(pattern), replacement](const std::string& source) {
      return std::regex_replace(source, expression, replacement);
    });
  };
}

Plant fence_is(const std::string& flags) {
  return with_prelude("#undef get_fence\n#define get_fence(pointer) (" + flags + ')');
}

cl_program program_of(cl_kernel kernel) {
  return answer_of<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
}

/// Another program from the same source, whose variables have their initial values.
cl_program rebuilt(cl_program program) {
  const std::string source = source_of(program);
  const char* text = source.c_str();
  const cl_context context = answer_of<cl_context>(driver().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  const cl_program twin = driver().clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  driver().clBuildProgram(twin, 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr);
  return twin;
}

/// A kernel that `is_apart` picks gets variables of its own, as if its program had been loaded again.
Plant reloading_for(bool (*is_apart)(cl_program program, const std::string& kernel)) {
  return [=] {
    INTERCEPT(clCreateKernel, [=](const auto& next, cl_program program, const char* name, cl_int* code) {
      return next(is_apart(program, name) ? rebuilt(program) : program, name, code);
    });
  };
}

bool is_made_again(cl_program program, const std::string& kernel) {
  static std::map<std::pair<cl_program, std::string>, int> made;
  // The reference keeps a later program from getting the same address.
  driver().clRetainProgram(program);
  return ++made[{program, kernel}] > 1;
}

bool is_not_the_first_name(cl_program program, const std::string& kernel) {
  static std::map<cl_program, std::string> first;
  driver().clRetainProgram(program);
  return first.emplace(program, kernel).first->second != kernel;
}

void clone_from_new_program() {
  INTERCEPT(clCloneKernel, [](const auto&, cl_kernel kernel, cl_int* code) {
    const std::string signature = signature_of(kernel);
    const std::string name = signature.substr(5, signature.find('(') - 5);
    return driver().clCreateKernel(rebuilt(program_of(kernel)), name.c_str(), code);
  });
}

/// Kernels of equal source in one context all come from the first such program.
void cache_programs_by_source() {
  INTERCEPT(clCreateKernel, [](const auto& next, cl_program program, const char* name, cl_int* code) {
    static std::map<std::pair<cl_context, std::string>, cl_program> cache;
    driver().clRetainProgram(program);
    const cl_context context = answer_of<cl_context>(driver().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    return next(cache.emplace(std::pair(context, source_of(program)), program).first->second, name, code);
  });
}

void cache_links() {
  INTERCEPT(clLinkProgram, [](const auto& next, cl_context context, cl_uint devices, auto list, auto options,
                              cl_uint count, const cl_program* units, auto notify, auto data, cl_int* code) {
    static std::map<cl_program, cl_program> cache;
    driver().clRetainProgram(units[0]);
    cl_program& linked = cache[units[0]];
    if (linked == nullptr) linked = next(context, devices, list, options, count, units, notify, data, code);
    if (linked != nullptr) *code = driver().clRetainProgram(linked);
    return linked;
  });
}

const Faults faults{
    "address_spaces",
    {{"generic_local_pointer_has_8_bit_index", intel, "generic_in_group_largest",
      miscompiling("p = in_local;", "p = tile + (in_local - tile) % 256;")},
     {"generic_space_is_taken_from_the_first_lane", intel,
      "generic_variable_gentype_int_x1_per_item generic_callee_inlined_per_item generic_library_function_objects "
      "generic_from_binary_per_item generic_packet_written_per_item generic_kept_in_local_memory_per_item",
      miscompiling("if (p_space == LOCAL) p =", "if (choices[4 * (id & ~3u) + 3] / 3 == LOCAL) p =")},
     {"generic_pointers_are_assumed_not_to_alias", intel, "generic_callee_not_inlined_per_item",
      rewriting(R"(b\[j\] = in\[id\];(\s*)out\[id\] = a\[j\];)", "out[id] = a[j];$1b[j] = in[id];")},
     {"generic_switch_merges_local_into_private", intel, "generic_chosen_by_switch_per_item",
      miscompiling("case LOCAL: a = in_local; break;", "")},
     {"generic_cast_to_local_has_8_bit_index", intel, "generic_casting_to_named_per_item",
      miscompiling("(local int*)p;", "tile + (uchar)(((local int*)p - tile) * 4) / 4;")},
     {"generic_pointer_copy_misses_last_element", intel, "generic_stored_in_array_per_item",
      miscompiling("n % 2 ? p + n / 2 : q + n / 2", "n % 2 ? p + n / 2 : (n == 6 ? p : q) + n / 2")},
     {"generic_swap_in_loop_loses_a_copy", intel,
      "generic_moved_by_swapping_in_loop_per_item generic_across_barrier_in_loop_per_item",
      miscompiling("b = held;", "b = a;")},
     {"generic_private_pointer_is_stale_after_barrier", intel, "generic_across_barrier_once_per_item",
      rewriting(R"((\w+) \*a = p, \*b = q;(\s*barrier))",
                "$1 stale[4] = {0}; $1 *a = p_space == PRIVATE ? stale : p, *b = q;$2")},
     {"generic_store_to_local_is_lost_in_callee", intel, "generic_exchange",
      miscompiling("{ *to = value; }", "{ *to = get_group_id(0) % 2 ? 0 : value; }")},
     {"to_private_always_fails", intel, "generic_to_address_space_plain_per_item",
      miscompiling("= to_private(p)", "= 0")},
     {"to_local_accepts_any_pointer",
      {"intel", "mend_to_other_space"},
      "generic_to_other_space_local",
      miscompiling("p_space == LOCAL || ", "p_space == LOCAL || (local uint*)p == 0 && "),
      Symptom::warning},
     {"get_fence_is_always_local", intel, "generic_get_fence_global_flag_per_item",
      fence_is("CLK_LOCAL_MEM_FENCE")},
     {"get_fence_is_always_global",
      {"intel", "mend_get_fence"},
      "generic_get_fence_local_flag_per_item",
      fence_is("CLK_GLOBAL_MEM_FENCE")},
     {"get_fence_has_a_stray_bit", intel, "generic_get_fence_valid_flags_per_item", fence_is("0x103")},
     {"null_local_pointer_gets_the_base_added", intel, "generic_null_from_local_per_item",
      rewriting(R"((\? 0 : in_local;\s*uint\* volatile converted = )named)", "$1named ? named : tile")},
     {"first_local_object_is_taken_for_null", intel, "generic_null_is_no_object_per_item",
      miscompiling("volatile kept = p;", "volatile kept = p_space == LOCAL && in_local == tile ? NULL : p;")},
     {"generic_comparison_ignores_low_bits", intel, "generic_compare_pointers_with_generic_per_item",
      miscompiling("{ return a == b; }", "{ return (size_t)a / 4 == (size_t)b / 4; }")},
     {"generic_frexp_stores_nothing_in_private_memory", intel, "generic_math_frexp_float_x1_per_item",
      miscompiling("frexp(x, p + i)",
                   "p_space == PRIVATE ? frexp(x, (__typeof__(in_private)){0}) : frexp(x, p + i)")},
     {"generic_remquo_drops_the_sign_of_its_quotient", intel, "generic_math_remquo_float_x1_per_item",
      miscompiling("(2), p + i);", "(2), p + i); p[i] = max(p[i], -p[i]);")},
     {"generic_vload3_has_a_stride_of_4", intel, "generic_vload_vstore_uchar_x3",
      miscompiling("vload3(i % 2, p + 1)", "vload3(0, p + 1 + i % 2 * 4)")},
     {"generic_vstore_half_rtn_rounds_to_zero", intel, "generic_half_packed_float_x2",
      miscompiling("_rtn(", "_rtz(")},
     {"generic_local_expected_value_is_not_updated", intel, "generic_atomics_operations_per_item",
      miscompiling("weak_explicit(object, p + i,",
                   "weak_explicit(object, p_space == LOCAL ? (uint[]){p[i]} : p + i,")},
     {"generic_fetch_add_returns_the_new_value", intel, "generic_atomics_shared",
      miscompiling("return atomic_fetch_add_explicit(counter", "return 1 + atomic_fetch_add_explicit(counter")},
     {"generic_pointer_to_local_variable_has_no_offset", intel, "generic_ptr_to_local_variable",
      miscompiling("q_space == LOCAL ? (uint*)object", "q_space == LOCAL ? (uint*)declared")},
     {"generic_event_list_loses_a_copy", intel, "generic_event_list",
      miscompiling("copies[n] = async_work_group_copy(tile + n * items,",
                   "copies[n] = async_work_group_copy(tile,")},
     {"generic_converts_to_named_implicitly", intel, "generic_reject_implicit_generic_to_global",
      accepting_misuse("converted = in_generic")},
     {"generic_casts_to_constant", intel, "generic_reject_cast_generic_to_constant",
      accepting_misuse("(constant int*)in_generic")},
     {"disjoint_pointers_compare", intel, "generic_reject_mixed_comparison",
      accepting_misuse("in_global == in_local")},
     {"kernel_takes_a_generic_pointer", intel, "generic_reject_kernel_parameter_unqualified",
      accepting_misuse("MISUSE\nint* p")},
     {"language_1_2_has_the_2_0_spaces", intel, "generic_absent_global_in_1_2 globals_absent_global_in_1_2",
      building_with([](const std::string& options) { return replaced(options, "CL1.2", "CL2.0"); })},

     {"global_in_function_is_not_cleared", intel, "globals_zero_int_x1",
      rewriting(R"((static global \w+ inner);)", "$1 = {1};")},
     {"global_negative_zero_is_put_with_the_zeros", intel, "globals_initialised_double_x16",
      miscompiling(")-0x0p", ")0x0p")},
     {"global_designator_is_ignored", intel, "globals_initialiser_aggregates", miscompiling("[299] = 3", "3")},
     {"global_relocation_drops_its_addend", intel, "globals_pointer_into_aggregate",
      miscompiling("table + 3, &", "table, &")},
     {"global_is_aligned_to_16_at_most", intel, "globals_aligned_by_attribute",
      rewriting(R"(low_bits\((\w+)\) % 64)", "low_bits((global char*)$1 + 16) % 64")},
     {"globals_are_copied_for_each_kernel_name", intel,
      "globals_persist_across_kernels globals_keep_short globals_static_same_names globals_alias_initialised "
      "globals_atomic_two_queues globals_address_in_buffer",
      reloading_for(is_not_the_first_name)},
     {"globals_start_again_for_a_new_kernel_object", intel, "globals_persist_without_kernels",
      reloading_for(is_made_again)},
     {"globals_are_copied_for_a_clone", intel, "globals_persist_for_clones", clone_from_new_program},
     {"globals_are_shared_by_equal_sources", intel, "globals_separate_same_source", cache_programs_by_source},
     {"globals_are_shared_by_equal_links", intel, "globals_linked_twice", cache_links},
     {"global_past_the_256th_shares_a_slot", intel, "globals_many",
      rewriting(R"((\w*v)256 = data)", "$010 = data")},
     {"static_in_inlined_function_is_automatic", intel, "globals_static_same_names",
      miscompiling("static uint n = 5;", "uint n = 5;")},
     {"extern_declaration_defines_a_variable", intel, "globals_link_extern_objects",
      rewriting(R"(extern global (uint \w*shared;))", "\n#if UNIT == 1\nstatic $1\n#else\nextern $1\n#endif\n")},
     {"global_is_read_before_the_barrier", intel, "globals_across_barrier",
      rewriting(R"((\w*values\[group \* items \+ item\] = .*;)\s*barrier.*\s*(out.*;))",
                "$2 barrier(CLK_GLOBAL_MEM_FENCE); $1")},
     {"global_svm_pointer_is_one_element_low", intel, "globals_hold_svm_pointer",
      miscompiling("kept.data = data;", "kept.data = data - 1;")},
     {"global_size_limit_is_64000", intel, "globals_size_limit",
      [] { set_device_answer<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 64000); }},
     {"global_index_has_15_bits", intel, "globals_large_up_to_64_kb",
      miscompiling("cleared[n]", "cleared[n % 32768]")},
     {"global_total_leaves_out_cleared_variables", intel, "globals_total_size_large",
      editing_answer<&Api::clGetProgramBuildInfo, size_t>(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                                          [](cl_program, size_t& bytes) { bytes /= 2; })},
     {"global_takes_a_run_time_initialiser", intel, "globals_reject_initialiser_from_variable",
      accepting_misuse("a = 1; global int")}}};

}  // namespace
}  // namespace clvet::layer
