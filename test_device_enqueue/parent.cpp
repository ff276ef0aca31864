#include "test_device_enqueue/parent.hpp"

#include "harness/suite/device_limits.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr cl_uint ample_queue_bytes = 1 << 20;

constexpr const char* helpers = R"(
  #define $require(call) do { const int code = (call); if (code != CLK_SUCCESS) { atomic_xchg(status, code); return; } } while (0)
  #define $answer_limit(block) do { if (status[1] == 0) { status[1] = get_kernel_work_group_size(block); return; } } while (0)
  #define $linger() for (volatile uint turn = 0; turn < 500000; ++turn)
)";

}  // namespace

TestInfo enqueue_test(const std::string& name, const std::string& summary, std::vector<std::string_view> rules) {
  return {.name = name, .summary = summary, .rules = std::move(rules), .needs = {Feature::device_enqueue}};
}

KernelSource& write_helpers(KernelSource& out) {
  return out.bind("NOWAIT", "get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT")
             .bind("AFTERGROUP", "get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP")
             .bind("AFTERKERNEL", "get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL")
         << helpers;
}

Traced<cl_queue_properties*> property_list(const Workbench& bench, QueueProperties properties) {
  properties.emplace_back(0);
  return bench.calls().array("cl_queue_properties", properties);
}

Queue create_queue(const Workbench& bench, const QueueProperties& properties) {
  return bench.calls().create(api::clCreateCommandQueueWithProperties, bench.context(), bench.device_id(),
                              property_list(bench, properties));
}

Queue new_device_queue(const Workbench& bench, const Traced<cl_queue_properties>& flags) {
  const cl_uint most = bench.device_info<cl_uint>(NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE)).value;
  if (most < ample_queue_bytes) require_legal_limit(bench, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
  return create_queue(bench,
                      {NAMED(CL_QUEUE_PROPERTIES), flags, NAMED(CL_QUEUE_SIZE), std::min(most, ample_queue_bytes)});
}

Queue new_default_queue(const Workbench& bench) {
  return new_device_queue(bench, ON_DEVICE_WITH(CL_QUEUE_ON_DEVICE_DEFAULT));
}

void require_device_queues(const Workbench& bench, size_t count) {
  if (bench.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES)).value >= count) return;
  require_legal_limit(bench, CL_DEVICE_MAX_ON_DEVICE_QUEUES);
  Fixture::skip(formatted("needs {} device queues", count));
}

Parent::Parent(Fixture& fx, const Workbench& bench, Kernel kernel, Demand demand)
    : fx_(fx), bench_(bench), kernel_(std::move(kernel)), demand_(demand), status_(bench.writable(Words{0, 1})) {}

void Parent::require_no_refusal() const {
  const Traced<cl_int> code = number_at<cl_int>(fx_.download(status_), 0);
  if (demand_ == Demand::heavy) {
    fx_.calls().journal().write(formatted("if ({}) STOP(CANNOT_RUN, \"the device refused a launch\");", code.text));
    if (code.value != 0)
      Fixture::skip(formatted("needs more or deeper launches than the device accepts (code {})", code.value));
    return;
  }
  const std::string_view rule = fx_.checking(general_rule::resources);
  fx_.expect_success({code, "enqueue_kernel or enqueue_marker"});
  fx_.checking(rule);
}

KernelLimits Parent::limits_in(const Buffer& answer) const {
  const Traced<cl_uint> group_size = number_at<cl_uint>(fx_.download(answer), 1);
  const std::string_view rule = fx_.checking("enqueue.block-queries");
  fx_.expect_at_least("get_kernel_work_group_size", group_size, 1);
  fx_.checking(rule);
  KernelLimits limits = fx_.limits(kernel_);
  limits.group_size = std::min<size_t>(group_size.value, fx_.device().max_group_size);
  // No query says how much local memory a child needs for itself.
  limits.local_bytes /= 2;
  return limits;
}

}  // namespace clvet::device_enqueue
