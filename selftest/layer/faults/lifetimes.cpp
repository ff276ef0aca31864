// Objects and mappings that end too early, and callbacks that come at the wrong time.

#include <atomic>
#include <map>
#include <memory>
#include <set>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

using Destructor = void(CL_CALLBACK*)(cl_mem, void*);
using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

void skip_user_events_in_waits() {
  INTERCEPT(clWaitForEvents, [](const auto& next, cl_uint count, const cl_event* list) {
    WaitList waits(list, list + count);
    std::erase_if(waits, [](cl_event event) {
      return answer_of<cl_command_type>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER;
    });
    return waits.empty() ? CL_SUCCESS : next(waits.size(), waits.data());
  });
}

void keep_mappings_in_a_set() {
  static std::set<void*> mapped;
  INTERCEPT(clEnqueueMapBuffer, [](const auto& next, auto... args) { return *mapped.insert(next(args...)).first; });
  INTERCEPT(clEnqueueUnmapMemObject, [](const auto& next, auto queue, auto memory, void* pointer, auto... rest) {
    return mapped.erase(pointer) == 0 ? CL_INVALID_VALUE : next(queue, memory, pointer, rest...);
  });
}

/// The host gets a copy, and only the copy of a buffer's latest mapping is written back.
void write_back_the_latest_mapping() {
  struct Copy {
    char* real;
    std::vector<char> bytes;
  };
  static std::map<void*, Copy> copies;
  static void* latest = nullptr;
  INTERCEPT(clEnqueueMapBuffer, [](const auto& next, auto queue, auto memory, auto, auto flags, auto offset,
                                   size_t size, auto... rest) {
    char* const real = static_cast<char*>(next(queue, memory, CL_TRUE, flags, offset, size, rest...));
    std::vector<char> bytes(real, real + size);
    latest = bytes.data();
    copies[latest] = {real, std::move(bytes)};
    return latest;
  });
  editing_arguments<&Api::clEnqueueUnmapMemObject>([](auto, auto, void*& pointer, auto...) {
    const Copy& copy = copies.at(pointer);
    if (pointer == latest) std::copy(copy.bytes.begin(), copy.bytes.end(), copy.real);
    pointer = copy.real;
  })();
}

void call_destructors_at_release() {
  static std::map<cl_mem, std::pair<Destructor, void*>> destructors;
  INTERCEPT(clSetMemObjectDestructorCallback, [](const auto&, cl_mem memory, Destructor function, void* data) {
    destructors[memory] = {function, data};
    return CL_SUCCESS;
  });
  editing_arguments<&Api::clReleaseMemObject>([](cl_mem memory) {
    if (const auto node = destructors.extract(memory)) node.mapped().first(memory, node.mapped().second);
  })();
}

void call_destructors_twice() {
  INTERCEPT(clSetMemObjectDestructorCallback, [](const auto& next, auto... args) {
    next(args...);
    return next(args...);
  });
}

void free_parents_at_release() {
  static std::set<cl_mem> parents;
  editing_arguments<&Api::clCreateSubBuffer>([](cl_mem parent, auto...) { parents.insert(parent); })();
  editing_arguments<&Api::clReleaseMemObject>([](cl_mem memory) {
    if (parents.erase(memory) == 0) return;
    const auto context = answer_of<cl_context>(driver().clGetMemObjectInfo, memory, CL_MEM_CONTEXT);
    cl_command_queue queue = driver().clCreateCommandQueue(
        context, answer_of<cl_device_id>(driver().clGetContextInfo, context, CL_CONTEXT_DEVICES), 0, nullptr);
    const char freed = 0;
    driver().clEnqueueFillBuffer(queue, memory, &freed, 1, 0,
                                 answer_of<size_t>(driver().clGetMemObjectInfo, memory, CL_MEM_SIZE), 0, nullptr,
                                 nullptr);
    driver().clFinish(queue);
    driver().clReleaseCommandQueue(queue);
  })();
}

/// As if the driver held the object's lock while it called back.
template <auto release>
void refuse_in_callbacks() {
  thread_local bool is_in_callback = false;
  using Bound = std::pair<EventCallback, void*>;
  editing_arguments<&Api::clSetEventCallback>([](auto, auto, EventCallback& callback, void*& data) {
    data = new Bound(callback, data);
    callback = [](cl_event event, cl_int status, void* given) {
      const std::unique_ptr<Bound> bound(static_cast<Bound*>(given));
      is_in_callback = true;
      bound->first(event, status, bound->second);
      is_in_callback = false;
    };
  })();
  Hooks<release>::add(
      [](const auto& next, auto object) { return is_in_callback ? CL_OUT_OF_RESOURCES : next(object); });
}

void let_two_failures_cancel() {
  static std::atomic<int> failures = 0;
  editing_arguments<&Api::clSetUserEventStatus>([](auto, cl_int status) { failures += status < 0 ? 1 : 0; })();
  editing_answer<&Api::clGetEventInfo, cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, [](cl_event, cl_int& status) {
    if (failures == 2) status = CL_COMPLETE;
  })();
}

const Faults faults{
    "pipelining",
    {{"host_does_not_wait_for_user_events", intel, "event_wait_for_user_event", skip_user_events_in_waits},
     {"second_map_of_a_region_is_not_counted", intel, "map_same_region_contents", keep_mappings_in_a_set},
     {"map_count_stops_at_one", intel, "map_same_region_count",
      editing_answer<&Api::clGetMemObjectInfo, cl_uint>(
          CL_MEM_MAP_COUNT, [](cl_mem, cl_uint& count) { count = std::min(count, 1U); }),
      Symptom::warning},
     {"only_the_latest_mapping_is_written_back", intel, "map_adjacent_writes", write_back_the_latest_mapping},
     {"destructor_does_not_wait_for_commands", intel, "buffer_destructor_follows", call_destructors_at_release},
     {"buffer_destructor_runs_twice", intel, "buffer_destructor_releases_another", call_destructors_twice},
     {"parent_is_freed_under_its_sub_buffers", intel, "subbuffer_outlives_parent", free_parents_at_release},
     {"callback_cannot_release_an_event", intel, "event_callback_releases_event",
      refuse_in_callbacks<&Api::clReleaseEvent>},
     {"callback_cannot_release_a_queue", intel, "event_callback_releases_own_queue",
      refuse_in_callbacks<&Api::clReleaseCommandQueue>, Symptom::warning},
     {"second_failed_event_completes_the_command", pocl, "event_both_waits_failed", let_two_failures_cancel,
      Symptom::warning}}};

}  // namespace
}  // namespace clvet::layer
