// Shared virtual memory: allocators, pointer arguments, residency, commands, and sharing while a kernel runs.

#include <cstring>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/svm_model.hpp"

namespace clvet::layer {
namespace {

Plant tracking(const Plant& plant) {
  return [=] {
    track_svm_allocations();
    plant();
  };
}

bool is_fine_grained(const void* pointer) {
  const std::optional<SvmAllocation> allocation = svm_allocation_at(pointer);
  return allocation && (allocation->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
}

/// The call gives `code` and does nothing where `applies` to its arguments.
template <auto member, class Applies>
Plant answering(cl_int code, Applies applies) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) { return applies(args...) ? code : next(args...); });
  };
}

void align_to_64_by_default() {
  static std::map<void*, void*> starts;
  INTERCEPT(clSVMAlloc, [](const auto& next, auto context, auto flags, size_t size, cl_uint alignment) -> void* {
    if (alignment != 0) return next(context, flags, size, alignment);
    char* const start = static_cast<char*>(next(context, flags, size + 64, 0));
    starts[start + 64] = start;
    return start + 64;
  });
  editing_arguments<&Api::clSVMFree>([](auto, void*& pointer) {
    if (const auto moved = starts.extract(pointer)) pointer = moved.mapped();
  })();
}

template <bool on_null>
Plant scribbling_on_free() {
  return tracking(editing_arguments<&Api::clSVMFree>([](auto, void* pointer) {
    static size_t calls = 0;
    const std::vector<SvmAllocation> live = svm_allocations();
    if (!live.empty() && (on_null ? pointer == nullptr : ++calls % 8 == 0)) ++live.back().start[0];
  }));
}

/// `edit` gets the kernel, the argument's index and the pointer's offset in its allocation, and gives a new offset.
Plant editing_offsets(size_t (*edit)(cl_kernel, cl_uint, size_t)) {
  return tracking(
      editing_arguments<&Api::clSetKernelArgSVMPointer>([=](cl_kernel kernel, cl_uint index, const void*& pointer) {
        if (const auto allocation = svm_allocation_at(pointer))
          pointer = allocation->start + edit(kernel, index, static_cast<const char*>(pointer) - allocation->start);
      }));
}

void skip_rebinding_same_allocation() {
  static std::map<std::pair<cl_kernel, cl_uint>, const void*> bound;
  editing_arguments<&Api::clReleaseKernel>([](auto) { bound.clear(); })();
  editing_arguments<&Api::clSetKernelArgSVMPointer>([](cl_kernel kernel, cl_uint index, const void*& pointer) {
    const auto before = svm_allocation_at(bound[{kernel, index}]);
    const auto now = svm_allocation_at(pointer);
    if (before && now && before->start == now->start) pointer = bound[{kernel, index}];
    bound[{kernel, index}] = pointer;
  })();
}

Plant declaring(void (*declare)(SvmPointers&, const SvmPointers&)) {
  return [=] { require_residency({declare}); };
}

void keep_starts(SvmPointers& kept, const SvmPointers& declared) {
  kept = declared;
  std::erase_if(kept, [](const void* pointer) { return svm_allocation_at(pointer)->start != pointer; });
}

void read_patterns_late() {
  INTERCEPT(clEnqueueSVMMemFill, [](const auto& next, auto queue, void* target, const void* pattern,
                                    size_t pattern_size, size_t size, cl_uint count, auto list, auto event) {
    const cl_int code = next(queue, target, pattern, pattern_size, size, count, list, event);
    if (count != 0)
      driver().clEnqueueSVMMemcpy(queue, CL_FALSE, target, pattern, pattern_size, 0, nullptr, nullptr);
    return code;
  });
}

void discard_what_moves_to_host() {
  editing_arguments<&Api::clEnqueueSVMMigrateMem>([](cl_command_queue queue, cl_uint count, const void** pointers,
                                                     auto, cl_mem_migration_flags flags, auto...) {
    if (flags != CL_MIGRATE_MEM_OBJECT_HOST) return;
    driver().clEnqueueSVMMemFill(queue, const_cast<void*>(pointers[count - 1]), "\1", 1, 1, 0, nullptr, nullptr);
  })();
}

