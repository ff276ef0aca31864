#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "harness/gate/baseline.hpp"
#include "harness/gate/name_list.hpp"
#include "harness/result/result.hpp"

namespace clvet::internal {

/// How a result stands against what was expected of it.
enum class Verdict {
  fine,
  known,
  flaky,
  // The rest fail the run.
  /// The baseline, if there is one, has never seen the case run.
  new_failure,
  /// It has, and the case did not fail then.
  regression,
  worse,
  other_symptom,
  no_longer_runs,
  fixed,
};

inline bool is_unexpected(Verdict verdict) { return verdict >= Verdict::new_failure; }
inline bool is_tolerated(Verdict verdict) { return verdict == Verdict::known || verdict == Verdict::flaky; }

struct GatePolicy {
  bool strict = false;
  bool allow_fixed = false;
};

/// `expected` is null for a case that no baseline mentions.
Verdict judge(Status status, const Expectation* expected, const GatePolicy& policy);
/// The same for a whole result, which the lists of skips and flakes may excuse.
Verdict judge(const Result& result, const Expectation* expected, const GatePolicy& policy, const NameList& flakes);

struct Judged {
  Result result;
  Verdict verdict;
  /// From the baseline.
  std::string note{};
  std::vector<std::string> listed_symptoms{};
};

/// What writing a baseline did to it.
struct BaselineChanges {
  std::vector<std::string> added{};
  std::vector<std::string> removed{};
  std::vector<std::string> changed{};
  /// The recorded failures that did not show every time.
  std::vector<std::string> intermittent{};
};

/// Whether the name is of an optional feature, and the device does not have it.
bool lacks(const DeviceIdentity& device, const std::string& feature);

/// All that is known of one device's run.
struct RunReport {
  /// A hunt's further cases that went well are only counted beyond this many, so that its memory stays flat.
  static constexpr size_t most_extras_kept = 1000;

  RunHeader header;
  std::deque<Judged> cases{};
  /// Reasons to fail that belong to no case: an interruption, a missing feature, a lost device.
  std::vector<std::string> problems{};
  /// The file that the cases were judged by, if any.
  std::string baseline{};
  std::string written_baseline{};
  BaselineChanges baseline_changes{};
  /// What is worth knowing and fails nothing.
  std::vector<std::string> notices{};
  double seconds = 0;
  /// Whether every selected case has a result.
  bool is_complete = false;
  /// A shard with so few cases to run that none need pass.
  bool is_small_share = false;
  size_t extras_kept = 0;
  std::map<Status, size_t> only_counted{};

  void add(Judged judged);
  /// Of results, kept or only counted.
  size_t size() const;
  bool passed() const;
  /// "12 passed, 1 failed, 0 known to fail, 3 skipped".
  std::string tally() const;
  size_t count(Status status) const;
  /// Whether a case ran whose own feature the device has.
  bool ran_anything() const;
  /// "OK", "NOT OK" or "NOTHING TESTED".
  std::string_view verdict() const;
  std::vector<const Judged*> by_name() const;
};

/// The runs of one or more devices.
struct Overview {
  std::vector<const RunReport*> runs{};
  /// Reasons to fail that belong to no device, such as a driver that did not load.
  std::vector<std::string> problems{};

  bool passed() const;
  std::string_view verdict() const;
};

}  // namespace clvet::internal
