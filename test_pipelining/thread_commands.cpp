// Host threads that enqueue commands and wait for events, all at once.

#include <unistd.h>

#include "harness/suite/host_threads.hpp"
#include "test_pipelining/errands.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t threads = 4;
constexpr size_t words = 64;

/// The keys that pick the first stage, so that all threads run one function.
uint32_t first_stage_key(Fixture& fx) { return fx.rng().word() / 3 * 3; }

void launch_on_own_queue(HostThread& thread) {
  Fixture& fx = thread.fx;
  const Kernel kernel = stage_kernel(fx, 0);
  for (int round = 0; round < 150; ++round) {
    const Calls::Mark mark = fx.calls().mark();
    const Words input = fx.rng().words(words);
    const uint32_t key = first_stage_key(fx);
    const Buffer data = fx.writable(input);
    fx.launch(kernel, {{words}}, data, data, key);
    fx.expect_equal("a thread's result", data, after_stage(input, key));
    fx.calls().release_since(mark);
  }
}

/// Nothing waits until the end, so the threads spend their time in setting arguments and in launching.
template <bool clones>
void launch_new_kernels(HostThread& thread) {
  Fixture& fx = thread.fx;
  Words model = fx.rng().words(words);
  const Buffer data = fx.writable(model);
  Kernel kernel;
  thread.meet();
  for (int round = 0; round < 100; ++round) {
    const uint32_t key = first_stage_key(fx);
    if (!clones || round == 0) kernel = stage_kernel(fx, 0);
    fx.set_args(kernel, {data, data, key});
    if (clones) kernel = fx.calls().create(api::clCloneKernel, kernel);
    fx.enqueue_kernel({fx.queue()}, kernel, {{words}});
    model = after_stage(model, key);
  }
  fx.expect_equal("a thread's result", data, model);
}

using Body = void (*)(HostThread&);

const Test own{
    {.name = "thread_own",
     .summary = "Threads with their own queues and kernel objects of one function each get their own results.",
     .rules = {"thread.own-kernels", "thread.objects"},
     .build = {.isolated = true}},
    separate_concerns(choices<Body>({{"queues", launch_on_own_queue, {}, Tier::standard},
                                     {"kernels", launch_new_kernels<false>},
                                     {"clones", launch_new_kernels<true>, {Feature::opencl_2_1}, Tier::standard}})),
    write_stages,
    [](Fixture& fx, Body body) { in_threads(fx, threads, body); }};

/// Each step needs the one before it, and each round ends in a way of its own.
void work_on_shared_queue(HostThread& thread, const Queue& queue, bool is_out_of_order) {
  Fixture& fx = thread.fx;
  thread.share({queue});
  const Kernel kernel = stage_kernel(fx, 0);
  const Buffer first = fx.poisoned_words(words);
  const Buffer second = fx.poisoned_words(words);
  Events last;
  const auto next = [&] { return On{queue, is_out_of_order ? last : Events{}}; };
  thread.meet();
  for (size_t round = 0; round < 45; ++round) {
    Words model = fx.rng().words(words);
    last = {fx.write(next(), first, fx.staged(model))};
    for (int step = 0; step < 2; ++step) {
      const uint32_t key = first_stage_key(fx);
      last = {fx.launch(next(), kernel, {{words}}, first, second, key)};
      last = {fx.copy(next(), second, 0, first, 0, words)};
      model = after_stage(model, key);
    }
    const HostView result = fx.landing(first.type, words);
    const size_t ending = (round + thread.index) % 3;
    last = {fx.calls().enqueue(api::clEnqueueReadBuffer, next().after, queue, first.memory,
                               ending == 0 ? NAMED(CL_TRUE) : NAMED(CL_FALSE), 0, result.bytes(), result.address)};
    if (ending == 1) fx.finish(queue);
    if (ending == 2) {
      fx.flush(queue);
      fx.wait(last);
    }
    fx.expect_equal(std::array{"after a blocking read", "after clFinish", "after clWaitForEvents"}[ending], result,
                    model);
  }
}

const Test shared_queue{
    {.name = "thread_shared_queue",
     .summary = "Threads that enqueue on, flush and finish one queue each get their own results.",
     .rules = {"thread.shared-queue"},
     .build = {.isolated = true}},
    choices<bool>({{"in_order", false}, {"out_of_order", true, {Feature::out_of_order}, Tier::standard}}),
    write_stages,
    [](Fixture& fx, bool is_out_of_order) {
      const Queue queue =
          is_out_of_order ? fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) : fx.queue();
      in_threads(fx, threads, [&](HostThread& thread) { work_on_shared_queue(thread, queue, is_out_of_order); });
    }};

/// The launches differ only in their offsets. They share a queue, since they write one buffer.
void launch_shared_kernel(Fixture& fx) {
  constexpr size_t rounds = 100;
  Words model = fx.rng().words((threads + 1) * words);
  const Buffer data = fx.writable(model);
  const Kernel kernel = stage_kernel(fx, 0);
  fx.set_args(kernel, {data, data, 3});
  in_threads(fx, threads, [&, queue = fx.queue()](HostThread& thread) {
    thread.share({queue});
    for (size_t round = 0; round < rounds; ++round) {
      thread.fx.enqueue_kernel({queue}, kernel, {{words}, {}, {(thread.index + 1) * words}});
      thread.fx.expect_info<cl_uint>(api::clGetKernelInfo, kernel, NAMED(CL_KERNEL_NUM_ARGS), 3);
    }
  });
  const Words before = model;
  for (size_t round = 0; round < rounds; ++round) model = after_stage(model, 3);
  std::copy_n(before.begin(), words, model.begin());
  fx.expect_equal("the buffer", data, model);
}

