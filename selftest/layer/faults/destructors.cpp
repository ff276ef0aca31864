// Faults of the callbacks that run as an object ends.

#include <map>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/program_callbacks.hpp"

namespace clvet::layer {
namespace {

const Host with_release_callbacks{"intel", "release_callbacks"};

/// The fault goes in front of the supplied calls, which would otherwise answer first.
Plant over_release_callbacks(const Plant& plant) {
  return [=] {
    supply_release_callbacks();
    plant();
  };
}

/// The callbacks of an object run in the order of their registration.
template <auto member, class Object>
void call_back_in_order() {
  using Callbacks = std::vector<std::pair<void (*)(Object, void*), void*>>;
  static std::map<Object, Callbacks> all;
  Hooks<member>::add([](const auto& next, Object object, auto callback, void* data) {
    all[object].emplace_back(callback, data);
    if (all[object].size() > 1) return CL_SUCCESS;
    const auto call_all = [](Object dying, void*) {
      const auto node = all.extract(dying);
      for (const auto& [function, user_data] : node.mapped()) function(dying, user_data);
    };
    return next(object, call_all, nullptr);
  });
}

/// The callbacks run at the first release, whatever else holds the object.
template <auto member, auto release, class Object>
void call_back_at_release() {
  static std::multimap<Object, std::function<void()>> due;
  Hooks<member>::add([](const auto&, Object object, auto callback, void* data) {
    due.emplace_hint(due.lower_bound(object), object, [=] { callback(object, data); });
    return CL_SUCCESS;
  });
  editing_arguments<release>([](Object object) {
    for (auto first = due.lower_bound(object); first != due.end() && first->first == object;
         first = due.erase(first))
      first->second();
  })();
}

const Faults faults{
    "programs",
    {{"memory_destructors_run_in_order", intel,
      "program_memory_destructor_buffer program_memory_destructor_with_host_pointer",
      call_back_in_order<&Api::clSetMemObjectDestructorCallback, cl_mem>},
     {"memory_destructors_ignore_commands", intel,
      "program_memory_destructor_in_held_copy kernel_argument_destructor",
      call_back_at_release<&Api::clSetMemObjectDestructorCallback, &Api::clReleaseMemObject, cl_mem>,
      Symptom::warning},
     {"context_destructors_run_in_order", intel, "program_context_destructor_idle",
      call_back_in_order<&Api::clSetContextDestructorCallback, cl_context>},
     {"context_destructors_ignore_objects", intel, "program_context_destructor_with_buffer",
      call_back_at_release<&Api::clSetContextDestructorCallback, &Api::clReleaseContext, cl_context>},
     {"sub_buffer_is_never_deleted", intel, "program_memory_destructor_parent_of_released_sub_buffer",
      editing_arguments<&Api::clCreateSubBuffer>(
          [](cl_mem parent, auto...) { driver().clRetainMemObject(parent); }),
      Symptom::hang},
     {"null_destructor_is_taken", intel, "program_destructor_without_function",
      recoding<&Api::clSetMemObjectDestructorCallback>(CL_INVALID_VALUE, CL_SUCCESS)},
     {"release_callbacks_run_in_order", with_release_callbacks, "program_release_callback_unbuilt",
      [] { supply_release_callbacks({.are_reversed = false}); }},
     {"release_callbacks_ignore_kernels", with_release_callbacks, "program_release_callback_with_kernel",
      [] { supply_release_callbacks({.wait_for_kernels = false}); }},
     {"release_callbacks_ignore_clones", with_release_callbacks, "program_release_callback_with_clone",
      [] { supply_release_callbacks({.wait_for_clones = false}); }},
     {"null_release_callback_is_taken", with_release_callbacks, "program_release_without_function",
      over_release_callbacks(recoding<&Api::clSetProgramReleaseCallback>(CL_INVALID_VALUE, CL_SUCCESS))},
     {"every_program_has_destructors", with_release_callbacks, "program_has_no",
      over_release_callbacks(editing_answer<&Api::clGetProgramInfo, cl_bool>(
          CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, [](auto, cl_bool& answer) { answer = CL_TRUE; }))}}};

}  // namespace
}  // namespace clvet::layer
