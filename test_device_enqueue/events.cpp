// Order among a parent's commands. The first of them is held by a user event or is slow, so that a command which
// does not wait for it finds poison.

#include <numeric>
#include <set>

#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {
namespace {

Words two_steps(uint32_t x) { return {x, x + 1}; }

/// `$GATED` with a held child that writes out[0] and has the event `first`. The statements follow its launch.
std::string after_held_child(const std::string& statements) {
  return R"(
  $GATED {
    clk_event_t first;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &gate, &first, ^{ $linger(); out[0] = x; }));)" +
         statements + "\n    release_event(first);\n  }";
}

/// The same with a child that waits for the parent's end, and so is never complete while the statements run.
std::string after_delayed_child(const std::string& statements) {
  return R"(
  $PARENT {
    clk_event_t first;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &first, ^{ $linger(); out[0] = x; }));)" +
         statements + "\n    release_event(first);\n  }";
}

const std::vector<Choice<Script>> orders{{"one",
                                          {after_held_child(R"(
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));)"),
                                           two_steps}},
                                         {"marker_of_marker",
                                          {after_held_child(R"(
    clk_event_t inner, outer;
    $require(enqueue_marker(get_default_queue(), 1, &first, &inner));
    $require(enqueue_marker(get_default_queue(), 1, &inner, &outer));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &outer, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(inner);
    release_event(outer);)"),
                                           two_steps}},
                                         {"with_local_memory",
                                          {after_held_child(R"(
    clk_event_t second;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, &second, ^(local void* word) {
      *(volatile local uint*)word = out[0];
      $linger();
      out[1] = *(volatile local uint*)word + 1;
    }, 4u));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &second, NULL, ^{ out[2] = out[1] + 1; }));
    release_event(second);)"),
                                           [](uint32_t x) {
                                             return Words{x, x + 1, x + 2};
                                           }}},
                                         {"and_flags",
                                          {after_delayed_child(R"(
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));
    $require(enqueue_kernel($AFTERGROUP, ndrange_1D(1), 1, &first, NULL, ^{ out[2] = out[0] + 2; }));)"),
                                           [](uint32_t x) {
                                             return Words{x, x + 1, x + 2};
                                           }}},
                                         {"many_waiters",
                                          {after_held_child(R"(
    for (uint i = 1; i <= 33; ++i)
      $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[i] = out[0] + i; }));)"),
                                           [](uint32_t x) {
                                             Words words(34);
                                             std::iota(words.begin(), words.end(), x);
                                             return words;
                                           }}},
                                         {"listed_twice",
                                          {after_delayed_child(R"(
    const clk_event_t list[2] = {first, first};
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 2, list, NULL, ^{ out[1] = out[0] + 1; }));)"),
                                           two_steps}},
                                         {"list_overwritten",
                                          {after_delayed_child(R"(
    const clk_event_t other = create_user_event();
    clk_event_t list = first;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 1, &list, NULL, ^{ out[1] = out[0] + 1; }));
    list = other;
    set_user_event_status(other, CL_COMPLETE);
    release_event(other);)"),
                                           two_steps}},
                                         {"chain",
                                          {after_held_child(R"(
    for (uint i = 0; i < 20; ++i) {
      clk_event_t next;
      $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, &next, ^{ out[0] = 3 * out[0] + i; }));
      release_event(first);
      first = next;
    })"),
                                           [](uint32_t x) {
                                             for (uint32_t i = 0; i < 20; ++i) x = 3 * x + i;
                                             return Words{x};
                                           }}},
                                         {"of_delayed_child",
                                          {R"(
  $PARENT {
    clk_event_t first;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &first, ^{ out[1] = out[0] + 1; }));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[2] = out[1] + 1; }));
    release_event(first);
    $linger();
    out[0] = x;
  })",
                                           [](uint32_t x) {
                                             return Words{x, x + 1, x + 2};
                                           }}},
                                         {"of_last_group",
                                          {R"(
  $GATED {
    clk_event_t first;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(5, 1), 1, &gate, &first, ^{
      if (get_global_id(0) == 4) { $linger(); out[0] = x; }
    }));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(first);
  })",
                                           two_steps}},
                                         {"already_complete",
                                          {R"(
  $PARENT {
    const clk_event_t open = create_user_event();
    set_user_event_status(open, CL_COMPLETE);
    clk_event_t first;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &open, &first, ^{ out[0] = x; }));
    $linger();
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(open);
    release_event(first);
  })",
                                           two_steps}},
                                         {"user_events",
                                          {R"(
  void $launch(global int* status, global uint* out, const clk_event_t* gates) {
    for (uint i = 0; i < 2; ++i) {
      $require(enqueue_kernel($NOWAIT, ndrange_1D(1), i + 1, gates, NULL, ^{
        out[2 + i] = atomic_load_explicit((global atomic_uint*)out + i, memory_order_relaxed, memory_scope_device);
      }));
    }
  }
  $PARENT {
    const clk_event_t gates[2] = {create_user_event(), create_user_event()};
    $launch(status, out, gates);
    for (uint i = 0; i < 2; ++i) {
      $linger();
      atomic_store_explicit((global atomic_uint*)out + i, x + i, memory_order_relaxed, memory_scope_device);
      set_user_event_status(gates[i], CL_COMPLETE);
      release_event(gates[i]);
    }
  })",
                                           [](uint32_t x) {
                                             return Words{x, x + 1, x, x + 1};
                                           }},
                                          {Feature::device_scope}}};

const Test order{
    enqueue_test("enqueue_event_order", "A child waits for the events in its list.", {"enqueue.events"}),
    concerns(orders, 3, 3), write_script, run_script};

