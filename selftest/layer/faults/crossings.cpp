// One kind of command on one kind of memory or queue, one kind of argument, or one deprecated call goes wrong.

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

bool has_flag(cl_mem memory, cl_mem_flags flag) {
  return (answer_of<cl_mem_flags>(driver().clGetMemObjectInfo, memory, CL_MEM_FLAGS) & flag) != 0;
}

bool is_sub_buffer(cl_mem memory) {
  return answer_of<size_t>(driver().clGetMemObjectInfo, memory, CL_MEM_OFFSET) != 0;
}

cl_mem_object_type type_of(cl_mem memory) {
  return answer_of<cl_mem_object_type>(driver().clGetMemObjectInfo, memory, CL_MEM_TYPE);
}

bool is_out_of_order(cl_command_queue queue) {
  return (answer_of<cl_bitfield>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

void lose_coordinate(const size_t*& origin, size_t dimension) {
  thread_local std::array<size_t, 3> edited;
  std::copy_n(origin, 3, edited.begin());
  edited[dimension] = 0;
  origin = edited.data();
}

void drop_if_out_of_order(cl_command_queue queue, WaitList& waits) {
  if (is_out_of_order(queue)) waits.clear();
}

const auto never_blocking = [](auto, auto, cl_bool& blocks, auto...) { blocks = CL_FALSE; };

void drop_waits_of_copies_into_sub_buffers() {
  editing_arguments<&Api::clEnqueueCopyBuffer>(
      [](cl_command_queue queue, auto, cl_mem to, auto, auto, auto, cl_uint& count, const cl_event*& list, auto) {
        if (!is_sub_buffer(to) || !is_out_of_order(queue)) return;
        count = 0;
        list = nullptr;
      })();
}

void lose_svm_fills_without_events() {
  INTERCEPT(clEnqueueSVMMemFill, [](const auto& next, auto... args) {
    return std::get<cl_event*>(std::tuple(args...)) == nullptr ? only_pretend(args...) : next(args...);
  });
}

void mark_only_the_moment() {
  INTERCEPT(clEnqueueMarker, [](const auto&, cl_command_queue queue, cl_event* event) {
    *event = driver().clCreateUserEvent(
        answer_of<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), nullptr);
    return driver().clSetUserEventStatus(*event, CL_COMPLETE);
  });
}

void refuse_interleaved_rectangles() {
  INTERCEPT(clEnqueueCopyBufferRect, [](const auto& next, auto queue, cl_mem from, cl_mem to, const size_t* source,
                                        const size_t* target, auto... rest) {
    return from == to && source[2] == target[2] ? CL_MEM_COPY_OVERLAP
                                                : next(queue, from, to, source, target, rest...);
  });
}

/// Values of `size` bytes or more arrive with zeros after the first `kept`.
Plant cutting_values(size_t size, size_t kept) {
  return editing_arguments<&Api::clSetKernelArg>([=](auto, auto, size_t given, const void*& value) {
    if (value == nullptr || given < size) return;
    thread_local std::vector<char> cut;
    cut.assign(given, 0);
    std::memcpy(cut.data(), value, kept);
    value = cut.data();
  });
}

void skip_values_that_start_alike() {
  static std::map<std::pair<cl_kernel, cl_uint>, cl_ulong> starts;
  INTERCEPT(clSetKernelArg, [](const auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (value == nullptr || size <= sizeof(cl_ulong)) return next(kernel, index, size, value);
    cl_ulong start = 0;
    std::memcpy(&start, value, sizeof start);
    return std::exchange(starts[{kernel, index}], start) == start ? CL_SUCCESS : next(kernel, index, size, value);
  });
}

void copy_large_values_at_launch() {
  static std::map<cl_uint, std::pair<size_t, const void*>> pending;
  editing_arguments<&Api::clSetKernelArg>([](auto, cl_uint index, size_t size, const void* value) {
    if (value != nullptr && size > sizeof(cl_long16)) pending[index] = {size, value};
  })();
  editing_arguments<&Api::clEnqueueNDRangeKernel>([](auto, cl_kernel kernel, auto...) {
    for (const auto& [index, value] : std::exchange(pending, {}))
      driver().clSetKernelArg(kernel, index, value.first, value.second);
  })();
}

void keep_buffer_in_place_of_null() {
  INTERCEPT(clSetKernelArg, [](const auto& next, auto kernel, auto index, size_t size, const void* value) {
    const bool is_null =
        size == sizeof(cl_mem) && value != nullptr && *static_cast<const cl_mem*>(value) == nullptr;
    return is_null ? CL_SUCCESS : next(kernel, index, size, value);
  });
}

void unload_programs_with_the_compiler() {
  static std::atomic<bool> is_unloaded = false;
  editing_arguments<&Api::clUnloadPlatformCompiler>([](auto) { is_unloaded = true; })();
  editing_arguments<&Api::clCreateKernel>(
      [](auto, const char*& name, auto) { name = is_unloaded ? "gone" : name; })();
}

const Faults faults{
    "pipelining",
    {{"write_to_pinned_sub_buffer_loses_its_offset", intel, "queue_crossing_write_sub_pinned",
      editing_arguments<&Api::clEnqueueWriteBuffer>([](auto, cl_mem to, auto, size_t& offset, auto...) {
        if (is_sub_buffer(to) && has_flag(to, CL_MEM_ALLOC_HOST_PTR)) offset = 0;
      })},
     {"rectangle_read_of_host_pointer_loses_its_slice", intel, "queue_crossing_read_rect_host_pointer",
      editing_arguments<&Api::clEnqueueReadBufferRect>([](auto, cl_mem from, auto, const size_t*& origin, auto...) {
        if (has_flag(from, CL_MEM_USE_HOST_PTR)) lose_coordinate(origin, 2);
      })},
     {"fill_of_3d_image_starts_at_the_front", intel, "queue_crossing_fill_image3d",
      editing_arguments<&Api::clEnqueueFillImage>([](auto, cl_mem image, auto, const size_t*& origin, auto...) {
        if (type_of(image) == CL_MEM_OBJECT_IMAGE3D) lose_coordinate(origin, 2);
      })},
     {"write_map_of_image_array_starts_at_layer_0", intel, "queue_crossing_map_write_image2d_array",
      editing_arguments<&Api::clEnqueueMapImage>(
          [](auto, cl_mem image, auto, cl_map_flags flags, const size_t*& origin, auto...) {
            if (type_of(image) == CL_MEM_OBJECT_IMAGE2D_ARRAY && flags == CL_MAP_WRITE) lose_coordinate(origin, 2);
          })},
     {"copy_from_1d_array_loses_the_buffers_offset", intel, "queue_crossing_copy_from_image1d_array",
      editing_arguments<&Api::clEnqueueCopyImageToBuffer>(
          [](auto, cl_mem image, auto, auto, auto, size_t& offset, auto...) {
            if (type_of(image) == CL_MEM_OBJECT_IMAGE1D_ARRAY) offset = 0;
          })},
     {"copy_from_pinned_buffer_to_image_loses_its_offset", intel, "queue_copy_crossing_pinned_to_image2d",
      editing_arguments<&Api::clEnqueueCopyBufferToImage>([](auto, cl_mem from, auto, size_t& offset, auto...) {
        if (has_flag(from, CL_MEM_ALLOC_HOST_PTR)) offset = 0;
      })},
     {"unordered_copy_into_sub_buffer_ignores_its_list", intel, "queue_crossing_copy_to_sub_buffer",
      drop_waits_of_copies_into_sub_buffers},
     {"unordered_image_copy_ignores_its_list", intel, "queue_crossing_copy_between_image2d",
      editing_waits<&Api::clEnqueueCopyImage>(drop_if_out_of_order)},
     {"unordered_task_ignores_its_list", intel, "queue_kernel_crossing_task_to_pinned",
      editing_waits<&Api::clEnqueueTask>(drop_if_out_of_order)},
     {"unordered_native_kernel_ignores_its_list", intel, "queue_native_crossing_between_buffer",
      editing_waits<&Api::clEnqueueNativeKernel>(drop_if_out_of_order)},
     {"svm_fill_without_an_event_is_lost", intel, "queue_crossing_fill_coarse_svm", lose_svm_fills_without_events},
     {"blocking_rectangle_read_does_not_block", intel, "queue_blocking_crossing_read_rect_host_pointer",
      editing_arguments<&Api::clEnqueueReadBufferRect>(never_blocking)},
     {"blocking_image_write_does_not_block", intel, "queue_blocking_crossing_write_image2d",
      editing_arguments<&Api::clEnqueueWriteImage>(never_blocking)},
     {"deprecated_marker_is_complete_at_once", intel, "queue_deprecated_marker", mark_only_the_moment},
     {"deprecated_barrier_does_nothing", intel, "queue_deprecated_barrier_out_of_order",
      [] { INTERCEPT(clEnqueueBarrier, [](const auto&, auto) { return CL_SUCCESS; }); }},
     {"enqueued_wait_does_nothing", intel, "queue_deprecated_wait_for_events",
      [] { INTERCEPT(clEnqueueWaitForEvents, [](const auto&, auto...) { return CL_SUCCESS; }); }},
     {"enqueued_wait_takes_its_first_event_only", intel, "queue_deprecated_wait_for_events_last",
      editing_arguments<&Api::clEnqueueWaitForEvents>([](auto, cl_uint& count, auto) { count = 1; })},
     {"interleaved_rectangles_count_as_overlapping", intel, "buffer_rectangle_within",
      refuse_interleaved_rectangles},
     {"overlapping_rectangles_are_accepted", pocl, "buffer_rectangle_within_overlapping",
      recoding<&Api::clEnqueueCopyBufferRect>(CL_MEM_COPY_OVERLAP, CL_SUCCESS)},
     {"widest_vector_argument_is_cut_in_half", intel, "queue_argument_by_value_long", cutting_values(128, 64)},
     {"struct_argument_has_256_bytes_at_most", intel, "queue_argument_by_value_large_structs",
      cutting_values(257, 256)},
     {"argument_that_starts_alike_is_not_set_again", intel, "queue_argument_by_value_long",
      skip_values_that_start_alike},
     {"large_argument_is_copied_at_the_launch", intel, "queue_argument_by_value_large_structs",
      copy_large_values_at_launch},
     {"null_argument_keeps_the_last_buffer", intel, "queue_argument_kept_null", keep_buffer_in_place_of_null},
     {"store_to_struct_argument_is_dropped", intel, "queue_argument_changed_by_kernel",
      miscompiling("value.rest.words[id % 6] ^= id;", "")}}};

const Faults in_images{"images",
                       {{"deprecated_image_call_ignores_the_slice_pitch", intel, "image_deprecated_creation",
                         editing_arguments<&Api::clCreateImage3D>([](auto, auto, auto, auto, auto, auto, auto,
                                                                     size_t& pitch, auto...) { pitch = 0; })}}};

const Faults in_programs{"programs",
                         {{"programs_are_unloaded_with_the_compiler", intel, "program_unload_compiler_of_platform",
                           unload_programs_with_the_compiler}}};

const Faults in_graphs{
    "generated",
    {{"copy_between_image_types_loses_its_column", intel, "generated_commands",
      editing_arguments<&Api::clEnqueueCopyImage>(
          [](auto, cl_mem from, cl_mem to, auto, const size_t*& origin, auto...) {
            if (type_of(from) != type_of(to)) lose_coordinate(origin, 0);
          })},
     {"copy_from_sub_buffer_to_image_loses_its_offset", intel, "generated_commands",
      editing_arguments<&Api::clEnqueueCopyBufferToImage>([](auto, cl_mem from, auto, size_t& offset, auto...) {
        if (is_sub_buffer(from)) offset = 0;
      })}}};

}  // namespace
}  // namespace clvet::layer
