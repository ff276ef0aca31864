#include "harness/suite/selection.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/glob.hpp"
#include "harness/suite/rules.hpp"

namespace clvet {
namespace {

std::map<std::string, std::string>& test_aliases() {
  static std::map<std::string, std::string> aliases;
  return aliases;
}

std::string pattern_from(const std::string& typed) {
  const std::string pattern = lower_case(trimmed(typed));
  const auto alias = test_aliases().find(pattern);
  return alias == test_aliases().end() ? pattern : alias->second;
}

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t substituted = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substituted, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string near_names(const std::vector<Case>& cases, std::string_view pattern) {
  pattern = pattern.substr(0, 100);
  std::map<std::string_view, size_t> distances;
  for (const Case& each : cases) {
    if (!distances.contains(each.test)) distances[each.test] = edit_distance(pattern, each.test);
    // Whole case names are suggested only for a pattern that comes close to one.
    if (const size_t distance = edit_distance(pattern, each.name); distance <= 2) distances[each.name] = distance;
  }
  std::vector<std::string_view> names;
  for (const auto& [name, distance] : distances) names.push_back(name);
  std::stable_sort(names.begin(), names.end(),
                   [&](auto left, auto right) { return distances[left] < distances[right]; });
  names.resize(std::min<size_t>(names.size(), 3));
  return join(names, ", ");
}

std::vector<size_t> matches_of(const std::vector<Case>& cases, const std::string& pattern) {
  std::vector<size_t> exact;
  std::vector<size_t> matches;
  const std::string leading_words = pattern + '_';
  // A run of test files may have a pattern for each of them, and most names are ruled out by their start.
  const std::string start = pattern.substr(0, pattern.find_first_of("*?[\\"));
  for (size_t i = 0; i < cases.size(); ++i) {
    const Case& each = cases[i];
    if (!each.name.starts_with(start)) continue;
    if (each.test == pattern || each.name == pattern) exact.push_back(i);
    if (each.name.starts_with(leading_words) || os::glob_matches(pattern, each.name)) matches.push_back(i);
  }
  return exact.empty() ? matches : exact;
}

std::vector<size_t> matching(const std::vector<Case>& cases, const std::string& pattern) {
  std::vector<size_t> matches = matches_of(cases, pattern);
  if (matches.empty()) {
    throw UsageError(formatted("no case matches '{}'. Near names: {}. --list prints them all.", pattern,
                               near_names(cases, pattern)));
  }
  return matches;
}

bool is_about_feature(const Case& test_case, const std::string& name) {
  const std::vector<std::string> tested = features_tested_by(test_case);
  const Features& needs = test_case.traits.needs;
  const std::optional<Feature> named = feature_named(name);
  return test_case.suite == name || std::count(tested.begin(), tested.end(), name) != 0 ||
         std::any_of(needs.begin(), needs.end(),
                     [&](Feature need) { return need == named || feature_info(need).pragma == name; });
}

bool cites_rule(const Case& test_case, const std::string& glob) {
  const std::vector<std::string_view>& rules = test_case.info->rules;
  return std::any_of(rules.begin(), rules.end(),
                     [&](std::string_view rule) { return os::glob_matches(glob, std::string(rule)); });
}

std::string tested_features() {
  std::set<std::string> names;
  for (const Case& each : all_cases()) {
    for (const std::string& name : features_tested_by(each)) names.insert(name);
  }
  return join(names, ", ");
}

/// Keeps the cases that fit any of the entries. `hint` follows the refusal of an entry that fits no case at all.
void narrow(Cases& cases, std::string_view option, const std::vector<std::string>& entries,
            bool (*fits)(const Case&, const std::string&), std::string (*hint)()) {
  if (entries.empty()) return;
  std::set<const Case*> kept;
  for (const std::string& typed : entries) {
    const std::string entry = lower_case(trimmed(typed));
    if (std::none_of(all_cases().begin(), all_cases().end(), [&](const Case& each) { return fits(each, entry); }))
      throw UsageError(formatted("{} '{}' matches no case. {}", option, typed, hint()));
    for (const Case* each : cases) {
      if (fits(*each, entry)) kept.insert(each);
    }
  }
  std::erase_if(cases, [&](const Case* each) { return !kept.contains(each); });
  if (cases.empty()) throw UsageError(formatted("{} leaves none of the selected cases. Try --tier deep.", option));
}

Cases select_by_name(const Selection& selection) {
  Cases named;
  for (const std::string& name : selection.names) {
    const Case* const found = find_case(name);
    if (found != nullptr && would_select(selection, name)) named.push_back(found);
  }
  if (named.empty()) throw UsageError("none of the cases that failed in that run is among those selected here");
  return named;
}

Cases select_by_pattern(const Selection& selection) {
  const std::vector<Case>& cases = all_cases();
  const auto in_tier = [&](size_t i) { return cases[i].traits.tier <= selection.tier; };
  std::vector<bool> selected(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) selected[i] = selection.patterns.empty() && in_tier(i);

  Cases unlisted;
  for (const std::string& typed : selection.patterns) {
    const std::string pattern = pattern_from(typed);
    const Case* const named = find_case(pattern);
    if (named != nullptr && named->candidate && !named->numbered) {
      if (std::count(unlisted.begin(), unlisted.end(), named) == 0) unlisted.push_back(named);
      continue;
    }
    std::vector<size_t> matches = matching(cases, pattern);
    std::erase_if(matches, [&](size_t i) { return !in_tier(i) && cases[i].name != pattern; });
    if (matches.empty())
      throw UsageError(formatted("'{}' matches only cases of a deeper tier. Try --tier deep.", pattern));
    for (const size_t i : matches) selected[i] = true;
  }
  for (const std::string& typed : selection.excluded) {
    for (const size_t i : matching(cases, pattern_from(typed))) selected[i] = false;
  }

  Cases chosen;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (selected[i]) chosen.push_back(&cases[i]);
  }
  chosen.insert(chosen.end(), unlisted.begin(), unlisted.end());
  if (chosen.empty()) throw UsageError("--exclude leaves no case to run");
  return chosen;
}

}  // namespace