/// `act` runs once a map has completed. Every map blocks, so this suits only cases that hold nothing back.
Plant after_maps(void (*act)(cl_map_flags, char* start, size_t size, const SvmAllocation&)) {
  return tracking([=] {
    INTERCEPT(clEnqueueSVMMap,
              [=](const auto& next, auto queue, auto, cl_map_flags flags, void* start, size_t size, auto... rest) {
                const cl_int code = next(queue, CL_TRUE, flags, start, size, rest...);
                const auto allocation = svm_allocation_at(start);
                if (allocation && size != allocation->size)
                  act(flags, static_cast<char*>(start), size, *allocation);
                return code;
              });
  });
}

void write_back_whole_lines(cl_map_flags flags, char* start, size_t /*size*/, const SvmAllocation& allocation) {
  const size_t before = (start - allocation.start) % 64;
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) std::memset(start - before, 0, before);
}

void refetch_earlier_maps() {
  static std::optional<Snapshot> earlier;
  editing_arguments<&Api::clEnqueueSVMUnmap>([](auto...) { earlier.reset(); })();
  after_maps([](cl_map_flags, char* start, size_t size, const SvmAllocation&) {
    if (earlier) earlier->restore();
    earlier.emplace(start, size);
  })();
}

void complete_fine_grain_maps_at_once() {
  editing_arguments<&Api::clEnqueueSVMMap>([](cl_command_queue& queue, cl_bool blocks, auto, void* start, auto...) {
    if (blocks != CL_FALSE || !is_fine_grained(start)) return;
    queue = driver().clCreateCommandQueue(
        answer_of<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
        answer_of<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), 0, nullptr);
  })();
}

void drop_all(cl_command_queue /*queue*/, WaitList& waits) { waits.clear(); }

template <size_t count>
void keep_first(cl_command_queue /*queue*/, WaitList& waits) {
  waits.resize(std::min(waits.size(), count));
}

/// The allocator hands the storage out again while the free is still waiting.
void recycle_before_free_runs() {
  static std::vector<void*> recycled;
  INTERCEPT(clEnqueueSVMFree, [](const auto& next, auto queue, cl_uint count, void** starts, auto callback,
                                 auto data, auto... waits) {
    if (callback != nullptr) return next(queue, count, starts, callback, data, waits...);
    recycled.assign(starts, starts + count);
    return driver().clEnqueueMarkerWithWaitList(queue, waits...);
  });
  INTERCEPT(clSVMAlloc, [](const auto& next, auto context, auto flags, size_t size, auto alignment) {
    if (recycled.empty() || size > svm_allocation_at(recycled.back())->size)
      return next(context, flags, size, alignment);
    return std::exchange(recycled, {}).back();
  });
}

void read_free_array_late() {
  using Callback = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);
  static Callback given;
  static void** array;
  editing_arguments<&Api::clEnqueueSVMFree>([](auto, auto, void** starts, Callback& callback, auto...) {
    if (callback == nullptr) return;
    array = starts;
    given = std::exchange(callback, [](cl_command_queue queue, cl_uint count, void**, void* data) {
      given(queue, count, array, data);
    });
  })();
}

void copy_fine_grain_at_enqueue() {
  static std::vector<Snapshot> copies;
  editing_arguments<&Api::clEnqueueNDRangeKernel>([](auto...) {
    copies.clear();
    for (const SvmAllocation& each : svm_allocations()) {
      if (is_fine_grained(each.start)) copies.emplace_back(each.start, each.size);
    }
  })();
  editing_arguments<&Api::clSVMFree>([](auto...) { copies.clear(); })();
  editing_arguments<&Api::clSetUserEventStatus>([](auto...) {
    for (const Snapshot& copy : std::exchange(copies, {})) copy.restore();
  })();
}

/// A kernel's copy of a byte that it never wrote goes back to memory at the next synchronisation point.
void write_back_a_stale_byte() {
  static std::optional<Snapshot> copy;
  editing_arguments<&Api::clSetKernelArgSVMPointer>(
      [](auto, auto, const void* pointer) { copy.emplace(const_cast<void*>(pointer), 1); })();
  const auto write_back = [](cl_command_queue queue, auto...) {
    driver().clFinish(queue);
    if (copy) std::exchange(copy, std::nullopt)->restore();
  };
  editing_arguments<&Api::clFinish>(write_back)();
  editing_arguments<&Api::clEnqueueSVMMap>(write_back)();
}

