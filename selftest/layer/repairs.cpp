// Mends real drivers' bugs, so that the tests which no driver at hand passes are seen to pass.

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"

namespace clvet::layer {
namespace {

/// Intel's kernels know the packet size for themselves, so a larger one on the host only adds storage.
const Behaviour storage{"mend_pipe_storage", [](const std::string&) {
                          editing_arguments<&Api::clCreatePipe>(
                              [](auto, auto, cl_uint& packet_bytes, auto...) { packet_bytes *= 2; })();
                        }};

const Behaviour null_id{"mend_null_reserve_id", [](const std::string&) {
                          add_prelude(R"(
#ifndef LAYER_NULL_BITS
#define LAYER_NULL_BITS (~(size_t)0)
#endif
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID ({ reserve_id_t id; *(private size_t*)&id = LAYER_NULL_BITS; id; }))");
                        }};

const Behaviour pipe_argument{"mend_pipe_argument_code", [](const std::string&) {
                                recoding<&Api::clSetKernelArg>(CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT)();
                              }};

const Behaviour constant_packet{
    "mend_constant_packets", [](const std::string&) {
      add_prelude(
          "void layer_takes_generic(const void* packet) {}\n"
          "#define write_pipe(p, from) (layer_takes_generic(from), write_pipe(p, from))");
    }};

void report_failed_events(const std::string& /*argument*/) {
  INTERCEPT(clEnqueueReadBuffer, [](const auto& next, auto queue, auto buffer, cl_bool blocks, auto offset,
                                    auto size, auto host, cl_uint count, const cl_event* list, auto event) {
    const cl_int waited = blocks == CL_FALSE || count == 0 ? CL_SUCCESS : dispatch().clWaitForEvents(count, list);
    return waited != CL_SUCCESS ? waited : next(queue, buffer, blocks, offset, size, host, count, list, event);
  });
}

const Behaviour blocking_read{"mend_blocking_read", report_failed_events};

}  // namespace
}  // namespace clvet::layer
