// One kernel for each distinct bug that generated kernels have shown in a real driver. What looks idle in them is
// what it takes to bring the bug out.

#include "harness/language/interpreted_kernel.hpp"

namespace clvet::barriers {
namespace {

constexpr const char* conditional_sum = R"(
  kernel void $k(global uint* out, local uint* tile, uint k2) {
    uint id = get_local_id(0);
    uint n = get_local_size(0);
    $record total = {0u, 0u, 4u};
    uint i = 0u;
    do {
      ++i;
      uint cells[2] = {0u, 0u};
      uint* cell = &cells[n % 2u];
      total.b += id ? 0u : i;
      tile[id] = *cell;
    } while (i < k2);
    out[id] += total.b;
  })";

constexpr const char* last_load = R"(
  kernel void $k(global uint* out, uint k64) {
    local uint tile[64];
    uint id = get_local_id(0);
    tile[id] = 1u;
    uint last = 0u;
    uint cells[2] = {0u, 0u};
    uint* cell = &cells[id];
    for (uint i = 0u; i < k64 % 3u; ++i) {
      last = tile[id];
      tile[id] += 8u;
      *cell += *cell;
    }
    out[id] += last;
  })";

constexpr const char* triangular_sum = R"(
  kernel void $k(global uint* out, uint k64) {
    uint sum = 0u;
    for (uint i = 0u; i < k64; ++i) sum += i;
    out[get_local_id(0)] = sum;
  })";

constexpr const char* narrow_counter = R"(
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    ushort rounds = 0u;
    do { rounds += 1u; } while (1u < id);
    rounds += 1u;
    out[id] += rounds;
  })";

constexpr const char* flag_from_loop = R"(
  kernel void $k(global uint* out, local uint* tile) {
    uint id = get_local_id(0);
    tile[id] = 1u;
    bool flag = 1u;
    do {
      flag = tile[id];
      barrier(CLK_LOCAL_MEM_FENCE);
    } while (1u < id);
    out[id] += flag;
  })";

constexpr const char* toggled_flag = R"(
  kernel void $k(global const uint* in, global uint* out, local uint* tile, uint k64) {
    uint id = get_local_id(0);
    bool flag = 0u;
    uint round = 0u;
    while (round < k64) {
      ++round;
      flag = flag == 0u;
      uint copies = in[0u] % 3u + 2u;
      for (uint i = 0u; i < copies; ++i) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        event_t copied = async_work_group_copy(tile, &in[0u], 1u, 0);
        wait_group_events(1, &copied);
        out[id] = (flag + tile[0u]) % 256u;
      }
    }
  })";

constexpr const char* load_before_copy = R"(
  kernel void $k(global const uint* in, global uint* out, local uint* tile) {
    uint id = get_local_id(0);
    tile[id] = 0u;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = tile[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_copy(tile, in, 1u, 0);
    wait_group_events(1, &copied);
    out[id] = before;
  })";

constexpr const char* fall_through = R"(
  kernel void $k(global const uint* in, global uint* out, uint k2, uint k64) {
    uint id = get_local_id(0);
    uint value = k64;
    switch (in[k2]) {
      case 0:
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        value = 0u;
      case 1:
        value += id;
    }
    out[get_global_id(0)] += value;
  })";

constexpr const char* divergent_tail = R"(
  kernel void $k(global uint* out, global uint* shared, uint k2) {
    uint id = get_local_id(0);
    uint seen = 0u;
    uint i = 0u;
    do {
      ++i;
      barrier(CLK_LOCAL_MEM_FENCE);
      seen ^= shared[id];
      if ((5u + k2) % 8u >= 5u) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (id % 3u == 0u) shared[id] = 1u;
      }
    } while (i < 4u);
    out[id] += seen;
  })";

using language::interpreted_kernel;
using language::InterpretedKernel;

Axis<std::string_view, InterpretedKernel> under(std::string_view rule,
                                                const std::vector<Choice<InterpretedKernel>>& kernels) {
  return choices<std::string_view>({{"", rule}}) * separate_concerns(choices(kernels));
}

const Test found{
    {.name = "barrier_found",
     .summary = "Small kernels that real drivers have miscompiled give what the interpreter gives.",
     .rules = {"barrier.per-group-paths", "barrier.plain-control-flow", "barrier.local-visibility", "barrier.loop",
               "barrier.conditional"},
     .tier = Tier::standard},
    under("barrier.plain-control-flow", {{"conditional_sum_in_loop", interpreted_kernel(conditional_sum, {16}, 1)},
                                         {"last_load_in_loop", interpreted_kernel(last_load, {2}, 1)},
                                         {"triangular_sum", interpreted_kernel(triangular_sum, {2}, 1)},
                                         {"narrow_counter", interpreted_kernel(narrow_counter, {2}, 1)}}) +
        under("barrier.loop", {{"flag_from_loop", interpreted_kernel(flag_from_loop, {2}, 1)},
                               {"toggled_flag", interpreted_kernel(toggled_flag, {2}, 1)}}) +
        under("barrier.local-visibility", {{"load_before_copy", interpreted_kernel(load_before_copy, {2}, 1)}}) +
        under("barrier.conditional", {{"switch_falls_past_barrier", interpreted_kernel(fall_through, {2}, 1)}}) +
        under("barrier.per-group-paths",
              {{"divergence_after_conditional_barrier", interpreted_kernel(divergent_tail, {2}, 1)}}),
    [](KernelSource& out, std::string_view, const InterpretedKernel& subject) {
      language::write_interpreted(out, subject);
    },
    [](Fixture& fx, std::string_view rule, const InterpretedKernel& subject) {
      fx.checking(rule);
      language::run_interpreted(fx, subject);
    }};

}  // namespace
}  // namespace clvet::barriers
