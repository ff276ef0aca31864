#include "harness/suite/device_limits.hpp"

#include <iomanip>

#include "harness/cl/minimums.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/rules.hpp"

namespace clvet {
namespace {

const Rules rules{rule_on(
    RuleSubject::answer,
    {limit_rule, Strength::stated, "API: Querying Devices",
     "Each limit is at least the minimum for the device's version and profile, and leaves a kernel room to run."})};

void require_item_sizes(const Workbench& bench, const DeviceId& device, const Minimum& minimum, cl_ulong least) {
  Calls& calls = bench.calls();
  const Traced<size_t> size = calls.query_size(api::clGetDeviceInfo, device, minimum.query);
  require_at_least(bench, "the size of " + minimum.query.text, size, 3 * sizeof(size_t));
  const Traced<uint8_t*> answer = calls.host_memory(size);
  calls.call(api::clGetDeviceInfo, device, minimum.query, size, answer, nullptr);
  for (size_t d = 0; d < size.value / sizeof(size_t); ++d) {
    require_at_least(
        bench, formatted("{}[{}]", minimum.query.text, d),
        {reinterpret_cast<const size_t*>(answer.value)[d], formatted("((size_t*){})[{}]", answer.text, d)}, least);
  }
}

}  // namespace

void require_at_least(const Workbench& bench, const std::string& what, const Traced<cl_ulong>& actual,
                      cl_ulong least) {
  bench.calls().journal().write(
      formatted("EXPECT({}, {}, {} >= {});", std::quoted(what), actual.text, actual.text, least));
  if (actual.value < least) throw IllegalLimit(formatted("{} is {}, expected >= {}", what, actual.value, least));
}

void require_legal_limit(const Workbench& bench, cl_device_info query) {
  const cl_ulong least = least_allowed(bench.device(), query);
  if (least == 0) return;
  const Minimum& minimum = minimum_of(query);
  const DeviceId device(bench.device().id, "device");
  try {
    if (query == CL_DEVICE_MAX_WORK_ITEM_SIZES) return require_item_sizes(bench, device, minimum, least);
    Calls& calls = bench.calls();
    require_at_least(bench, minimum.query.text,
                     minimum.bytes == sizeof(cl_uint)
                         ? Traced<cl_ulong>(calls.query<cl_uint>(api::clGetDeviceInfo, device, minimum.query))
                         : calls.query<cl_ulong>(api::clGetDeviceInfo, device, minimum.query),
                     least);
  } catch (const CallError& error) {
    if (error.code() == CL_OUT_OF_HOST_MEMORY) throw;
    throw IllegalLimit(formatted("the query {} gave {}", minimum.query.text, error_name(error.code())));
  }
}

void require_legal_local_memory(const Workbench& bench, size_t used_bytes) {
  require_legal_limit(bench, CL_DEVICE_LOCAL_MEM_SIZE);
  const size_t all = bench.device().local_memory_bytes;
  if (used_bytes <= all || bench.device().is_custom()) return;
  // The case's kernel may really declare too much, but one that declares none cannot.
  if (!bench.device().has(Feature::compiler)) return;
  Calls& calls = bench.calls();
  const Program program = internal::ProgramBuilder(bench.device(), {}, "")
                              .build(calls, bench.context(), {bench.device_id()},
                                     calls.string("kernel void bare(global int* out) { *out = 1; }"));
  const Kernel kernel = calls.create(api::clCreateKernel, program, calls.string("bare"));
  const Traced<cl_ulong> used = calls.query<cl_ulong>(api::clGetKernelWorkGroupInfo, kernel, bench.device_id(),
                                                      NAMED(CL_KERNEL_LOCAL_MEM_SIZE));
  const std::string what = "CL_KERNEL_LOCAL_MEM_SIZE of a kernel without local memory";
  calls.journal().write(formatted("EXPECT({}, {}, {} <= {});", std::quoted(what), used.text, used.text, all));
  if (used.value > all) throw IllegalLimit(formatted("{} is {}, expected <= {}", what, used.value, all));
}

}  // namespace clvet
