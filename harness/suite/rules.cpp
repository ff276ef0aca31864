#include "harness/suite/rules.hpp"

#include <stdexcept>

#include "harness/data/text.hpp"
#include "harness/suite/rules/areas.hpp"

namespace clvet {
namespace {

std::vector<Rule>& rule_table() {
  static std::vector<Rule> table = [] {
    std::vector<Rule> rules;
    for (const auto& area :
         {pipe_rules(), async_copy_rules(), barrier_rules(), pipelining_rules(), version_rules()}) {
      rules.insert(rules.end(), area.begin(), area.end());
    }
    return rules;
  }();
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
  throw std::logic_error(concat("there is no rule named ", id));
}

Rules::Rules(std::initializer_list<Rule> rules) { rule_table().insert(rule_table().end(), rules); }

}  // namespace clvet
