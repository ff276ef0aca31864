// What a program says of its last build, compile or link, and building it again.

#include <cstring>

#include "test_programs/callback_record.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

enum class Step { build, compile, link };

struct Attempt : BuildAttempt {
  /// As they were given to the step.
  Text options;
};

/// Takes one step with the case's source.
Attempt take(Fixture& fx, Step step, bool is_sound, const Notification& notification = {},
             const std::string& link_options = "") {
  if (step == Step::link) {
    if (!is_sound) require_failing_link(fx);
    const Text options = text(fx, link_options);
    return {try_link(fx, {compiled(fx, is_sound ? factor_option(5) : unresolved_option)}, options, notification),
            options};
  }
  const Text options = options_with(fx, is_sound ? factor_option(5) : broken_option);
  return {step == Step::build ? try_build(fx, from_source(fx), options, notification)
                              : try_compile(fx, from_source(fx), options, {}, notification),
          options};
}

/// A failed link that gives no program is the concern of `program_error_in_link_gives_program`.
void require_program(const BuildAttempt& attempt) {
  if (attempt.program.value == nullptr && attempt.code.value != CL_SUCCESS)
    Fixture::skip("needs a failed link to give a program");
}

Axis<Step, bool> steps_and_outcomes() {
  return separate_concerns(choices<Step>({{"build", Step::build},
                                          {"compile", Step::compile, {linker}, standard},
                                          {"link", Step::link, {linker}, standard}}) *
                           choices<bool>({{"success", true}, {"failure", false}}));
}

Traced<cl_build_status> final_status(bool is_sound) {
  return is_sound ? NAMED(CL_BUILD_SUCCESS) : NAMED(CL_BUILD_ERROR);
}

void expect_status(Fixture& fx, const Program& program, const Traced<cl_build_status>& status) {
  fx.expect_value("CL_PROGRAM_BUILD_STATUS",
                  build_info<cl_build_status>(fx, program, NAMED(CL_PROGRAM_BUILD_STATUS)), status);
}

/// The answer to a query for a string, which must end within the size that the driver gave.
template <class Function, class... Args>
Text string_answer(Fixture& fx, const EntryPoint<Function>& entry, const Args&... args) {
  Calls& calls = fx.calls();
  const Traced<size_t> size = calls.query_size(entry, args...);
  fx.expect_at_least("the size of a string", size, 1);
  const Traced<uint8_t*> answer = calls.host_memory(size);
  calls.call(entry, args..., size, answer, nullptr);
  fx.expect_value("the string's last byte",
                  Traced<int>(answer.value[size.value - 1], formatted("{}[{} - 1]", answer.text, size.text)), 0);
  return {reinterpret_cast<const char*>(answer.value), answer.text};
}

Text build_text(Fixture& fx, const Program& program, const Traced<cl_program_build_info>& query) {
  return string_answer(fx, api::clGetProgramBuildInfo, program, fx.device_id(), query);
}

void expect_text(Fixture& fx, const std::string& what, const Text& actual, const Text& expected) {
  std::optional<Difference> difference;
  if (std::strcmp(actual.value, expected.value) != 0)
    difference = {"not the expected text",
                  formatted("got      \"{}\"\nexpected \"{}\"\n", actual.value, expected.value)};
  const std::string statement =
      formatted(R"(if (strcmp({1}, {2})) STOP(WRONG, "{0} is '%s', expected '%s'", {1}, {2});)", what, actual.text,
                expected.text);
  expect_no_difference(fx, what, difference, {"", statement}, {});
}

void expect_options(Fixture& fx, const Program& program, const Text& options) {
  expect_text(fx, "CL_PROGRAM_BUILD_OPTIONS", build_text(fx, program, NAMED(CL_PROGRAM_BUILD_OPTIONS)), options);
}

TestInfo state_test(const std::string& name, const std::string& summary, Tier tier = quick) {
  return {.name = name, .summary = summary, .rules = {"program.build-state"}, .tier = tier};
}

const Test statuses{state_test("program_status_after", "The status tells whether the step succeeded."),
                    steps_and_outcomes(), write_product, [](Fixture& fx, Step step, bool is_sound) {
                      const Attempt attempt = take(fx, step, is_sound);
                      if (!is_sound) require_program(attempt);
                      expect_status(fx, is_sound ? succeeded(fx, attempt) : attempt.program,
                                    final_status(is_sound));
                    }};

