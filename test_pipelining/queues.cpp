// What a queue promises the host: flushing, finishing, blocking, and keeping what it needs.

#include <chrono>
#include <thread>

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

const Test flushing{{.name = "queue_flushed_by",
                     .summary = "Commands run after clFlush, a blocking command or the release of their queue.",
                     .rules = {"queue.flush", "queue.implicit-flush"}},
                    choices<Push>({{"flush", [](Fixture& fx, const Queue& queue) { fx.flush(queue); }},
                                   {"release", [](Fixture& fx, const Queue& queue) { fx.calls().release(queue); }},
                                   {"blocking_read",
                                    [](Fixture& fx, const Queue& queue) {
                                      Buffer other = fx.poisoned_words(4);
                                      other.home = queue;
                                      fx.download(other);
                                    }}}),
                    write_stages,
                    expect_progress};

/// Each returns only once `result` has been read into `view`. `after` is held back until well after the call
/// begins.
using Block = void (*)(Fixture&, const Buffer& result, const HostView& view, const Events& after);

void block_in_read(Fixture& fx, const Buffer& result, const HostView& view, const Events& after) {
  fx.calls().enqueue(api::clEnqueueReadBuffer, after, fx.queue(), result.memory, NAMED(CL_TRUE), 0, view.bytes(),
                     view.address);
}

void block_in_map(Fixture& fx, const Buffer& result, const HostView& view, const Events& after) {
  const Mapping mapping = fx.map({fx.queue(), after}, result, NAMED(CL_MAP_READ), 0, result.count, true);
  fx.host_copy(view, mapping.view);
  fx.unmap({fx.queue()}, result, mapping.view);
}

template <bool flushes_first>
void block_in_finish(Fixture& fx, const Buffer& result, const HostView& view, const Events& after) {
  fx.read({fx.queue(), after}, result, view);
  if (flushes_first) fx.flush(fx.queue());
  fx.finish(fx.queue());
}

template <size_t position>
void block_in_wait(Fixture& fx, const Buffer& result, const HostView& view, const Events& after) {
  Events events{fx.marker({fx.new_queue()}), fx.marker({fx.new_queue()})};
  events.insert(events.begin() + position, fx.read({fx.queue(), after}, result, view));
  fx.wait(events);
}

void expect_blocking(Fixture& fx, Block block) {
  const Words input = fx.rng().words(words);
  const Buffer data = fx.writable(input);
  const HostView view = fx.landing(data.type, words);
  const Event gate = fx.user_event();
  const Queue other = fx.new_queue();
  const Event computed = launch_stage(fx, {other, {gate}}, data, data, 2);
  fx.calls().set_soon(gate, NAMED(CL_COMPLETE));
  fx.flush(other);
  block(fx, data, view, {computed});
  fx.expect_equal("host memory as the call returns", view, after_stage(input, 2));
}

const Test blocking{
    {.name = "queue_blocks_in",
     .summary = "A blocking call waits until another thread has let the work go and the data is there.",
     .rules = {"queue.transfer-completion", "queue.finish", "event.wait", "event.user-gates",
               "queue.implicit-flush"}},
    choices<Block>({{"read", block_in_read},
                    {"map", block_in_map},
                    {"finish", block_in_finish<false>},
                    {"finish_after_flush", block_in_finish<true>},
                    {"wait_first", block_in_wait<0>},
                    {"wait_middle", block_in_wait<1>},
                    {"wait_last", block_in_wait<2>}}),
    write_stages,
    expect_blocking};

void reuse_after_write(Fixture& fx, bool blocks) {
  const Words input = fx.rng().words(words);
  const HostView source = fx.staged(input);
  const HostView other = fx.staged(fx.rng().words(words));
  const Buffer data = fx.poisoned_words(words);
  const Event gate = fx.user_event();
  fx.calls().set_soon(gate, NAMED(CL_COMPLETE));
  const Event written =
      fx.calls().enqueue(api::clEnqueueWriteBuffer, {gate}, fx.queue(), data.memory,
                         blocks ? NAMED(CL_TRUE) : NAMED(CL_FALSE), 0, source.bytes(), source.address);
  if (!blocks) fx.wait({written});
  fx.host_copy(source, other);
  fx.expect_equal("the buffer", data, input);
}

const Test reuse{{.name = "queue_source_reused_after",
                  .summary = "The host may overwrite a write's source once the write has returned or completed.",
                  .rules = {"queue.transfer-completion"}},
                 choices<bool>({{"blocking_write", true}, {"completed_write", false}}),
                 no_kernel,
                 reuse_after_write};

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
    return fx.expect_code(fx.calls().attempt(api::clEnqueueNDRangeKernel, fx.queue(), kernel, dimensions, nullptr,
                                             fx.calls().sizes(global), nullptr, 0, nullptr, nullptr),
                          {NAMED(CL_INVALID_GLOBAL_WORK_SIZE)});
  }
  const Event gate = fx.user_event();
  const Event done = fx.calls().enqueue(api::clEnqueueNDRangeKernel, {gate}, fx.queue(), kernel, dimensions,
                                        nullptr, fx.calls().sizes(global), nullptr);
  fx.release({gate}, {fx.queue()},
             [&] { fx.expect_at_least("the status while held", fx.status_of(done), NAMED(CL_SUBMITTED)); });
  fx.wait({done});
  fx.expect_equal("the buffer", data, input);
}

const Test empty{{.name = "queue_empty_range",
                  .summary = "An empty range runs nothing but waits for its list, or before 2.1 is refused.",
                  .rules = {"queue.empty-range"}},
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
     .rules = {"queue.properties"}},
    checks(
        {{"profiling",
          [](Fixture& fx) {
            const auto profiling = NAMED(CL_QUEUE_PROFILING_ENABLE);
            fx.expect_info<cl_bitfield>(api::clGetCommandQueueInfo, fx.new_queue(profiling),
                                        NAMED(CL_QUEUE_PROPERTIES), profiling);
          }},
         {"out_of_order",
          [](Fixture& fx) {
            fx.expect_code(
                attempt_queue(fx, NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
                {fx.device().has(Feature::out_of_order) ? NAMED(CL_SUCCESS) : NAMED(CL_INVALID_QUEUE_PROPERTIES)});
          }},
         {"unknown", [](Fixture& fx) { fx.expect_code(attempt_queue(fx, 1 << 20), {NAMED(CL_INVALID_VALUE)}); }}}),
    no_kernel,
    run_check};

}  // namespace
}  // namespace clvet::pipelining
