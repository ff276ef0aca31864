// What a queue promises the host: flushing, and keeping what it needs.

#include <chrono>
#include <thread>

#include "harness/suite/checks.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t words = 4096;

void poll_until_complete(Fixture& fx, const Event& event) {
  fx.calls().journal().write(concat("poll_until_complete(", event.text, ");"));
  SideCalls quiet(fx.device().version);
  while (quiet.query<cl_int>(api::clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS).value > CL_COMPLETE) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// `push` must get the queue's commands going. The test then only watches, so a failure is a timeout.
using Push = void (*)(Fixture&, const Queue&);

void expect_progress(Fixture& fx, Push push) {
  const Words input = fx.rng().words(words);
  const Buffer data = fx.writable(input);
  const Queue queue = fx.new_queue();
  const Event done = launch_stage(fx, {queue}, data, data, 1);
  push(fx, queue);
  poll_until_complete(fx, done);
  fx.wait({done});
  fx.expect_equal("the result", data, after_stage(input, 1));
}

const Test flushing{
    {.name = "queue_flushed_by_flush", .summary = "Commands run after clFlush.", .rules = {"queue.flush"}},
    choices<Push>({{"", [](Fixture& fx, const Queue& queue) { fx.flush(queue); }}}),
    write_stages,
    expect_progress};

const Test implicit{{.name = "queue_flushed_by",
                     .summary = "Commands run after a blocking command or the release of their queue.",
                     .rules = {"queue.implicit-flush"}},
                    choices<Push>({{"release", [](Fixture& fx, const Queue& queue) { fx.calls().release(queue); }},
                                   {"blocking_read",
                                    [](Fixture& fx, const Queue& queue) {
                                      Buffer other = fx.poisoned_words(4);
                                      other.home = queue;
                                      fx.download(other);
                                    }}}),
                    write_stages,
                    expect_progress};

void change_arguments(Fixture& fx) {
  const Kernel kernel = stage_kernel(fx, 0);
  const Event gate = fx.user_event();
  std::vector<std::pair<Buffer, Words>> results;
  for (uint32_t key = 0; key < 15; key += 3) {
    const Words input = fx.rng().words(words);
    results.emplace_back(fx.poisoned_words(words), after_stage(input, key));
    fx.launch(On{fx.queue(), {gate}}, kernel, {{words}}, fx.upload(input), results.back().first, key);
  }
  const Buffer bystander = fx.poisoned_words(words);
  fx.set_args(kernel, {bystander, bystander, 99});
  fx.release({gate}, {fx.queue()});
  for (const auto& [buffer, expected] : results) fx.expect_equal("a launch's output", buffer, expected);
  fx.expect_equal("the argument that was set last, for no launch", bystander, Words(words, poison_word));
}

const Test arguments{{.name = "queue_arguments_captured",
                      .summary = "Held launches of one kernel each keep the arguments they were enqueued with.",
                      .rules = {"queue.args-captured"}},
                     once(),
                     write_stages,
                     change_arguments};

/// No user event can hold the work here: releasing an object while one is unset is undefined.
void release_in_flight(Fixture& fx) {
  constexpr size_t large = size_t{1} << 17;
  Words expected = fx.rng().words(large);
  Buffer current = fx.writable(expected);
  const Queue second = fx.new_queue();
  Events last;
  for (uint32_t step = 0; step < 6; ++step) {
    const Queue& queue = step % 2 == 0 ? second : fx.queue();
    const Buffer next = fx.poisoned_words(large);
    const Kernel kernel = stage_kernel(fx, step);
    const Event launched = fx.launch(On{queue, last}, kernel, {{large}}, current, next, step);
    for (const Event& event : std::exchange(last, {launched})) fx.calls().release(event);
    fx.calls().release(kernel);
    fx.calls().release(std::exchange(current, next).memory);
    fx.flush(queue);
    expected = after_stage(expected, step);
  }
  fx.expect_equal("the result", current, expected);
}

const Test lifetime{{.name = "queue_release_in_flight",
                     .summary = "Buffers, kernels and events released while commands need them last long enough.",
                     .rules = {"queue.release-in-flight"}},
                    once(),
                    write_stages,
                    release_in_flight};

void launch_nothing(Fixture& fx, const Extent& global) {
  const Words input = fx.rng().words(words);
  const Buffer data = fx.writable(input);
  const Kernel kernel = stage_kernel(fx, 0);
  fx.set_args(kernel, {data, data, 3});
  const auto dimensions = std::max<size_t>(global.size(), 1);
  if (!fx.device().has(Feature::opencl_2_1)) {
    fx.checking("queue.empty-range-error");
    return fx.expect_code(fx.calls().attempt(api::clEnqueueNDRangeKernel, fx.queue(), kernel, dimensions, nullptr,
                                             fx.calls().sizes(global), nullptr, 0, nullptr, nullptr),
                          {NAMED(CL_INVALID_GLOBAL_WORK_SIZE)});
  }
  const Event gate = fx.user_event();
  const Event done = fx.calls().enqueue(api::clEnqueueNDRangeKernel, {gate}, fx.queue(), kernel, dimensions,
                                        nullptr, fx.calls().sizes(global), nullptr);
  force_order(fx, {gate}, {fx.queue()},
              [&] { fx.expect_at_least("the status while held", fx.status_of(done), NAMED(CL_SUBMITTED)); });
  fx.wait({done});
  fx.expect_equal("the buffer", data, input);
}

const Test empty{{.name = "queue_empty_range",
                  .summary = "An empty range runs nothing but waits for its list, or before 2.1 is refused.",
                  .rules = {"queue.empty-range", "queue.empty-range-error"}},
                 choices<Extent>({{"null", {}}, {"1d", {0}}, {"3d", {4, 0, 2}}}),
                 write_stages,
                 launch_nothing};

ReturnCode attempt_queue(Fixture& fx, const Traced<cl_command_queue_properties>& properties) {
  if (!fx.device().has(Feature::opencl_2_0))
    return fx.calls().attempt_create(api::clCreateCommandQueue, fx.context(), fx.device_id(), properties);
  return fx.calls().attempt_create(
      api::clCreateCommandQueueWithProperties, fx.context(), fx.device_id(),
      fx.calls().array<cl_queue_properties>("cl_queue_properties", {NAMED(CL_QUEUE_PROPERTIES), properties, 0}));
}

const Test properties{
    {.name = "queue_properties",
     .summary = "Queue properties are granted and reported, or refused with the right code.",
     .rules = {"queue.properties", "queue.properties-granted"}},
    checks(
        {{"profiling",
          [](Fixture& fx) {
            fx.checking("queue.properties-granted");
            const auto profiling = NAMED(CL_QUEUE_PROFILING_ENABLE);
            fx.expect_info<cl_bitfield>(api::clGetCommandQueueInfo, fx.new_queue(profiling),
                                        NAMED(CL_QUEUE_PROPERTIES), profiling);
          }},
         {"out_of_order",
          [](Fixture& fx) {
            if (fx.device().has(Feature::out_of_order)) fx.checking("queue.properties-granted");
            fx.expect_code(
                attempt_queue(fx, NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
                {fx.device().has(Feature::out_of_order) ? NAMED(CL_SUCCESS) : NAMED(CL_INVALID_QUEUE_PROPERTIES)});
          }},
         {"unknown", [](Fixture& fx) { fx.expect_code(attempt_queue(fx, 1 << 20), {NAMED(CL_INVALID_VALUE)}); }}}),
    no_kernel,
    run_check};

}  // namespace
}  // namespace clvet::pipelining
