#pragma once

// Host functions that take part in a case while the device runs.

#include <sched.h>
#include <unistd.h>

#include <cstring>
#include <ctime>

#include "harness/suite/host_function.hpp"
#include "test_svm/allocation.hpp"

namespace clvet::svm {

// Lets other threads run. Nothing promises that a kernel makes progress beside the host, so no wait outlasts it or
// a few seconds.
CLVET_HOST_FUNCTION(
    int, is_worth_waiting_for, (cl_event kernel, time_t start) {
      cl_int status = CL_COMPLETE;
      sched_yield();
      clGetEventInfo(kernel, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
      return status > CL_COMPLETE && time(NULL) - start < 3;
    });

/// Calls a function that returns a count. It may call is_worth_waiting_for().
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
