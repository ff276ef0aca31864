#include <thread>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "test_pipelining/commands.hpp"

namespace clvet::pipelining {
namespace {

Queue profiled_queue(const Fixture& fx) { return fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE)); }

Traced<cl_ulong> plus(const Traced<cl_ulong>& time, const Traced<cl_ulong>& more) {
  return {time.value + more.value, time.text + " + " + more.text};
}

Traced<cl_ulong> tick_of(const Fixture& fx) {
  return fx.device_info<size_t>(NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
}

void check_order(Fixture& fx, const CommandType& command) {
  constexpr std::chrono::microseconds pause{10'000};
  constexpr cl_ulong half_the_pause = std::chrono::nanoseconds(pause).count() / 2;
  std::vector moments{NAMED(CL_PROFILING_COMMAND_QUEUED), NAMED(CL_PROFILING_COMMAND_SUBMIT),
                      NAMED(CL_PROFILING_COMMAND_START), NAMED(CL_PROFILING_COMMAND_END)};
  if (fx.device().has(Feature::opencl_2_0)) moments.push_back(NAMED(CL_PROFILING_COMMAND_COMPLETE));
  const Queue queue = profiled_queue(fx);
  const auto times_of_a_command = [&] {
    const Event event = command.ready_on(fx, queue).enqueue(fx);
    fx.wait({event});
    std::vector<Traced<cl_ulong>> times;
    for (const auto& moment : moments) times.push_back(fx.time_of(event, moment));
    for (size_t i = 1; i < times.size(); ++i) fx.expect_at_least(moments[i].text, times[i], times[i - 1]);
    return times;
  };
  const std::vector<Traced<cl_ulong>> first = times_of_a_command();
  fx.calls().journal().write(formatted("usleep({});", pause.count()));
  std::this_thread::sleep_for(pause);
  const std::vector<Traced<cl_ulong>> second = times_of_a_command();

  // Constant times are in order too.
  fx.checking(command.may_be_idle() ? "profile.idle-commands" : "profile.clock");
  const Traced<cl_ulong> tick = tick_of(fx);
  if (tick.value >= half_the_pause) lack_evidence(fx, "the profiling timer is too coarse to be seen to advance");
  for (size_t i = 0; i < moments.size(); ++i) {
    fx.expect_at_least(formatted("{} of a command 10 ms later, and a tick,", moments[i].text),
                       plus(second[i], tick), plus(first[i], half_the_pause));
  }
}

const Test order{{.name = "profile_order",
                  .summary = "Each command's times are in order, and a later command's are later.",
                  .rules = {"profile.order", "profile.clock", "profile.idle-commands"}},
                 command_types(),
                 write_stages,
                 check_order};

void check_dependency(Fixture& fx, const CommandType& command) {
  const Buffer data = fx.poisoned_words(4096);
  const std::vector<Queue> queues{profiled_queue(fx), profiled_queue(fx)};
  const ReadyCommand ready = command.ready_on(fx, queues[1]);
  const Event gate = fx.user_event();
  const Event first = launch_stage(fx, {queues[0], {gate}}, data, data, 0);
  const Event second = ready.enqueue(fx, {first});
  fx.release({gate}, queues);
  fx.wait({first, second});
  const Traced<cl_ulong> start = fx.time_of(second, NAMED(CL_PROFILING_COMMAND_START));
  const Traced<cl_ulong> end = fx.time_of(first, NAMED(CL_PROFILING_COMMAND_END));
  const Traced<cl_ulong> tick = tick_of(fx);
  if (end.value <= fx.time_of(first, NAMED(CL_PROFILING_COMMAND_QUEUED)).value + tick.value)
    lack_evidence(fx, "the profiling timer did not advance while the first command was held");
  if (command.may_be_idle()) fx.checking("profile.idle-commands");
  fx.expect_at_least("the second command's start, and a tick,", plus(start, tick), end);
}

const Test dependency{{.name = "profile_after_dependency",
                       .summary = "A command's start is no earlier than the end of the one it waited for.",
                       .rules = {"profile.dependency-order", "profile.idle-commands"}},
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
