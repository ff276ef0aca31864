// Kernels that use queues other than the first default one.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr uint32_t steps = 6;

/// A held chain of children, which go to the queues in turn.
void write_chain(KernelSource& out, const std::string& third_queue) {
  write_helpers(out).bind("THIRD", third_queue).bind("STEPS", steps) << R"(
  void $chain(global int* status, global uint* out, queue_t a, queue_t b, queue_t c, clk_event_t last) {
    retain_event(last);
    for (uint i = 0; i < $STEPS; ++i) {
      clk_event_t next;
      void (^child)(void) = ^{ if (i % 2 == 0) $linger(); out[i + 1] = 3 * out[i] + i; };
      if (i % 3 == 0) $require(enqueue_kernel(a, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &last, &next, child));
      if (i % 3 == 1) $require(enqueue_kernel(b, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &last, &next, child));
      if (i % 3 == 2) $require(enqueue_kernel(c, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &last, &next, child));
      release_event(last);
      last = next;
    }
    release_event(last);
  }
  kernel void $parent(global int* status, global uint* out, queue_t a, queue_t b) {
    const clk_event_t gate = create_user_event();
    $chain(status, out, a, b, $THIRD, gate);
    $linger();
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
  })";
}

struct Chain {
  Buffer out;
  Words expected;
};

Chain new_chain(Fixture& fx) {
  Words expected{fx.rng().word()};
  Words initial = expected;
  initial.resize(steps + 1, poison_word);
  for (uint32_t i = 0; i < steps; ++i) expected.push_back(3 * expected.back() + i);
  return {fx.writable(initial), expected};
}

void expect_steps(Fixture& fx, const Chain& chain) {
  fx.expect_equal("the result of each step", chain.out, chain.expected);
}

struct Queues {
  bool has_default;
  size_t others;
};

void run_chain(Fixture& fx, Queues wanted) {
  require_device_queues(fx, wanted.others + (wanted.has_default ? 1 : 0));
  std::vector<Queue> queues;
  if (wanted.has_default) queues.push_back(new_default_queue(fx));
  for (size_t i = 0; i < wanted.others; ++i) queues.insert(queues.begin(), new_device_queue(fx));
  const Chain chain = new_chain(fx);
  Parent(fx).run({{1}}, chain.out, queues[0], queues[1 % queues.size()]);
  expect_steps(fx, chain);
}

const Test multi_queue{
    enqueue_test("enqueue_multi_queue", "Events order children across the queues that a kernel is given.",
                 {"enqueue.queue-argument"}),
    concerns<Queues>({{"two_and_default", {true, 2}},
                      {"one_without_default", {false, 1}},
                      {"default_as_argument", {true, 0}},
                      {"two_without_default", {false, 2}}},
                     2, 1),
    [](KernelSource& out, Queues queues) { write_chain(out, queues.has_default ? "get_default_queue()" : "a"); },
    run_chain};

/// Parents from several host queues share one device queue, or have one each.
void run_host_queues(Fixture& fx, bool share_queue) {
  constexpr size_t count = 3;
  require_device_queues(fx, share_queue ? 1 : count);
  std::vector<Queue> device_queues;
  while (device_queues.size() < (share_queue ? 1 : count)) device_queues.push_back(new_device_queue(fx));
  const Event gate = fx.user_event();
  std::vector<Queue> host_queues;
  std::vector<Parent> parents;
  std::vector<Chain> chains;
  for (size_t i = 0; i < count; ++i) {
    const Queue& queue = device_queues[i % device_queues.size()];
    parents.emplace_back(fx).start({host_queues.emplace_back(fx.new_queue()), {gate}}, {{1}},
                                   chains.emplace_back(new_chain(fx)).out, queue, queue);
  }
  fx.release({gate}, host_queues);
  for (const Queue& queue : host_queues) fx.finish(queue);
  for (const Parent& parent : parents) parent.require_no_refusal();
  for (const Chain& chain : chains) expect_steps(fx, chain);
}

const Test host_multi_queue{
    enqueue_test("enqueue_host_multi_queue", "Parents from several host queues launch children at the same time.",
                 {"enqueue.queue-argument"}),
    concerns<bool>({{"shared", true}, {"separate", false}}, 1, 0), [](KernelSource& out) { write_chain(out, "a"); },
    run_host_queues};

void require_replaceable_default(const Fixture& fx) {
  const Device& device = fx.device();
  if (device.has(Feature::opencl_3_0) &&
      !device.claims(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT))
    Fixture::skip("needs a replaceable default device queue");
  require_device_queues(fx, 2);
}

void replace_default(const Workbench& bench, const Queue& queue) {
  bench.calls().call(api::clSetDefaultDeviceCommandQueue, bench.context(), bench.device_id(), queue);
}

void host_sees_replacement(Fixture& fx) {
  require_replaceable_default(fx);
  const Workbench bench = fx.new_context({fx.device_id()}, false);
  const Queue first = new_default_queue(bench);
  const Queue second = new_device_queue(bench);
  for (const Queue& chosen : {second, first}) {
    replace_default(bench, chosen);
    for (const Queue& asked : {bench.queue(), first, second})
      fx.expect_info(api::clGetCommandQueueInfo, asked, NAMED(CL_QUEUE_DEVICE_DEFAULT), chosen);
  }
}

/// The language has no way to compare queues. So the old one is released, and a driver that still uses it is likely
/// to refuse the launch, lose the child or crash. The kernel has run before, in case it remembers its queue.
void kernel_uses_replacement(Fixture& fx) {
  require_replaceable_default(fx);
  const Workbench bench = fx.new_context({fx.device_id()});
  const Queue first = new_default_queue(bench);
  const Queue second = new_device_queue(bench);
  const Parent parent(fx, bench, Demand::modest);
  const auto expect_child = [&](const std::string& what) {
    const uint32_t x = fx.rng().word();
    const Buffer out = bench.poisoned_words(1);
    bench.wait({parent.start({bench.queue()}, {{1}}, out, x)});
    fx.expect_equal(what, out, Words{x});
  };
  parent.run({{1}}, bench.poisoned_words(1), 0);
  replace_default(bench, second);
  expect_child("what a child wrote after the replacement");
  fx.calls().release(first);
  expect_child("what a child wrote after the old queue's release");
}

const Test replacement{
    enqueue_test("enqueue_replace_default", "Another device queue can become the default.",
                 {"enqueue.replace-default"}),
    checks({{"query", host_sees_replacement}, {"launch", kernel_uses_replacement, {}, Tier::standard}}) *
        variants({{.needs = {Feature::opencl_2_1}, .build = {.isolated = true}}}),
    [](KernelSource& out) {
      write_helpers(out) << R"(
  kernel void $parent(global int* status, global uint* out, uint x) {
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ *out = x; }));
  })";
    },
    run_check};

}  // namespace
}  // namespace clvet::device_enqueue
