// Commands that run too early, too late or not at all.

#include <atomic>
#include <mutex>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

cl_command_queue queue_of(cl_event event) {
  return answer_of<cl_command_queue>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
}

void drop_all(cl_command_queue /*queue*/, WaitList& waits) { waits.clear(); }

void drop_last(cl_command_queue /*queue*/, WaitList& waits) {
  if (!waits.empty()) waits.pop_back();
}

template <size_t count>
void keep_first(cl_command_queue /*queue*/, WaitList& waits) {
  waits.resize(std::min(waits.size(), count));
}

void keep_last(cl_command_queue /*queue*/, WaitList& waits) {
  if (!waits.empty()) waits = {waits.back()};
}

void drop_middle(cl_command_queue /*queue*/, WaitList& waits) {
  if (waits.size() > 2) waits.erase(waits.begin() + 1);
}

void drop_user_events(cl_command_queue /*queue*/, WaitList& waits) {
  std::erase_if(waits, [](cl_event event) { return queue_of(event) == nullptr; });
}

void drop_other_queues(cl_command_queue queue, WaitList& waits) {
  std::erase_if(waits, [&](cl_event event) { return queue_of(event) != nullptr && queue_of(event) != queue; });
}

void drop_own_queue(cl_command_queue queue, WaitList& waits) {
  std::erase_if(waits, [&](cl_event event) { return queue_of(event) == queue; });
}

void make_queues_out_of_order() {
  INTERCEPT(clCreateCommandQueueWithProperties,
            [](const auto& next, auto context, auto device, const cl_queue_properties* given, cl_int* code) {
              const cl_queue_properties list[]{CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
              return next(context, device, given == nullptr ? list : given, code);
            });
  // Blocking reads stay in order, so that results are not looked at too early everywhere.
  editing_arguments<&Api::clEnqueueReadBuffer>([](cl_command_queue queue, auto, cl_bool blocks, auto...) {
    if (blocks != CL_FALSE) driver().clFinish(queue);
  })();
}

/// As on a driver that batches commands, a kernel starts only once one of these calls is made.
template <auto... submitters>
void hold_kernels_until() {
  static std::mutex mutex;
  static WaitList gates;
  editing_waits<&Api::clEnqueueNDRangeKernel>([](cl_command_queue queue, WaitList& waits) {
    const std::scoped_lock lock(mutex);
    const auto context = answer_of<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    waits.push_back(gates.emplace_back(driver().clCreateUserEvent(context, nullptr)));
  })();
  const auto open_gates = [](auto...) {
    const std::scoped_lock lock(mutex);
    for (cl_event gate : std::exchange(gates, {})) driver().clSetUserEventStatus(gate, CL_COMPLETE);
  };
  (editing_arguments<submitters>(open_gates)(), ...);
}

void reuse_released_buffers() {
  hold_kernels_until<&Api::clFlush, &Api::clFinish, &Api::clWaitForEvents, &Api::clEnqueueReadBuffer>();
  editing_arguments<&Api::clReleaseMemObject>([](cl_mem memory) {
    const auto context = answer_of<cl_context>(driver().clGetMemObjectInfo, memory, CL_MEM_CONTEXT);
    const auto device = answer_of<cl_device_id>(driver().clGetContextInfo, context, CL_CONTEXT_DEVICES);
    cl_command_queue queue = driver().clCreateCommandQueue(context, device, 0, nullptr);
    const cl_uint link_in_free_list = 0;
    driver().clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, 4, &link_in_free_list, 0, nullptr, nullptr);
    driver().clReleaseCommandQueue(queue);
  })();
}

/// Every thousandth call only pretends, by enqueueing a marker.
template <auto member>
void lose_every_thousandth() {
  static std::atomic<size_t> calls = 0;
  Hooks<member>::add(
      [](const auto& next, auto... args) { return ++calls % 1000 != 0 ? next(args...) : only_pretend(args...); });
}

/// The flag is cleared by a marker, so that the queue is still drained before its memory is freed.
void forget_flushed_commands() {
  static std::atomic<cl_command_queue> flushed = nullptr;
  editing_arguments<&Api::clFlush>([](cl_command_queue queue) { flushed = queue; })();
  editing_arguments<&Api::clEnqueueMarkerWithWaitList>([](auto...) { flushed = nullptr; })();
  INTERCEPT(clFinish,
            [](const auto& next, cl_command_queue queue) { return queue == flushed ? CL_SUCCESS : next(queue); });
}

void stall_the_fortieth(cl_command_queue queue, WaitList& waits) {
  static size_t crossings = 0;
  if (waits.empty() || queue_of(waits[0]) == queue || ++crossings != 40) return;
  const auto context = answer_of<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  waits.push_back(driver().clCreateUserEvent(context, nullptr));
}

const auto never_blocking = [](auto, auto, cl_bool& blocks, auto&... rest) {
  const std::tuple all(rest...);
  if (std::get<const cl_event*>(all) != nullptr) blocks = CL_FALSE;
};

