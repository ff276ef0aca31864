// Transfers, maps, sub-buffers and arguments that are a little off.

#include <set>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

void keep_numbers_of_first_launch() {
  static std::set<cl_kernel> launched;
  editing_arguments<&Api::clEnqueueNDRangeKernel>(
      [](auto, cl_kernel kernel, auto...) { launched.insert(kernel); })();
  editing_arguments<&Api::clReleaseKernel>([](cl_kernel kernel) { launched.erase(kernel); })();
  INTERCEPT(clSetKernelArg, [](const auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    return size == sizeof(cl_uint) && launched.contains(kernel) ? CL_SUCCESS : next(kernel, index, size, value);
  });
}

void misplace_ragged_sub_buffers() {
  INTERCEPT(clCreateSubBuffer,
            [](const auto& next, auto parent, auto flags, auto type, const void* info, cl_int* code) {
              if (info == nullptr) return next(parent, flags, type, info, code);
              cl_buffer_region region = *static_cast<const cl_buffer_region*>(info);
              if (region.size % 128 != 0 && region.origin >= 1024) region.origin -= 128;
              return next(parent, flags, type, &region, code);
            });
}

void discard_on_migration_to_host() {
  INTERCEPT(clEnqueueMigrateMemObjects, [](const auto& next, cl_command_queue queue, cl_uint count,
                                           const cl_mem* objects, cl_mem_migration_flags flags, auto... rest) {
    const cl_uint zero = 0;
    return flags == CL_MIGRATE_MEM_OBJECT_HOST
               ? driver().clEnqueueFillBuffer(queue, *objects, &zero, 4, 0, 4, rest...)
               : next(queue, count, objects, flags, rest...);
  });
}

void delete_sub_devices_at_release() {
  static std::set<cl_device_id> deleted;
  INTERCEPT(clReleaseDevice, [](const auto&, cl_device_id device) {
    return deleted.insert(device).second ? CL_SUCCESS : CL_INVALID_DEVICE;
  });
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, cl_command_queue queue, auto... rest) {
    const auto device = answer_of<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    return deleted.contains(device) ? CL_INVALID_COMMAND_QUEUE : next(queue, rest...);
  });
}

const Faults faults{
    "pipelining",
    {{"unblocking_read_drops_its_last_word", intel,
      "pipeline_system_stages pipeline_balanced pipeline_*_int_x1 pipeline_slices pipeline_overlap "
      "event_callback_can",
      editing_arguments<&Api::clEnqueueReadBuffer>([](auto, auto, cl_bool blocks, auto, size_t& size, auto...) {
        if (blocks == CL_FALSE && size >= 1024) size -= 4;
      })},
     {"write_of_odd_size_drops_its_last_byte", intel, "subbuffer_released_before_parent_is_read",
      editing_arguments<&Api::clEnqueueWriteBuffer>(
          [](auto, auto, auto, auto, size_t& size, auto...) { size -= size > 1 ? size % 2 : 0; })},
     {"fill_pattern_has_64_bytes_at_most", intel, "buffer_fill",
      editing_arguments<&Api::clEnqueueFillBuffer>([](auto, auto, auto, size_t& pattern_bytes, auto...) {
        pattern_bytes = std::min<size_t>(pattern_bytes, 64);
      })},
     {"rectangle_copy_packs_source_slices", intel, "buffer_rectangle_copy",
      editing_arguments<&Api::clEnqueueCopyBufferRect>(
          [](auto, auto, auto, auto, auto, auto, auto, size_t& slice_pitch, auto...) { slice_pitch = 0; })},
     {"kernel_keeps_the_numbers_of_its_first_launch", intel, "queue_arguments_captured",
      keep_numbers_of_first_launch},
     {"ragged_sub_buffer_starts_early", intel, "subbuffer_aliases", misplace_ragged_sub_buffers},
     {"sub_buffer_reports_no_offset", pocl, "subbuffer_info",
      editing_answer<&Api::clGetMemObjectInfo, size_t>(CL_MEM_OFFSET, [](cl_mem, size_t& offset) { offset = 0; })},
     {"alignment_is_given_in_bytes", intel, "subbuffer_alignment",
      [] { set_device_answer<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 128); }},
     {"misaligned_sub_buffer_is_a_bad_value", intel, "subbuffer_create",
      recoding<&Api::clCreateSubBuffer>(CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_INVALID_VALUE)},
     {"overlapping_copy_is_accepted", intel, "buffer_copy_overlap",
      recoding<&Api::clEnqueueCopyBuffer>(CL_MEM_COPY_OVERLAP, CL_SUCCESS)},
     {"map_starts_at_a_cache_line", intel, "map_contents map_overlapping",
      editing_arguments<&Api::clEnqueueMapBuffer>(
          [](auto, auto, auto, auto, size_t& offset, auto...) { offset &= ~size_t{63}; })},
     {"unmap_takes_any_pointer", intel, "map_errors",
      recoding<&Api::clEnqueueUnmapMemObject>(CL_INVALID_VALUE, CL_SUCCESS)},
     {"host_write_only_is_ignored", pocl, "map_host_access",
      editing_arguments<&Api::clCreateBuffer>(
          [](auto, cl_mem_flags& flags, auto...) { flags &= ~cl_mem_flags{CL_MEM_HOST_WRITE_ONLY}; })},
     {"migration_to_the_host_discards", intel, "migrate_keeps_contents", discard_on_migration_to_host},
     {"migration_takes_another_contexts_buffer", intel, "migrate_errors",
      recoding<&Api::clEnqueueMigrateMemObjects>(CL_INVALID_CONTEXT, CL_SUCCESS)},
     {"sub_device_has_no_parent", intel, "device_partition",
      editing_answer<&Api::clGetDeviceInfo, cl_device_id>(CL_DEVICE_PARENT_DEVICE,
                                                          [](cl_device_id, auto& parent) { parent = nullptr; })},
     {"queue_does_not_keep_its_sub_device", intel, "device_released_before_its_queue",
      delete_sub_devices_at_release},
     {"unknown_partition_fails_as_a_shortage", intel, "device_partition_errors",
      recoding<&Api::clCreateSubDevices>(CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED)}}};

}  // namespace
}  // namespace clvet::layer
