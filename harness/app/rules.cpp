#include "harness/app/rules.hpp"

#include <iostream>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/suite/rules.hpp"

namespace clvet::internal {

int execute(const RulesOptions& /*options*/) {
  size_t tested = 0;
  for (const Rule& rule : all_rules()) {
    const std::vector<std::string> tests =
        general_rule::is_one(rule.id) ? std::vector<std::string>{"all"} : tests_of_rule(rule.id);
    tested += tests.empty() ? 0 : 1;
    std::cout << rule.id << " (" << strength_name(rule.strength) << ")\n  " << rule.statement
              << "\n  where: " << rule.section << "\n  "
              << (tests.empty() ? formatted("not tested: {}", rule.untestable) : "tests: " + join(tests, " "))
              << "\n\n";
  }
  std::cout << tested << " of " << counted(all_rules().size(), "rule") << " have tests.\n";
  return 0;
}

}  // namespace clvet::internal
