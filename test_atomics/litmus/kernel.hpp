#pragma once

#include "test_atomics/litmus/litmus.hpp"

namespace clvet::atomics {

/// A seat is `stretch * seats_per_stretch + role`. The twin's threads have the roles from `most_threads` on.
inline constexpr uint32_t seats_per_stretch = 2 * most_threads;
inline constexpr uint32_t no_seat = 0xffffffff;
/// Each work-item stresses one word in each of so many rows.
inline constexpr size_t stress_rows = 16;

/// What the kernel's calls need of a device.
Features needs_of(const Litmus& litmus);

/// Writes `$litmus`. In each round a work-item takes the seat that the host gives it, waits a bounded time for the
/// rest of its team, and plays its role in a stretch of instances.
void write_litmus(KernelSource& out, const Litmus& litmus);

}  // namespace clvet::atomics
