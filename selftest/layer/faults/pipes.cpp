#include <bit>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

const Host with_sub_groups{"intel", "supply_sub_group_pipes"};
const Host with_storage{"intel", "mend_pipe_storage"};

/// Defines both forms of a built-in: `plain` with `p` and `at`, and `reserved` with `id` and `index` too.
std::string both_forms(const std::string& builtin, const std::string& plain, const std::string& reserved) {
  return "#define LAYER_PLAIN(p, at) " + plain + "\n#define LAYER_RESERVED(p, id, index, at) " + reserved +
         "\n#define LAYER_FORM(a, b, c, d, form, ...) form\n#define " + builtin +
         "(...) LAYER_FORM(__VA_ARGS__, LAYER_RESERVED, , LAYER_PLAIN, )(__VA_ARGS__)\n";
}

/// `damage` is OpenCL C that gets a `packet` of so many `bytes` after each read for which `strikes` holds.
Plant after_read(const std::string& strikes, const std::string& damage) {
  const auto passed_on = [&](const char* call) {
    return std::string("layer_after_read(") + call + ", (uchar*)(at), sizeof(*(at)), " + strikes + ')';
  };
  return with_prelude(
      std::string(type_test) + "global uint layer_reads;\n" +
      "int layer_after_read(int code, uchar* packet, size_t bytes, bool struck) { if (code == 0 && struck) {" +
      damage + "} return code; }\n" +
      both_forms("read_pipe", passed_on("read_pipe(p, at)"), passed_on("read_pipe(p, id, index, at)")));
}

Plant in_writes(const std::string& plain, const std::string& reserved = "write_pipe(p, id, index, at)") {
  return with_prelude(both_forms("write_pipe", plain, reserved));
}

Plant in_reserved_writes(const std::string& reserved) { return in_writes("write_pipe(p, at)", reserved); }

/// `size` is what a reservation really asks for, in place of `n`.
Plant reserving(const std::string& builtin, const std::string& size) {
  return with_prelude("#define " + builtin + "(p, n) " + builtin + "(p, " + size + ')');
}

