#pragma once

#include <string>
#include <vector>

#include "harness/suite/registry.hpp"

namespace clvet {

using Cases = std::vector<const Case*>;

struct Selection {
  /// Globs, or the leading words of names. None selects everything.
  std::vector<std::string> patterns;
  std::vector<std::string> excluded;
  Tier tier = Tier::standard;
  /// Each of these lists that is not empty narrows the selection to the cases that fit one of its entries.
  std::vector<std::string> features{};
  /// Globs of rules.
  std::vector<std::string> rules{};
  /// Cases by their full names, whatever their tier. Those that this executable lacks are passed over.
  std::vector<std::string> names{};
  /// The test files that some of those are from.
  std::vector<std::string> files_of_names{};
};

/// Other names by which a pattern selects tests, each with the test that it stands for. Define one at namespace
/// scope.
struct TestAliases {
  TestAliases(std::initializer_list<std::pair<const std::string, std::string>> aliases);
};

/// The selected cases, in the order of all_cases(). A case named in full is selected whatever its tier.
/// Throws UsageError, with near names, for a pattern that matches nothing.
Cases select_cases(const Selection& selection);

bool is_alias(const std::string& pattern);

/// Whether a pattern matches any case, of any tier.
bool selects_some_case(const std::string& pattern);

/// The features that a case gives a verdict on. Its suite's own comes first, and types and versions are left out.
std::vector<std::string> features_tested_by(const Case& test_case);

/// Whether the patterns would select a case of this name, if there were one.
bool would_select(const Selection& selection, const std::string& name);
/// Whether a name has the first word of a declared suite other than `suites`. Suites may share a baseline.
bool belongs_to_another_suite(const std::string& name, const std::vector<std::string>& suites);

}  // namespace clvet
