#include "test_atomics/contended_launch.hpp"

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "test_atomics/retry_deadline.hpp"

namespace clvet::atomics {
namespace {

/// A thread that is merely preempted is interrupted once or twice a launch.
constexpr size_t enough_interruptions = 16;
/// On a busy machine, two threads may need several tries to run at the same moment.
constexpr size_t most_launches = 16;

}  // namespace

bool runs_groups_as_threads(const Device& device) { return (device.type & CL_DEVICE_TYPE_CPU) != 0; }

size_t compute_units(const Fixture& fx) {
  return std::max<size_t>(1, fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_COMPUTE_UNITS)).value);
}

void open_contention_kernel(KernelSource& out, const Overload& overload, SharedBy shared_by,
                            const std::string& parameters) {
  const bool is_c11 = overload.family == Family::c11;
  const Space space = overload.space;
  declare_types(out, overload);
  bind_kernel_keyword(out, shared_by == SharedBy::group || overload.operation == Operation::add);
  out.bind("SPACE", space == Space::global  ? "global "
                    : space == Space::local ? "local "
                                            : "")
      .bind("COUNTER", is_c11 ? "atomic_uint" : "uint")
      .bind("STAGES",
            space == Space::generic ? "get_local_id(0) == 0 && get_group_id(0) % 2" : "get_local_id(0) == 0")
      .bind("OBJECT", space == Space::global  ? "in_global"
                      : space == Space::local ? "tile"
                                              : "get_group_id(0) % 2 ? ($A*)tile : ($A*)in_global");
  out << R"(
  $KERNEL void $contend(global $A* objects, local $A* tile, volatile global $COUNTER* arrivals, uint quorum,
                       uint shares_with_all, uint steps, )"
      << parameters << R"() {
    const uint id = get_global_id(0);
    global $A* in_global = objects + (shares_with_all ? 0 : 2 * get_group_id(0));
    volatile $SPACE$A* object = $OBJECT;)";
  if (space != Space::global) {
    out << R"(
    if ($STAGES) for (uint i = 0; i < 2; ++i) $put(&tile[i], ((global $T*)in_global)[i]);
    barrier(CLK_LOCAL_MEM_FENCE);)";
  }
  if (shared_by == SharedBy::group) return;
  const Form form{.scope = Scope::device};
  // The legacy functions also run on drivers that cut every loop short after 65,535 turns.
  out.bind("ARRIVE", is_c11 ? call_in(form, "atomic_fetch_add", "arrivals, 1u") : "atomic_inc(arrivals)")
      .bind("ARRIVED", is_c11 ? call_in(form, "atomic_load", "arrivals") : "atomic_cmpxchg(arrivals, 0u, 0u)")
      .bind("SPINS", is_c11 ? 1 << 24 : 1 << 15);
  out << R"(
    if (quorum > 1) {
      $ARRIVE;
      for (uint spin = 0; spin < $SPINS && $ARRIVED < quorum; ++spin) {}
    })";
}

void close_contention_kernel(KernelSource& out, const Overload& overload) {
  if (overload.space != Space::global) {
    out << R"(
    barrier(CLK_LOCAL_MEM_FENCE);
    if ($STAGES) for (uint i = 0; i < 2; ++i) ((global $T*)in_global)[i] = $get(&tile[i]);)";
  }
  out << "\n  }\n";
}

void launch_contended(Fixture& fx, const Kernel& kernel, const ContendedLaunch& launch, const Buffer& objects,
                      const Buffer& first, const Buffer& second) {
  fx.launch(kernel, launch.range, objects, local_array(objects.type, 2), fx.writable(Words{0}), launch.quorum,
            launch.objects() == 1 ? 1 : 0, launch.steps, first, second);
}

void run_until_contended(Fixture& fx, const Kernel& kernel, SharedBy shared_by,
                         const std::function<size_t(const ContendedLaunch&)>& run, size_t most_per_object) {
  const KernelLimits limits = fx.limits(kernel);
  const auto interruptions_in = [&](const ContendedLaunch& launch) {
    size_t count = 0;
    fx.scope([&] { count = run(launch); });
    add_count(fx, "outcomes", "another work-item came between two operations", count);
    add_count(fx, "outcomes", "none came between", launch.range.items() * (launch.steps - 1) - count);
    return count;
  };
  const auto launch_of = [&](size_t groups, size_t wanted, size_t steps) {
    // Groups of one work-item can still race with each other.
    const Extent group = shared_by == SharedBy::group
                             ? limits.fit({std::min(wanted, most_per_object)})
                             : limits.largest({std::min(wanted, most_per_object / groups)});
    const Range range = Range::of_groups({groups}, group);
    return ContendedLaunch{range, steps, shared_by == SharedBy::group ? range.local[0] : range.items()};
  };

  const bool has_threads = runs_groups_as_threads(fx.device());
  size_t evidence = interruptions_in(launch_of(3, 67, 4));
  evidence += interruptions_in(has_threads ? launch_of(2, 128, 4)
                                           : launch_of(shared_by == SharedBy::group ? 4 : 16, 1024, 6));
  const bool needs_processors = shared_by == SharedBy::device && has_threads;
  if (needs_processors) {
    // The lanes of one thread take turns, which says nothing about threads.
    evidence = 0;
    const size_t threads = std::min<size_t>(compute_units(fx), 4);
    ContendedLaunch race = launch_of(threads, 1, 2048);
    race.quorum = threads;
    RetryDeadline deadline;
    for (size_t i = 0; i < most_launches && threads > 1 && evidence < enough_interruptions; ++i) {
      if (!deadline.allows_another()) break;
      const size_t count = interruptions_in(race);
      evidence = std::max(evidence, count);
    }
  }
  if (evidence < enough_interruptions)
    (needs_processors ? lack_overlap : lack_evidence)(fx, "the work-items ran one after another");
}

}  // namespace clvet::atomics
