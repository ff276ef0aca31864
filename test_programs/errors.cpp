// Invalid ways to make a program. Each has one thing wrong with it.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

TestInfo error_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"program.errors"}};
}

void expect_failed_link(Fixture& fx, const std::vector<Program>& objects) {
  fx.checking("program.diagnostics");
  fx.expect_code(try_link(fx, objects).code, {NAMED(CL_LINK_PROGRAM_FAILURE)});
}

void give_link_code(Fixture& fx) {
  require_failing_link(fx);
  fx.expect_code(try_link(fx, {compiled(fx, unresolved_option)}).code, {NAMED(CL_LINK_PROGRAM_FAILURE)});
}

/// Without a program there is no log to say why the link failed.
void give_failed_program(Fixture& fx) {
  require_failing_link(fx);
  const Program program = try_link(fx, {compiled(fx, unresolved_option)}).program;
  fx.checking("program.diagnostics");
  fx.expect_value("whether a link that could begin gave a program",
                  Traced<int>(program.value != nullptr ? 1 : 0, "!!" + program.text), 1);
}

const Test failures{
    {.name = "program_error_in",
     .summary = "A build, compile or link that fails gives its own code.",
     .rules = {"program.errors", "program.diagnostics"}},
    checks({{"build",
             [](Fixture& fx) {
               fx.expect_code(try_build(fx, from_source(fx), options_with(fx, broken_option)).code,
                              {NAMED(CL_BUILD_PROGRAM_FAILURE)});
             }},
            {"build_unresolved",
             [](Fixture& fx) {
               fx.checking("program.diagnostics");
               fx.expect_code(try_build(fx, from_source(fx), options_with(fx, unresolved_option)).code,
                              {NAMED(CL_BUILD_PROGRAM_FAILURE)});
             },
             {},
             standard},
            {"compile",
             [](Fixture& fx) {
               fx.expect_code(try_compile(fx, from_source(fx), options_with(fx, broken_option)).code,
                              {NAMED(CL_COMPILE_PROGRAM_FAILURE)});
             },
             {linker}},
            {"link_unresolved",
             [](Fixture& fx) { expect_failed_link(fx, {compiled(fx, unresolved_option)}); },
             {linker}},
            {"link_code", give_link_code, {linker}, standard},
            {"link_gives_program", give_failed_program, {linker}, standard},
            {"link_defined_twice",
             [](Fixture& fx) {
               expect_failed_link(fx, {compiled(fx), compiled(fx, factor_option(5))});
             },
             {linker},
             standard}}),
    write_product,
    run_check};

void expect_busy(Fixture& fx, const Program& program) {
  fx.expect_code(try_build(fx, program, options_with(fx, factor_option(5))).code, {NAMED(CL_INVALID_OPERATION)});
}

void build_with_kernel(Fixture& fx) {
  const Program program = built(fx);
  const Kernel kernel = kernel_of(fx, program);
  expect_busy(fx, program);
  expect_output(fx, kernel, times(default_factor));
}

void build_with_last_of_two(Fixture& fx) {
  const Program program = built(fx);
  kernel_of(fx, program);
  fx.calls().release(kernel_of(fx, program));
  expect_busy(fx, program);
}

void build_with_clone(Fixture& fx) {
  const Program program = built(fx);
  const Kernel source = kernel_of(fx, program);
  fx.calls().create(api::clCloneKernel, source);
  fx.calls().release(source);
  expect_busy(fx, program);
}

void compile_with_kernel(Fixture& fx) {
  const Program program = built(fx);
  kernel_of(fx, program);
  fx.expect_code(try_compile(fx, program, options_with(fx)).code, {NAMED(CL_INVALID_OPERATION)});
}

const Test attached{error_test("program_error_attached", "A program that has kernel objects cannot be built."),
                    checks({{"kernel", build_with_kernel},
                            {"last_of_two", build_with_last_of_two, {}, standard},
                            {"clone", build_with_clone, {Feature::opencl_2_1}, standard},
                            {"in_compile", compile_with_kernel, {linker}, standard}}),
                    write_product, run_check};

struct BadBinary {
  /// Without any, the pointer is NULL.
  std::string bytes;
  size_t size;
};

Axis<BadBinary> missing_binaries() { return choices<BadBinary>({{"empty", {"x", 0}}, {"null", {"", 16}}}); }

Axis<BadBinary> false_binaries() {
  const std::string sentence = "These words are no program binary for any device, and never will be.";
  return choices<BadBinary>(
      {{"text", {sentence, sentence.size()}}, {"zeros", {std::string(4096, '\0'), 4096}}, {"one_byte", {"x", 1}}});
}

