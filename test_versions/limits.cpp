// No limit is below the minimum for the device's version and profile.

#include "harness/cl/minimums.hpp"
#include "harness/suite/device_limits.hpp"
#include "test_versions/claims.hpp"

namespace clvet::versions {
namespace {

Axis<cl_device_info> limit_queries() {
  std::vector<Choice<cl_device_info>> list;
  for (const Minimum& minimum : minimum_table())
    list.push_back({name_of(minimum.query), minimum.query.value, minimum.needs});
  return separate_concerns(choices(list));
}

void check_limit(Fixture& fx, cl_device_info query) {
  require_standard_device(fx);
  if (least_allowed(fx.device(), query) == 0) Fixture::skip("needs a version and profile that have this minimum");
  require_legal_limit(fx, query);
  const Minimum& minimum = minimum_of(query);
  const size_t count = query == CL_DEVICE_MAX_WORK_ITEM_SIZES
                           ? fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)).value
                           : 1;
  fx.checking("version.query-sizes");
  fx.expect_value("the size of " + minimum.query.text,
                  fx.calls().query_size(api::clGetDeviceInfo, fx.device_id(), minimum.query),
                  count * minimum.bytes);
}

const Test device_limits{{.name = "version_limit",
                          .summary = "Each limit is at least the minimum for the device's version and profile.",
                          .rules = {limit_rule, "version.query-sizes"}},
                         limit_queries(),
                         no_kernel,
                         check_limit};

void check_group_size(Fixture& fx) {
  const Traced<size_t> size = fx.calls().query<size_t>(api::clGetKernelWorkGroupInfo, fx.kernel("mark"),
                                                       fx.device_id(), NAMED(CL_KERNEL_WORK_GROUP_SIZE));
  fx.expect_at_least("CL_KERNEL_WORK_GROUP_SIZE", size, 1);
  fx.expect_at_most("CL_KERNEL_WORK_GROUP_SIZE", size,
                    fx.device_info<size_t>(NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE)));
}

/// A kernel that seemed to use up local memory would make every case with a `local` argument a skip.
void check_local_memory(Fixture& fx) {
  const Kernel kernel = fx.kernel("mark");
  const Buffer out = fx.poisoned_words(1);
  const Traced<cl_ulong> used = fx.calls().query<cl_ulong>(api::clGetKernelWorkGroupInfo, kernel, fx.device_id(),
                                                           NAMED(CL_KERNEL_LOCAL_MEM_SIZE));
  fx.launch(kernel, {{1}}, out);
  fx.finish(fx.queue());
  fx.expect_at_most("CL_KERNEL_LOCAL_MEM_SIZE of a kernel that ran", used,
                    fx.device_info<cl_ulong>(NAMED(CL_DEVICE_LOCAL_MEM_SIZE)));
}

const Test kernel_limits{{.name = "version_kernel_limit",
                          .summary = "A kernel's limits leave room for it to run, and lie within the device's.",
                          .rules = {"version.kernel-limits"}},
                         checks({{"work_group_size", check_group_size}, {"local_mem_size", check_local_memory}}),
                         [](KernelSource& out) { out << "kernel void $mark(global uint* out) { *out = 1; }"; },
                         run_check};

}  // namespace
}  // namespace clvet::versions
