#pragma once

#include "test_atomics/litmus/litmus.hpp"

namespace clvet::atomics {

/// An assignment is `chunk * roles_per_chunk + role`. The twin's threads have the roles from `most_threads` on.
inline constexpr uint32_t roles_per_chunk = 2 * most_threads;
inline constexpr uint32_t unassigned = 0xffffffff;
/// Each work-item stresses one word in each of so many rows.
inline constexpr size_t stress_rows = 16;

/// What the kernel's calls need of a device.
Features needs_of(const Litmus& litmus);

/// Writes `$litmus`. In each round a work-item takes the assignment that the host gives it, waits a bounded time
/// for the rest of its team, and plays its role in a chunk of instances.
void write_litmus(KernelSource& out, const Litmus& litmus);

}  // namespace clvet::atomics
