#include "harness/suite/rules.hpp"

#include <stdexcept>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

std::vector<Rule>& rule_table() {
  static std::vector<Rule> table{
      {general_rule::builds, Strength::derived, "API: Building Program Executables",
       "Valid source that uses only what the device claims builds into a program."},
      {general_rule::survives, Strength::derived, "API: Execution Model",
       "A valid call returns to its caller, and a valid kernel does not end the process."},
      {general_rule::completes, Strength::derived, "API: Execution Model",
       "A command whose prerequisites are met runs to its end, and a call that waits for it returns."},
      {general_rule::resources, Strength::derived, "API: Querying Devices",
       "Work within the limits that a device reports can be done. Nearly any call may report a lack of resources, "
       "so "
       "this shows work that was not done, and no forbidden answer."},
      {general_rule::releases, Strength::derived, "API: Contexts",
       "A program can release its objects and its context, and then exit."}};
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
