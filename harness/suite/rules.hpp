#pragma once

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

struct Rule {
  std::string_view id;
  Strength strength;
  /// "API" is the OpenCL Specification and "C" the OpenCL C Specification.
  std::string_view section;
  std::string_view statement;
  /// Why no test can check it, for the few rules where that is so.
  std::string_view untestable{};
};

const std::vector<Rule>& all_rules();
const Rule& rule_named(std::string_view id);

/// Adds the rules of a private suite. Define one at namespace scope.
struct Rules {
  Rules(std::initializer_list<Rule> rules);
};

}  // namespace clvet
