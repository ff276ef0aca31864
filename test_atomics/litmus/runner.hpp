#pragma once

#include "harness/suite/fixture.hpp"
#include "test_atomics/litmus/litmus.hpp"

namespace clvet::atomics {

/// Launches a test beside its twin until their work-items have overlapped enough, within a bound, and reports both
/// histograms. Without a `stress_number`, the first launch has random settings and the rest tuned ones.
void run_litmus(Fixture& fx, const Litmus& litmus, std::optional<size_t> stress_number = {});

}  // namespace clvet::atomics
