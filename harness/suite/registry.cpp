#include "harness/suite/registry.hpp"

#include <charconv>
#include <map>
#include <mutex>
#include <utility>

#include "harness/suite/rules.hpp"

namespace clvet {
namespace {

std::vector<std::function<std::vector<Case>()>>& declarations() {
  static std::vector<std::function<std::vector<Case>()>> list;
  return list;
}

// A shrunk case is named for its original and the candidates that were taken, each as two of these digits.
constexpr std::string_view shrunk_marker = "_shrunk_";
constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";

std::optional<Case> numbered_case(const std::string& name) {
  const size_t last_word = name.rfind('_') + 1;
  size_t number = 0;
  std::from_chars(name.data() + last_word, name.data() + name.size(), number);
  static const std::vector<Case> firsts = [] {
    std::vector<Case> cases;
    for (const Case& each : all_cases()) {
      if (each.numbered && (cases.empty() || cases.back().info != each.info)) cases.push_back(each);
    }
    return cases;
  }();
  for (const Case& each : firsts) {
    if (name == each.test + '_' + std::to_string(number)) return each.numbered(number);
  }
  return {};
}

std::vector<Case>& listed_cases() {
  static std::vector<Case> cases = [] {
    std::vector<std::vector<Case>> tests;
    size_t count = 0;
    for (const auto& make_cases : declarations()) count += tests.emplace_back(make_cases()).size();
    std::erase_if(tests, [](const std::vector<Case>& test) { return test.empty(); });
    // The order of declarations depends on the linker, and batches and shards must not.
    std::stable_sort(tests.begin(), tests.end(), [](const std::vector<Case>& left, const std::vector<Case>& right) {
      return std::tie(left[0].suite, left[0].info->name) < std::tie(right[0].suite, right[0].info->name);
    });
    std::vector<Case> all;
    all.reserve(count);
    for (std::vector<Case>& test : tests) std::move(test.begin(), test.end(), std::back_inserter(all));
    return all;
  }();
  return cases;
}

std::map<std::string_view, const Case*> index_of(const std::vector<Case>& cases) {
  std::map<std::string_view, const Case*> by_name;
  for (const Case& each : cases) by_name.emplace(each.name, &each);
  return by_name;
}

std::map<std::string_view, const Case*>& cases_by_name() {
  static std::map<std::string_view, const Case*> by_name = index_of(all_cases());
  return by_name;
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

void detail::declare(std::string_view suite, const TestInfo& info, const Points& points, bool has_kernel) {
  declare([suite, &info, &points, has_kernel] {
    std::vector<Case> cases;
    cases.reserve(points.size());
    for (size_t index = 0; index < points.size(); ++index) {
      Case& made = cases.emplace_back(make_case(suite, info, points.traits(index)));
      if (has_kernel) made.write = [&points, index](KernelSource& out) { points.write(out, index); };
      made.run = [&points, index](Fixture& fixture) { points.run(fixture, index); };
    }
    return cases;
  });
}

const std::vector<Case>& all_cases() { return listed_cases(); }

void add_cases(std::vector<Case> more) {
  std::move(more.begin(), more.end(), std::back_inserter(listed_cases()));
  cases_by_name() = index_of(all_cases());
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

const Case* find_case(const std::string& name) {
  const auto& listed = cases_by_name();
  if (const auto found = listed.find(name); found != listed.end()) return found->second;
  static std::mutex mutex;
  static std::map<std::string, std::optional<Case>> unlisted;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = unlisted.try_emplace(name);
  if (is_new) entry->second = unlisted_case(name);
  return entry->second ? &*entry->second : nullptr;
}

std::optional<Case> unlisted_case(const std::string& name) {
  const size_t marker = name.find(shrunk_marker);
  std::optional<Case> found = numbered_case(name.substr(0, marker));
  if (marker == std::string::npos) return found;
  for (size_t at = marker + shrunk_marker.size(); found && at + 1 < name.size(); at += 2) {
    found = smaller_case(*found, digits.find(name[at]) * digits.size() + digits.find(name[at + 1]));
  }
  return found && found->name == name && found->is_valid() ? found : std::nullopt;
}

bool is_shrunk(const Case& test_case) { return test_case.name.find(shrunk_marker) != std::string::npos; }

std::optional<Case> smaller_case(const Case& original, size_t index) {
  if (!original.candidate || index >= digits.size() * digits.size()) return {};
  std::optional<Case> smaller = original.candidate(index);
  if (!smaller) return {};
  smaller->name = original.name;
  if (!is_shrunk(original)) smaller->name += shrunk_marker;
  smaller->name += {digits[index / digits.size()], digits[index % digits.size()]};
  return smaller;
}

}  // namespace clvet