/// The child has two things to wait for, of which the event `done` is complete by the time of the call.
Script partly_complete(const std::string& make_done, const std::string& statements) {
  return {"$PARENT {\n    clk_event_t done;" + make_done + statements + "\n    release_event(done);\n  }",
          two_steps};
}

const std::string done_by_user = R"(
    done = create_user_event();
    set_user_event_status(done, CL_COMPLETE);)";

/// The parent cannot wait for its child, but gives it ample time.
const std::string done_by_child = R"(
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 0, NULL, &done, ^{}));
    for (uint i = 0; i < 64; ++i) $linger();)";

const std::string with_flag = R"(
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 1, &done, NULL, ^{ out[1] = out[0] + 1; }));
    out[0] = x;)";

const std::string with_pending_event = R"(
    clk_event_t list[2];
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &list[0], ^{ out[0] = x; }));
    list[1] = done;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 2, list, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(list[0]);)";

const Test complete{enqueue_test("enqueue_event_complete",
                                 "A complete event does not disturb a child's other waits.", {"enqueue.events"}),
                    concerns<Script>({{"user_and_flag", partly_complete(done_by_user, with_flag)},
                                      {"user_and_pending", partly_complete(done_by_user, with_pending_event)},
                                      {"child_and_flag", partly_complete(done_by_child, with_flag)},
                                      {"child_and_pending", partly_complete(done_by_child, with_pending_event)}},
                                     1, 0),
                    write_script, run_script};

constexpr size_t longest_list = 33;
constexpr size_t past_8_bits = 259;

/// All the events are pending at the call. One stays so for a while after the others have been let go.
void write_list(KernelSource& out, bool through_marker, size_t longest) {
  write_helpers(out).bind("LONGEST", longest).bind("MARKER", through_marker) << R"(
  void $gated(global int* status, global uint* out, uint x, uint count, uint held, const clk_event_t* gates) {
    clk_event_t list[$LONGEST], joined;
    for (uint i = 0; i < count; ++i) {
      $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, gates + (i == held), &list[i], ^{
        if (i == held) $linger();
        out[i] = x + i;
      }));
    }
    if ($MARKER) $require(enqueue_marker(get_default_queue(), count, list, &joined));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(count), $MARKER ? 1 : count, $MARKER ? &joined : list, NULL, ^{
      out[count + get_global_id(0)] = out[get_global_id(0)];
    }));
    if ($MARKER) release_event(joined);
    for (uint i = 0; i < count; ++i) release_event(list[i]);
  }
  kernel void $parent(global int* status, global uint* out, uint x, uint count, uint held) {
    const clk_event_t gates[2] = {create_user_event(), create_user_event()};
    $gated(status, out, x, count, held, gates);
    for (uint i = 0; i < 2; ++i) {
      if (i == 1) $linger();
      set_user_event_status(gates[i], CL_COMPLETE);
      release_event(gates[i]);
    }
  })";
}

void run_list(Fixture& fx, const std::vector<size_t>& counts, Demand demand) {
  new_default_queue(fx);
  const Parent parent(fx, demand);
  for (const size_t count : counts) {
    for (const size_t held : std::set<size_t>{0, count / 2, count - 1}) {
      fx.subcase(formatted("{} events, of which number {} is held", count, held), [&] {
        const uint32_t x = fx.rng().word();
        Words expected;
        for (size_t i = 0; i < 2 * count; ++i) expected.push_back(x + i % count);
        const Buffer out = fx.poisoned_words(expected.size());
        parent.run({{1}}, out, x, count, held);
        fx.expect_equal("what the children wrote, and then the last one's copy", out, expected);
      });
    }
  }
}

const Test list{enqueue_test("enqueue_event_list", "Every place in a wait list counts, whatever its length.",
                             {"enqueue.events"}),
                concerns<bool>({{"kernel", false}, {"marker", true}}, 2, 1),
                [](KernelSource& out, bool through_marker) { write_list(out, through_marker, longest_list); },
                [](Fixture& fx) {
                  run_list(fx, {2, 3, 5, 9, 17, longest_list}, Demand::modest);
                }};

const Test long_list{
    enqueue_test("enqueue_many_events", "A wait list may be longer than 8 bits can count.", {"enqueue.events"}),
    concerns<bool>({{"kernel", false}, {"marker", true}}, 0, 0),
    [](KernelSource& out, bool through_marker) { write_list(out, through_marker, past_8_bits); },
    [](Fixture& fx) { run_list(fx, {past_8_bits}, Demand::heavy); }};

/// In the first, the second of three children must run first, which neither the order of calls nor its reverse
/// gives.
const std::vector<Choice<Script>> captured{{"set_by_sibling",
                                            {R"(
  $PARENT {
    const clk_event_t gate = create_user_event();
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &gate, NULL, ^{ out[1] = out[0] + 1; }));
    retain_event(gate);
    const int result = enqueue_kernel($NOWAIT, ndrange_1D(1), ^{
      out[0] = x;
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate);
    });
    if (result != CLK_SUCCESS) set_user_event_status(gate, CL_COMPLETE);
    $require(result);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &gate, NULL, ^{ out[2] = out[0] + 2; }));
    release_event(gate);
  })",
                                             [](uint32_t x) {
                                               return Words{x, x + 1, x + 2};
                                             }}},
                                           {"awaited_by_grandchild",
                                            {after_held_child(R"(
    retain_event(first);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{
      const clk_event_t list = first;
      $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &list, NULL, ^{ out[1] = out[0] + 1; }));
      release_event(first);
    }));)"),
                                             two_steps},
                                            {},
                                            Tier::deep}};

const Test capture{
    enqueue_test("enqueue_event_captured", "A child uses an event of its parent.", {"enqueue.captured-event"}),
    concerns(captured, 1, 0), write_script, run_script};

}  // namespace
}  // namespace clvet::device_enqueue
