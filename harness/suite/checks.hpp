#pragma once

// Further kinds of check, for the suites that need them. Each works in a reproducer too.

#include <optional>
#include <string>
#include <vector>

#include "harness/suite/fixture.hpp"

namespace clvet {

/// Each run of `run` elements must equal the same run of one of the `allowed` arrays, bit for bit.
void expect_one_of(Fixture& fx, const std::string& what, const Buffer& actual,
                   const std::vector<HostArray>& allowed, size_t run = 1);

/// A value may be as far from the exact one as either bound allows.
struct ErrorBound {
  /// Units in the last place of the buffer's own type, at the exact value.
  double ulp = 0;
  double absolute = 0;
};

/// `exact` has a value for each lane of each element. A NaN wants any NaN, and an infinity itself. The buffer holds
/// floating-point scalars or vectors, or integers of up to 32 bits, for which an ulp is 1.
void expect_close(Fixture& fx, const std::string& what, const Buffer& actual, const std::vector<double>& exact,
                  ErrorBound bound);

/// How a reproducer makes a check that a suite's own code decides.
struct CheckInC {
  /// C functions, which call `STOP(WRONG, format, ...)` if the check does not hold. A reproducer has them once.
  std::string definitions;
  /// A statement that calls them. A HostView is the `char*` in its `address.text`, so pass what the host model
  /// knows through Workbench::staged().
  std::string statement;
};

/// Ends the case if there is a `difference`, or if the guard zone after any of the `outputs` was written.
void expect_no_difference(Fixture& fx, const std::string& what, const std::optional<Difference>& difference,
                          const CheckInC& replay, const std::vector<HostView>& outputs);

/// Adds to one bar of a histogram. The counts of all runs of the case add up, and never decide its verdict.
void add_count(Fixture& fx, const std::string& histogram, const std::string& outcome, uint64_t count);

/// Says that this run could not have seen its rule broken, as when racing work-items never met. Unless some run of
/// the case has evidence or fails, the case is a skip and not a pass. `reason` completes "no evidence: ...".
void lack_evidence(Fixture& fx, const std::string& reason);

/// lack_evidence() for parties that might have run at once on an idle machine. If other workers were running, the
/// case is tried again after they have finished.
void lack_overlap(Fixture& fx, const std::string& reason);

/// Workbench::release() for a case whose rule is the order. If clFlush waits for the commands, the gates must open
/// before anything can run too early, and the run lacks evidence.
void force_order(Fixture& fx, const Events& gates, const std::vector<Queue>& queues,
                 const std::function<void()>& while_held = {});

}  // namespace clvet
