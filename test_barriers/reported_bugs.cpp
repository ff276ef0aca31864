// Kernels that shipping drivers are known to get wrong, each with its answer worked out by hand.

#include "harness/clvet.hpp"

namespace clvet::barriers {
namespace {

Range one_group(const Fixture& fx, const Kernel& kernel, size_t items) {
  fx.limits(kernel).require({items});
  return {{items}, {items}};
}

std::vector<uint32_t> tabulated(uint32_t count, uint32_t (*value_of)(uint32_t)) {
  std::vector<uint32_t> values;
  for (uint32_t i = 0; i < count; ++i) values.push_back(value_of(i));
  return values;
}

const Test rotate{{.name = "barrier_rotate_in_place",
                   .summary = "A neighbour's value, read before a barrier, is stored after it.",
                   .rules = {"barrier.local-visibility"}},
                  once(),
                  [](KernelSource& out) {
                    out << R"(
  kernel void $rotate_in_place(global uint* out) {
    local uint tile[64];
    const uint id = get_local_id(0);
    tile[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint right = tile[(id + 1) % 64];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[id] = right;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[id];
  })";
                  },
                  [](Fixture& fx) {
                    const Kernel kernel = fx.kernel("rotate_in_place");
                    const Buffer out = fx.poisoned_words(64);
                    fx.launch(kernel, one_group(fx, kernel, 64), out);
                    fx.expect_equal("out", out, tabulated(64, [](uint32_t i) { return (i + 1) % 64; }));
                  }};

const Test untaken_return{
    {.name = "barrier_untaken_return",
     .summary = "A return that nobody takes, in a divergent block between barriers, changes nothing.",
     .rules = {"barrier.per-group-paths"}},
    once(),
    [](KernelSource& out) {
      out << R"(
  kernel void $raise_flag(global const uint* in, global uint* out, uint a, uint b) {
    local uint flag;
    const uint id = get_local_id(0);
    if (id == 0) flag = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < a) {
      if (id >= b) return;
      if (in[id] == 2) flag = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = flag;
  })";
    },
    [](Fixture& fx) {
      const Kernel kernel = fx.kernel("raise_flag");
      const Buffer out = fx.poisoned_words(8);
      fx.launch(kernel, one_group(fx, kernel, 8), fx.upload(tabulated(8, [](uint32_t i) { return i; })), out, 2, 2);
      fx.expect_equal("out", out, std::vector<uint32_t>(8, 0));
    }};

const Test untaken_barrier{{.name = "barrier_untaken_in_divergent_loop",
                            .summary = "A barrier that nobody takes does not make a loop's length uniform.",
                            .rules = {"barrier.per-group-paths"}},
                           once(),
                           [](KernelSource& out) {
                             out << R"(
  kernel void $sum_up(global uint* out, uint a) {
    local uint tile[16];
    const uint id = get_local_id(0);
    tile[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < id + 2; ++i) {
      tile[id] += i;
      if (id >= a) barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[id] = tile[id];
  })";
                           },
                           [](Fixture& fx) {
                             const Kernel kernel = fx.kernel("sum_up");
                             const Buffer out = fx.poisoned_words(16);
                             fx.launch(kernel, one_group(fx, kernel, 16), out, 16);
                             fx.expect_equal("out", out,
                                             tabulated(16, [](uint32_t i) { return i + (i + 1) * (i + 2) / 2; }));
                           }};

void write_butterflies(KernelSource& out, Type type) {
  out.bind("T", type) << R"(
  kernel void $butterflies(global const $T* as, global const $T* bs, global const $T* cs, global $T* sums, global $T* differences) {
    const size_t id = get_global_id(0);
    $T a = as[id], b = bs[id];
    const $T c = cs[id];
    const $T first = a;
    a = first + c * b;
    b = first - c * b;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[id] = a + c * b;
    differences[id] = a - c * b;
  })";
}

/// Every intermediate is a whole number from 1 to 127, which any type holds exactly.
void run_butterflies(Fixture& fx, Type type) {
  const Kernel kernel = fx.kernel("butterflies");
  const Extent group = fx.limits(kernel).fit({64});
  std::vector<HostArray> arrays(5, HostArray(type, group[0]));
  for (size_t i = 0; i < group[0]; ++i) {
    for (size_t lane = 0; lane < type.lanes().size(); ++lane) {
      const size_t b = fx.rng().between(2, 9);
      const size_t c = fx.rng().between(2, 3);
      const size_t a = c * b + fx.rng().between(1, b - 1);
      const size_t product = c * (a - c * b);
      size_t next = 0;
      for (const size_t value : {a, b, c, a + c * b + product, a + c * b - product}) {
        arrays[next++].set_lane(i, lane, type.lanes()[lane].scalar->bits_of(value));
      }
    }
  }
  const Buffer sums = fx.poisoned(type, group[0]);
  const Buffer differences = fx.poisoned(type, group[0]);
  const std::vector<Buffer> inputs{fx.upload(arrays[0]), fx.upload(arrays[1]), fx.upload(arrays[2])};
  fx.launch(kernel, {group, group}, inputs[0], inputs[1], inputs[2], sums, differences);
  fx.expect_equal("sums", sums, arrays[3]);
  fx.expect_equal("differences", differences, arrays[4]);
}

const Test butterflies{
    {.name = "barrier_live_butterfly",
     .summary = "Private values of every type, midway through two butterflies, survive a barrier.",
     .rules = {"barrier.in-callee"}},
    every_type(),
    write_butterflies,
    run_butterflies};

}  // namespace
}  // namespace clvet::barriers