/// Such a reservation has one slot. Writes past it are dropped, since a crash would not count as a catch.
void grant_negative_reservations() {
  with_prelude(R"(
global bool layer_has_one_slot;
#define reserve_write_pipe(p, n) reserve_write_pipe(p, (layer_has_one_slot = (int)(n) < 0) ? 1 : (n)))")();
  in_reserved_writes("(layer_has_one_slot && (index) > 0 ? 0 : write_pipe(p, id, index, at))")();
}

const Faults in_kernels{
    "pipes",
    {{"pipe_keeps_64_bytes_of_a_packet", intel, "pipe_readwrite_double pipe_max_packet_size",
      after_read("true", "for (size_t i = 64; i < bytes; ++i) packet[i] = 0;")},
     {"pipe_moves_whole_words_only", intel, "pipe_packet_bytes",
      after_read("sizeof(*(at)) > 4", "for (size_t i = bytes & ~3; i < bytes; ++i) packet[i] = 0;")},
     {"pipe_flushes_denormal_float4", intel, "pipe_convenience_readwrite_float",
      after_read("LAYER_IS(at, float4)",
                 "uint* lane = (uint*)packet; if ((lane[2] & 0x7f800000) == 0) lane[2] &= 1u << 31;")},
     {"pipe_loses_negative_zero_in_double16", intel, "pipe_workgroup_readwrite_double",
      after_read("LAYER_IS(at, double16)", "ulong* lane = (ulong*)packet; if (lane[9] == 1ul << 63) lane[9] = 0;")},
     {"pipe_drops_nan_payload_of_half4", intel, "pipe_readwrite_half",
      after_read("LAYER_IS(at, half4)",
                 "ushort* lane = (ushort*)packet; if ((*lane & 0x7fff) > 0x7c00) *lane = 0x7e00;")},
     {"pipe_swaps_two_lanes_of_uint8", intel, "pipe_readwrite_uint",
      after_read("LAYER_IS(at, uint8)", "uint8* v = (uint8*)packet; (*v).s56 = (*v).s65;")},
     {"pipe_sign_extends_ushort2", intel, "pipe_readwrite_ushort",
      after_read("LAYER_IS(at, ushort2)", "if (packet[1] & 0x80) packet[2] = packet[3] = 0xff;")},
     {"pipe_stores_one_char_too_many", intel, "pipe_convenience_readwrite_char",
      after_read("LAYER_IS(at, char)", "packet[1] = 0;")},
     {"pipe_flips_a_bit_in_every_thousandth_read", with_sub_groups, "pipe_readwrite_int pipe_*readwrite_*",
      after_read("true", "if (atomic_inc(&layer_reads) % 1000 == 999) packet[0] ^= 4;")},
     {"pipe_read_to_local_memory_is_short", intel, "pipe_pointer",
      after_read("__builtin_types_compatible_p(__typeof__(at), local int*)", "packet[bytes - 1] = 0;")},
     {"pipe_read_through_generic_pointer_is_short", intel, "pipe_in_helpers",
      after_read("__builtin_types_compatible_p(__typeof__(at), generic int*)", "packet[bytes - 1] = 0;")},
     {"pipe_read_by_last_item_is_short", intel, "caps_works_pipes",
      after_read("get_global_id(0) > 0 && get_global_id(0) + 1 == get_global_size(0)",
                 "packet[bytes - 1] ^= 0x80;")},
     {"write_pipe_returns_one", intel, "pipe_convenience_readwrite_int",
      in_writes("(write_pipe(p, at) == 0 ? 1 : -1)")},
     {"write_pipe_drops_packets_when_full", intel, "pipe_full pipe_readwrite_errors",
      in_writes("(write_pipe(p, at), 0)")},
     {"read_pipe_succeeds_when_empty", intel, "pipe_empty",
      with_prelude(both_forms("read_pipe", "(read_pipe(p, at), 0)", "read_pipe(p, id, index, at)"))},
     {"reserved_index_has_6_bits", intel,
      "pipe_fifo pipe_reserve_runs pipe_reserve_slot_reuse pipe_reserve_size_from_ids",
      in_reserved_writes("write_pipe(p, id, (index) & 63, at)")},
     {"reserved_index_has_8_bits", intel, "pipe_reserve_runs",
      in_reserved_writes("write_pipe(p, id, (index) & 255, at)")},
     {"reserved_write_spills_into_slot_before", intel, "pipe_order_program",
      in_reserved_writes("((index) == 6 ? write_pipe(p, id, 5, at) : 0, write_pipe(p, id, index, at))")},
     {"reservation_size_is_signed", intel, "pipe_after_refused_write_of", grant_negative_reservations},
     {"reserved_write_returns_its_index", intel, "pipe_reserve_runs_write_item",
      in_reserved_writes("write_pipe(p, id, index, at) + (int)(index)")},
     {"read_reservation_takes_what_there_is", intel, "pipe_after_refused_read_over_stored_item",
      reserving("reserve_read_pipe", "min((uint)(n), get_pipe_num_packets(p))")},
     {"capacity_counts_the_spare_place", intel, "pipe_query_functions",
      with_prelude("#define get_pipe_max_packets(p) (get_pipe_max_packets(p) + 1)")},
     {"reservation_of_many_is_one_short", intel, "pipe_commit_removes_unread",
      reserving("reserve_read_pipe", "(n) - ((n) > 8)")},
     {"work_group_cannot_reserve_one_packet", intel, "pipe_builtins",
      reserving("work_group_reserve_write_pipe", "(n) == 1 ? UINT_MAX : (n)")},
     {"work_group_commit_is_lost_in_2d", intel, "pipe_reserve_in_groups",
      with_prelude("#define work_group_commit_write_pipe(p, id) if (get_work_dim() != 2) "
                   "work_group_commit_write_pipe(p, id)")},
     {"sub_group_reserves_one_more", with_sub_groups, "pipe_subgroup_readwrite_int pipe_subgroups_divergence",
      with_prelude("#define LAYER_SUB_GROUP_COUNT(count) ((count) + 1)")},
     {"only_16_reservations_can_be_open", intel, "pipe_max_active_reservations", with_prelude(R"(
global uint layer_open;
#define reserve_write_pipe(p, n) reserve_write_pipe(p, atomic_inc(&layer_open) >= 16 ? UINT_MAX : (n))
#define commit_write_pipe(p, id) (atomic_dec(&layer_open), commit_write_pipe(p, id)))")},
     {"pipe_position_has_16_bits", with_storage, "pipe_wrap_around_long_life_plain",
      after_read("true", "if (atomic_inc(&layer_reads) == 65536) packet[0] = ~packet[0];")},
     {"pipe_count_is_masked_by_capacity", with_storage, "pipe_wrap_around",
      with_prelude("#define get_pipe_num_packets(p) (get_pipe_num_packets(p) % get_pipe_max_packets(p))")},
     {"pipe_count_has_8_bits", intel, "pipe_query_functions",
      with_prelude("#define get_pipe_num_packets(p) (get_pipe_num_packets(p) & 255)")},
     {"null_reserve_id_is_valid",
      {"intel", "mend_null_reserve_id"},
      "pipe_null_reserve_id",
      with_prelude("#define LAYER_NULL_BITS 0")},
     {"barrier_does_not_order_pipe_accesses", intel, "pipe_order_by_barrier",
      with_prelude("#define work_group_barrier(flags) mem_fence(flags)")},
     {"compiler_takes_read_write_pipes", intel, "pipe_reject_read_write", accepting_misuse("read_write"),
      Symptom::warning},
     {"compiler_commits_at_the_wrong_end", intel, "pipe_reject_wrong_end", accepting_misuse("commit_read_pipe(out"),
      Symptom::warning},
     {"compiler_takes_constant_packets",
      {"intel", "mend_constant_packets"},
      "pipe_reject_constant_pointer",
      accepting_misuse("write_pipe(out, table)"),
      Symptom::warning},
     {"compiler_assigns_pipes", intel, "pipe_reject_as", accepting_misuse("in = other"), Symptom::warning},
     {"compiler_takes_reserve_ids_for_numbers", intel,
      "pipe_reject_reserve_id_at_program_scope pipe_reject_reserve_id_as_kernel_parameter",
      [] {
        accepting_misuse("global reserve_id_t")();
        miscompiling("reserve_id_t id\n", "uint id\n")();
      },
      Symptom::warning}}};

template <class Edit>
Plant in_capacity(Edit edit) {
  return editing_arguments<&Api::clCreatePipe>(
      [=](auto, auto, auto, cl_uint& capacity, auto...) { capacity = edit(capacity); });
}

void repeat_argument_before_the_twelfth() {
  INTERCEPT(clSetKernelArg, [](const auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    static cl_mem before = nullptr;
    if (size != sizeof(cl_mem) || value == nullptr) return next(kernel, index, size, value);
    if (index != 12) before = *static_cast<const cl_mem*>(value);
    return next(kernel, index, size, &before);
  });
}

void refuse_explicit_read_write() {
  editing_arguments<&Api::clCreatePipe>([](auto, cl_mem_flags& flags, auto...) {
    if (flags == CL_MEM_READ_WRITE) flags = CL_MEM_USE_HOST_PTR;
  })();
}

void list_a_terminator() {
  INTERCEPT(clGetPipeInfo,
            [](const auto& next, auto pipe, cl_pipe_info query, size_t room, void* value, size_t* size) {
              return query == CL_PIPE_PROPERTIES ? give(bytes_of(cl_pipe_properties{}), room, value, size)
                                                 : next(pipe, query, room, value, size);
            });
}

const Faults on_the_host{
    "pipes",
    {{"capacity_is_rounded_up_to_a_power_of_two", intel, "pipe_info pipe_full",
      in_capacity([](cl_uint n) { return n == 0 ? n : std::bit_ceil(n); })},
     {"capacity_has_16_bits", intel, "pipe_full", in_capacity([](cl_uint n) { return n & 0xffff; })},
     {"large_pipe_keeps_one_place_empty", intel, "pipe_chain",
      in_capacity([](cl_uint n) { return n > 512 ? n - 1 : n; })},
     {"twelfth_argument_repeats_the_eleventh", intel, "pipe_max_args", repeat_argument_before_the_twelfth},
     {"pipe_refuses_explicit_read_write", intel, "pipe_create_valid_flags", refuse_explicit_read_write},
     {"pipe_ignores_alloc_host_ptr", intel, "pipe_create_bad_flags",
      editing_arguments<&Api::clCreatePipe>(
          [](auto, cl_mem_flags& flags, auto...) { flags &= ~cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}; })},
     {"pipe_takes_empty_properties", intel, "pipe_create_properties",
      editing_arguments<&Api::clCreatePipe>([](auto, auto, auto, auto, const cl_pipe_properties*& list, auto) {
        if (list != nullptr && *list == 0) list = nullptr;
      })},
     {"pipe_without_context_is_a_bad_value",
      {"intel", "hide_loader"},
      "pipe_create_null_context",
      recoding<&Api::clCreatePipe>(CL_INVALID_CONTEXT, CL_INVALID_VALUE)},
     {"bad_pipe_size_is_a_bad_buffer_size", intel, "pipe_create_zero pipe_create_packet_too_large",
      recoding<&Api::clCreatePipe>(CL_INVALID_PIPE_SIZE, CL_INVALID_BUFFER_SIZE)},
     {"absent_pipes_are_a_bad_value", pocl, "pipe_create_unsupported",
      recoding<&Api::clCreatePipe>(CL_INVALID_OPERATION, CL_INVALID_VALUE)},
     {"pipe_calls_itself_a_buffer", intel, "pipe_info",
      editing_answer<&Api::clGetMemObjectInfo, cl_mem_object_type>(
          CL_MEM_TYPE, [](cl_mem, auto& type) { type = CL_MEM_OBJECT_BUFFER; })},
     {"info_of_no_pipe_is_a_bad_value", pocl, "pipe_info_of_other",
      recoding<&Api::clGetPipeInfo>(CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE)},
     {"pipe_info_overruns_a_short_destination", intel, "pipe_info_bad_values",
      editing_arguments<&Api::clGetPipeInfo>(
          [](auto, auto, size_t& room, auto...) { room = std::max<size_t>(room, 4); })},
     {"pipe_without_properties_lists_a_terminator", intel, "pipe_info_properties", list_a_terminator},
     {"only_8_pipe_arguments_are_allowed", intel, "pipe_max_args",
      [] { set_device_answer<cl_uint>(CL_DEVICE_MAX_PIPE_ARGS, 8); }},
     {"pipe_argument_may_be_null_before_3_1",
      {"intel", "disguise=2.0;mend_pipe_argument_code"},
      "pipe_set_arg_to",
      recoding<&Api::clSetKernelArg>(CL_INVALID_ARG_VALUE, CL_SUCCESS),
      Symptom::warning},
     {"host_may_write_to_a_pipe", intel, "pipe_no_host_access",
      recoding<&Api::clEnqueueWriteBuffer>(CL_INVALID_OPERATION, CL_SUCCESS)},
     {"argument_info_lacks_the_pipe_bit", intel, "pipe_arg_info",
      editing_answer<&Api::clGetKernelArgInfo, cl_bitfield>(
          CL_KERNEL_ARG_TYPE_QUALIFIER,
          [](cl_kernel, auto& bits) { bits &= ~cl_bitfield{CL_KERNEL_ARG_TYPE_PIPE}; })},
     {"pipe_argument_may_be_too_long", intel, "pipe_set_arg_size",
      editing_arguments<&Api::clSetKernelArg>([](auto, auto, size_t& size, const void* value) {
        if (value != nullptr) size = std::min(size, sizeof(cl_mem));
      })},
     {"pipe_argument_may_be_null",
      {"intel", "mend_pipe_argument_code"},
      "pipe_set_arg_to",
      recoding<&Api::clSetKernelArg>(CL_INVALID_ARG_VALUE, CL_SUCCESS)}}};

}  // namespace
}  // namespace clvet::layer
