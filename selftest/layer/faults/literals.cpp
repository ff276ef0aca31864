// Built-ins that are wrong only with a literal argument, only with a run-time one, or only in some places.

#include "selftest/layer/faults/narrowing.hpp"

namespace clvet::layer {
namespace {

/// The argument as it is at run time, and converted to `type` if it is a literal.
std::string literal_as(const std::string& type, const std::string& argument) {
  return "(__builtin_constant_p(" + argument + ") ? (__typeof__(" + argument + "))(" + type + ")(" + argument +
         ") : (" + argument + "))";
}

/// `call` gives `value` from each line that starts with `text` up to the next kernel.
Plant from_line(const std::string& text, const std::string& call, const std::string& value) {
  return [=] {
    edit_source([=](const std::string& source) {
      const std::string name = call.substr(0, call.find('('));
      return replaced(replaced(source, "\nkernel void", "\n#undef " + name + "\nkernel void"), '\n' + text,
                      "\n#define " + call + " (" + value + ")\n" + text);
    });
  };
}

const std::string helper = "__attribute__((noinline))";

const DefaultTierFaults of_barriers{
    "barriers",
    {{"group_id_in_z_is_lost_after_a_barrier", intel, "ndrange_asked_after_barriers_1_1",
      from_line("  barrier(CLK_GLOBAL_MEM_FENCE)", "get_group_id(d)", "(d) == 2 ? 0 : get_group_id(d)")},
     {"global_id_in_a_helper_lacks_the_offset", intel, "ndrange_asked_in_helper_1_1",
      from_line(helper, "get_global_id(d)", "get_global_id(d) - get_global_offset(d)")},
     {"enqueued_size_in_a_loop_is_the_local_size", intel, "ndrange_asked_in_loop_2_0",
      from_line("  for (", "get_enqueued_local_size(d)", "get_local_size(d)")},
     {"literal_dimension_2_has_one_group", intel, "ndrange_asked_in_called_kernel_1_1",
      replacing("get_num_groups(d)", "#d[0] == '2' ? 1 : get_num_groups(d)")},
     {"barrier_with_run_time_flags_does_nothing", intel, "barrier_run_time_flags",
      with_prelude("#define barrier(flags) do { if (__builtin_constant_p(flags)) barrier(flags); } while (0)")}}};

const DefaultTierFaults of_pipes{
    "pipes",
    {{"literal_reservation_has_16_bits", intel, "pipe_literal_reservation_item",
      replacing("reserve_read_pipe(p, n)", "reserve_read_pipe(p, " + literal_as("ushort", "n") + ')')}}};

const DefaultTierFaults of_async_copies{
    "async_copy",
    {{"literal_stride_has_16_bits", intel, "async_literal_global_to_local_stride",
      replacing("async_work_group_strided_copy(to, from, count, stride, event)",
                "async_work_group_strided_copy(to, from, count, " + literal_as("ushort", "stride") + ", event)")},
     {"wait_with_a_run_time_count_does_nothing",
      {"intel", "supply_copies"},
      "async_run_time_list",
      with_prelude("#define LAYER_WAIT(count) if (__builtin_constant_p(count)) barrier(3)")}}};

const DefaultTierFaults of_atomics{
    "atomics",
    {{"literal_operand_of_atomic_add_has_16_bits", intel, "atomic_add_int_global_wide_constants",
      replacing("atomic_add(p, v)", "atomic_add(p, " + literal_as("short", "v") + ')')},
     {"cmpxchg_with_literal_0_always_swaps", intel, "atomic_cmpxchg_int_global_wide_constants",
      replacing("atomic_cmpxchg(p, old, v)",
                "__builtin_constant_p(old) && (old) == 0 ? atomic_xchg(p, v) : atomic_cmpxchg(p, old, v)")},
     {"fetch_or_with_a_run_time_scope_only_loads", intel, "atomic_fetch_or_int_global_run_time_scope",
      replacing("atomic_fetch_or_explicit(p, v, order, scope)",
                "atomic_fetch_or_explicit(p, __builtin_constant_p(scope) ? (v) : 0, order, scope)")}}};

const DefaultTierFaults of_collectives{
    "collectives",
    {{"literal_broadcast_id_has_8_bits", intel, "work_group_broadcast_1d_wide_constant_id",
      replacing("work_group_broadcast(x, id)", "work_group_broadcast(x, " + literal_as("uchar", "id") + ')')},
     {"vote_on_literal_0_is_true", intel, "work_group_any_literal_0",
      replacing("work_group_any(x)", "__builtin_constant_p(x) || work_group_any(x)")},
     {"sub_group_id_in_a_helper_is_0", intel, "sub_group_asked_in_helpers",
      from_line(helper, "get_sub_group_id()", "0")}}};

const DefaultTierFaults of_address_spaces{
    "address_spaces",
    {{"literal_offset_of_vload_has_16_bits", intel, "generic_literal_offset_uint",
      replacing("vload4(offset, p)", "vload4(" + literal_as("ushort", "offset") + ", p)")}}};

}  // namespace
}  // namespace clvet::layer
