// A parent is complete only when its descendants are.

#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {
namespace {

/// Each level launches `width` children. All start after their parent, and the last level is slow.
constexpr const char* tree_source = R"(
  void $descend(global int* status, global uint* out, uint node, uint value, uint levels, uint width) {
    if (levels == 0 && node % 8 == 1) $linger();
    out[node] = value;
    for (uint i = 1; levels != 0 && i <= width; ++i) {
      $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{
        $descend(status, out, node * width + i, 3 * out[node] + i, levels - 1, width);
      }));
    }
  }
  kernel void $parent(global int* status, global uint* out, uint x, uint levels, uint width) {
    $descend(status, out, 0, x, levels, width);
  })";

struct Nesting {
  uint32_t levels;
  uint32_t width;
};

void run_nested(Fixture& fx, Nesting nesting) {
  new_default_queue(fx);
  Words expected{fx.rng().word()};
  for (size_t level = 0, node = 0; level < nesting.levels; ++level) {
    for (const size_t end = expected.size(); node < end; ++node) {
      for (uint32_t i = 1; i <= nesting.width; ++i) expected.push_back(3 * expected[node] + i);
    }
  }
  const Buffer out = fx.poisoned_words(expected.size());
  Parent(fx, nesting.levels <= 2 ? Demand::modest : Demand::heavy)
      .run({{1}}, out, expected[0], nesting.levels, nesting.width);
  fx.expect_equal("the value of each descendant, level by level", out, expected);
}

const Test nested{enqueue_test("enqueue_nested_blocks", "Descendants run to any depth that the device accepts.",
                               {"enqueue.parent-completion"}),
                  choices<Nesting>({{"2_deep_7_wide", {2, 7}},
                                    {"9_deep", {9, 1}},
                                    {"5_deep_3_wide", {5, 3}, {}, Tier::standard},
                                    {"33_deep", {33, 1}, {}, Tier::standard},
                                    {"257_deep", {257, 1}, {}, Tier::standard},
                                    {"4097_deep", {4097, 1}, {}, Tier::deep}}) +
                      choices<Nesting>({{"4_deep_2_wide", {4, 2}}}) * unoptimised(),
                  [](KernelSource& out) { write_helpers(out) << tree_source; }, run_nested};

/// The host holds the parent back until the command that follows it is in a queue too. One grandchild lasts
/// long enough for a busy host to schedule the thread that would run that command.
void write_followed(KernelSource& out) {
  write_helpers(out) << R"(
  kernel void $parent(global int* status, global const uint* in, global uint* out) {
    const size_t id = get_global_id(0);
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{
      $linger();
      $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{
        for (uint i = 0; id == 0 && i < 64; ++i) $linger();
        out[id] = in[id];
      }));
    }));
  }
  kernel void $copy(global const uint* in, global uint* out) { out[get_global_id(0)] = in[get_global_id(0)]; })";
}

constexpr size_t parent_items = 3;

/// Enqueues what must see the descendants' writes to `written`, and copies them to `seen`.
using Follower = void (*)(Fixture& fx, const Parent& parent, const On& on, const Buffer& written,
                          const Buffer& seen);

struct Following {
  Follower follow;
  /// The follower waits for the parent's event, in place of coming next in the parent's in-order queue.
  bool by_event = false;
  bool is_out_of_order = false;
};

void by_kernel(Fixture& fx, const Parent& /*parent*/, const On& on, const Buffer& written, const Buffer& seen) {
  fx.launch(on, fx.kernel("copy"), {{parent_items}}, written, seen);
}

void by_copy(Fixture& fx, const Parent& /*parent*/, const On& on, const Buffer& written, const Buffer& seen) {
  fx.copy(on, written, 0, seen, 0, parent_items);
}

void by_descendants(Fixture& /*fx*/, const Parent& parent, const On& on, const Buffer& written,
                    const Buffer& seen) {
  parent.start(on, {{parent_items}}, written, seen);
}

void after_barrier(Fixture& fx, const Parent& parent, const On& on, const Buffer& written, const Buffer& seen) {
  fx.barrier({on.queue});
  by_copy(fx, parent, {on.queue}, written, seen);
}

void run_followed(Fixture& fx, const Following& following) {
  new_default_queue(fx);
  const Parent parent(fx);
  const Words data = fx.rng().words(parent_items);
  const Buffer written = fx.poisoned_words(parent_items);
  const Buffer seen = fx.poisoned_words(parent_items);
  const Queue first =
      following.is_out_of_order ? fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) : fx.new_queue();
  const Queue second = following.by_event && !following.is_out_of_order ? fx.new_queue() : first;
  const Event gate = fx.user_event();
  const Event done = parent.start({first, {gate}}, {{parent_items}}, fx.upload(data), written);
  following.follow(fx, parent, {second, following.by_event ? Events{done} : Events{}}, written, seen);
  fx.release({gate}, {first, second});
  fx.finish(first);
  fx.finish(second);
  parent.require_no_refusal();
  fx.expect_equal("what the next command saw of the grandchildren's writes", seen, data);
}