const Faults faults{
    "pipelining",
    {{"kernel_drops_last_wait", intel, "queue_wait_across_queues buffer_concurrent_reads",
      editing_waits<&Api::clEnqueueNDRangeKernel>(drop_last)},
     {"kernel_ignores_other_queues", intel,
      "queue_ping_pong device_shared_buffer migrate_keeps_contents pipeline_device_stages_queue_each "
      "queue_generated",
      editing_waits<&Api::clEnqueueNDRangeKernel>(drop_other_queues)},
     {"kernel_trusts_its_out_of_order_queue", intel, "queue_wait_out_of_order",
      editing_waits<&Api::clEnqueueNDRangeKernel>(drop_own_queue)},
     {"kernel_waits_for_8_events", intel, "queue_long_wait_list",
      editing_waits<&Api::clEnqueueNDRangeKernel>(keep_first<8>)},
     {"write_waits_for_its_last_event_only", intel, "queue_holds_write",
      editing_waits<&Api::clEnqueueWriteBuffer>(keep_last)},
     {"write_ignores_other_queues", intel, "buffer_concurrent_reads",
      editing_waits<&Api::clEnqueueWriteBuffer>(drop_other_queues)},
     {"read_ignores_user_events", intel, "event_status_read",
      editing_waits<&Api::clEnqueueReadBuffer>(drop_user_events)},
     {"copy_drops_second_of_three_waits", intel, "queue_holds_copy",
      editing_waits<&Api::clEnqueueCopyBuffer>(drop_middle)},
     {"fill_waits_for_32_events", intel, "queue_holds_fill",
      editing_waits<&Api::clEnqueueFillBuffer>(keep_first<32>)},
     {"map_ignores_other_queues", intel, "queue_holds_map",
      editing_waits<&Api::clEnqueueMapBuffer>(drop_other_queues)},
     {"unmap_waits_for_its_first_event_only", intel, "queue_holds_unmap",
      editing_waits<&Api::clEnqueueUnmapMemObject>(keep_first<1>)},
     {"migration_drops_second_of_three_waits", intel, "queue_holds_migrate",
      editing_waits<&Api::clEnqueueMigrateMemObjects>(drop_middle)},
     {"marker_ignores_other_queues", intel, "queue_marker",
      editing_waits<&Api::clEnqueueMarkerWithWaitList>(drop_other_queues)},
     {"marker_waits_for_its_first_event_only", intel, "queue_holds_marker",
      editing_waits<&Api::clEnqueueMarkerWithWaitList>(keep_first<1>)},
     {"queue_barrier_ignores_other_queues", intel, "queue_barrier",
      editing_waits<&Api::clEnqueueBarrierWithWaitList>(drop_other_queues)},
     {"rectangle_read_ignores_its_list", intel, "queue_holds_read_rect",
      editing_waits<&Api::clEnqueueReadBufferRect>(drop_all)},
     {"image_write_drops_last_wait", intel, "queue_holds_write_image",
      editing_waits<&Api::clEnqueueWriteImage>(drop_last)},
     {"svm_copy_ignores_user_events", intel, "queue_holds_svm_copy",
      editing_waits<&Api::clEnqueueSVMMemcpy>(drop_user_events)},
     {"queue_barrier_is_a_marker", intel, "queue_barrier",
      [] { dispatch().clEnqueueBarrierWithWaitList = driver().clEnqueueMarkerWithWaitList; }},
     {"in_order_queue_is_not", intel, "queue_in_order", make_queues_out_of_order},
     {"blocking_read_returns_while_it_waits", intel, "queue_blocks_in",
      editing_arguments<&Api::clEnqueueReadBuffer>(never_blocking)},
     {"blocking_write_returns_while_it_waits", intel, "queue_source_reused_after",
      editing_arguments<&Api::clEnqueueWriteBuffer>(never_blocking)},
     {"host_waits_for_two_events_at_most", intel, "queue_blocks_in_wait",
      editing_arguments<&Api::clWaitForEvents>([](cl_uint& count, auto) { count = std::min(count, 2U); })},
     {"flush_submits_nothing", intel, "queue_flushed_by_flush",
      hold_kernels_until<&Api::clFinish, &Api::clWaitForEvents, &Api::clEnqueueReadBuffer>, Symptom::hang},
     {"queue_release_submits_nothing", intel, "queue_flushed_by_release",
      hold_kernels_until<&Api::clFlush, &Api::clFinish, &Api::clWaitForEvents, &Api::clEnqueueReadBuffer>,
      Symptom::hang},
     {"fortieth_wait_for_another_queue_never_ends", intel, "queue_ping_pong",
      editing_waits<&Api::clEnqueueNDRangeKernel>(stall_the_fortieth), Symptom::hang},
     {"finish_forgets_flushed_commands", intel, "queue_blocks_in_finish_after_flush", forget_flushed_commands},
     {"released_buffer_is_reused_at_once", intel, "queue_release_in_flight", reuse_released_buffers},
     {"every_thousandth_kernel_is_lost", intel, "queue_long_chain_kernel",
      lose_every_thousandth<&Api::clEnqueueNDRangeKernel>},
     {"every_thousandth_copy_is_lost", intel, "queue_long_chain_copy",
      lose_every_thousandth<&Api::clEnqueueCopyBuffer>},
     {"every_thousandth_write_is_lost", intel, "queue_long_chain_write",
      lose_every_thousandth<&Api::clEnqueueWriteBuffer>}}};

}  // namespace
}  // namespace clvet::layer
