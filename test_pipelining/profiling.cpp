#include "test_pipelining/commands.hpp"

namespace clvet::pipelining {
namespace {

Queue profiled_queue(const Fixture& fx) { return fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE)); }

void check_order(Fixture& fx, const CommandType& command) {
  const Event event = command.enqueue(fx, {profiled_queue(fx)});
  fx.wait({event});
  std::vector moments{NAMED(CL_PROFILING_COMMAND_SUBMIT), NAMED(CL_PROFILING_COMMAND_START),
                      NAMED(CL_PROFILING_COMMAND_END)};
  if (fx.device().has(Feature::opencl_2_0)) moments.push_back(NAMED(CL_PROFILING_COMMAND_COMPLETE));
  Traced<cl_ulong> before = fx.time_of(event, NAMED(CL_PROFILING_COMMAND_QUEUED));
  for (const auto& moment : moments) {
    const Traced<cl_ulong> time = fx.time_of(event, moment);
    fx.expect_at_least(moment.text, time, std::exchange(before, time));
  }
}

const Test order{
    {.name = "profile_order", .summary = "Each command's times are in order.", .rules = {"profile.order"}},
    command_types(),
    write_stages,
    check_order};

void check_dependency(Fixture& fx, const CommandType& command) {
  const Buffer data = fx.poisoned_words(4096);
  const std::vector<Queue> queues{profiled_queue(fx), profiled_queue(fx)};
  const Event gate = fx.user_event();
  const Event first = launch_stage(fx, {queues[0], {gate}}, data, data, 0);
  const Event second = command.enqueue(fx, {queues[1], {first}});
  fx.release({gate}, queues);
  fx.wait({first, second});
  const Traced<cl_ulong> start = fx.time_of(second, NAMED(CL_PROFILING_COMMAND_START));
  const Traced<size_t> tick = fx.device_info<size_t>(NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  fx.expect_at_least("the second command's start, and a tick,",
                     Traced<cl_ulong>(start.value + tick.value, start.text + " + " + tick.text),
                     fx.time_of(first, NAMED(CL_PROFILING_COMMAND_END)));
}

const Test dependency{{.name = "profile_after_dependency",
                       .summary = "A command's start is no earlier than the end of the one it waited for.",
                       .rules = {"profile.dependency-order"}},
                      command_types(),
                      write_stages,
                      check_dependency};

void expect_no_times(Fixture& fx, const Event& event) {
  for (const auto& moment : {NAMED(CL_PROFILING_COMMAND_QUEUED), NAMED(CL_PROFILING_COMMAND_END)}) {
    fx.expect_code(fx.calls().attempt(api::clGetEventProfilingInfo, event, moment, sizeof(cl_ulong),
                                      fx.calls().variable<cl_ulong>("time"), nullptr),
                   {NAMED(CL_PROFILING_INFO_NOT_AVAILABLE)});
  }
}

Event any_read(Fixture& fx, const On& on) {
  return fx.read(on, fx.poisoned_words(4), fx.landing(type_named("uint"), 4));
}

const Test unavailable{{.name = "profile_not_available",
                        .summary = "An unprofiled, unfinished or user event has no times.",
                        .rules = {"profile.not-available"}},
                       checks({{"unprofiled",
                                [](Fixture& fx) {
                                  const Event event = any_read(fx, {fx.queue()});
                                  fx.wait({event});
                                  expect_no_times(fx, event);
                                }},
                               {"unfinished",
                                [](Fixture& fx) {
                                  expect_no_times(fx, any_read(fx, {profiled_queue(fx), {fx.user_event()}}));
                                }},
                               {"user_event",
                                [](Fixture& fx) {
                                  const Event event = fx.user_event();
                                  fx.complete(event);
                                  expect_no_times(fx, event);
                                }}}),
                       no_kernel,
                       run_check};

}  // namespace
}  // namespace clvet::pipelining