const Faults memory_faults{
    "svm",
    {{"svm_write_only_is_not_allocated", intel, "svm_allocate_shared_buffer_coarse_write_only",
      editing_arguments<&Api::clSVMAlloc>([](auto, cl_svm_mem_flags flags, size_t& size, auto) {
        if ((flags & CL_MEM_WRITE_ONLY) != 0) size = 0;
      })},
     {"svm_default_alignment_is_64", intel, "svm_alignment_coarse", align_to_64_by_default},
     {"svm_free_damages_a_neighbour", intel, "svm_allocations_are_disjoint_coarse", scribbling_on_free<false>()},
     {"svm_free_of_null_damages_an_allocation", intel, "svm_free_null", scribbling_on_free<true>()},
     {"svm_alignment_is_rounded_up", intel, "svm_alloc_errors_alignment",
      editing_arguments<&Api::clSVMAlloc>(
          [](auto, auto, auto, cl_uint& alignment) { alignment = alignment == 24 ? 32 : alignment; })},
     {"svm_argument_offset_has_24_bits", intel, "svm_far_offsets_coarse_16_mb",
      editing_offsets([](cl_kernel, cl_uint, size_t offset) { return offset & 0xffffff; })},
     {"svm_constant_argument_loses_its_offset", intel, "svm_pointer_passing_coarse_constant_int_x1",
      editing_offsets([](cl_kernel kernel, cl_uint index, size_t offset) {
        return index == 0 && contains(signature_of(kernel), "(constant ") ? 0 : offset;
      })},
     {"svm_only_32_arguments_have_offsets", intel, "svm_argument_addresses_coarse",
      editing_offsets([](cl_kernel, cl_uint index, size_t offset) { return index < 32 ? offset : 0; })},
     {"svm_argument_stays_within_one_allocation", intel, "svm_argument_is_set_again_coarse",
      tracking(skip_rebinding_same_allocation)},
     {"svm_bad_argument_index_is_a_bad_value", intel, "svm_kernel_errors_argument_index",
      recoding<&Api::clSetKernelArgSVMPointer>(CL_INVALID_ARG_INDEX, CL_INVALID_ARG_VALUE)},
     {"svm_null_is_stored_in_32_bits", intel,
      "svm_shared_address_space_coarse_grain_new_api_list svm_shared_address_space_*_list "
      "svm_cross_buffer_pointers_*_list",
      miscompiling("node->links[1] = 0;", "*(global uint*)&node->links[1] = 0;")},
     {"svm_declares_only_starts", intel, "svm_set_kernel_exec_info_svm_ptrs_middles_coarse",
      declaring(keep_starts)},
     {"svm_declares_only_256", intel, "svm_set_kernel_exec_info_svm_ptrs_many_coarse",
      declaring([](SvmPointers& kept, const SvmPointers& declared) {
        kept = declared;
        kept.resize(std::min<size_t>(kept.size(), 256));
      })},
     {"svm_first_declaration_stays", intel, "svm_set_kernel_exec_info_svm_ptrs_replaced_coarse",
      declaring([](SvmPointers& kept, const SvmPointers& declared) { kept = kept.empty() ? declared : kept; })},
     {"svm_clone_has_no_declaration", intel, "svm_set_kernel_exec_info_svm_ptrs_cloned_coarse",
      [] { require_residency({.clones_declarations = false}); }},
     {"svm_system_setting_cannot_be_false", intel, "svm_system_argument_only_heap",
      answering<&Api::clSetKernelExecInfo>(CL_INVALID_VALUE,
                                           [](auto, auto name, auto, const void* value) {
                                             return name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM &&
                                                    *static_cast<const char*>(value) == 0;
                                           })},
     {"svm_system_argument_is_rounded_down", intel, "svm_system_argument_heap",
      tracking(editing_arguments<&Api::clSetKernelArgSVMPointer>([](auto, auto, const void*& pointer) {
        if (!svm_allocation_at(pointer))
          pointer = static_cast<const char*>(pointer) - reinterpret_cast<size_t>(pointer) % 4;
      }))},
     {"svm_buffer_is_a_copy", intel, "svm_shared_buffer_kernel_coarse svm_shared_sub_buffers_kernel_coarse",
      tracking(editing_arguments<&Api::clCreateBuffer>([](auto, cl_mem_flags& flags, auto, void* host, auto) {
        if (svm_allocation_at(host)) flags = CL_MEM_COPY_HOST_PTR;
      }))},
     {"svm_buffer_denies_svm", intel, "svm_buffer_query_buffer_coarse",
      editing_answer<&Api::clGetMemObjectInfo, cl_bool>(CL_MEM_USES_SVM_POINTER,
                                                        [](auto, cl_bool& uses) { uses = CL_FALSE; })},
     {"svm_buffer_is_cut_to_its_allocation", intel, "svm_allocate_shared_buffer_negative_used_coarse",
      tracking(editing_arguments<&Api::clCreateBuffer>([](auto, auto, size_t& size, void* host, auto) {
        if (const auto allocation = svm_allocation_at(host)) size = std::min(size, allocation->size);
      }))}}};

