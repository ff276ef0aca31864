#pragma once

// Ways to bend a host call, whatever its entry point.

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <vector>

#include "selftest/layer/layer.hpp"

namespace clvet::layer {

using Api = cl_icd_dispatch;
using WaitList = std::vector<cl_event>;

template <class T, class Query, class Object>
T answer_of(Query query, Object object, cl_uint name) {
  T answer{};
  query(object, name, sizeof(T), &answer, nullptr);
  return answer;
}

/// The entry point gives the code `to` where it should give `from`.
template <auto member>
std::function<void()> recoding(cl_int from, cl_int to) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) {
      const auto result = next(args...);
      if constexpr (std::is_pointer_v<decltype(result)>) {
        cl_int* const code = std::get<sizeof...(args) - 1>(std::tuple(args...));
        if (code != nullptr && *code == from) *code = to;
        return result;
      } else {
        return result == from ? to : result;
      }
    });
  };
}

/// `edit` gets the call's arguments by reference, before the driver sees them.
template <auto member, class Edit>
std::function<void()> editing_arguments(Edit edit) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) {
      edit(args...);
      return next(args...);
    });
  };
}

/// `edit` gets the object and the answer to one query of a clGet...Info call.
template <auto member, class T, class Edit>
std::function<void()> editing_answer(cl_uint query, Edit edit) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) {
      constexpr size_t count = sizeof...(args);
      const std::tuple arguments(args...);
      const cl_int code = next(args...);
      void* const value = std::get<count - 2>(arguments);
      if (code == CL_SUCCESS && std::get<count - 4>(arguments) == query && value != nullptr)
        edit(std::get<0>(arguments), *static_cast<T*>(value));
      return code;
    });
  };
}

/// Enqueues a marker in place of the command that has these arguments.
template <class... Args>
cl_int only_pretend(Args... args) {
  constexpr size_t count = sizeof...(args);
  const std::tuple all(args...);
  return driver().clEnqueueMarkerWithWaitList(std::get<0>(all), std::get<count - 3>(all), std::get<count - 2>(all),
                                              std::get<count - 1>(all));
}

/// `edit` gets the queue and each well-formed wait list of an enqueue call.
template <auto member>
std::function<void()> editing_waits(const std::function<void(cl_command_queue, WaitList&)>& edit) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) {
      std::tuple arguments(args...);
      // A map's error code comes after its event.
      constexpr size_t list_at = sizeof...(args) - (std::is_pointer_v<decltype(next(args...))> ? 3 : 2);
      cl_uint& count = std::get<list_at - 1>(arguments);
      const cl_event*& list = std::get<list_at>(arguments);
      if ((count == 0) != (list == nullptr) || std::count(list, list + count, nullptr) != 0) return next(args...);
      WaitList waits(list, list + count);
      edit(std::get<0>(arguments), waits);
      count = static_cast<cl_uint>(waits.size());
      list = waits.empty() ? nullptr : waits.data();
      return std::apply(next, arguments);
    });
  };
}

}  // namespace clvet::layer
