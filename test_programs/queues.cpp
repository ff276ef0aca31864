// Queues from property lists, and the calls that OpenCL 2.0 deprecated.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using Bits = Traced<cl_command_queue_properties>;
using MakeQueue = Queue (*)(Fixture&, const Bits&);

Queue from_list(Fixture& fx, const std::vector<Traced<cl_queue_properties>>& list) {
  return fx.calls().create(api::clCreateCommandQueueWithProperties, fx.context(), fx.device_id(),
                           fx.calls().array("cl_queue_properties", list));
}

Queue with_listed_bits(Fixture& fx, const Bits& bits) {
  return from_list(fx, {NAMED(CL_QUEUE_PROPERTIES), bits, 0});
}

Queue by_deprecated_call(Fixture& fx, const Bits& bits) {
  return fx.calls().create(api::clCreateCommandQueue, fx.context(), fx.device_id(), bits);
}

/// The harness drains only the queues that it made itself.
Queue drained_at_end(Fixture& fx, const Queue& queue) {
  fx.calls().on_release([&fx, queue] { fx.finish(queue); });
  return queue;
}

void expect_bits(Fixture& fx, const Queue& queue, const Bits& bits) {
  fx.expect_info(api::clGetCommandQueueInfo, queue, NAMED(CL_QUEUE_PROPERTIES), bits);
}

void expect_in_order(Fixture& fx, const Queue& queue) {
  const Words last = fx.rng().words(64);
  const Buffer buffer = fx.poisoned_words(last.size());
  const Event gate = fx.user_event();
  const Event first = fx.write({drained_at_end(fx, queue), {gate}}, buffer, fx.staged(fx.rng().words(last.size())));
  const Event second = fx.write({queue}, buffer, fx.staged(last));
  force_order(fx, {gate}, {queue});
  fx.wait({first, second});
  fx.expect_equal("what the later of two writes left", buffer, last);
}

ReturnCode ask_for_end_time(Fixture& fx, const Queue& queue) {
  const Event event = fx.write({queue}, fx.poisoned_words(1), fx.staged(Words{1}));
  fx.wait({event});
  return fx.calls().attempt(api::clGetEventProfilingInfo, event, NAMED(CL_PROFILING_COMMAND_END), sizeof(cl_ulong),
                            fx.calls().variable<cl_ulong>("time"), nullptr);
}

TestInfo queue_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"queue.with-properties"}, .needs = {Feature::opencl_2_0}};
}

const Axis<MakeQueue> with_bits =
    choices<MakeQueue>({{"list", with_listed_bits}, {"deprecated", by_deprecated_call}});

using QueueCheck = void (*)(Fixture&, const Queue&);

const Test defaults{
    queue_test("program_queue_default", "A queue without properties is in order and does not profile."),
    (choices<MakeQueue>({{"null_list", [](Fixture& fx, const Bits&) { return from_list(fx, {}); }},
                         {"empty_list", [](Fixture& fx, const Bits&) { return from_list(fx, {Bits(0)}); }}}) +
     with_bits) *
        separate_concerns(choices<QueueCheck>(
            {{"properties", [](Fixture& fx, const Queue& queue) { expect_bits(fx, queue, 0); }},
             {"order", expect_in_order},
             {"no_profiling",
              [](Fixture& fx, const Queue& queue) {
                fx.expect_code(ask_for_end_time(fx, queue), {NAMED(CL_PROFILING_INFO_NOT_AVAILABLE)});
              }}})),
    no_kernel, [](Fixture& fx, MakeQueue make, QueueCheck check) { check(fx, make(fx, 0)); }};

void grant_bits(Fixture& fx, MakeQueue make, const Bits& bits) {
  const bool profiles = (bits.value & CL_QUEUE_PROFILING_ENABLE) != 0;
  if (profiles && fx.device().is_custom() &&
      !fx.device().claims(CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE))
    Fixture::skip("needs profiling, which a custom device may lack");
  const Queue queue = make(fx, bits);
  expect_bits(fx, queue, bits);
  fx.expect_code(ask_for_end_time(fx, queue),
                 {profiles ? NAMED(CL_SUCCESS) : NAMED(CL_PROFILING_INFO_NOT_AVAILABLE)});
}

const Test given{
    queue_test("program_queue_properties", "A queue reports the bits that it was given, and profiles if asked to."),
    with_bits* choices<Bits>(
        {{"profiling", NAMED(CL_QUEUE_PROFILING_ENABLE)},
         {"out_of_order", NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), {Feature::out_of_order}},
         {"both",
          NAMED(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
          {Feature::out_of_order}}}),
    no_kernel, grant_bits};

void create_samplers(Fixture& fx) {
  struct Settings {
    Traced<cl_bool> is_normalised;
    Traced<cl_addressing_mode> addressing;
    Traced<cl_filter_mode> filter;
  };
  for (const Settings& each : {Settings{NAMED(CL_FALSE), NAMED(CL_ADDRESS_NONE), NAMED(CL_FILTER_NEAREST)},
                               {NAMED(CL_FALSE), NAMED(CL_ADDRESS_CLAMP_TO_EDGE), NAMED(CL_FILTER_LINEAR)},
                               {NAMED(CL_TRUE), NAMED(CL_ADDRESS_CLAMP), NAMED(CL_FILTER_NEAREST)},
                               {NAMED(CL_TRUE), NAMED(CL_ADDRESS_REPEAT), NAMED(CL_FILTER_LINEAR)},
                               {NAMED(CL_TRUE), NAMED(CL_ADDRESS_MIRRORED_REPEAT), NAMED(CL_FILTER_NEAREST)}}) {
    const Traced<cl_sampler> sampler =
        fx.calls().create(api::clCreateSampler, fx.context(), each.is_normalised, each.addressing, each.filter);
    fx.expect_info(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_NORMALIZED_COORDS), each.is_normalised);
    fx.expect_info(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_ADDRESSING_MODE), each.addressing);
    fx.expect_info(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_FILTER_MODE), each.filter);
  }
}

const Test samplers{queue_test("program_deprecated_sampler", "clCreateSampler still makes the sampler asked for."),
                    variants({{.needs = {Feature::images}}}), no_kernel, create_samplers};

void write_task(KernelSource& out) {
  out << R"(
  kernel void $task(global const uint* in, global uint* out) {
    out[0] = in[0];
    out[1] = get_work_dim();
    out[2] = get_global_size(0);
    out[3] = get_local_size(0);
    out[4] = get_global_id(0);
  })";
}

/// The task's input is written on another queue, behind a gate.
void enqueue_task(Fixture& fx) {
  const Buffer in = fx.poisoned_words(1);
  const Buffer out = fx.poisoned_words(5);
  const Kernel kernel = fx.kernel("task");
  fx.set_args(kernel, {in, out});
  const Queue other = fx.new_queue();
  const Event gate = fx.user_event();
  const Event written = fx.write({other, {gate}}, in, fx.staged(Words{77}));
  const Event task = fx.calls().enqueue(api::clEnqueueTask, {written}, fx.queue(), kernel);
  fx.release({gate}, {other, fx.queue()});
  fx.wait({task});
  fx.expect_equal("the task's input and range", out, Words{77, 1, 1, 1, 0});
}

const Test tasks{queue_test("kernel_enqueue_task", "clEnqueueTask still runs one work-item, after its wait list."),
                 once(), write_task, enqueue_task};

}  // namespace
}  // namespace clvet::programs
