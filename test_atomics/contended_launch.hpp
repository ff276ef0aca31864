#pragma once

// Launches in which many work-items use one object at once, repeated until they are seen to have done so.

#include <functional>

#include "harness/suite/fixture.hpp"
#include "test_atomics/functions.hpp"

namespace clvet::atomics {

/// Whether a whole work-group runs on one processor thread, so that only different groups can race.
bool runs_groups_as_threads(const Device& device);
size_t compute_units(const Fixture& fx);

/// Who shares an object.
enum class SharedBy { group, device };

struct ContendedLaunch {
  Range range;
  /// How many operations each work-item makes. It is even.
  size_t steps;
  size_t items_per_object;
  /// How many groups wait for each other before they start.
  size_t quorum = 0;

  size_t objects() const { return range.items() / items_per_object; }
};

/// Opens a kernel `$contend(objects, tile, arrivals, quorum, shares_with_all, steps, ...)`, in which `object`
/// points to the first of two shared elements. `$SPACE` is its address space.
void open_contention_kernel(KernelSource& out, const Overload& overload, SharedBy shared_by,
                            const std::string& parameters);
void close_contention_kernel(KernelSource& out, const Overload& overload);

/// Launches that kernel with two further arguments.
void launch_contended(Fixture& fx, const Kernel& kernel, const ContendedLaunch& launch, const Buffer& objects,
                      const Buffer& first, const Buffer& second);

/// Calls `run` with launches of several shapes. It checks one launch, and returns how often a work-item saw that
/// another had come between two of its steps. Without enough of those the case lacks evidence.
void run_until_contended(Fixture& fx, const Kernel& kernel, SharedBy shared_by,
                         const std::function<size_t(const ContendedLaunch&)>& run,
                         size_t most_per_object = SIZE_MAX);

}  // namespace clvet::atomics
