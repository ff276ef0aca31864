// Events, callbacks, times and queues that say the wrong thing.

#include <memory>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

using Callback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

/// `relay` is called in place of each callback, and gets it bound to its event and data.
Plant in_callbacks(void (*relay)(const std::function<void(cl_int)>& callback, cl_int status)) {
  using Bound = std::function<void(cl_event, cl_int)>;
  return editing_arguments<&Api::clSetEventCallback>([relay](auto, auto, Callback& callback, void*& data) {
    if (callback == nullptr) return;
    data = new Bound([relay, callback, data](cl_event event, cl_int status) {
      relay([&](cl_int told) { callback(event, told, data); }, status);
    });
    callback = [](cl_event event, cl_int status, void* bound) {
      (*std::unique_ptr<Bound>(static_cast<Bound*>(bound)))(event, status);
    };
  });
}

template <class T>
Plant misreporting(cl_event_info query, T real, T told) {
  return editing_answer<&Api::clGetEventInfo, T>(
      query, [=](cl_event, T& answer) { answer = answer == real ? told : answer; });
}

Plant timing(cl_profiling_info asked, cl_profiling_info answered) {
  return editing_arguments<&Api::clGetEventProfilingInfo>([=](auto, cl_profiling_info& query, auto...) {
    if (query == asked) query = answered;
  });
}

/// `edit` gets each time that the driver gives.
Plant in_times(void (*edit)(cl_event, cl_ulong& time)) {
  return [=] {
    for (cl_profiling_info moment = CL_PROFILING_COMMAND_QUEUED; moment <= CL_PROFILING_COMMAND_COMPLETE; ++moment)
      editing_answer<&Api::clGetEventProfilingInfo, cl_ulong>(moment, edit)();
  };
}

void drop_late_callbacks() {
  INTERCEPT(clSetEventCallback, [](const auto& next, cl_event event, auto... rest) {
    const auto status = answer_of<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    return status == CL_COMPLETE ? CL_SUCCESS : next(event, rest...);
  });
}

const Faults faults{
    "pipelining",
    {{"marker_calls_itself_a_barrier", intel, "event_info",
      misreporting<cl_command_type>(CL_EVENT_COMMAND_TYPE, CL_COMMAND_MARKER, CL_COMMAND_BARRIER)},
     {"held_command_is_running", intel, "event_status",
      misreporting<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, CL_SUBMITTED, CL_RUNNING)},
     {"user_event_starts_queued", intel, "event_user_initial",
      misreporting<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, CL_SUBMITTED, CL_QUEUED)},
     {"user_event_can_be_set_twice", intel, "event_user_set_errors",
      recoding<&Api::clSetUserEventStatus>(CL_INVALID_OPERATION, CL_SUCCESS)},
     {"wait_hides_a_failed_event",
      {"intel", "mend_blocking_read"},
      "event_failed_wait event_failed_blocking",
      recoding<&Api::clWaitForEvents>(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS)},
     {"wait_blames_the_list_for_a_null_event", intel, "event_wait_errors",
      recoding<&Api::clWaitForEvents>(CL_INVALID_EVENT, CL_INVALID_EVENT_WAIT_LIST)},
     {"read_blames_the_list_for_a_foreign_event", intel, "queue_bad_wait_list",
      recoding<&Api::clEnqueueReadBuffer>(CL_INVALID_CONTEXT, CL_INVALID_EVENT_WAIT_LIST)},
     {"callback_runs_twice", intel, "event_callback_on", in_callbacks([](const auto& callback, cl_int status) {
        callback(status);
        callback(status);
      })},
     {"callback_hides_a_failure", intel, "event_callback_on_failure",
      in_callbacks([](const auto& callback, cl_int status) { callback(std::max(status, CL_COMPLETE)); })},
     {"callback_may_wait_for_queued", intel, "event_callback_errors",
      editing_arguments<&Api::clSetEventCallback>(
          [](auto, cl_int& status, auto...) { status = std::min(status, CL_SUBMITTED); })},
     {"submit_time_is_the_end_time", intel, "profile_order",
      timing(CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_END)},
     {"start_time_is_the_queued_time", intel, "profile_after_dependency",
      timing(CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_QUEUED)},
     {"every_event_has_times", intel, "profile_not_available",
      recoding<&Api::clGetEventProfilingInfo>(CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS)},
     {"queue_hides_its_properties", intel, "queue_properties",
      editing_answer<&Api::clGetCommandQueueInfo, cl_bitfield>(CL_QUEUE_PROPERTIES,
                                                               [](cl_command_queue, auto& bits) { bits = 0; })},
     {"empty_range_skips_its_wait_list", intel, "queue_empty_range",
      editing_arguments<&Api::clEnqueueNDRangeKernel>(
          [](auto, auto, auto, auto, const size_t* global, auto, cl_uint& count, const cl_event*& list, auto) {
            if (global != nullptr && *global != 0) return;
            count = 0;
            list = nullptr;
          })},
     {"empty_range_is_a_bad_value_before_2_1", oclgrind, "queue_empty_range_null",
      recoding<&Api::clEnqueueNDRangeKernel>(CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_VALUE)},
     {"unknown_queue_property_is_ignored", intel, "queue_properties_unknown",
      recoding<&Api::clCreateCommandQueueWithProperties>(CL_INVALID_VALUE, CL_SUCCESS)},
     {"wait_for_no_events_succeeds",
      {"intel", "hide_loader"},
      "event_wait_errors",
      recoding<&Api::clWaitForEvents>(CL_INVALID_VALUE, CL_SUCCESS)},
     {"failed_user_event_lets_commands_run", pocl, "event_failed_terminates_command",
      editing_arguments<&Api::clSetUserEventStatus>(
          [](auto, cl_int& status) { status = std::max(status, CL_COMPLETE); })},
     {"terminated_command_is_complete", pocl, "event_failed_terminates_command",
      editing_answer<&Api::clGetEventInfo, cl_int>(
          CL_EVENT_COMMAND_EXECUTION_STATUS,
          [](cl_event, cl_int& status) { status = std::max(status, CL_COMPLETE); }),
      Symptom::warning},
     {"late_callback_never_runs", intel, "event_callback_on_complete_set_late", drop_late_callbacks, Symptom::hang},
     {"times_are_constant", intel, "profile_order", in_times([](cl_event, cl_ulong& time) { time = 1; })},
     {"times_count_microseconds", intel, "profile_order_read",
      in_times([](cl_event, cl_ulong& time) { time /= 1000; })},
     {"marker_has_no_times", intel, "profile_after_dependency_marker", in_times([](cl_event event, cl_ulong& time) {
        if (answer_of<cl_command_type>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_MARKER)
          time = 0;
      }),
      Symptom::warning}}};

}  // namespace
}  // namespace clvet::layer