const Test options{state_test("program_options_after", "A program reports the options that the step was given."),
                   steps_and_outcomes(), write_product, [](Fixture& fx, Step step, bool is_sound) {
                     const Attempt attempt =
                         take(fx, step, is_sound, {}, is_sound ? "-create-library" : "-cl-fast-relaxed-math");
                     if (!is_sound) require_program(attempt);
                     expect_options(fx, is_sound ? succeeded(fx, attempt) : attempt.program, attempt.options);
                   }};

CLVET_HOST_FUNCTION(
    void, note_build, (cl_program program, void* data) {
      struct CallRecord* record = (struct CallRecord*)data;
      record->status = CL_BUILD_NONE;
      clGetProgramBuildInfo(program, record->device, CL_PROGRAM_BUILD_STATUS, sizeof record->status,
                            &record->status, NULL);
      note_call(program, data);
    });

void expect_notified(Fixture& fx, const Record& record, const Program& program, bool is_sound) {
  expect_one_call_each(fx, {record}, program);
  fx.expect_value("the status that the callback saw", Traced(record.value->status, record.text + "->status"),
                  final_status(is_sound));
}

void call_back(Fixture& fx, Step step, bool is_sound) {
  const Record record = new_records(fx, 1)[0];
  const Attempt attempt = take(fx, step, is_sound, {traced(fx, note_build_in_c), record});
  if (is_sound) {
    fx.expect_success(attempt.code);
  } else {
    // The call may return before the step has failed, or after.
    fx.expect_code(attempt.code, {NAMED(CL_SUCCESS), step == Step::build     ? NAMED(CL_BUILD_PROGRAM_FAILURE)
                                                     : step == Step::compile ? NAMED(CL_COMPILE_PROGRAM_FAILURE)
                                                                             : NAMED(CL_LINK_PROGRAM_FAILURE)});
    require_program(attempt);
  }
  expect_notified(fx, record, attempt.program, is_sound);
  if (is_sound)
    expect_output(fx, step == Step::compile ? linked(fx, {attempt.program}) : attempt.program, times(5));
}

const Test callbacks{
    state_test("program_callback_after", "A step's callback runs once, and sees the final status."),
    steps_and_outcomes(), write_product, call_back};

void call_back_for_binary(Fixture& fx) {
  const Record record = new_records(fx, 1)[0];
  const Program program = reloaded(fx, built(fx));
  fx.expect_success(try_build(fx, program, nullptr, {traced(fx, note_build_in_c), record}).code);
  expect_notified(fx, record, program, true);
}

/// The second build has nothing to do, and a driver that sees so must still call back.
void call_back_for_repeat(Fixture& fx) {
  const Record record = new_records(fx, 1)[0];
  const Program program = built(fx);
  fx.expect_success(try_build(fx, program, options_with(fx), {traced(fx, note_build_in_c), record}).code);
  expect_notified(fx, record, program, true);
}

const Test short_builds{
    state_test("program_callback_without_work", "A build that has nothing to compile calls back too.", standard),
    checks({{"binary", call_back_for_binary}, {"repeated", call_back_for_repeat}}), write_product, run_check};

const Test unbuilt{
    state_test("program_unbuilt", "Before any step the status is CL_BUILD_NONE, and options and log are empty."),
    checks({{"status", [](Fixture& fx) { expect_status(fx, from_source(fx), NAMED(CL_BUILD_NONE)); }},
            {"options", [](Fixture& fx) { expect_options(fx, from_source(fx), text(fx, "")); }},
            {"log",
             [](Fixture& fx) {
               expect_text(fx, "CL_PROGRAM_BUILD_LOG", build_text(fx, from_source(fx), NAMED(CL_PROGRAM_BUILD_LOG)),
                           text(fx, ""));
             }},
            {"binary_status",
             [](Fixture& fx) { expect_status(fx, reloaded(fx, built(fx)), NAMED(CL_BUILD_NONE)); },
             {},
             standard}}),
    write_product, run_check};

Program built_again(Fixture& fx, const Program& program, const std::string& more_options) {
  return succeeded(fx, try_build(fx, program, options_with(fx, more_options)));
}

Program failed(Fixture& fx) { return take(fx, Step::build, false).program; }

void change_factor(Fixture& fx) {
  const Program program = built(fx, factor_option(5));
  expect_output(fx, program, times(5));
  expect_output(fx, built_again(fx, program, factor_option(7)), times(7));
}

void drop_macro(Fixture& fx) {
  expect_output(fx, built_again(fx, built(fx, factor_option(5)), ""), times(default_factor));
}

