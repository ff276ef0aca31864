// Barriers whose flags, scope or number of passes the compiler does not know.

#include "harness/clvet.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::barriers {
namespace {

/// In each pass a work-item takes its neighbour's value, through local memory in odd groups and global in even
/// ones.
void write_passes(KernelSource& out, const char* barrier) {
  out.bind("BARRIER", barrier) << R"(
  kernel void $pass_on(global uint* data, local uint* tile, uint passes) {
    const uint id = get_local_id(0), next = id + 1 == get_local_size(0) ? 0 : id + 1;
    const bool is_local = get_group_id(0) % 2;
    const cl_mem_fence_flags flags = is_local ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
    data += get_group_id(0) * get_local_size(0);
    uint value = data[id];
    for (uint pass = 0; pass < passes; ++pass) {
      if (is_local) tile[id] = value; else data[id] = value;
      $BARRIER;
      value = (is_local ? tile[next] : data[next]) * 5 + id;
      $BARRIER;
    }
    data[id] = value;
  })";
}

void pass_on(Fixture& fx, size_t group_size, size_t passes) {
  const Kernel kernel = fx.kernel("pass_on");
  const Range range = Range::of_groups({2}, fx.limits(kernel).fit({group_size}, sizeof(cl_uint)));
  const size_t items = range.local[0];
  Words values = fx.rng().words(range.items());
  const Buffer data = fx.writable(values);
  fx.launch(kernel, range, data, LocalArray{items * sizeof(cl_uint)}, passes);
  Words before(values.size());
  for (size_t pass = 0; pass < passes; ++pass) {
    before.swap(values);
    for (uint32_t i = 0; i < values.size(); ++i)
      values[i] = before[i - i % items + (i + 1) % items] * 5 + i % items;
  }
  fx.expect_equal("the values", data, values);
}

const Test run_time{{.name = "barrier_run_time",
                     .summary = "A barrier's flags and scope may be values that differ from group to group.",
                     .rules = {"barrier.combined-flags"},
                     .tier = Tier::standard},
                    separate_concerns(choices<const char*>(
                        {{"flags", "barrier(flags)"},
                         {"work_group_flags", "work_group_barrier(flags)", {Feature::opencl_2_0}},
                         {"scope",
                          "work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, "
                          "is_local ? memory_scope_work_group : memory_scope_device)",
                          {Feature::opencl_2_0, Feature::device_scope}}})),
                    write_passes,
                    [](Fixture& fx) { pass_on(fx, 75, 3); }};

const Test many_passes{
    {.name = "barrier_many_passes",
     .summary = "A group passes more barriers than 16 bits can count.",
     .rules = {"barrier.loop"},
     .tier = Tier::standard},
    once(),
    [](KernelSource& out) { write_passes(out, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"); },
    [](Fixture& fx) {
      for_each_count(fx, {257, 4099, 65537}, "passes", [&](size_t passes) { pass_on(fx, 35, passes); });
    }};

}  // namespace
}  // namespace clvet::barriers
