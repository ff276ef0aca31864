// Device queues as the host sees them. Each case has a context of its own, since a default queue belongs to that.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr const auto& queue_info = api::clGetCommandQueueInfo;

Workbench own_context(const Fixture& fx) { return fx.new_context({fx.device_id()}); }

Traced<cl_uint> largest_size(const Fixture& fx) {
  return fx.device_info<cl_uint>(NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE));
}

Traced<cl_uint> preferred_size(const Fixture& fx) {
  return fx.device_info<cl_uint>(NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
}

void has_properties(Fixture& fx) {
  const Traced<cl_bitfield> both = NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  fx.expect_value("the mandatory part of CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES",
                  masked(fx.device_info<cl_bitfield>(NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES)), both), both);
}

void has_sizes(Fixture& fx) {
  fx.expect_at_least("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", preferred_size(fx), 16 * 1024);
  fx.expect_at_least("CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", largest_size(fx),
                     (fx.device().embedded_profile ? 64 : 256) * 1024);
  fx.expect_at_most("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", preferred_size(fx), largest_size(fx));
}

void has_counts(Fixture& fx) {
  fx.expect_at_least("CL_DEVICE_MAX_ON_DEVICE_QUEUES",
                     fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES)), 1);
  fx.expect_at_least("CL_DEVICE_MAX_ON_DEVICE_EVENTS",
                     fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS)), 1024);
}

const Test limits{
    enqueue_test("enqueue_device_info", "The limits of device queues reach the minimums.", {"enqueue.limits"}),
    checks({{"properties", has_properties}, {"sizes", has_sizes}, {"counts", has_counts}}), no_kernel, run_check};

void reports_properties(Fixture& fx) {
  for (const auto& flags :
       {ON_DEVICE_WITH(0), ON_DEVICE_WITH(CL_QUEUE_PROFILING_ENABLE), ON_DEVICE_WITH(CL_QUEUE_ON_DEVICE_DEFAULT),
        ON_DEVICE_WITH(CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE)}) {
    fx.subcase(flags.text, [&] {
      const Workbench bench = own_context(fx);
      const Queue queue = create_queue(bench, {NAMED(CL_QUEUE_PROPERTIES), flags});
      fx.expect_info<cl_bitfield>(queue_info, queue, NAMED(CL_QUEUE_PROPERTIES), flags);
      fx.expect_info(queue_info, queue, NAMED(CL_QUEUE_CONTEXT), bench.context());
      fx.expect_info(queue_info, queue, NAMED(CL_QUEUE_DEVICE), bench.device_id());
    });
  }
}

void reports_preferred_size(Fixture& fx) {
  const Queue queue = create_queue(own_context(fx), {NAMED(CL_QUEUE_PROPERTIES), ON_DEVICE_WITH(0)});
  fx.expect_info(queue_info, queue, NAMED(CL_QUEUE_SIZE), preferred_size(fx));
}

void reports_given_size(Fixture& fx) {
  // A device may claim far more than it can allocate.
  for (const cl_uint size : {16U << 10, 48U << 10, std::min(largest_size(fx).value, 16U << 20)}) {
    fx.subcase(counted(size, "byte"), [&] {
      const Queue queue = create_queue(own_context(fx),
                                       {NAMED(CL_QUEUE_SIZE), size, NAMED(CL_QUEUE_PROPERTIES), ON_DEVICE_WITH(0)});
      fx.expect_info<cl_uint>(queue_info, queue, NAMED(CL_QUEUE_SIZE), size);
    });
  }
}

void reports_list(Fixture& fx) {
  const QueueProperties given{NAMED(CL_QUEUE_SIZE), 32 << 10, NAMED(CL_QUEUE_PROPERTIES), ON_DEVICE_WITH(0)};
  const Queue queue = create_queue(own_context(fx), given);
  const size_t bytes = (given.size() + 1) * sizeof(cl_queue_properties);
  fx.expect_value("the size of CL_QUEUE_PROPERTIES_ARRAY",
                  fx.calls().query_size(queue_info, queue, NAMED(CL_QUEUE_PROPERTIES_ARRAY)), bytes);
  const HostView list = fx.landing(type_named("ulong"), given.size() + 1);
  fx.calls().call(queue_info, queue, NAMED(CL_QUEUE_PROPERTIES_ARRAY), bytes, list.address, nullptr);
  for (size_t i = 0; i <= given.size(); ++i) {
    fx.expect_value("an entry of CL_QUEUE_PROPERTIES_ARRAY", number_at<cl_ulong>(list, i),
                    i < given.size() ? given[i] : 0);
  }
}

void shares_default(Fixture& fx) {
  const Workbench bench = own_context(fx);
  const Queue first = new_default_queue(bench);
  const auto references = [&] {
    return fx.calls().query<cl_uint>(queue_info, first, NAMED(CL_QUEUE_REFERENCE_COUNT));
  };
  const Traced<cl_uint> before = references();
  fx.expect_value("the second default queue", new_default_queue(bench), first);
  fx.expect_value("CL_QUEUE_REFERENCE_COUNT", references(), {before.value + 1, before.text + " + 1"});
}

void names_default(Fixture& fx) {
  const Workbench bench = own_context(fx);
  const Queue queue = new_default_queue(bench);
  for (const Queue& asked : {queue, bench.queue(), bench.new_queue()})
    fx.expect_info(queue_info, asked, NAMED(CL_QUEUE_DEVICE_DEFAULT), queue);
}

void keeps_default(Fixture& fx) {
  require_device_queues(fx, 2);
  const Workbench bench = own_context(fx);
  const Queue queue = new_default_queue(bench);
  fx.expect_info(queue_info, new_device_queue(bench), NAMED(CL_QUEUE_DEVICE_DEFAULT), queue);
}

