#pragma once

// Small programs whose output follows from one random number.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {

struct Script {
  /// It defines one of two functions, which have the parameters `status`, `out` and `x`. `$PARENT` is the kernel.
  /// `$GATED` also gets `gate`, a user event. For an even `x` the kernel completes it a while after the function
  /// has returned, and for an odd one before the call. A driver that ignores an event then gets the order wrong
  /// whether it runs its oldest or its newest ready command first.
  std::string source;
  /// What `out` holds in the end, given `x`.
  Words (*expected)(uint32_t x);
  Demand demand = Demand::modest;
};

void write_script(KernelSource& out, const Script& script);
/// Runs one work-item of the parent for an even and an odd `x`, with a default queue.
void run_script(Fixture& fx, const Script& script);
/// The same without any device queue, for a script that only calls its blocks.
void run_without_queue(Fixture& fx, const Script& script);

}  // namespace clvet::device_enqueue