const Faults command_faults{
    "svm",
    {{"svm_unaligned_copy_drops_its_tail", intel, "svm_memcpy_coarse_to_coarse",
      editing_arguments<&Api::clEnqueueSVMMemcpy>([](auto, auto, auto, const void* from, size_t& size, auto...) {
        if (size > 64 && reinterpret_cast<size_t>(from) % 4 != 0) size -= size % 4;
      })},
     {"svm_copy_size_has_16_bits", intel, "svm_memcpy_host_to_coarse_large",
      editing_arguments<&Api::clEnqueueSVMMemcpy>(
          [](auto, auto, auto, auto, size_t& size, auto...) { size = (size - 1) % 65536 + 1; })},
     {"svm_touching_ranges_overlap", intel, "svm_memcpy_adjacent_coarse",
      answering<&Api::clEnqueueSVMMemcpy>(CL_MEM_COPY_OVERLAP,
                                          [](auto, auto, void* to, const void* from, size_t size, auto...) {
                                            return static_cast<char*>(to) + size == from;
                                          })},
     {"svm_overlap_is_seen_one_way", intel, "svm_negative_memcpy_overlap_coarse",
      editing_arguments<&Api::clEnqueueSVMMemcpy>(
          [](auto, auto, void* to, const void* from, size_t& size, auto...) {
            if (to < from) size = std::min<size_t>(size, static_cast<const char*>(from) - static_cast<char*>(to));
          })},
     {"svm_pattern_has_64_bytes", intel, "svm_memfill_coarse_pattern_128",
      editing_arguments<&Api::clEnqueueSVMMemFill>(
          [](auto, auto, auto, size_t& size, auto...) { size = size == 128 ? 64 : size; })},
     {"svm_fill_is_memset_if_a_word_repeats", intel, "svm_memfill_coarse_pattern_16",
      editing_arguments<&Api::clEnqueueSVMMemFill>([](auto, auto, const void* pattern, size_t& size, auto...) {
        if (size > 4 && std::memcmp(pattern, static_cast<const char*>(pattern) + 1, 3) == 0) size = 1;
      })},
     {"svm_pattern_is_read_late", intel, "svm_memfill_pattern_reused_coarse", read_patterns_late},
     {"svm_partial_pattern_is_dropped", intel, "svm_command_errors_memfill_partial_pattern",
      editing_arguments<&Api::clEnqueueSVMMemFill>([](auto, auto, auto, size_t pattern, size_t& size, auto...) {
        if (pattern != 0) size -= size % pattern;
      })},
     {"svm_migration_to_host_loses_a_byte", intel, "svm_migrate_coarse_ranges_to_host", discard_what_moves_to_host},
     {"svm_migration_refuses_size_0", intel, "svm_migrate_coarse_zero_sizes_to_device",
      answering<&Api::clEnqueueSVMMigrateMem>(
          CL_INVALID_VALUE,
          [](auto, auto, auto, const size_t* sizes, auto...) { return sizes != nullptr && sizes[0] == 0; })},
     {"svm_map_for_writing_fetches_nothing", intel, "svm_map_coarse_write",
      after_maps([](cl_map_flags flags, char* start, size_t size, const SvmAllocation&) {
        if (flags == CL_MAP_WRITE) std::memset(start, 0, size);
      })},
     {"svm_unmap_writes_back_whole_lines", intel, "svm_map_coarse_invalidate", after_maps(write_back_whole_lines)},
     {"svm_second_map_fetches_the_first_again", intel, "svm_maps_coarse_side_by_side", refetch_earlier_maps},
     {"svm_unmap_event_has_the_buffer_type", intel, "svm_enqueue_api_unmap_coarse",
      editing_answer<&Api::clGetEventInfo, cl_command_type>(CL_EVENT_COMMAND_TYPE,
                                                            [](auto, cl_command_type& type) {
                                                              if (type == CL_COMMAND_SVM_UNMAP)
                                                                type = CL_COMMAND_UNMAP_MEM_OBJECT;
                                                            })},
     {"svm_fill_ignores_its_waits", intel,
      "svm_holds_memfill_coarse svm_wait_coarse_across_queues_fill svm_generated_?",
      editing_waits<&Api::clEnqueueSVMMemFill>(drop_all)},
     {"svm_unmap_ignores_its_waits", intel, "svm_holds_unmap_coarse",
      editing_waits<&Api::clEnqueueSVMUnmap>(drop_all)},
     {"svm_migration_keeps_one_wait", intel, "svm_holds_migrate_coarse svm_order_through_migration",
      editing_waits<&Api::clEnqueueSVMMigrateMem>(keep_first<1>)},
     {"svm_free_keeps_64_waits", intel, "svm_holds_free_coarse",
      editing_waits<&Api::clEnqueueSVMFree>(keep_first<64>)},
     {"svm_copy_keeps_8_waits", intel, "svm_holds_memcpy_coarse svm_long_wait_list_read",
      editing_waits<&Api::clEnqueueSVMMemcpy>(keep_first<8>)},
     {"svm_fine_grain_map_skips_the_queue", intel, "svm_in_order_map_fine",
      tracking(complete_fine_grain_maps_at_once)},
     {"svm_blocking_copy_returns_early", intel, "svm_blocks_in_memcpy_coarse",
      editing_arguments<&Api::clEnqueueSVMMemcpy>([](auto, cl_bool& blocks, auto...) { blocks = CL_FALSE; })},
     {"svm_bad_wait_list_is_a_bad_value", intel, "svm_bad_wait_list_memfill",
      recoding<&Api::clEnqueueSVMMemFill>(CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_VALUE)},
     {"svm_free_recycles_at_enqueue", intel, "svm_enqueue_free_in_order_coarse",
      tracking(recycle_before_free_runs)},
     {"svm_free_reads_its_array_late", intel, "svm_free_callback_array_reused_coarse", read_free_array_late}}};

