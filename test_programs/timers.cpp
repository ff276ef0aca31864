// The device's and the host's timer. Each bound is a sample taken before or after, so a slow or busy machine only
// widens it.

#include <unistd.h>

#include <ctime>

#include "harness/suite/host_function.hpp"
#include "harness/suite/loader.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;
using Time = Traced<cl_ulong>;

Time operator+(const Time& left, const Time& right) {
  return {left.value + right.value, formatted("({} + {})", left.text, right.text)};
}

Time operator-(const Time& left, const Time& right) {
  return {left.value - right.value, formatted("({} - {})", left.text, right.text)};
}

struct TimePair {
  Time device;
  Time host;
};

TimePair sample_both(const Fixture& fx) {
  const Traced<cl_ulong*> device = fx.calls().variable<cl_ulong>("device_time");
  const Traced<cl_ulong*> host = fx.calls().variable<cl_ulong>("host_time");
  fx.calls().call(api::clGetDeviceAndHostTimer, fx.device_id(), device, host);
  return {read(device), read(host)};
}

Time sample_host(const Fixture& fx) {
  const Traced<cl_ulong*> host = fx.calls().variable<cl_ulong>("host_time");
  fx.calls().call(api::clGetHostTimer, fx.device_id(), host);
  return read(host);
}

CLVET_HOST_FUNCTION(
    cl_ulong, system_nanoseconds, (void) {
      struct timespec now;
      clock_gettime(CLOCK_MONOTONIC, &now);
      return (cl_ulong)now.tv_sec * 1000000000 + now.tv_nsec;
    });

Time sample_system(const Fixture& fx) {
  const std::string name = fx.calls().journal().new_name("system_time");
  fx.calls().journal().write(formatted("cl_ulong {} = {}();", name, traced(fx, system_nanoseconds_in_c).text));
  return {system_nanoseconds(), name};
}

Time host_resolution(const Fixture& fx) {
  return fx.calls().query<cl_ulong>(api::clGetPlatformInfo, Traced(fx.device().platform, "platform"),
                                    NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION));
}

Time device_resolution(const Fixture& fx) {
  return fx.device_info<size_t>(NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
}

void expect_not_before(Fixture& fx, const std::string& what, const Time& later, const Time& earlier,
                       const Time& resolution) {
  fx.expect_at_least(what + ", plus the resolution,", later + resolution, earlier);
}

TestInfo timer_test(const std::string& name, const std::string& summary, std::string_view rule) {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {timers}};
}

constexpr int sample_count = 100;

template <Time (*sample)(const Fixture&)>
void never_run_backwards(Fixture& fx) {
  Time earlier = sample(fx);
  for (int i = 0; i < sample_count; ++i) {
    const Time later = sample(fx);
    fx.expect_at_least("the later of two times", later, earlier);
    earlier = later;
  }
}

Time sample_device(const Fixture& fx) { return sample_both(fx).device; }
Time sample_paired_host(const Fixture& fx) { return sample_both(fx).host; }

void share_host_base(Fixture& fx) {
  const Time resolution = host_resolution(fx);
  for (int i = 0; i < sample_count; ++i) {
    const Time before = sample_host(fx);
    const Time paired = sample_paired_host(fx);
    expect_not_before(fx, "the pair's host time", paired, before, resolution);
    expect_not_before(fx, "the host time after a pair", sample_host(fx), paired, resolution);
  }
}

const Test order{timer_test("timer_order", "No timer runs backwards, and both calls have one host time base.",
                            "timer.host-and-device"),
                 checks({{"device", never_run_backwards<sample_device>},
                         {"paired_host", never_run_backwards<sample_paired_host>},
                         {"host", never_run_backwards<sample_host>},
                         {"one_base", share_host_base}}),
                 no_kernel, run_check};

/// A timer, and the clock that it should keep pace with.
struct Race {
  Time (*timer)(const Fixture&);
  Time (*reference)(const Fixture&);
};

/// The specification gives no tolerance. A quarter is far more than any drift, and less than any wrong unit.
Time and_a_quarter(const Time& time) {
  return {time.value + time.value / 4, formatted("({0} + {0} / 4)", time.text)};
}

void keep_pace(Fixture& fx, const Race& race, unsigned milliseconds) {
  const Time slack = host_resolution(fx) + device_resolution(fx);
  const Time before_start = race.reference(fx);
  const Time start = race.timer(fx);
  const Time after_start = race.reference(fx);
  fx.calls().journal().write(formatted("usleep({});", 1000 * milliseconds));
  usleep(1000 * milliseconds);
  const Time before_end = race.reference(fx);
  const Time end = race.timer(fx);
  const Time after_end = race.reference(fx);
  fx.expect_at_least("the timer's advance, with a margin,", and_a_quarter(end - start + slack + slack),
                     before_end - after_start);
  fx.expect_at_most("the timer's advance", end - start, and_a_quarter(after_end - before_start + slack + slack));
}

