// Independent forward progress: one sub-group spins until another of its work-group lets it go.

#include <chrono>

#include "harness/suite/checks.hpp"
#include "test_collectives/layout.hpp"

namespace clvet::collectives {
namespace {

/// Only the first member of each of the two sub-groups takes part, so no work-item waits for one of its own
/// sub-group.
void write_wait(KernelSource& out, bool first_waits) {
  out.bind("WAITER", first_waits ? "0" : "last").bind("RELEASER", first_waits ? "last" : "0") << R"(
  kernel void $wait(volatile global atomic_uint* flag, global uint* seen, global uint* count, uint max_spins) {
    const uint last = get_num_sub_groups() - 1;
    if (get_sub_group_local_id() != 0) return;
    if (get_sub_group_id() == 0) *count = last + 1;
    if (last == 0) return;
    if (get_sub_group_id() == $WAITER) {
      uint value = 0;
      for (uint i = 0; i < max_spins && value == 0; ++i)
        value = atomic_load_explicit(flag, memory_order_relaxed, memory_scope_work_group);
      *seen = value;
    }
    if (get_sub_group_id() == $RELEASER) atomic_store_explicit(flag, 1, memory_order_relaxed, memory_scope_work_group);
  })";
}

/// The wait has a bound, so that a driver that fails does not hang its device. Loads differ too much in speed for
/// one bound to suit all, so it grows until the flag is seen or two waits in a row have been long.
Buffer flag_after_waiting(Fixture& fx, const Kernel& kernel, const Extent& local, const Buffer& count) {
  constexpr std::chrono::milliseconds long_wait{500};
  size_t long_waits = 0;
  for (uint32_t max_spins = 1U << 19;; max_spins *= 4) {
    const auto start = std::chrono::steady_clock::now();
    const Buffer seen = fx.writable(Words{1});
    fx.launch(kernel, {local, local}, fx.writable(Words{0}), seen, count, max_spins);
    if (fx.download(seen).contents().lane(0) != 0) return seen;
    long_waits = std::chrono::steady_clock::now() - start > long_wait ? long_waits + 1 : 0;
    if (long_waits == 2 || max_spins > UINT32_MAX / 4) return seen;
  }
}

void expect_release(Fixture& fx) {
  // Before OpenCL 2.1, cl_khr_subgroups itself makes the promise.
  if (fx.device().has(Feature::opencl_2_1) &&
      fx.device_info<cl_bool>(NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)).value == CL_FALSE)
    Fixture::skip("needs independent forward progress of sub-groups");
  const Kernel kernel = fx.kernel("wait");
  bool had_several = false;
  for (const Extent& wanted : {Extent{8, 4}, Extent{256}, Extent{64, 4}}) {
    const Extent local = fx.limits(kernel).fit(wanted);
    fx.subcase("local " + join(local, "x"), [&] {
      const Buffer count = fx.poisoned_words(1);
      const Buffer seen = flag_after_waiting(fx, kernel, local, count);
      fx.expect_equal("the flag, when the waiting sub-group stopped looking", seen, Words{1});
      const size_t sub_groups = fx.download(count).contents().lane(0);
      had_several |= sub_groups > 1 && sub_groups <= volume(local);
    });
  }
  if (!had_several) lack_evidence(fx, "no work-group had a second sub-group");
}

const Test progress{
    {.name = "sub_group_forward_progress",
     .summary = "A sub-group that spins on an atomic sees another sub-group's store.",
     .rules = {"subgroup.forward-progress"},
     .needs = {Feature::sub_groups}},
    separate_concerns(choices<bool>({{"last_waits", false}, {"first_waits", true, {}, Tier::standard}})),
    write_wait,
    expect_release};

}  // namespace
}  // namespace clvet::collectives
