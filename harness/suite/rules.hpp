#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

namespace clvet {

enum class Strength {
  /// A passage of the specification says so.
  stated,
  /// It follows from the passages cited, and a failure deserves a second look.
  derived,
  /// Real programs rely on it, but the specification does not promise it. Breaking it only warns.
  advisory,
};

/// "explicit", "derived" or "advisory".
std::string_view strength_name(Strength strength);

/// What a rule governs. With the symptom, this decides a failure's severity and the rule that it cites.
enum class RuleSubject {
  /// What valid use computes or stores.
  data,
  /// A query, a status or a time.
  answer,
  /// How invalid use is refused. A crash in the invalid call breaks the rule too.
  invalid_use,
  /// That some source builds, so a refused build breaks the rule.
  building,
  /// That something ends, so a hang breaks the rule.
  progress,
};

struct Rule {
  std::string_view id;
  Strength strength;
  /// "API" is the OpenCL Specification and "C" the OpenCL C Specification.
  std::string_view section;
  std::string_view statement;
  /// Why no test can check it, for the few rules where that is so.
  std::string_view untestable{};
  RuleSubject subject = RuleSubject::data;
};

/// The rule, with a subject other than data.
constexpr Rule rule_on(RuleSubject subject, Rule rule) {
  rule.subject = subject;
  return rule;
}

/// What every test checks, whatever it is about. A crash, a hang or a refused build cites one of these.
namespace general_rule {
inline constexpr std::string_view builds = "general.valid-source-builds";
inline constexpr std::string_view survives = "general.valid-use-survives";
inline constexpr std::string_view completes = "general.valid-use-completes";
inline constexpr std::string_view resources = "general.resources";
inline constexpr std::string_view releases = "general.release";
inline bool is_one(std::string_view id) { return id.starts_with("general."); }
}  // namespace general_rule

const std::vector<Rule>& all_rules();
const Rule& rule_named(std::string_view id);

/// Adds a suite's rules. Define one at namespace scope.
struct Rules {
  Rules(std::initializer_list<Rule> rules);
};

/// What clvet knows of a suite even in an executable that lacks its tests.
struct SuiteInfo {
  std::string_view name;
  /// Each of its tests' names starts with one of these words, and no other suite's does.
  std::vector<std::string_view> first_words;
  /// The feature that all its tests are about, if there is one, as reports name it.
  std::string_view feature{};
};

/// Define one at namespace scope, beside the suite's rules.
struct SuiteDeclaration {
  explicit SuiteDeclaration(SuiteInfo suite);
};

const std::vector<SuiteInfo>& declared_suites();

}  // namespace clvet
