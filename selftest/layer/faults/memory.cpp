// Transfers, maps, sub-buffers and arguments that are a little off.

#include <atomic>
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

void refuse_sub_buffers_at_the_end() {
  INTERCEPT(clCreateSubBuffer, [](const auto& next, cl_mem parent, auto flags, auto type, const void* info,
                                  cl_int* code) {
    const auto* const region = static_cast<const cl_buffer_region*>(info);
    const auto size = answer_of<size_t>(driver().clGetMemObjectInfo, parent, CL_MEM_SIZE);
    const bool is_last = region != nullptr && region->origin != 0 && region->origin + region->size == size;
    return next(parent, flags, type, is_last ? nullptr : info, code);
  });
}

void refuse_unmaps_of_pending_maps() {
  static std::atomic<bool> is_pending = false;
  editing_arguments<&Api::clEnqueueMapBuffer>(
      [](auto, auto, cl_bool blocks, auto...) { is_pending = blocks == CL_FALSE; })();
  editing_arguments<&Api::clWaitForEvents>([](auto...) { is_pending = false; })();
  editing_arguments<&Api::clFinish>([](auto) { is_pending = false; })();
  INTERCEPT(clEnqueueUnmapMemObject,
            [](const auto& next, auto... args) { return is_pending ? CL_INVALID_VALUE : next(args...); });
}

void migrate_parent_over_sub_buffer() {
  INTERCEPT(clEnqueueMigrateMemObjects, [](const auto& next, cl_command_queue queue, cl_uint count,
                                           const cl_mem* objects, cl_mem_migration_flags flags, auto... rest) {
    const auto origin = answer_of<size_t>(driver().clGetMemObjectInfo, *objects, CL_MEM_OFFSET);
    if (origin == 0 || flags != CL_MIGRATE_MEM_OBJECT_HOST) return next(queue, count, objects, flags, rest...);
    const auto parent = answer_of<cl_mem>(driver().clGetMemObjectInfo, *objects, CL_MEM_ASSOCIATED_MEMOBJECT);
    return driver().clEnqueueCopyBuffer(queue, parent, parent, 0, origin, 4, rest...);
  });
}

void halve_launches_on_sub_devices() {
  editing_arguments<&Api::clEnqueueNDRangeKernel>(
      [](cl_command_queue queue, auto, auto, auto, const size_t*& global, auto...) {
        const auto device = answer_of<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
        if (answer_of<cl_device_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE) == nullptr) return;
        static size_t half = 0;
        half = *global / 2;
        global = &half;
      })();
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
     {"misaligned_sub_buffer_is_accepted", intel, "subbuffer_create",
      recoding<&Api::clCreateSubBuffer>(CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_SUCCESS)},
     {"bad_sub_buffer_request_is_a_bad_size", intel, "subbuffer_create",
      recoding<&Api::clCreateSubBuffer>(CL_INVALID_VALUE, CL_INVALID_BUFFER_SIZE)},
     {"sub_buffer_cannot_reach_the_end", intel, "subbuffer_create_to_the_end", refuse_sub_buffers_at_the_end},
     {"copy_within_a_buffer_is_one_word_short", intel, "buffer_copy_overlap_one_buffer",
      editing_arguments<&Api::clEnqueueCopyBuffer>(
          [](auto, cl_mem from, cl_mem to, auto, auto, size_t& size, auto...) { size -= from == to ? 4 : 0; })},
     {"overlapping_copy_is_accepted", intel, "buffer_copy_overlap",
      recoding<&Api::clEnqueueCopyBuffer>(CL_MEM_COPY_OVERLAP, CL_SUCCESS)},
     {"map_starts_at_a_cache_line", intel, "map_contents map_overlapping",
      editing_arguments<&Api::clEnqueueMapBuffer>(
          [](auto, auto, auto, auto, size_t& offset, auto...) { offset &= ~size_t{63}; })},
     {"host_pointer_is_only_copied", intel, "map_contents",
      editing_arguments<&Api::clCreateBuffer>([](auto, cl_mem_flags& flags, auto...) {
        if (flags == CL_MEM_USE_HOST_PTR) flags = CL_MEM_COPY_HOST_PTR;
      })},
     {"unmap_needs_a_completed_map", intel, "map_undone_before_it_completes", refuse_unmaps_of_pending_maps,
      Symptom::warning},
     {"overlap_through_a_sub_buffer_is_missed",
      {"intel", "mend_overlapping_maps"},
      "map_overlapping_writes_of_sub_buffer",
      editing_answer<&Api::clGetMemObjectInfo, cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT,
                                                       [](cl_mem, cl_mem& parent) { parent = nullptr; })},
     {"bad_map_is_a_bad_operation",
      {"intel", "mend_map_flags"},
      "map_errors",
      recoding<&Api::clEnqueueMapBuffer>(CL_INVALID_VALUE, CL_INVALID_OPERATION)},
     {"host_read_only_is_no_access", pocl, "map_host_access",
      editing_arguments<&Api::clCreateBuffer>([](auto, cl_mem_flags& flags, auto...) {
        if (flags == CL_MEM_HOST_READ_ONLY) flags = CL_MEM_HOST_NO_ACCESS;
      })},
     {"unmap_takes_any_pointer", intel, "map_errors",
      recoding<&Api::clEnqueueUnmapMemObject>(CL_INVALID_VALUE, CL_SUCCESS)},
     {"host_write_only_is_ignored", pocl, "map_host_access",
      editing_arguments<&Api::clCreateBuffer>(
          [](auto, cl_mem_flags& flags, auto...) { flags &= ~cl_mem_flags{CL_MEM_HOST_WRITE_ONLY}; })},
     {"migration_to_the_host_discards", intel, "migrate_keeps_contents", discard_on_migration_to_host},
     {"sub_buffer_migrates_from_the_parents_start", intel, "migrate_sub_buffer", migrate_parent_over_sub_buffer},
     {"sub_device_runs_its_share_of_a_range", intel, "device_partition_equally", halve_launches_on_sub_devices},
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
