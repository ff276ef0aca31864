#include "harness/cl/program.hpp"

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

ReturnCode attempt_build(Calls& calls, const Program& program, const std::string& options) {
  return calls.attempt(api::clBuildProgram, program, 0, nullptr, calls.string(options), nullptr, nullptr);
}

Program built(Calls& calls, const DeviceId& device, const BuildAttempt& attempt) {
  calls.journal().write(
      formatted("expect_built({}, {}, {});", attempt.code.text, attempt.program.text, device.text));
  if (attempt.code.value == CL_SUCCESS) return attempt.program;
  throw BuildError(attempt.code.value, calls.query_text(api::clGetProgramBuildInfo, attempt.program, device,
                                                        NAMED(CL_PROGRAM_BUILD_LOG)));
}

}  // namespace

BuildAttempt attempt_build(Calls& calls, const Context& context, const Traced<const char*>& source,
                           const std::string& options) {
  const Program program = calls.create(api::clCreateProgramWithSource, context, 1,
                                       calls.array<const char*>("const char*", {source}), nullptr);
  return {program, attempt_build(calls, program, options)};
}

Program build_program(Calls& calls, const Context& context, const DeviceId& device,
                      const Traced<const char*>& source, const std::string& options) {
  return built(calls, device, attempt_build(calls, context, source, options));
}

Program reload_program(Calls& calls, const Context& context, const DeviceId& device, const Program& program,
                       const std::string& options) {
  const Traced<size_t> size = calls.query<size_t>(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_BINARY_SIZES));
  if (size.value == 0) throw Unsupported("needs program binaries, and the driver offers none");
  const Traced<uint8_t*> binary = calls.host_memory(size);
  calls.call(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_BINARIES), sizeof(void*),
             calls.array<uint8_t*>("void*", {binary}), nullptr);
  const Traced<const uint8_t*> bytes(binary.value, "(unsigned char*)" + binary.text);
  const Program reloaded = calls.create(
      api::clCreateProgramWithBinary, context, 1, calls.array<cl_device_id>("cl_device_id", {device}),
      calls.array<size_t>("size_t", {size}), calls.array<const uint8_t*>("const unsigned char*", {bytes}), nullptr);
  return built(calls, device, {reloaded, attempt_build(calls, reloaded, options)});
}

}  // namespace clvet
