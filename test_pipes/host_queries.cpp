// What the host can learn about a pipe.

#include "harness/clvet.hpp"
#include "harness/suite/loader.hpp"

namespace clvet::pipes {
namespace {

void check_sizes(Fixture& fx) {
  for (const auto& [packet_bytes, capacity] : {std::pair{1, 1}, {13, 7}, {4, 70001}, {1024, 64}}) {
    const Memory pipe = fx.new_pipe(packet_bytes, capacity);
    for (const auto& [query, expected] :
         {std::pair{NAMED(CL_PIPE_PACKET_SIZE), packet_bytes}, {NAMED(CL_PIPE_MAX_PACKETS), capacity}}) {
      fx.expect_value("the size of " + query.text, fx.calls().query_size(api::clGetPipeInfo, pipe, query),
                      sizeof(cl_uint));
      fx.expect_value(query.text, fx.calls().query<cl_uint>(api::clGetPipeInfo, pipe, query), expected);
    }
  }
}

void check_properties(Fixture& fx) {
  fx.checking("pipe.info-properties");
  fx.expect_value("the size of CL_PIPE_PROPERTIES",
                  fx.calls().query_size(api::clGetPipeInfo, fx.new_pipe(4, 3), NAMED(CL_PIPE_PROPERTIES)), 0);
}

void check_memory_object(Fixture& fx) {
  fx.checking("pipe.mem-object-info");
  const auto flags = NAMED(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS);
  const Memory pipe = fx.calls().create(api::clCreatePipe, fx.context(), flags, 4, 3, nullptr);
  fx.expect_info<cl_mem_object_type>(api::clGetMemObjectInfo, pipe, NAMED(CL_MEM_TYPE), NAMED(CL_MEM_OBJECT_PIPE));
  fx.expect_info<cl_context>(api::clGetMemObjectInfo, pipe, NAMED(CL_MEM_CONTEXT), fx.context());
  fx.expect_info<cl_mem_flags>(api::clGetMemObjectInfo, pipe, NAMED(CL_MEM_FLAGS), flags);
  fx.expect_info<size_t>(api::clGetMemObjectInfo, pipe, NAMED(CL_MEM_OFFSET), 0);
  fx.expect_info<void*>(api::clGetMemObjectInfo, pipe, NAMED(CL_MEM_HOST_PTR), nullptr);
  fx.expect_info<cl_mem>(api::clGetMemObjectInfo, pipe, NAMED(CL_MEM_ASSOCIATED_MEMOBJECT), nullptr);
}

void check_bad_values(Fixture& fx) {
  fx.checking("pipe.info-bad-value");
  Calls& calls = fx.calls();
  const Memory pipe = fx.new_pipe(4, 3);
  const Traced<cl_ulong*> room = calls.variable<cl_ulong>("room");
  fx.expect_code(calls.attempt(api::clGetPipeInfo, pipe, NAMED(CL_MEM_SIZE), 8, room, nullptr),
                 {NAMED(CL_INVALID_VALUE)});
  for (const auto& query : {NAMED(CL_PIPE_PACKET_SIZE), NAMED(CL_PIPE_MAX_PACKETS)}) {
    fx.checking("pipe.info-bad-value");
    fx.expect_code(calls.attempt(api::clGetPipeInfo, pipe, query, 3, room, nullptr), {NAMED(CL_INVALID_VALUE)});
    fx.checking("pipe.info-sizes");
    fx.expect_success(calls.attempt(api::clGetPipeInfo, pipe, query, 8, room, nullptr));
    const Traced<size_t*> size = calls.variable<size_t>("size");
    fx.expect_success(calls.attempt(api::clGetPipeInfo, pipe, query, 1, nullptr, size));
    fx.expect_value("the size of " + query.text, read(size), sizeof(cl_uint));
  }
}

const Test info{
    {.name = "pipe_info",
     .summary = "A pipe answers queries about itself, and refuses bad ones.",
     .rules = {"pipe.info-sizes", "pipe.info-properties", "pipe.mem-object-info", "pipe.info-bad-value"},
     .needs = {Feature::pipes}},
    checks({{"sizes", check_sizes},
            {"properties", check_properties, {Feature::opencl_3_0}},
            {"memory_object", check_memory_object},
            {"bad_values", check_bad_values}}),
    no_kernel,
    run_check};

const Test not_a_pipe{{.name = "pipe_info_of_other",
                       .summary = "clGetPipeInfo refuses what is not a pipe.",
                       .rules = {"pipe.info-not-a-pipe"},
                       .needs = {Feature::opencl_2_0}},
                      choices<bool>({{"null", false}, {"buffer", true}}),
                      no_kernel,
                      [](Fixture& fx, bool is_buffer) {
                        if (!is_buffer) require_no_loader(fx);
                        const Memory object = is_buffer ? fx.poisoned_words(4).memory : Memory();
                        fx.expect_code(fx.calls().attempt(api::clGetPipeInfo, object, NAMED(CL_PIPE_PACKET_SIZE), 4,
                                                          fx.calls().variable<cl_uint>("room"), nullptr),
                                       {NAMED(CL_INVALID_MEM_OBJECT)});
                      }};

/// Each tries a buffer call on a memory object of 16 bytes or more.
using BufferCall = ReturnCode (*)(Fixture&, const Memory&);

ReturnCode try_read(Fixture& fx, const Memory& object) {
  return fx.calls().attempt(api::clEnqueueReadBuffer, fx.queue(), object, NAMED(CL_TRUE), 0, 4,
                            fx.calls().host_memory(4), 0, nullptr, nullptr);
}

ReturnCode try_write(Fixture& fx, const Memory& object) {
  return fx.calls().attempt(api::clEnqueueWriteBuffer, fx.queue(), object, NAMED(CL_TRUE), 0, 4,
                            fx.calls().host_memory(4), 0, nullptr, nullptr);
}

ReturnCode try_map(Fixture& fx, const Memory& object) { return fx.attempt_map(object, NAMED(CL_MAP_READ), 0, 4); }

ReturnCode try_copy(Fixture& fx, const Memory& object) {
  return fx.calls().attempt(api::clEnqueueCopyBuffer, fx.queue(), object, fx.poisoned_words(4).memory, 0, 0, 4, 0,
                            nullptr, nullptr);
}

ReturnCode try_sub_buffer(Fixture& fx, const Memory& object) {
  return fx.calls().attempt_create(api::clCreateSubBuffer, object, 0, NAMED(CL_BUFFER_CREATE_TYPE_REGION),
                                   fx.calls().sizes({0, 4}));
}

void reach_into_pipe(Fixture& fx, BufferCall call) {
  fx.expect_success(call(fx, fx.poisoned_words(4).memory));
  std::vector<Traced<cl_int>> refusals{NAMED(CL_INVALID_MEM_OBJECT)};
  if (call != try_sub_buffer && call != try_copy) refusals.push_back(NAMED(CL_INVALID_OPERATION));
  fx.expect_code(call(fx, fx.new_pipe(4, 64)), refusals);
}

const Test no_access{{.name = "pipe_no_host_access",
                      .summary = "Calls that work on a buffer refuse a pipe.",
                      .rules = {"pipe.no-host-access"},
                      .needs = {Feature::pipes}},
                     choices<BufferCall>({{"read", try_read},
                                          {"write", try_write},
                                          {"map", try_map},
                                          {"copy", try_copy},
                                          {"sub_buffer", try_sub_buffer}}),
                     no_kernel,
                     reach_into_pipe};

}  // namespace
}  // namespace clvet::pipes