void recover(Fixture& fx) {
  const Program program = built_again(fx, failed(fx), factor_option(7));
  expect_status(fx, program, NAMED(CL_BUILD_SUCCESS));
  expect_output(fx, program, times(7));
}

void fail_after_success(Fixture& fx) {
  expect_status(fx, try_build(fx, built(fx), options_with(fx, broken_option)).program, NAMED(CL_BUILD_ERROR));
}

/// The name is in neither the source nor the options of the second build, so only a stale log can have it.
void replace_log(Fixture& fx) {
  const Program program = failed(fx);
  if (std::strstr(build_text(fx, program, NAMED(CL_PROGRAM_BUILD_LOG)).value, undeclared_name) == nullptr)
    return lack_evidence(fx, "the log of a failed build does not name what was undeclared");
  const Text log = build_text(fx, built_again(fx, program, ""), NAMED(CL_PROGRAM_BUILD_LOG));
  fx.expect_value("whether the log still has the earlier build's error",
                  Traced<int>(std::strstr(log.value, undeclared_name) != nullptr ? 1 : 0,
                              formatted("!!strstr({}, \"{}\")", log.text, undeclared_name)),
                  0);
}

void replace_options(Fixture& fx) {
  expect_options(fx, built_again(fx, built(fx, factor_option(12345)), factor_option(7)),
                 options_with(fx, factor_option(7)));
}

void clear_options(Fixture& fx) {
  expect_options(fx, succeeded(fx, try_build(fx, built(fx, factor_option(5)), nullptr)), text(fx, ""));
}

void add_kernel(Fixture& fx) {
  const Program program = built(fx);
  fx.expect_info<size_t>(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_NUM_KERNELS), 1);
  built_again(fx, program, "-D SECOND");
  fx.expect_info<size_t>(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_NUM_KERNELS), 2);
  expect_output(fx, program, times(1), "second");
}

void remove_kernel(Fixture& fx) {
  const Program program = built(fx, "-D SECOND");
  string_answer(fx, api::clGetProgramInfo, program, NAMED(CL_PROGRAM_KERNEL_NAMES));
  built_again(fx, program, "");
  expect_text(fx, "CL_PROGRAM_KERNEL_NAMES",
              string_answer(fx, api::clGetProgramInfo, program, NAMED(CL_PROGRAM_KERNEL_NAMES)), text(fx, "run"));
}

/// `attach` makes kernel objects, which are all released before the second build.
template <void (*attach)(Fixture&, const Program&)>
void build_after(Fixture& fx) {
  const Program program = built(fx);
  fx.scope([&] { attach(fx, program); });
  expect_output(fx, built_again(fx, program, factor_option(7)), times(7));
}

void clone_kernel(Fixture& fx, const Program& program) {
  fx.calls().create(api::clCloneKernel, kernel_of(fx, program));
}

void retain_kernel(Fixture& fx, const Program& program) { retain(fx, api::clRetainKernel, kernel_of(fx, program)); }

void create_all_kernels(Fixture& fx, const Program& program) {
  Calls& calls = fx.calls();
  calls.call(api::clCreateKernelsInProgram, program, 0, nullptr, calls.variable<cl_uint>("count"));
  const Traced<cl_kernel*> kernel = calls.variable<cl_kernel>("kernel");
  calls.call(api::clCreateKernelsInProgram, program, 1, kernel, nullptr);
  calls.adopt(read(kernel));
}

void ask_for_missing_kernel(Fixture& fx, const Program& program) {
  fx.calls().attempt_create(api::clCreateKernel, program, text(fx, "missing"));
}

const Test rebuilds{
    state_test("program_rebuild", "A program without kernel objects builds again, and forgets the earlier build."),
    checks({{"other_macro", change_factor},
            {"without_macro", drop_macro, {}, standard},
            {"after_failure", recover, {}, standard},
            {"failing", fail_after_success, {}, standard},
            {"log", replace_log, {}, standard},
            {"options", replace_options},
            {"null_options", clear_options, {}, standard},
            {"more_kernels", add_kernel, {Feature::opencl_1_2}, standard},
            {"fewer_kernels", remove_kernel, {Feature::opencl_1_2}, standard},
            {"after_clone", build_after<clone_kernel>, {Feature::opencl_2_1}},
            {"after_retained_kernel", build_after<retain_kernel>, {}, standard},
            {"after_all_kernels", build_after<create_all_kernels>, {}, standard},
            {"after_missing_kernel", build_after<ask_for_missing_kernel>, {}, standard}}),
    write_product, run_check};

}  // namespace
}  // namespace clvet::programs
