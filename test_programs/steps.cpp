#include "test_programs/steps.hpp"

#include <cstring>

namespace clvet::programs {

Text text(const Workbench& bench, const std::string& contents) {
  Text literal = bench.calls().string(contents);
  literal.text = join(split(literal.text, '\n'), "\\n");
  return literal;
}

Text options_with(const Workbench& bench, const std::string& more) {
  return text(bench, trimmed(bench.build_options() + ' ' + more));
}

Program from_source(const Workbench& bench, const Text& source) {
  return bench.calls().create(api::clCreateProgramWithSource, bench.context(), 1,
                              bench.calls().array<const char*>("const char*", {source}), nullptr);
}

BuildAttempt try_build(const Workbench& bench, const Program& program, const Text& options,
                       const Notification& notification) {
  return {program, bench.calls().attempt(api::clBuildProgram, program, 0, nullptr, options, notification.function,
                                         notification.data)};
}

BuildAttempt try_compile(const Workbench& bench, const Program& program, const Text& options,
                         const std::vector<Header>& headers, const Notification& notification) {
  Calls& calls = bench.calls();
  std::vector<Program> contents;
  std::vector<Text> names;
  for (const Header& header : headers) {
    contents.push_back(from_source(bench, text(bench, header.contents)));
    names.push_back(text(bench, header.name));
  }
  return {program, calls.attempt(api::clCompileProgram, program, 0, nullptr, options, headers.size(),
                                 calls.array("cl_program", contents), calls.array("const char*", names),
                                 notification.function, notification.data)};
}

BuildAttempt try_link(const Workbench& bench, const std::vector<Program>& inputs, const Text& options,
                      const Notification& notification) {
  Calls& calls = bench.calls();
  const Traced<cl_int*> code = calls.variable<cl_int>("code");
  const Program program =
      calls.evaluate(api::clLinkProgram, bench.context(), 0, nullptr, options, inputs.size(),
                     calls.array("cl_program", inputs), notification.function, notification.data, code);
  return {calls.adopt(program), {read(code), api::clLinkProgram.name}};
}

Program succeeded(Fixture& fx, const BuildAttempt& attempt) {
  try {
    fx.expect_success(attempt.code);
  } catch (Mismatch& refusal) {
    constexpr size_t longest_log = 4000;
    if (attempt.program.value != nullptr) {
      refusal.details = abridged(
          SideCalls(fx.device().version)
              .query_text(api::clGetProgramBuildInfo, attempt.program, fx.device_id(), CL_PROGRAM_BUILD_LOG),
          longest_log);
    }
    throw;
  }
  return attempt.program;
}

Program built(Fixture& fx, const std::string& more_options) {
  return succeeded(fx, try_build(fx, from_source(fx), options_with(fx, more_options)));
}

Program compiled(Fixture& fx, const std::string& more_options, const std::vector<Header>& headers) {
  return succeeded(fx, try_compile(fx, from_source(fx), options_with(fx, more_options), headers));
}

Program linked(Fixture& fx, const std::vector<Program>& inputs) { return succeeded(fx, try_link(fx, inputs)); }

Program library_of(Fixture& fx, const std::vector<Program>& inputs, const std::string& more_options) {
  return succeeded(fx, try_link(fx, inputs, text(fx, trimmed("-create-library " + more_options))));
}

Binary binary_of(Fixture& fx, const Program& program, size_t misalignment) {
  constexpr size_t guard_bytes = 64;
  Calls& calls = fx.calls();
  const Traced<size_t> size = calls.query<size_t>(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_BINARY_SIZES));
  if (size.value == 0) Fixture::skip("needs program binaries, and the driver offers none");
  const size_t margins = misalignment + guard_bytes;
  const Traced<uint8_t*> room = calls.host_memory({size.value + margins, formatted("{} + {}", size.text, margins)});
  const Traced<uint8_t*> bytes(room.value + misalignment, formatted("({} + {})", room.text, misalignment));
  calls.call(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_BINARIES), sizeof(void*),
             calls.array<uint8_t*>("void*", {bytes}), nullptr);
  const HostView guard{
      {bytes.value + size.value, formatted("{} + {}", bytes.text, size.text)}, type_named("uchar"), guard_bytes};
  fx.expect_equal("the bytes after the binary", guard, HostArray(guard.type, guard_bytes));
  return {bytes, size};
}

std::pair<Program, ReturnCode> try_load(const Workbench& bench, const Binary& binary,
                                        const Traced<cl_int*>& status) {
  Calls& calls = bench.calls();
  const Traced<const uint8_t*> bytes(binary.bytes.value, "(unsigned char*)" + binary.bytes.text);
  return calls.attempt_make(api::clCreateProgramWithBinary, bench.context(), 1,
                            calls.array<cl_device_id>("cl_device_id", {bench.device_id()}),
                            calls.array<size_t>("size_t", {binary.size}),
                            calls.array<const uint8_t*>("const unsigned char*", {bytes}), status);
}

Program loaded(Fixture& fx, const Workbench& bench, const Binary& binary) {
  const auto [program, code] = try_load(bench, binary);
  fx.expect_success(code);
  return program;
}

void overwrite(const Workbench& bench, const Binary& binary) {
  bench.calls().journal().write(formatted("memset({}, 0, {});", binary.bytes.text, binary.size.text));
  std::memset(binary.bytes.value, 0, binary.size.value);
}

Kernel kernel_of(const Workbench& bench, const Program& program, const std::string& name) {
  return bench.calls().create(api::clCreateKernel, program, text(bench, name));
}

}  // namespace clvet::programs