const Test shared_kernel{
    {.name = "thread_shared_kernel",
     .summary = "Threads that launch and query one kernel object each get the range that they asked for.",
     .rules = {"thread.shared-kernel"},
     .needs = {Feature::opencl_1_1},
     .tier = Tier::standard,
     .build = {.isolated = true}},
    once(),
    write_stages,
    launch_shared_kernel};

/// Returns once the awaited event is complete and `view` has the words of `data`.
using Wait = void (*)(Fixture&, const Event& awaited, const Buffer& data, const HostView& view);

void wait_in_host(Fixture& fx, const Event& awaited, const Buffer& data, const HostView& view) {
  fx.wait({awaited});
  fx.expect_value("the status after the wait", fx.status_of(awaited), NAMED(CL_COMPLETE));
  fx.wait({fx.read({fx.queue()}, data, view)});
}

void wait_in_finish(Fixture& fx, const Event& awaited, const Buffer& data, const HostView& view) {
  fx.read({fx.queue(), {awaited}}, data, view);
  fx.finish(fx.queue());
}

void wait_in_read(Fixture& fx, const Event& awaited, const Buffer& data, const HostView& view) {
  fx.calls().enqueue(api::clEnqueueReadBuffer, {awaited}, fx.queue(), data.memory, NAMED(CL_TRUE), 0, view.bytes(),
                     view.address);
}

void let_others_block(const Fixture& fx) {
  constexpr unsigned microseconds = 20000;
  fx.calls().journal().write(concat("usleep(", microseconds, ");"));
  usleep(microseconds);
}

/// While the others are blocked, the first thread makes further calls and only then sets the user event. They wait
/// for that event itself, or for a write behind it.
void wait_together(Fixture& fx, bool awaits_command, Wait wait) {
  const Words words_written = fx.rng().words(words);
  const Buffer data = awaits_command ? fx.poisoned_words(words) : fx.writable(words_written);
  in_threads(fx, threads, [&](HostThread& thread) {
    Fixture& own_fx = thread.fx;
    if (thread.index != 0) {
      const HostView view = own_fx.landing(data.type, words);
      const Event awaited = thread.take(0);
      thread.meet();
      wait(own_fx, awaited, data, view);
      return own_fx.expect_equal("what a waiting thread read", view, words_written);
    }
    const Event gate = own_fx.user_event();
    thread.offer(
        0, awaits_command ? own_fx.write({own_fx.queue(), {gate}}, data, own_fx.staged(words_written)) : gate);
    thread.meet();
    let_others_block(own_fx);
    own_fx.write({own_fx.new_queue()}, own_fx.poisoned_words(words), own_fx.staged(words_written));
    own_fx.expect_at_least("the user event's status", own_fx.status_of(gate), NAMED(CL_SUBMITTED));
    own_fx.complete(gate);
    own_fx.flush(own_fx.queue());
  });
}

const Test waiting{
    {.name = "thread_waits_for",
     .summary = "All the threads that wait for one event go on when another thread lets it complete.",
     .rules = {"thread.events"},
     .build = {.isolated = true}},
    choices<bool>({{"user_event", false}, {"command", true}}) *
        separate_concerns(choices<Wait>({{"in_wait", wait_in_host},
                                         {"in_finish", wait_in_finish, {}, Tier::standard},
                                         {"in_read", wait_in_read, {}, Tier::standard}})),
    no_kernel,
    wait_together};

void watch_together(Fixture& fx) {
  constexpr cl_uint each = 100;
  const Errand errand(fx);
  in_threads(fx, threads, [&](HostThread& thread) {
    Fixture& own_fx = thread.fx;
    const Event gate = thread.index == 0 ? own_fx.user_event() : Event();
    if (thread.index == 0)
      thread.offer(0, own_fx.read({own_fx.queue(), {gate}}, own_fx.poisoned_words(1),
                                  own_fx.landing(type_named("uint"), 1)));
    const Event event = thread.take(0);
    thread.meet();
    for (cl_uint i = 0; i < each; ++i) errand.run_when_complete(own_fx, event);
    thread.meet();
    if (thread.index == 0) own_fx.complete(gate);
  });
  errand.expect_calls(fx, threads * each);
}

/// Each thread's copy waits for a user event that the thread before it sets once its own copy is done.
void pass_round(Fixture& fx) {
  constexpr size_t steps = 25 * threads;
  const Words input = fx.rng().words(words);
  std::vector<Buffer> buffers{fx.writable(input)};
  while (buffers.size() <= steps) buffers.push_back(fx.poisoned_words(words));
  in_threads(fx, threads, [&](HostThread& thread) {
    Fixture& own_fx = thread.fx;
    for (size_t step = thread.index; step < steps; step += threads) {
      const Event done = own_fx.user_event();
      thread.offer(step, done);
      const On on{own_fx.queue(), step == 0 ? Events{} : Events{thread.take(step - 1)}};
      own_fx.wait({own_fx.copy(on, buffers[step], 0, buffers[step + 1], 0, words)});
      own_fx.complete(done);
    }
  });
  fx.expect_equal("the last buffer", buffers.back(), input);
}

const Test events{{.name = "thread_events",
                   .summary = "Threads may set callbacks on one event, and pass work round through user events.",
                   .rules = {"thread.events"},
                   .build = {.isolated = true}},
                  checks({{"callbacks", watch_together}, {"in_a_ring", pass_round, {}, Tier::standard}}),
                  no_kernel,
                  run_check};

}  // namespace
}  // namespace clvet::pipelining
