// Calls that are right one at a time, and wrong when host threads make them at once.

#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

/// Long enough for another thread to come in, even on one processor.
void linger() { usleep(100); }

/// Passes a value through one variable that all threads share.
template <class T>
T through_shared_variable(T value) {
  static std::atomic<T> shared;
  shared = value;
  linger();
  return shared;
}

/// A call that begins while another thread is in the same entry point is made by `instead`.
template <auto member, class Instead>
Plant when_crowded(Instead instead) {
  return [=] {
    static std::atomic<int> inside = 0;
    Hooks<member>::add([=](const auto& next, auto... args) {
      const bool is_crowded = inside++ > 0;
      if (!is_crowded) linger();
      const auto result = is_crowded ? instead(args...) : next(args...);
      --inside;
      return result;
    });
  };
}

const auto succeed = [](auto...) -> cl_int { return CL_SUCCESS; };

void stage_numbers_globally() {
  INTERCEPT(clSetKernelArg, [](const auto& next, auto kernel, auto index, size_t size, const void* value) {
    if (size != sizeof(cl_uint) || value == nullptr) return next(kernel, index, size, value);
    const cl_uint number = through_shared_variable(*static_cast<const cl_uint*>(value));
    return next(kernel, index, size, &number);
  });
}

void keep_offsets_in_the_kernel() {
  editing_arguments<&Api::clEnqueueNDRangeKernel>(
      [](auto, auto, cl_uint dimensions, const size_t*& offset, auto...) {
        if (dimensions != 1 || offset == nullptr) return;
        thread_local size_t kept = 0;
        kept = through_shared_variable(*offset);
        offset = &kept;
      })();
}

void stage_regions_globally() {
  editing_arguments<&Api::clCreateSubBuffer>([](auto, auto, auto, const void*& info, auto) {
    thread_local cl_buffer_region region;
    region = *static_cast<const cl_buffer_region*>(info);
    region.origin = through_shared_variable(region.origin);
    info = &region;
  })();
}

std::string latest_options(const std::string& options) {
  static std::mutex mutex;
  static std::string latest;
  std::unique_lock lock(mutex);
  latest = options;
  lock.unlock();
  usleep(20000);
  lock.lock();
  return latest;
}

/// These commands do not wait for the events that another thread got from one of them.
template <auto... commands>
void ignore_events_of_other_threads() {
  static std::mutex mutex;
  static std::map<cl_event, std::thread::id> makers;
  const auto note_maker = [](const auto& next, auto... args) {
    const cl_int code = next(args...);
    const std::scoped_lock lock(mutex);
    if (const cl_event* event = std::get<cl_event*>(std::tuple(args...)))
      makers[*event] = std::this_thread::get_id();
    return code;
  };
  const auto drop_foreign = [](cl_command_queue, WaitList& waits) {
    const std::scoped_lock lock(mutex);
    std::erase_if(waits, [](cl_event event) {
      return makers.contains(event) && makers[event] != std::this_thread::get_id();
    });
  };
  (Hooks<commands>::add(note_maker), ...);
  (editing_waits<commands>(drop_foreign)(), ...);
  editing_arguments<&Api::clReleaseEvent>([](cl_event event) {
    const std::scoped_lock lock(mutex);
    makers.erase(event);
  })();
}

const Faults faults{
    "pipelining",
    {{"threads_share_one_staged_argument", intel, "thread_own", stage_numbers_globally},
     {"crowded_copy_is_lost", intel, "thread_shared_queue",
      when_crowded<&Api::clEnqueueCopyBuffer>([](auto... args) { return only_pretend(args...); })},
     {"crowded_finish_returns_at_once", intel, "thread_waits_for_command_in_finish",
      when_crowded<&Api::clFinish>([](cl_command_queue queue) {
        // A case's last wait must still work, or its memory would be freed under its commands.
        thread_local bool has_struck = false;
        return std::exchange(has_struck, true) ? driver().clFinish(queue) : CL_SUCCESS;
      })},
     {"second_waiter_does_not_wait", intel, "thread_waits_for", when_crowded<&Api::clWaitForEvents>(succeed)},
     {"threads_share_a_kernels_offset", intel, "thread_shared_kernel", keep_offsets_in_the_kernel},
     {"threads_share_one_sub_buffer_region", intel, "thread_makes_sub_buffers", stage_regions_globally},
     {"crowded_release_of_an_event_is_lost", intel, "thread_retains_event",
      when_crowded<&Api::clReleaseEvent>(succeed), Symptom::warning},
     {"crowded_release_of_a_buffer_is_lost", intel, "thread_retains_buffer",
      when_crowded<&Api::clReleaseMemObject>(succeed), Symptom::hang},
     {"crowded_release_of_a_kernel_is_refused", intel, "thread_holds_kernel",
      when_crowded<&Api::clReleaseKernel>([](auto) { return CL_INVALID_KERNEL; })},
     {"crowded_callback_is_not_registered", intel, "thread_events_callbacks",
      when_crowded<&Api::clSetEventCallback>(succeed), Symptom::hang},
     {"threads_share_their_build_options", intel, "thread_builds_from_source", building_with(latest_options)},
     {"device_takes_one_new_context_at_a_time", intel, "thread_contexts",
      when_crowded<&Api::clCreateContext>([](auto... args) -> cl_context {
        *std::get<cl_int*>(std::tuple(args...)) = CL_DEVICE_NOT_AVAILABLE;
        return nullptr;
      })}}};

const Faults in_graphs{
    "generated",
    {{"event_orders_only_its_own_thread", intel, "generated_commands_*[5-9]",
      ignore_events_of_other_threads<&Api::clEnqueueNDRangeKernel, &Api::clEnqueueCopyBuffer,
                                     &Api::clEnqueueCopyBufferRect, &Api::clEnqueueReadBufferRect,
                                     &Api::clEnqueueWriteBufferRect, &Api::clEnqueueReadImage,
                                     &Api::clEnqueueWriteImage>}}};

}  // namespace
}  // namespace clvet::layer
