// How long a device event lasts.

#include "harness/suite/device_limits.hpp"
#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {
namespace {

/// A compiler that cannot handle the null event would take a whole batch with it.
const Build alone{.alone = true};

const std::vector<Choice<Script>> lifetimes{
    {"valid",
     {R"(
  $GATED {
    clk_event_t child, marker;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &gate, &child, ^{ out[3] = x; }));
    $require(enqueue_marker(get_default_queue(), 1, &child, &marker));
    out[0] = is_valid_event(gate);
    out[1] = is_valid_event(child);
    out[2] = is_valid_event(marker);
    release_event(child);
    release_event(marker);
  })",
      [](uint32_t x) {
        return Words{1, 1, 1, x};
      }}},
    {"released_while_awaited",
     {R"(
  $GATED {
    clk_event_t first, others[8];
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &gate, &first, ^{ $linger(); out[0] = x; }));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(first);
    // If the event is gone, one of these may take its place.
    for (uint i = 0; i < 8; ++i) others[i] = create_user_event();
    for (uint i = 0; i < 8; ++i) set_user_event_status(others[i], CL_COMPLETE);
    for (uint i = 0; i < 8; ++i) release_event(others[i]);
  })",
      [](uint32_t x) {
        return Words{x, x + 1};
      }}},
    {"released_at_once",
     {R"(
  $PARENT {
    clk_event_t child;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &child, ^{ *out = x; }));
    release_event(child);
  })",
      [](uint32_t x) { return Words{x}; }}},
    {"retained",
     {R"(
  $PARENT {
    clk_event_t first;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 0, NULL, &first, ^{ out[0] = x; }));
    for (uint i = 0; i < 257; ++i) retain_event(first);
    $linger();
    for (uint i = 0; i < 257; ++i) release_event(first);
    out[2] = is_valid_event(first);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(first);
  })",
      [](uint32_t x) {
        return Words{x, x + 1, 1};
      }}},
    {"user_event_retained",
     {R"(
  $PARENT {
    const clk_event_t open = create_user_event();
    retain_event(open);
    set_user_event_status(open, CL_COMPLETE);
    release_event(open);
    out[0] = is_valid_event(open);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &open, NULL, ^{ out[1] = x; }));
    release_event(open);
  })",
      [](uint32_t x) {
        return Words{1, x};
      }}},
    {"null_is_invalid",
     {"$PARENT { *out = is_valid_event(CLK_NULL_EVENT); }", [](uint32_t) { return Words{0}; }},
     {},
     Tier::standard,
     alone},
    {"null_variable",
     {R"(
  $PARENT {
    clk_event_t child = CLK_NULL_EVENT;
    out[0] = is_valid_event(child);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 0, NULL, &child, ^{ out[2] = x; }));
    out[1] = is_valid_event(child);
    release_event(child);
  })",
      [](uint32_t x) {
        return Words{0, 1, x};
      }},
     {},
     Tier::standard,
     alone}};

const Test lifetime{enqueue_test("enqueue_event_lifetime", "An event lasts while it is retained or waited for.",
                                 {"enqueue.event-lifetime"}),
                    concerns(lifetimes, 2, 2), write_script, run_script};

constexpr size_t events_per_launch = 32;
/// The case goes past the device's limit only if that is at most this.
constexpr size_t most_events = 8192;

void write_reuse(KernelSource& out, const std::string& make) {
  write_helpers(out).bind("MAKE", make).bind("EVENTS", events_per_launch) << R"(
  kernel void $parent(global int* status, global uint* made, uint launch) {
    const clk_event_t open = create_user_event();
    if (!is_valid_event(open)) return;
    set_user_event_status(open, CL_COMPLETE);
    uint count = 0;
    for (; count < $EVENTS; ++count) {
      clk_event_t event;
      $MAKE
      release_event(event);
    }
    release_event(open);
    made[launch] = count;
  })";
}

/// A later launch asks no more than the first, so a refusal there means that events are not given back.
void run_reuse(Fixture& fx) {
  require_legal_limit(fx, CL_DEVICE_MAX_ON_DEVICE_EVENTS);
  const size_t limit = fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS)).value;
  const size_t launches = (limit <= most_events ? limit : 1024) / events_per_launch + 2;
  fx.note("events", formatted("{} against a limit of {}", launches * events_per_launch, limit));
  new_default_queue(fx);
  const Parent parent(fx);
  const Buffer made = fx.poisoned_words(launches);
  parent.run({{1}}, made, 0);
  for (size_t launch = 1; launch < launches; ++launch) fx.wait({parent.start({fx.queue()}, {{1}}, made, launch)});
  fx.expect_equal("the number of events that each launch made", made, Words(launches, events_per_launch));
}

const Test reuse{
    enqueue_test("enqueue_event_reuse", "Successive launches use more events than the device has at once.",
                 {"enqueue.event-lifetime"}),
    concerns<std::string>({{"kernel", "$require(enqueue_kernel($NOWAIT, ndrange_1D(1), 0, NULL, &event, ^{}));"},
                           {"marker", "$require(enqueue_marker(get_default_queue(), 1, &open, &event));"},
                           {"user",
                            "event = create_user_event(); if (!is_valid_event(event)) break; "
                            "set_user_event_status(event, CL_COMPLETE);"}},
                          1, 0),
    write_reuse, run_reuse};

}  // namespace
}  // namespace clvet::device_enqueue
