#include "harness/suite/rules.hpp"

#include <stdexcept>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

std::vector<Rule>& rule_table() {
  static std::vector<Rule> table;
  return table;
}

std::vector<SuiteInfo>& suite_table() {
  static std::vector<SuiteInfo> table;
  return table;
}

}  // namespace

std::string_view strength_name(Strength strength) {
  if (strength == Strength::stated) return "explicit";
  return strength == Strength::derived ? "derived" : "advisory";
}

const std::vector<Rule>& all_rules() { return rule_table(); }

const Rule& rule_named(std::string_view id) {
  for (const Rule& rule : all_rules()) {
    if (rule.id == id) return rule;
  }
  throw std::logic_error(formatted("there is no rule named {}", id));
}

Rules::Rules(std::initializer_list<Rule> rules) { rule_table().insert(rule_table().end(), rules); }

SuiteDeclaration::SuiteDeclaration(SuiteInfo suite) { suite_table().push_back(std::move(suite)); }

const std::vector<SuiteInfo>& declared_suites() { return suite_table(); }

}  // namespace clvet