void has_default_per_context(Fixture& fx) {
  const std::vector<Workbench> benches{own_context(fx), own_context(fx)};
  const std::vector<Queue> queues{new_default_queue(benches[0]), new_default_queue(benches[1])};
  for (size_t i = 0; i < 2; ++i) {
    fx.expect_info(queue_info, queues[i], NAMED(CL_QUEUE_CONTEXT), benches[i].context());
    if (fx.device().has(Feature::opencl_2_1))
      fx.expect_info(queue_info, benches[i].queue(), NAMED(CL_QUEUE_DEVICE_DEFAULT), queues[i]);
  }
}

const Test creation{
    enqueue_test("enqueue_device_queue", "A device queue reports how it was made.", {"enqueue.queue-creation"}),
    checks({{"properties", reports_properties},
            {"preferred_size", reports_preferred_size},
            {"given_size", reports_given_size},
            {"properties_array", reports_list, {Feature::opencl_3_0}},
            {"second_default", shares_default},
            {"named_default", names_default, {Feature::opencl_2_1}},
            {"default_stays", keeps_default, {Feature::opencl_2_1}},
            {"default_per_context", has_default_per_context}}),
    no_kernel, run_check};

void expect_not_created(Fixture& fx, const QueueProperties& properties) {
  const Workbench bench = own_context(fx);
  fx.expect_code(fx.calls().attempt_create(api::clCreateCommandQueueWithProperties, bench.context(),
                                           bench.device_id(), property_list(bench, properties)),
                 {NAMED(CL_INVALID_VALUE), NAMED(CL_INVALID_QUEUE_PROPERTIES)});
}

void refuses_large_size(Fixture& fx) {
  const cl_uint largest = largest_size(fx).value;
  if (largest == CL_UINT_MAX) Fixture::skip("needs a largest queue size that a cl_uint can exceed");
  expect_not_created(fx, {NAMED(CL_QUEUE_PROPERTIES), ON_DEVICE_WITH(0), NAMED(CL_QUEUE_SIZE), largest + 1});
}

const Axis<> isolated = variants({{.build = {.isolated = true}}});

const Test invalid_properties{
    enqueue_test("enqueue_invalid_queue", "Invalid properties make no queue.", {"enqueue.queue-errors"}),
    checks({{"in_order",
             [](Fixture& fx) {
               expect_not_created(fx, {NAMED(CL_QUEUE_PROPERTIES), NAMED(CL_QUEUE_ON_DEVICE)});
             }},
            {"default_on_host",
             [](Fixture& fx) {
               expect_not_created(fx, {NAMED(CL_QUEUE_PROPERTIES),
                                       NAMED(CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)});
             }},
            {"size_on_host",
             [](Fixture& fx) {
               expect_not_created(fx, {NAMED(CL_QUEUE_SIZE), 16 << 10});
             }},
            {"too_large", refuses_large_size}}),
    no_kernel, run_check};

using HostCommand = ReturnCode (*)(Fixture& fx, const Queue& queue);

void expect_host_only(Fixture& fx, HostCommand command) {
  fx.expect_code(command(fx, new_device_queue(fx)), {NAMED(CL_INVALID_COMMAND_QUEUE)});
}

void write_idle(KernelSource& out) {
  out << "kernel void $idle(void) {}\nkernel void $takes_queue(queue_t queue) {}";
}

const Test host_commands{
    enqueue_test("enqueue_host_command", "The host cannot put commands in a device queue.",
                 {"enqueue.queue-errors"}),
    separate_concerns(choices<HostCommand>(
        {{"kernel",
          [](Fixture& fx, const Queue& queue) {
            return fx.calls().attempt(api::clEnqueueNDRangeKernel, queue, fx.kernel("idle"), 1, nullptr,
                                      fx.calls().sizes({1}), nullptr, 0, nullptr, nullptr);
          }},
         {"read",
          [](Fixture& fx, const Queue& queue) {
            return fx.calls().attempt(api::clEnqueueReadBuffer, queue, fx.poisoned_words(1).memory, NAMED(CL_FALSE),
                                      0, sizeof(cl_uint), fx.calls().host_memory(sizeof(cl_uint)), 0, nullptr,
                                      nullptr);
          }},
         {"marker",
          [](Fixture& fx, const Queue& queue) {
            return fx.calls().attempt(api::clEnqueueMarkerWithWaitList, queue, 0, nullptr, nullptr);
          }},
         {"flush", [](Fixture& fx, const Queue& queue) { return fx.calls().attempt(api::clFlush, queue); }},
         {"finish", [](Fixture& fx, const Queue& queue) { return fx.calls().attempt(api::clFinish, queue); }}})) *
        isolated* from_tier(Tier::standard),
    write_idle, expect_host_only};

void has_no_size(Fixture& fx) {
  fx.expect_code(fx.calls().attempt(queue_info, fx.queue(), NAMED(CL_QUEUE_SIZE), sizeof(cl_uint),
                                    fx.calls().variable<cl_uint>("size"), nullptr),
                 {NAMED(CL_INVALID_COMMAND_QUEUE)});
}

void is_no_argument(Fixture& fx) {
  fx.expect_code(
      fx.calls().attempt(api::clSetKernelArg, fx.kernel("takes_queue"), 0, NAMED(sizeof(cl_command_queue)),
                         fx.calls().array<cl_command_queue>("cl_command_queue", {fx.queue()})),
      {NAMED(CL_INVALID_DEVICE_QUEUE)});
}

const Test host_queue{enqueue_test("enqueue_not_device_queue", "A host queue does not pass for a device queue.",
                                   {"enqueue.queue-errors"}),
                      checks({{"size", has_no_size}, {"argument", is_no_argument}}), write_idle, run_check};

}  // namespace
}  // namespace clvet::device_enqueue
