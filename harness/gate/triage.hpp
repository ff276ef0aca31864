#pragma once

// From a list of failing cases to a list of causes, and a verdict on each feature.

#include <string>
#include <vector>

#include "harness/gate/verdict.hpp"

namespace clvet::internal {

struct CauseGroup {
  /// The first has the reproducer, if any has. Unexpected cases come before known ones.
  std::vector<const Judged*> cases;
  std::string id;
  /// The worst of its cases'. Errors and the failures of clvet 0.1 have none.
  std::optional<Severity> severity;
  /// Whether it has a case that fails the run, or a warning that no baseline lists.
  bool is_new;
  /// The types and shapes that occur in passing cases of its tests, and in none of its own.
  std::vector<std::string> spares;

  const Result& example() const { return cases[0]->result; }
  /// The severity's name, "error" or "unrated".
  std::string_view label() const;
  /// One line: the signature, or else what happened to the first case.
  std::string title() const;
};

/// New causes before known ones, and worst first among each.
std::vector<CauseGroup> causes_of(const RunReport& report);

struct FeatureVerdict {
  enum class State { broken, works, not_offered, not_run };

  std::string name;
  State state;
  size_t passes = 0;
  std::vector<const CauseGroup*> causes{};
};

/// "broken", "works", "not offered" or "not run".
std::string_view name_of(FeatureVerdict::State state);
/// In the order of State, and then by name.
std::vector<FeatureVerdict> feature_verdicts(const RunReport& report, const std::vector<CauseGroup>& causes);

/// A test's name, less the scalar that ends it where each scalar has a test of its own.
std::string family_of(const std::string& test);

}  // namespace clvet::internal
