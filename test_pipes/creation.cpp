// clCreatePipe. Each refused call is wrong in one way only, beside a twin that is right.

#include "harness/suite/loader.hpp"
#include "test_pipes/test_info.hpp"

namespace clvet::pipes {
namespace {

using Flags = Traced<cl_mem_flags>;

struct Request {
  Flags flags = 0;
  size_t packet_bytes = 4;
  size_t capacity = 3;
};

ReturnCode create(Fixture& fx, const Request& request) {
  return fx.calls().attempt_create(api::clCreatePipe, fx.context(), request.flags, request.packet_bytes,
                                   request.capacity, nullptr);
}

void expect_refusal(Fixture& fx, const ReturnCode& actual, const Traced<cl_int>& code) {
  fx.expect_code(actual, {code});
  fx.checking("pipe.create-valid-flags");
  fx.expect_success(create(fx, {NAMED(CL_MEM_HOST_NO_ACCESS)}));
}

const Test valid_flags{
    pipe_test("pipe_create_valid_flags", "Each allowed set of flags makes a pipe.", "pipe.create-valid-flags"),
    choices<Flags>({{"none", 0},
                    {"read_write", NAMED(CL_MEM_READ_WRITE)},
                    {"host_no_access", NAMED(CL_MEM_HOST_NO_ACCESS)},
                    {"both", NAMED(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS)}}),
    no_kernel, [](Fixture& fx, const Flags& flags) { fx.expect_success(create(fx, {flags})); }};

const Test bad_flags{pipe_test("pipe_create_bad_flags", "Every other flag is refused.", "pipe.create-bad-flags"),
                     choices<Flags>({{"read_only", NAMED(CL_MEM_READ_ONLY)},
                                     {"write_only", NAMED(CL_MEM_WRITE_ONLY)},
                                     {"use_host_ptr", NAMED(CL_MEM_USE_HOST_PTR)},
                                     {"alloc_host_ptr", NAMED(CL_MEM_ALLOC_HOST_PTR)},
                                     {"copy_host_ptr", NAMED(CL_MEM_COPY_HOST_PTR)},
                                     {"host_read_only", NAMED(CL_MEM_HOST_READ_ONLY)},
                                     {"host_write_only", NAMED(CL_MEM_HOST_WRITE_ONLY)},
                                     {"svm_fine_grain", NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER)}}),
                     no_kernel, [](Fixture& fx, const Flags& flags) {
                       expect_refusal(fx, create(fx, {flags}), NAMED(CL_INVALID_VALUE));
                     }};

using Properties = std::vector<Traced<cl_pipe_properties>>;

const Test properties{
    pipe_test("pipe_create_properties", "A list of properties is refused.", "pipe.create-properties-null"),
    choices<Properties>({{"empty", Properties(1)}, {"unknown", {0x7fff, 1, 0}}}), no_kernel,
    [](Fixture& fx, const Properties& list) {
      const auto array = fx.calls().array("cl_pipe_properties", list);
      expect_refusal(fx, fx.calls().attempt_create(api::clCreatePipe, fx.context(), 0, 4, 3, array),
                     NAMED(CL_INVALID_VALUE));
    }};

const Test no_context{
    pipe_test("pipe_create_null_context", "A NULL context is refused.", "pipe.create-bad-context"), once(),
    no_kernel, [](Fixture& fx) {
      require_no_loader(fx);
      expect_refusal(fx, fx.calls().attempt_create(api::clCreatePipe, nullptr, 0, 4, 3, nullptr),
                     NAMED(CL_INVALID_CONTEXT));
    }};

const Test zero{
    pipe_test("pipe_create_zero", "A packet size or capacity of 0 is refused.", "pipe.create-zero-size"),
    choices<Request>({{"packet_size", {.packet_bytes = 0}}, {"capacity", {.capacity = 0}}}), no_kernel,
    [](Fixture& fx, const Request& request) {
      expect_refusal(fx, create(fx, request), NAMED(CL_INVALID_PIPE_SIZE));
    }};

const Test too_large{pipe_test("pipe_create_packet_too_large", "A packet one byte over the limit is refused.",
                               "pipe.create-packet-too-large"),
                     once(), no_kernel, [](Fixture& fx) {
                       const size_t limit = fx.device().max_pipe_packet_bytes;
                       if (limit >= UINT32_MAX)
                         Fixture::skip("needs a packet size limit that a cl_uint can exceed");
                       expect_refusal(fx, create(fx, {.packet_bytes = limit + 1, .capacity = 1}),
                                      NAMED(CL_INVALID_PIPE_SIZE));
                     }};

const Test unsupported{{.name = "pipe_create_unsupported",
                        .summary = "A 3.x device without pipes refuses to make one.",
                        .rules = {"pipe.create-unsupported"},
                        .needs = {Feature::opencl_3_0}},
                       once(),
                       no_kernel,
                       [](Fixture& fx) {
                         if (fx.device().has(Feature::pipes)) Fixture::skip("needs a device without pipes");
                         if (fx.device().is_custom()) Fixture::skip("needs a device that is not custom");
                         // Any packet also exceeds such a device's limit of 0.
                         fx.expect_code(create(fx, {}), {NAMED(CL_INVALID_OPERATION), NAMED(CL_INVALID_PIPE_SIZE)});
                       }};

}  // namespace
}  // namespace clvet::pipes
