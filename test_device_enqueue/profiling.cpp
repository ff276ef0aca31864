// The times of children. Only spans that contain one another are compared, so load cannot fail a case.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

/// A quick child launches a slow grandchild. With `is_held`, the child's capture is asked for before it can start.
void write_profiled(KernelSource& out) {
  write_helpers(out) << R"(
  void $launch(global int* status, global uint4* times, queue_t queue, uint is_held, clk_event_t gate) {
    clk_event_t child;
    $require(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), is_held, is_held ? &gate : NULL, &child, ^{
      clk_event_t grandchild;
      $require(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 0, NULL, &grandchild, ^{
        for (uint i = 0; i < 8; ++i) $linger();
      }));
      capture_event_profiling_info(grandchild, CLK_PROFILING_COMMAND_EXEC_TIME, times + 1);
      release_event(grandchild);
    }));
    if (!is_held) for (uint i = 0; i < 32; ++i) $linger();
    capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, times);
    release_event(child);
  }
  kernel void $parent(global int* status, global uint4* times, queue_t queue, uint is_held) {
    const clk_event_t gate = create_user_event();
    $launch(status, times, queue, is_held, gate);
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
  })";
}

using Time = Traced<cl_ulong>;

/// Nanoseconds from a command's start.
struct Spans {
  Time to_end;
  Time to_completion;
};

struct Profile {
  Spans parent, child, grandchild;
  cl_ulong resolution;

  /// Allows for the ticks at both ends of two spans, and for clocks that are converted with a little error.
  Time generous(const Time& span) const {
    return {span.value + span.value / 16 + 4 * resolution,
            formatted("{0} + {0} / 16 + {1}", span.text, 4 * resolution)};
  }
};

Profile profile_of_run(Fixture& fx, bool is_held) {
  const Queue device_queue = new_device_queue(fx, ON_DEVICE_WITH(CL_QUEUE_PROFILING_ENABLE));
  const Parent parent(fx);
  const Buffer times = fx.poisoned(type_named("uint4"), 2);
  const Event done =
      parent.start({fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE))}, {{1}}, times, device_queue, is_held);
  fx.wait({done});
  parent.require_no_refusal();
  const Time start = fx.time_of(done, NAMED(CL_PROFILING_COMMAND_START));
  const auto since_start = [&](const Traced<cl_profiling_info>& moment) {
    const Time time = fx.time_of(done, moment);
    fx.expect_at_least(moment.text, time, start);
    return Time(time.value - start.value, formatted("({} - {})", time.text, start.text));
  };
  const HostView view = fx.download(times);
  const auto spans_at = [&](size_t first) {
    return Spans{number_at<cl_ulong>(view, first), number_at<cl_ulong>(view, first + 1)};
  };
  return {{since_start(NAMED(CL_PROFILING_COMMAND_END)), since_start(NAMED(CL_PROFILING_COMMAND_COMPLETE))},
          spans_at(0),
          spans_at(2),
          fx.device_info<size_t>(NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION)).value};
}

/// Poison, read as a time, is centuries.
void expect_stored(Fixture& fx, const std::string& whose, const Spans& spans) {
  constexpr cl_ulong day = 86'400'000'000'000;
  fx.expect_at_most(formatted("the {}'s time to its completion", whose), spans.to_completion, day);
  fx.expect_at_most(formatted("the {}'s time to its end", whose), spans.to_end, spans.to_completion);
}

void stored_when_asked_early(Fixture& fx) {
  const Profile profile = profile_of_run(fx, true);
  expect_stored(fx, "child", profile.child);
  expect_stored(fx, "grandchild", profile.grandchild);
}

void stored_when_asked_late(Fixture& fx) { expect_stored(fx, "child", profile_of_run(fx, false).child); }

void child_includes_grandchild(Fixture& fx) {
  const Profile profile = profile_of_run(fx, true);
  fx.expect_at_most("the grandchild's time, against the child's time to its completion", profile.grandchild.to_end,
                    profile.generous(profile.child.to_completion));
}

void parent_includes_descendants(Fixture& fx) {
  const Profile profile = profile_of_run(fx, true);
  fx.expect_at_most("the parent's time to its end", profile.parent.to_end, profile.parent.to_completion);
  fx.expect_at_most("the grandchild's time, against the parent's time to its completion", profile.grandchild.to_end,
                    profile.generous(profile.parent.to_completion));
  fx.expect_at_most("the child's time to its completion, against the parent's", profile.child.to_completion,
                    profile.generous(profile.parent.to_completion));
}

const Test profiling{
    enqueue_test("enqueue_profiling", "A command's times include those of its descendants.", {"enqueue.profiling"}),
    concerns<Check>({{"before_start", stored_when_asked_early},
                     {"host", parent_includes_descendants},
                     {"nested", child_includes_grandchild},
                     {"after_a_while", stored_when_asked_late}},
                    2, 1),
    write_profiled, run_check};

}  // namespace
}  // namespace clvet::device_enqueue
