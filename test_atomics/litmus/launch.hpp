#pragma once

#include <map>

#include "test_atomics/litmus/outcomes.hpp"
#include "test_atomics/litmus/stress.hpp"

namespace clvet::atomics {

/// What one launch has shown of the test, or of its twin.
struct Tally {
  std::map<Outcome, uint64_t> outcomes;
  uint64_t instances = 0;
  /// Those in a chunk where at least two of the team were at work at once, and where all were.
  uint64_t overlapped = 0;
  uint64_t fully_overlapped = 0;
};

/// One launch of `$litmus`, read back.
class LitmusLaunch {
 public:
  LitmusLaunch(Fixture& fx, const Kernel& kernel, const Litmus& litmus, const OutcomeModel& model,
               const LaunchLimits& device, const Stress& stress);

  /// The settings, as they were fitted to the device.
  const Stress& stress() const { return stress_; }
  Tally tally(ChunkUse use) const;
  /// Ends the case if the test's own tally has an outcome that the model lacks.
  void expect_consistent(const Tally& tally) const;

 private:
  struct Results {
    HostView memory;
    HostView registers;
    HostView overlaps;
  };

  Results run(const Words& assignments, size_t rounds) const;
  Words sub_group_ids() const;
  Outcome outcome_of(size_t instance) const;

  Fixture& fx_;
  const Kernel& kernel_;
  const Litmus& litmus_;
  const OutcomeModel& model_;
  Type bits_;
  uint64_t unit_;
  Stress stress_;
  Layout layout_;
  RolePlan plan_;
  Results results_;
};

}  // namespace clvet::atomics