const Test host_order{
    enqueue_test("enqueue_host_queue_order", "A host command that follows a parent follows its descendants too.",
                 {"enqueue.parent-completion"}),
    concerns<Following>({{"next_kernel", {by_kernel}},
                         {"other_queue", {by_copy, true}},
                         {"next_copy", {by_copy}},
                         {"next_parent", {by_descendants}},
                         {"out_of_order", {by_kernel, true, true}, {Feature::out_of_order}},
                         {"barrier", {after_barrier, false, true}, {Feature::out_of_order}}},
                        2, 0),
    write_followed, run_followed};

/// The results are read through another queue, so nothing but the wait keeps the read back.
void run_awaited(Fixture& fx, bool by_finish) {
  new_default_queue(fx);
  const Parent parent(fx);
  const Words data = fx.rng().words(parent_items);
  const Buffer written = fx.poisoned_words(parent_items);
  const Queue queue = fx.new_queue();
  const Event done = parent.start({queue}, {{parent_items}}, fx.upload(data), written);
  by_finish ? fx.finish(queue) : fx.wait({done});
  const HostView seen = fx.download(written);
  parent.require_no_refusal();
  fx.expect_equal("the grandchildren's writes", seen, data);
  fx.expect_value("the parent's status", fx.status_of(done), NAMED(CL_COMPLETE));
}

const Test host_wait{enqueue_test("enqueue_host_wait", "A host that waits for a parent waits for its descendants.",
                                  {"enqueue.parent-completion"}),
                     concerns<bool>({{"event", false}, {"finish", true}}, 1, 0), write_followed, run_awaited};

/// `statements` follow the launch of a child with the event `first`, whose own child is slow to write out[0].
Script after_grandchild(const std::string& statements) {
  return {R"(
  $GATED {
    clk_event_t first;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(3, 1), 1, &gate, &first, ^{
      if (get_global_id(0) == 1) $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{ $linger(); out[0] = x; }));
    }));)" + statements +
              "\n    release_event(first);\n  }",
          [](uint32_t x) {
            return Words{x, x + 1};
          }};
}

const Test device_order{
    enqueue_test("enqueue_device_order", "A device command that waits for a child waits for its descendants.",
                 {"enqueue.parent-completion"}),
    concerns<Script>({{"kernel", after_grandchild(R"(
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &first, NULL, ^{ out[1] = out[0] + 1; }));)")},
                      {"marker", after_grandchild(R"(
    clk_event_t joined;
    $require(enqueue_marker(get_default_queue(), 1, &first, &joined));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &joined, NULL, ^{ out[1] = out[0] + 1; }));
    release_event(joined);)")}}),
    write_script, run_script};

void write_failing(KernelSource& out, bool is_grandchild) {
  write_helpers(out).bind("BODY", is_grandchild
                                      ? "$require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ $abandon(status); }));"
                                      : "$abandon(status);")
      << R"(
  void $abandon(global int* status) {
    const clk_event_t gate = create_user_event();
    const int result = enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &gate, NULL, ^{ status[1] = 2; });
    set_user_event_status(gate, result != CLK_SUCCESS ? CL_COMPLETE : -5);
    release_event(gate);
    $require(result);
  }
  kernel void $parent(global int* status) { $BODY })";
}

/// Nothing is promised about a context after a termination, so its memory is read only if the parent completed.
void run_failing(Fixture& fx) {
  const Workbench bench = fx.new_context({fx.device_id()});
  new_default_queue(bench);
  const Parent parent(fx, bench, Demand::modest);
  const Event done = parent.start({bench.queue()}, {{1}});
  fx.calls().give_up_on(bench.queue());
  fx.calls().attempt(api::clWaitForEvents, 1, fx.calls().array<cl_event>("cl_event", {done}));
  const Traced<cl_int> status = fx.status_of(done);
  if (status.value == CL_COMPLETE) parent.require_no_refusal();
  fx.expect_at_most("the parent's status", status, -1);
}

const Test failure{
    enqueue_test("enqueue_terminated", "A parent fails if a descendant is terminated.", {"enqueue.child-failure"}),
    choices<bool>({{"child", false}, {"grandchild", true, {}, Tier::standard}}) *
        variants({{.build = {.isolated = true}}}),
    write_failing, run_failing};

}  // namespace
}  // namespace clvet::device_enqueue
