#include "harness/cl/program.hpp"

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

ReturnCode attempt_build(Calls& calls, const Program& program, const std::string& options) {
  return calls.attempt(api::clBuildProgram, program, 0, nullptr, calls.string(options), nullptr, nullptr);
}

Program from_source(Calls& calls, const Context& context, const Traced<const char*>& source) {
  return calls.create(api::clCreateProgramWithSource, context, 1, calls.array<const char*>("const char*", {source}),
                      nullptr);
}

Program built(Calls& calls, const DeviceId& device, const BuildAttempt& attempt) {
  const auto& [program, code] = attempt;
  calls.journal().write(
      formatted("expect_built(\"{}\", {}, {}, {});", code.call, code.text, program.text, device.text));
  if (code.value == CL_SUCCESS && program.value != nullptr) return program;
  // A link that fails need not give a program, and so has no log.
  if (program.value == nullptr) throw BuildError(code.value, "", code.call);
  throw BuildError(code.value,
                   calls.query_text(api::clGetProgramBuildInfo, program, device, NAMED(CL_PROGRAM_BUILD_LOG)),
                   code.call);
}

}  // namespace

BuildAttempt attempt_build(Calls& calls, const Context& context, const Traced<const char*>& source,
                           const std::string& options) {
  const Program program = from_source(calls, context, source);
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
  return build_binary(calls, context, device, binary, size, options);
}

Program build_binary(Calls& calls, const Context& context, const DeviceId& device, const Traced<uint8_t*>& binary,
                     const Traced<size_t>& size, const std::string& options) {
  const Traced<const uint8_t*> bytes(binary.value, "(unsigned char*)" + binary.text);
  const Program reloaded = calls.create(
      api::clCreateProgramWithBinary, context, 1, calls.array<cl_device_id>("cl_device_id", {device}),
      calls.array<size_t>("size_t", {size}), calls.array<const uint8_t*>("const unsigned char*", {bytes}), nullptr);
  return built(calls, device, {reloaded, attempt_build(calls, reloaded, options)});
}

Program build_module(Calls& calls, const Context& context, const DeviceId& device, const Traced<uint8_t*>& module,
                     const Traced<size_t>& size, const std::string& options) {
  const Program program = calls.create(api::clCreateProgramWithIL, context, module, size);
  return built(calls, device, {program, attempt_build(calls, program, options)});
}

Program compile_and_link(Calls& calls, const Context& context, const DeviceId& device,
                         const Traced<const char*>& source, const std::string& options) {
  const Program object = from_source(calls, context, source);
  built(calls, device,
        {object, calls.attempt(api::clCompileProgram, object, 0, nullptr, calls.string(options), 0, nullptr,
                               nullptr, nullptr, nullptr)});
  // Unlike other calls that make an object, this one may give it together with an error.
  const Traced<cl_int*> code = calls.variable<cl_int>("code");
  const Program linked =
      calls.adopt(calls.evaluate(api::clLinkProgram, context, 0, nullptr, calls.string(""), 1,
                                 calls.array<cl_program>("cl_program", {object}), nullptr, nullptr, code));
  return built(calls, device, {linked, {read(code), api::clLinkProgram.name}});
}

}  // namespace clvet
