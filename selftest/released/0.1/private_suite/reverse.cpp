#include "harness/clvet.hpp"

namespace clvet {
namespace {

const Rules rules{{"example.local-exchange", Strength::stated, "C: Synchronization Functions",
                   "After a barrier, a work-item sees what the others wrote to local memory."}};

void write_kernel(KernelSource& out, Type type) {
  out.bind("T", type) << R"(
  kernel void $reverse(global const $T* in, global $T* out, local $T* tile) {
    const uint id = get_local_id(0);
    tile[id] = in[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[get_local_size(0) - 1 - id];
  })";
}

void run(Fixture& fx, Type type) {
  const Kernel kernel = fx.kernel("reverse");
  const Extent group = fx.limits(kernel).fit({64}, type.size());
  const size_t count = group[0];
  const HostArray data = fx.random(type, count);
  const Buffer out = fx.poisoned(type, count);
  fx.launch(kernel, {group, group}, fx.upload(data), out, local_array(type, count));

  HostArray expected(type, count);
  for (size_t i = 0; i < count; ++i) expected.assign(i, data, count - 1 - i);
  fx.expect_equal("the reversed elements", out, expected);
}

const Test reverse{{.name = "example_reverse",
                    .summary = "A work-group reverses its elements through local memory.",
                    .rules = {"example.local-exchange"}},
                   every_type(),
                   write_kernel,
                   run};

}  // namespace
}  // namespace clvet