void load_bad_binary(Fixture& fx, const BadBinary& bad, bool checks_status) {
  const std::vector<uint8_t> bytes(bad.bytes.begin(), bad.bytes.end());
  const bool is_missing = bytes.empty() || bad.size == 0;
  const Traced<cl_int> refusal = is_missing ? NAMED(CL_INVALID_VALUE) : NAMED(CL_INVALID_BINARY);
  const Traced<cl_int*> status = fx.calls().variable<cl_int>("status");
  const auto [program, code] =
      try_load(fx, {bytes.empty() ? nullptr : fx.calls().host_memory(bytes.size(), bytes), bad.size}, status);
  if (!is_missing && code.value == CL_SUCCESS) {
    if (checks_status) Fixture::skip("needs a driver that looks at a binary before the build");
    // Both codes are listed for a build that finds the binary bad.
    return fx.expect_code(try_build(fx, program, nullptr).code, {refusal, NAMED(CL_BUILD_PROGRAM_FAILURE)});
  }
  checks_status ? fx.expect_value("the binary's status", read(status), refusal) : fx.expect_code(code, {refusal});
}

const Test binaries{
    error_test("program_error_binary", "A missing binary, or bytes that are none, are refused."),
    (missing_binaries() + false_binaries()) * separate_concerns(choices<bool>({{"code", false}, {"status", true}})),
    no_kernel, load_bad_binary};

/// A program without an executable has no kernel of that name either, so both listed codes apply.
void expect_no_kernel(Fixture& fx, const Program& program) {
  fx.expect_code(fx.calls().attempt_create(api::clCreateKernel, program, text(fx, "run")),
                 {NAMED(CL_INVALID_PROGRAM_EXECUTABLE), NAMED(CL_INVALID_KERNEL_NAME)});
}

void link_uncompiled(Fixture& fx) {
  fx.expect_code(try_link(fx, {compiled(fx), from_source(fx)}).code, {NAMED(CL_INVALID_OPERATION)});
}

void compile_binary(Fixture& fx) {
  fx.expect_code(try_compile(fx, reloaded(fx, compiled(fx)), options_with(fx)).code, {NAMED(CL_INVALID_OPERATION)});
}

void build_linked(Fixture& fx) {
  fx.expect_code(try_build(fx, linked(fx, {compiled(fx)}), nullptr).code, {NAMED(CL_INVALID_OPERATION)});
}

const Test stages{
    error_test("program_error_stage", "A program is refused for a step that does not follow from its last."),
    checks({{"kernel_of_source", [](Fixture& fx) { expect_no_kernel(fx, from_source(fx)); }},
            {"kernel_of_failed_build",
             [](Fixture& fx) {
               expect_no_kernel(fx, try_build(fx, from_source(fx), options_with(fx, broken_option)).program);
             },
             {},
             standard},
            {"kernel_of_object", [](Fixture& fx) { expect_no_kernel(fx, compiled(fx)); }, {linker}, standard},
            {"kernel_of_library",
             [](Fixture& fx) { expect_no_kernel(fx, library_of(fx, {compiled(fx)})); },
             {linker},
             standard},
            {"link_of_source", link_uncompiled, {linker}, standard},
            {"compile_of_binary", compile_binary, {linker}, standard},
            {"build_of_linked", build_linked, {linker}, standard}}),
    write_product, run_check};

void expect_invalid_value(Fixture& fx, const ReturnCode& code) { fx.expect_code(code, {NAMED(CL_INVALID_VALUE)}); }

Notification data_alone(const Fixture& fx) { return {nullptr, fx.calls().host_memory(1)}; }

const Test arguments{
    error_test("program_error_argument", "Arguments that contradict each other give CL_INVALID_VALUE."),
    checks(
        {{"build_data_without_callback",
          [](Fixture& fx) {
            expect_invalid_value(fx, try_build(fx, from_source(fx), options_with(fx), data_alone(fx)).code);
          }},
         {"build_count_without_devices",
          [](Fixture& fx) {
            expect_invalid_value(fx, fx.calls().attempt(api::clBuildProgram, from_source(fx), 1, nullptr,
                                                        options_with(fx), nullptr, nullptr));
          }},
         {"compile_data_without_callback",
          [](Fixture& fx) {
            expect_invalid_value(fx, try_compile(fx, from_source(fx), options_with(fx), {}, data_alone(fx)).code);
          },
          {linker}},
         {"compile_count_without_headers",
          [](Fixture& fx) {
            expect_invalid_value(fx, fx.calls().attempt(api::clCompileProgram, from_source(fx), 0, nullptr,
                                                        options_with(fx), 1, nullptr, nullptr, nullptr, nullptr));
          },
          {linker}},
         {"link_data_without_callback",
          [](Fixture& fx) { expect_invalid_value(fx, try_link(fx, {compiled(fx)}, nullptr, data_alone(fx)).code); },
          {linker},
          standard},
         {"link_without_inputs", [](Fixture& fx) { expect_invalid_value(fx, try_link(fx, {}).code); }, {linker}}}),
    write_product, run_check};

}  // namespace
}  // namespace clvet::programs
