#pragma once

#include "harness/check/referee.hpp"

namespace clvet::internal {

/// The runs of one build on one device.
struct Trial {
  const FoundDevice* device;
  bool is_optimised;
  std::vector<Observation> runs;

  /// Set by judge(), as are the next three.
  enum class Outcome { agrees, cannot_run, unclear, rounds, wrong } outcome = Outcome::agrees;
  std::string summary{};
  /// A table of differences, or a build log.
  std::string details{};
  Cause cause{};
};

struct Judgement {
  /// In the order of their numbers. `misfit` has none: it is for a header that does not fit its kernel.
  enum class Kind { sound = 1, kernel_at_fault, driver_at_fault, undecided, misfit };

  Kind kind;
  std::vector<Trial> trials;
  /// The test, with the referee's values where it had none.
  FileTest expected;
  /// Whose values those are.
  std::string standard{};
  std::vector<KernelFault> faults{};
  /// Sentences: why it is undecided, or why the blame is fair.
  std::vector<std::string> reasons{};
  /// The drivers that are at fault.
  std::vector<Trial> accused{};
  /// A device that bears the referee out, if one does.
  const FoundDevice* witness = nullptr;
};

/// `referee` is null if there is none. `absent` has a sentence for each driver that was named and did not load.
Judgement judge(const TestFile& file, const FileTest& test, const Referee* referee, const Opinion& opinion,
                std::vector<Trial> trials, const std::vector<std::string>& absent);

}  // namespace clvet::internal
