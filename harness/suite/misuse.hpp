#pragma once

#include <string>

#include "harness/suite/fixture.hpp"
#include "harness/suite/kernel_source.hpp"

namespace clvet {

/// A program that must not build, and its twin that must. They differ where `source` has a line `$PART`.
struct Misuse {
  std::string source;
  std::string wrong;
  std::string right;
};

/// The case's source is the twin, so the harness has built that before the case runs.
inline void write_misuse(KernelSource& out, const Misuse& misuse) {
  out.bind("PART", concat("#ifdef MISUSE\n", misuse.wrong, "\n#else\n", misuse.right, "\n#endif")) << misuse.source;
}

inline BuildAttempt attempt_misuse(const Fixture& fx) { return fx.attempt_build("-DMISUSE"); }

inline void expect_rejected(Fixture& fx) {
  fx.expect_code(attempt_misuse(fx).code, {NAMED(CL_BUILD_PROGRAM_FAILURE)});
}

}  // namespace clvet
