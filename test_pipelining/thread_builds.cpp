// Host threads that each build a program of their own from one source, all at once.

#include <unistd.h>

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/host_threads.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t threads = 3;

void write_kernel(KernelSource& out) {
  out << R"(
  #ifndef NUMBER
  #define NUMBER 0
  #endif
  #if NUMBER == 1
  #error thread_one_failed
  #elif NUMBER == 2
  #error thread_two_failed
  #endif
  kernel void $number(global uint* out) { *out = NUMBER; })";
}

std::string options_for(const Fixture& fx, uint32_t number) {
  return formatted("{} -DNUMBER={}u", fx.build_options(), number);
}

void expect_number(Fixture& fx, const Program& program, uint32_t number) {
  const Buffer out = fx.poisoned_words(1);
  fx.launch(fx.calls().create(api::clCreateKernel, program, fx.calls().string("number")), {{1}}, out);
  fx.expect_equal("the number that a thread's program was built with", out, Words{number});
}

template <auto make>
void build_own(HostThread& thread) {
  Fixture& fx = thread.fx;
  const auto number = static_cast<uint32_t>(100 + thread.index);
  expect_number(fx, make(fx.calls(), fx.context(), fx.device_id(), fx.source(), options_for(fx, number)), number);
}

void build_while_unloading(HostThread& thread) {
  if (thread.index != 0) return build_own<build_program>(thread);
  constexpr unsigned microseconds = 4000;
  Calls& calls = thread.fx.calls();
  for (int i = 0; i < 25; ++i) {
    calls.call(api::clUnloadPlatformCompiler, Traced(thread.fx.device().platform, "platform"));
    calls.journal().write(formatted("usleep({});", microseconds));
    usleep(microseconds);
  }
}

/// What a log says is open, but it cannot be about another program.
void build_beside_failures(HostThread& thread) {
  if (thread.index == 0) return build_own<build_program>(thread);
  Fixture& fx = thread.fx;
  const BuildAttempt attempt = attempt_build(fx.calls(), fx.context(), fx.source(), options_for(fx, thread.index));
  fx.expect_code(attempt.code, {NAMED(CL_BUILD_PROGRAM_FAILURE)});
  const auto ask = [&](const Traced<cl_uint>& query) {
    return fx.calls().query_text(api::clGetProgramBuildInfo, attempt.program, fx.device_id(), query);
  };
  const std::string log = ask(NAMED(CL_PROGRAM_BUILD_LOG));
  const auto mentions = [&](size_t index) {
    return log.find(index == 1 ? "thread_one" : "thread_two") != std::string::npos;
  };
  fx.expect(mentions(thread.index) || !mentions(3 - thread.index), "a program has the log of another thread's");
  fx.expect(
      ask(NAMED(CL_PROGRAM_BUILD_OPTIONS)).find(formatted("NUMBER={}u", 3 - thread.index)) == std::string::npos,
      "a program has the options of another thread's");
}

using Body = void (*)(HostThread&);

const Test builds{
    {.name = "thread_builds",
     .summary = "Programs that threads build at once each get their own options and result.",
     .rules = {"thread.builds"},
     .tier = Tier::standard,
     .build = {.isolated = true}},
    separate_concerns(choices<Body>({{"from_source", build_own<build_program>},
                                     {"and_links", build_own<compile_and_link>, {Feature::linker}},
                                     {"while_unloading", build_while_unloading, {Feature::opencl_1_2}},
                                     {"beside_failures", build_beside_failures}})),
    write_kernel,
    [](Fixture& fx, Body body) { in_threads(fx, threads, body); }};

}  // namespace
}  // namespace clvet::pipelining