// The longer pauses span a change of second, and 2^32 nanoseconds.
const Test pace{
    timer_test("timer_pace", "The host's timer counts nanoseconds, and the device's advances about as much.",
               "timer.host-and-device"),
    separate_concerns(
        choices<Race>({{"device", {sample_device, sample_host}}, {"host", {sample_host, sample_system}}})) *
        choices<unsigned>({{"50_ms", 50}, {"1100_ms", 1100, {}, standard}, {"4400_ms", 4400, {}, deep}}),
    no_kernel, keep_pace};

using Command = Event (*)(Fixture&, const On&, const Buffer& first, const Buffer& second);

void profile_between_samples(Fixture& fx, Command command) {
  constexpr size_t words = 1024;
  const Time resolution = device_resolution(fx);
  const Queue queue = fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE));
  const Buffer first = fx.poisoned_words(words);
  const Buffer second = fx.poisoned_words(words);
  // The first command may wait for a compiler, which makes its bounds wide.
  for (int round = 0; round < 3; ++round) {
    const Time before = sample_device(fx);
    const Event event = command(fx, {queue}, first, second);
    fx.wait({event});
    const Time after = sample_device(fx);
    for (const Traced<cl_profiling_info> moment :
         {NAMED(CL_PROFILING_COMMAND_QUEUED), NAMED(CL_PROFILING_COMMAND_SUBMIT), NAMED(CL_PROFILING_COMMAND_START),
          NAMED(CL_PROFILING_COMMAND_END), NAMED(CL_PROFILING_COMMAND_COMPLETE)}) {
      const Time time = fx.time_of(event, moment);
      expect_not_before(fx, moment.text, time, before, resolution);
      expect_not_before(fx, "the device time after " + moment.text, after, time, resolution);
    }
  }
}

const Test transfers{
    timer_test("timer_profiling_base_of", "A transfer's profiled times lie between samples of the device's timer.",
               "timer.profiling-base"),
    choices<Command>(
        {{"write", [](Fixture& fx, const On& on, const Buffer& first,
                      const Buffer&) { return fx.write(on, first, fx.landing(first.type, first.count)); }},
         {"read", [](Fixture& fx, const On& on, const Buffer& first,
                     const Buffer&) { return fx.read(on, first, fx.landing(first.type, first.count)); }},
         {"copy", [](Fixture& fx, const On& on, const Buffer& first,
                     const Buffer& second) { return fx.copy(on, first, 0, second, 0, first.count); }}}),
    no_kernel, profile_between_samples};

Event launch_product(Fixture& fx, const On& on, const Buffer& first, const Buffer& second) {
  return fx.launch(on, fx.kernel("run"), {{first.count}}, first, second);
}

const Test launches{
    timer_test("timer_profiling_base_kernel",
               "A launch's profiled times lie between samples of the device's timer.", "timer.profiling-base"),
    choices<Command>({{"", launch_product}}), write_product, profile_between_samples};

/// Which arguments of a call are NULL.
struct Missing {
  bool device;
  bool device_time;
  bool host_time;
  bool asks_for_pair = true;
};

void leave_out(Fixture& fx, const Missing& missing) {
  if (missing.device) require_no_loader(fx);
  Calls& calls = fx.calls();
  const DeviceId device = missing.device ? nullptr : fx.device_id();
  const auto time = [&](bool is_missing) { return is_missing ? nullptr : calls.variable<cl_ulong>("time"); };
  fx.expect_code(missing.asks_for_pair ? calls.attempt(api::clGetDeviceAndHostTimer, device,
                                                       time(missing.device_time), time(missing.host_time))
                                       : calls.attempt(api::clGetHostTimer, device, time(missing.host_time)),
                 {missing.device ? NAMED(CL_INVALID_DEVICE) : NAMED(CL_INVALID_VALUE)});
}

const Test errors{
    timer_test("timer_error", "A NULL device or result pointer is refused.", "timer.errors"),
    separate_concerns(choices<Missing>({{"pair_null_device", {.device = true}},
                                        {"pair_null_device_time", {.device_time = true}},
                                        {"pair_null_host_time", {.host_time = true}},
                                        {"host_null_device", {.device = true, .asks_for_pair = false}},
                                        {"host_null_time", {.host_time = true, .asks_for_pair = false}}})),
    no_kernel, leave_out};

}  // namespace
}  // namespace clvet::programs
