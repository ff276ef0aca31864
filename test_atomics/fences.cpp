// Fences on their own. What they order between work-items is the litmus tests' concern.

#include <numeric>

#include "harness/clvet.hpp"
#include "test_atomics/forms.hpp"

namespace clvet::atomics {
namespace {

std::vector<std::string> every_fence(const Device& device) {
  std::vector<std::string> fences{"mem_fence(", "read_mem_fence(", "write_mem_fence("};
  for (std::string& fence : fences) fence += "$FLAGS)";
  for (const Form& form : forms_for(device, Effect::load)) {
    if (!form.scope) continue;
    // A fence may acquire and release even where no other function may.
    std::vector<Order> orders;
    if (form.order == Order::relaxed) orders = {Order::relaxed, Order::acquire, Order::release, Order::acq_rel};
    if (form.order == Order::seq_cst) orders = {Order::seq_cst};
    for (const Order order : orders)
      fences.push_back(
          concat("atomic_work_item_fence($FLAGS, ", spelling(order), ", ", spelling(*form.scope), ')'));
  }
  return fences;
}

void write_fences(KernelSource& out, const char* flags) {
  enable_extensions(out);
  out.bind("FLAGS", flags) << R"(
  kernel void $fence(global uint* data, local uint* tile) {
    global uint* in_global = data + get_global_id(0);
    local uint* in_local = tile + get_local_id(0);
    *in_local = 0;
    if (get_global_id(0) % 3 == 0) return;)";
  for (const std::string& fence : every_fence(out.device()))
    out << "\n    *in_local += *in_global;\n    " << fence << ";\n    *in_global += *in_local;";
  out << "\n  }\n";
}

const Test fences{{.name = "atomic_fence",
                   .summary = "Every fence can be reached by part of a group, and keeps a work-item's own data.",
                   .rules = {"atomic.fence-equivalents", "atomic.fence-is-no-barrier"},
                   .needs = {Feature::opencl_2_0}},
                  choices<const char*>({{"both_flags", "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"},
                                        {"global", "CLK_GLOBAL_MEM_FENCE", {}, Tier::standard},
                                        {"local", "CLK_LOCAL_MEM_FENCE", {}, Tier::standard}}),
                  write_fences,
                  [](Fixture& fx) {
                    const Kernel kernel = fx.kernel("fence");
                    const Range range = Range::of_groups({3}, fx.limits(kernel).largest({50}, sizeof(cl_uint)));
                    Words expected = fx.rng().words(range.items());
                    const Buffer data = fx.writable(expected);
                    fx.launch(kernel, range, data, LocalArray{range.local[0] * sizeof(cl_uint)});
                    const size_t count = every_fence(fx.device()).size();
                    for (size_t id = 0; id < expected.size(); ++id) {
                      uint32_t in_local = 0;
                      for (size_t i = 0; i < count && id % 3 != 0; ++i) {
                        in_local += expected[id];
                        expected[id] += in_local;
                      }
                    }
                    fx.expect_equal("data", data, expected);
                  }};

const Test fence_is_no_barrier{
    {.name = "atomic_fences_before_barrier",
     .summary = "A barrier still holds a group together whose work-items have passed different numbers of fences.",
     .rules = {"atomic.fence-is-no-barrier"}},
    separate_concerns(choices<const char*>(
        {{"work_item_fence",
          "atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group)",
          {Feature::opencl_2_0}},
         {"mem_fence", "mem_fence(CLK_LOCAL_MEM_FENCE)", {Feature::opencl_1_1}}})),
    [](KernelSource& out, const char* fence) {
      out.bind("FENCE", fence) << R"(
  kernel void $reverse(global uint* out, local uint* tile) {
    const uint id = get_local_id(0);
    for (uint i = 0; i <= id; ++i) {
      tile[id] = i;
      $FENCE;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[get_local_size(0) - 1 - id];
  })";
    },
    [](Fixture& fx) {
      const Kernel kernel = fx.kernel("reverse");
      const Extent group = fx.limits(kernel).fit({96}, sizeof(cl_uint));
      const Buffer out = fx.poisoned_words(group[0]);
      fx.launch(kernel, {group, group}, out, LocalArray{group[0] * sizeof(cl_uint)});
      Words expected(group[0]);
      std::iota(expected.rbegin(), expected.rend(), 0);
      fx.expect_equal("what the mirrored work-item wrote last", out, expected);
    }};

}  // namespace
}  // namespace clvet::atomics
