#pragma once

// Host code that takes part in a case while the device runs. It is written once, in what C and C++ have in common,
// so that a reproducer runs the very same code.

#include <sched.h>
#include <unistd.h>

#include <cstring>
#include <ctime>

#include "test_svm/allocation.hpp"

namespace clvet::svm {

template <class Function>
struct HostFunction {
  Function* compiled;
  const char* name;
  const char* source;
};

/// Defines the function `name` from its parameter list and body, and the HostFunction `name_in_c`. It may call
/// is_worth_waiting_for().
#define CLVET_HOST_FUNCTION(Result, name, ...)                                               \
  inline Result name __VA_ARGS__ inline constexpr HostFunction<decltype(name)> name##_in_c { \
    name, #name, "static " #Result " " #name #__VA_ARGS__                                    \
  }

// Lets other threads run. Nothing promises that a kernel makes progress beside the host, so no wait outlasts it or
// a few seconds.
CLVET_HOST_FUNCTION(
    int, is_worth_waiting_for, (cl_event kernel, time_t start) {
      cl_int status = CL_COMPLETE;
      sched_yield();
      clGetEventInfo(kernel, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
      return status > CL_COMPLETE && time(NULL) - start < 3;
    });

/// Gives a reproducer the function, laid out in lines.
void define_in_reproducer(Journal& journal, std::string_view source);

/// The name of the function in a reproducer, which from now on has it.
template <class Function>
Traced<Function*> traced(const Workbench& bench, const HostFunction<Function>& function) {
  define_in_reproducer(bench.calls().journal(), function.source);
  return {function.compiled, function.name};
}

/// Calls a function that returns a count.
template <class... Params>
unsigned call_on_host(const Workbench& bench, const HostFunction<unsigned(Params...)>& function,
                      const std::type_identity_t<Traced<Params>>&... args) {
  traced(bench, is_worth_waiting_for_in_c);
  const std::vector<std::string> texts{args.text...};
  bench.calls().journal().write(formatted("{}({});", traced(bench, function).text, join(texts, ", ")));
  return function.compiled(args.value...);
}

template <class T>
Traced<T*> as_pointer_to(const Address& address) {
  return {reinterpret_cast<T*>(address.value), formatted("(void*)({})", address.text)};
}

}  // namespace clvet::svm
