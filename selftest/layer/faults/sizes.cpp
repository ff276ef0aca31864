// Counts, sizes and offsets that lose their high bits, or go wrong at the device's own limit.

#include <cstring>

#include "selftest/layer/faults/narrowing.hpp"

namespace clvet::layer {
namespace {

template <size_t index, int bits>
void narrow_group_count(Dimension& dimension) {
  if (dimension.index == index && dimension.local != 0 && dimension.global / dimension.local >> bits != 0)
    dimension.global = low_bits(dimension.global / dimension.local, bits) * dimension.local;
}

const DefaultTierFaults of_barriers{
    "barriers",
    {{"group_count_has_24_bits", intel, "ndrange_many_groups_in_x", editing_launches(narrow_group_count<0, 24>)},
     {"group_count_in_z_has_16_bits", intel, "ndrange_many_groups_in_z",
      editing_launches(narrow_group_count<2, 16>)},
     {"global_id_is_made_with_a_24_bit_multiply", intel, "ndrange_many_items",
      replacing("get_global_id(d)",
                "(get_group_id(d) * get_local_size(d) & 0xffffff) + get_local_id(d) + get_global_offset(d)")},
     {"global_size_has_32_bits", intel, "ndrange_vast_in_x",
      editing_launches([](Dimension& dimension) { dimension.global = low_bits(dimension.global, 32); })},
     {"global_offset_has_32_bits", intel, "ndrange_far_offset_groups_of_one",
      editing_launches([](Dimension& dimension) { dimension.offset = low_bits(dimension.offset, 32); })},
     {"barrier_is_elided_past_65536_groups", intel, "barrier_many_groups",
      with_prelude("#define barrier(flags) do { if (get_group_id(0) < 65536) barrier(flags); } while (0)")},
     {"loop_with_barriers_has_a_16_bit_count", intel, "barrier_many_passes",
      miscompiling("pass < passes", "pass < (ushort)passes")},
     {"private_index_has_8_bits_after_a_barrier", intel, "barrier_private_array",
      miscompiling("+ kept[", "+ kept[255 & ")},
     {"large_local_arguments_are_rounded_down", pocl, "barrier_all_local_memory_five_arguments",
      editing_arguments<&Api::clSetKernelArg>([](auto, auto, size_t& size, const void* value) {
        if (value == nullptr && size > 32768) size &= ~size_t{4095};
      })},
     {"excess_local_memory_is_an_invalid_value", intel, "barrier_excess_local_memory",
      recoding<&Api::clEnqueueNDRangeKernel>(CL_OUT_OF_RESOURCES, CL_INVALID_VALUE)}}};

void narrow_sub_buffer_origins() {
  INTERCEPT(clCreateSubBuffer,
            [](const auto& next, auto parent, auto flags, auto type, const void* info, cl_int* code) {
              if (info == nullptr) return next(parent, flags, type, info, code);
              cl_buffer_region region = *static_cast<const cl_buffer_region*>(info);
              region.origin = low_bits(region.origin, 32);
              return next(parent, flags, type, &region, code);
            });
}

void refuse_the_largest_buffer() {
  editing_arguments<&Api::clCreateBuffer>([](cl_context context, auto, size_t& size, auto...) {
    const auto device = answer_of<cl_device_id>(driver().clGetContextInfo, context, CL_CONTEXT_DEVICES);
    if (device != nullptr &&
        size == answer_of<cl_ulong>(driver().clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE))
      size = 0;
  })();
}

/// A read empties the ring.
void overflow_the_ring_of_commands() {
  static size_t pending = 0;
  editing_arguments<&Api::clEnqueueReadBuffer>([](auto...) { pending = 0; })();
  editing_arguments<&Api::clEnqueueCopyBuffer>([](auto, auto, auto, size_t& from, auto...) {
    if (++pending == 65536) from += 2;
  })();
}

template <int bits>
void narrow_list(cl_command_queue /*queue*/, WaitList& waits) {
  waits.resize(low_bits(waits.size(), bits));
}

const DefaultTierFaults of_pipelining{
    "pipelining",
    {{"write_offset_has_32_bits", intel, "buffer_far_offset_write", narrowing<&Api::clEnqueueWriteBuffer, 3>(32)},
     {"map_offset_has_31_bits", intel, "buffer_far_offset_map_read", narrowing<&Api::clEnqueueMapBuffer, 4>(31)},
     {"sub_buffer_origin_has_32_bits", intel, "buffer_far_offset_kernel_to_sub_buffer", narrow_sub_buffer_origins},
     {"largest_buffer_is_refused", intel, "buffer_far_offset_read", refuse_the_largest_buffer},
     {"buffer_size_is_reported_in_32_bits", intel, "subbuffer_far_info",
      editing_answer<&Api::clGetMemObjectInfo, size_t>(CL_MEM_SIZE,
                                                       [](auto, size_t& size) { size = low_bits(size, 32); })},
     {"copy_size_has_24_bits", intel, "buffer_many_bytes_copy_to", narrowing<&Api::clEnqueueCopyBuffer, 5>(24)},
     {"fill_size_has_28_bits", intel, "buffer_far_length", narrowing<&Api::clEnqueueFillBuffer, 5>(28)},
     {"rectangle_height_has_16_bits", intel, "buffer_long_rectangle_copy_rectangle_to",
      editing_triple<&Api::clEnqueueCopyBufferRect, 5>(
          [](Triple& region) { region[1] = low_bits(region[1], 16); })},
     {"rectangle_slice_pitch_has_32_bits", intel, "buffer_far_rectangle_read_rectangle",
      narrowing<&Api::clEnqueueReadBufferRect, 7>(32)},
     {"wait_list_length_has_8_bits", intel, "queue_many_events_read",
      editing_waits<&Api::clEnqueueReadBuffer>(narrow_list<8>)},
     {"host_waits_for_16_bits_of_events", intel, "queue_many_joined_by_host",
      narrowing<&Api::clWaitForEvents, 0>(16)},
     {"ring_of_commands_has_16_bits", intel, "queue_many_pending", overflow_the_ring_of_commands}}};

const DefaultTierFaults of_pipes{
    "pipes",
    {{"pipe_capacity_has_20_bits", intel, "pipe_many_packets_plain", narrowing<&Api::clCreatePipe, 3>(20)},
     {"reserved_slot_has_24_bits", intel, "pipe_far_slots_item_uchar_past_24_bits",
      miscompiling("reservation, slots[i],", "reservation, slots[i] & 0xffffff,")},
     {"read_slot_has_26_bits",
      {"intel", "answer=0x1010:134217728;answer=0x101f:536870912"},
      "pipe_far_slots_item_uchar_largest",
      miscompiling("read_pipe(packets, reservation, slots[i]",
                   "read_pipe(packets, reservation, slots[i] & 0x3ffffff"),
      Symptom::warning},
     {"packet_count_has_24_bits", intel, "pipe_query_many_packets",
      replacing("get_pipe_num_packets(p)", "get_pipe_num_packets(p) & 0xffffff")}}};

const DefaultTierFaults of_async_copies{
    "async_copy",
    {{"copy_stride_has_32_bits", intel, "async_far_offset_global_to_local_strided_uchar",
      replacing("async_work_group_strided_copy(to, from, count, stride, event)",
                "async_work_group_strided_copy(to, from, count, (uint)(stride), event)")}}};

const DefaultTierFaults of_atomics{"atomics",
                                   {{"atomic_offset_has_32_bits", intel, "atomic_far_object_c11_global",
                                     miscompiling("(&objects[at], ", "(&objects[at & 0x3fffffff], ")}}};

const DefaultTierFaults of_collectives{
    "collectives",
    {{"scan_scratch_has_65536_groups", intel, "work_group_range_many_groups",
      replacing("work_group_scan_exclusive_add(x)",
                "work_group_scan_exclusive_add(get_group_id(0) < 65536 ? (x) : 0)")}}};

const DefaultTierFaults of_address_spaces{"address_spaces",
                                          {{"generic_offset_has_32_bits", intel, "generic_far_pointer_global",
                                            miscompiling("base + 4 * ", "base + 4 * (uint)")}}};

/// Only the newest allocation is known.
void narrow_offsets_of_svm_fills() {
  static char* start = nullptr;
  static size_t bytes = 0;
  INTERCEPT(clSVMAlloc, [](const auto& next, auto context, auto flags, size_t size, auto alignment) -> void* {
    bytes = size;
    return start = static_cast<char*>(next(context, flags, size, alignment));
  });
  editing_arguments<&Api::clEnqueueSVMMemFill>([](auto, void*& target, auto...) {
    const size_t offset = reinterpret_cast<uintptr_t>(target) - reinterpret_cast<uintptr_t>(start);
    if (offset < bytes) target = start + low_bits(offset, 32);
  })();
}

const DefaultTierFaults of_svm{
    "svm",
    {{"svm_fill_size_has_24_bits", intel, "svm_many_bytes_coarse_fill",
      narrowing<&Api::clEnqueueSVMMemFill, 4>(24)},
     {"svm_fill_offset_has_32_bits", intel, "svm_largest_allocation_coarse", narrow_offsets_of_svm_fills}}};

const DefaultTierFaults of_device_enqueue{
    "device_enqueue",
    {{"child_offset_has_32_bits", intel, "enqueue_range_far_offset",
      miscompiling("ndrange_1D(offsets[0], ", "ndrange_1D((uint)offsets[0], ")},
     {"child_size_has_20_bits", intel, "enqueue_range_many_groups",
      miscompiling(", sizes[0], ", ", sizes[0] & 0xfffff, ")},
     {"child_wait_list_has_8_bits", intel, "enqueue_many_events_kernel",
      miscompiling("? 1 : count, ", "? 1 : count & 255, ")}}};

const DefaultTierFaults of_images{
    "images",
    {{"image_host_pitch_has_16_bits", intel, "image_region_read_2d", narrowing<&Api::clEnqueueReadImage, 5>(16)},
     {"image_fill_stops_at_16_mb", intel, "image_many_bytes_fill",
      editing_triple<&Api::clEnqueueFillImage, 4>([](Triple& region) {
        if (region[0] != 0) region[1] = std::min(region[1], std::max<size_t>(1, (1 << 22) / region[0]));
      })},
     {"image_copy_offset_has_32_bits", intel, "image_far_offset_to_buffer",
      narrowing<&Api::clEnqueueCopyImageToBuffer, 5>(32)},
     {"image_write_layer_has_8_bits", intel, "image_far_pixels",
      editing_triple<&Api::clEnqueueWriteImage, 3>([](Triple& origin) { origin[2] = low_bits(origin[2], 8); })}}};

/// What an argument of this index has from byte `kept(index)` on is lost.
Plant keeping_of_values(size_t (*kept)(cl_uint index)) {
  return [=] {
    INTERCEPT(clSetKernelArg,
              [=](const auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
                if (value == nullptr || size == sizeof(cl_mem)) return next(kernel, index, size, value);
                std::vector<char> bytes(size);
                std::memcpy(bytes.data(), value, std::min(size, kept(index)));
                return next(kernel, index, size, bytes.data());
              });
  };
}

const DefaultTierFaults of_versions{
    "versions",
    {{"argument_index_has_7_bits", intel, "version_most_arguments_values",
      keeping_of_values([](cl_uint index) -> size_t { return index < 128 ? SIZE_MAX : 0; })},
     {"argument_keeps_1024_bytes", intel, "version_largest_argument",
      keeping_of_values([](cl_uint) -> size_t { return 1024; })},
     {"constant_offset_has_16_bits", intel, "version_largest_constant_buffer",
      miscompiling("= table[places", "= table[(ushort)places")},
     {"group_depth_is_at_most_64", intel, "version_longest_group", editing_launches([](Dimension& dimension) {
        if (dimension.index == 2 && dimension.local % 64 == 0)
          dimension.local = std::min<size_t>(dimension.local, 64);
      })}}};

void cut_kernel_names() {
  INTERCEPT(clCreateKernel, [](const auto& next, cl_program program, const char* name, cl_int* code) {
    return next(program, name == nullptr ? name : std::string(name).substr(0, 255).c_str(), code);
  });
}

const DefaultTierFaults of_programs{
    "programs",
    {{"string_count_has_16_bits", intel, "program_long_list_of_strings",
      narrowing<&Api::clCreateProgramWithSource, 1>(16)},
     {"options_end_after_4_kib", intel, "program_long_options",
      building_with([](const std::string& options) { return options.substr(0, options.find(" -", 4096)); })},
     {"kernel_name_has_255_characters", intel, "kernel_long_name", cut_kernel_names, Symptom::warning}}};

}  // namespace
}  // namespace clvet::layer
