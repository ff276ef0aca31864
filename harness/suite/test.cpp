#include "harness/suite/test.hpp"

#include <list>
#include <stdexcept>
#include <utility>

#include "harness/suite/rules.hpp"

namespace clvet {
namespace {

/// A list, because cases point into the axes that these functions hold.
std::list<std::function<std::vector<Case>()>>& declarations() {
  static std::list<std::function<std::vector<Case>()>> list;
  return list;
}

}  // namespace

bool Case::is_advisory() const { return rule_named(info->rules.at(0)).strength == Strength::advisory; }

Case detail::make_case(std::string_view suite, const TestInfo& info, const Traits& point) {
  const Traits traits = combine({info.name, info.needs, info.tier, info.build}, point);
  const std::string test =
      info.test_per_scalar ? traits.suffix.substr(0, traits.suffix.find('_', info.name.size() + 1)) : info.name;
  return {.suite = suite, .info = &info, .test = test, .name = traits.suffix, .traits = traits};
}

void detail::declare(std::function<std::vector<Case>()> make_cases) {
  declarations().push_back(std::move(make_cases));
}

const std::vector<Case>& all_cases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all;
    for (const auto& make_cases : declarations()) {
      for (Case& made : make_cases()) all.push_back(std::move(made));
    }
    // The order of declarations depends on the linker, and batches and shards must not.
    std::stable_sort(all.begin(), all.end(), [](const Case& left, const Case& right) {
      return std::tie(left.suite, left.info->name) < std::tie(right.suite, right.info->name);
    });
    return all;
  }();
  return cases;
}

std::vector<std::string> tests_of_rule(std::string_view rule) {
  std::vector<std::string> tests;
  const TestInfo* last = nullptr;
  for (const Case& each : all_cases()) {
    if (std::exchange(last, each.info) == each.info) continue;
    if (std::count(last->rules.begin(), last->rules.end(), rule) != 0) tests.push_back(last->name);
  }
  return tests;
}

const Case& case_named(const std::string& name) {
  for (const Case& each : all_cases()) {
    if (each.name == name) return each;
  }
  throw std::logic_error("there is no case named " + name);
}

}  // namespace clvet