TestAliases::TestAliases(std::initializer_list<std::pair<const std::string, std::string>> aliases) {
  test_aliases().insert(aliases);
}

Cases select_cases(const Selection& selection) {
  Cases cases = selection.names.empty() ? select_by_pattern(selection) : select_by_name(selection);
  narrow(cases, "--feature", selection.features, is_about_feature,
         [] { return formatted("The features are {}.", tested_features()); });
  narrow(cases, "--rule", selection.rules, cites_rule,
         [] { return std::string("'clvet rules' lists the rules."); });
  return cases;
}

bool is_alias(const std::string& pattern) { return test_aliases().contains(lower_case(trimmed(pattern))); }

bool selects_some_case(const std::string& pattern) {
  const std::string plain = pattern_from(pattern);
  return !matches_of(all_cases(), plain).empty() || find_case(plain) != nullptr;
}

std::vector<std::string> features_tested_by(const Case& test_case) {
  const auto& suites = declared_suites();
  const auto suite = std::find_if(suites.begin(), suites.end(),
                                  [&](const SuiteInfo& each) { return each.name == test_case.suite; });
  std::vector<std::string> names;
  if (suite != suites.end() && !suite->feature.empty()) names.emplace_back(suite->feature);
  for (const Feature need : test_case.traits.needs) {
    if (need > Feature::fp64) add_missing(names, {std::string(feature_info(need).name)});
  }
  if (suite == suites.end() || names.empty()) names.emplace(names.begin(), test_case.suite);
  return names;
}

bool would_select(const Selection& selection, const std::string& name) {
  std::string_view test;
  for (const Case& each : all_cases()) {
    if (each.test.size() > test.size() && name.starts_with(each.test) && name[each.test.size()] == '_')
      test = each.test;
  }
  const auto reaches = [&](const std::string& typed) {
    const std::string pattern = pattern_from(typed);
    const auto is_named = [&](const Case& each) { return each.test == pattern || each.name == pattern; };
    if (std::any_of(all_cases().begin(), all_cases().end(), is_named)) return pattern == test || pattern == name;
    return name.starts_with(pattern + '_') || os::glob_matches(pattern, name);
  };
  return (selection.patterns.empty() ||
          std::any_of(selection.patterns.begin(), selection.patterns.end(), reaches)) &&
         std::none_of(selection.excluded.begin(), selection.excluded.end(), reaches);
}

bool belongs_to_another_suite(const std::string& name, const std::vector<std::string>& suites) {
  const std::string word = name.substr(0, name.find('_'));
  return std::any_of(declared_suites().begin(), declared_suites().end(), [&](const SuiteInfo& suite) {
    return std::count(suite.first_words.begin(), suite.first_words.end(), word) != 0 &&
           std::count(suites.begin(), suites.end(), suite.name) == 0;
  });
}

}  // namespace clvet