const Faults sharing_faults{
    "svm",
    {{"svm_fine_grain_is_copied_at_enqueue", intel, "svm_fine_grain_visible_after_wait_fine",
      tracking(copy_fine_grain_at_enqueue)},
     {"svm_kernel_writes_back_a_stale_byte", intel,
      "svm_byte_granularity_fine_every_other svm_concurrent_kernels_bytes_coarse", write_back_a_stale_byte},
     {"svm_atomic_add_is_a_load_and_a_store", intel,
      "svm_fine_grain_memory_consistency_add_atomics svm_concurrent_kernels_atomics_add_coarse",
      miscompiling("ticket = atomic_fetch_add_explicit(shared, 1,",
                   "ticket = *(volatile global uint*)shared; barrier(CLK_GLOBAL_MEM_FENCE); "
                   "atomic_store_explicit(shared, ticket + 1,")},
     {"svm_acquire_leaves_a_stale_word", intel, "svm_fine_grain_sync_buffers_acquire_release_atomics",
      [] {
        miscompiling("uint trips, uint patience) {", "uint trips, uint patience) { uint cached = 0;")();
        miscompiling("message[i] = message[i] * 3", "cached = message[i] = (i == 0 ? cached : message[i]) * 3")();
      }},
     {"svm_load_reuses_a_value_from_before_the_store", intel, "svm_store_buffering_atomics",
      miscompiling("const uint seen = atomic_load_explicit(",
                   "const uint seen = step - 1; atomic_load_explicit(")}}};

}  // namespace
}  // namespace clvet::layer
