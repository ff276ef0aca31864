#include "harness/suite/registry.hpp"

#include <charconv>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "harness/suite/rules.hpp"

namespace clvet {
namespace {

struct Declaration {
  std::string_view suite;
  const TestInfo* info;
  /// Of listed cases.
  size_t count;
  std::function<Case(size_t)> make;
  bool is_numbered;

  void add_cases_to(std::vector<Case>& cases) const {
    for (size_t index = 0; index < count; ++index) {
      Case& made = cases.emplace_back(make(index));
      if (is_numbered) made.numbered = make;
    }
  }
};

/// Never destroyed, so the tests' points, which are not either, stay reachable and are no leak.
std::vector<Declaration>& declarations() {
  static auto* const list = new std::vector<Declaration>;
  return *list;
}

// A shrunk case is named for its original and the candidates that were taken, each as two of these digits.
constexpr std::string_view shrunk_marker = "_shrunk_";
constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";

std::optional<Case> numbered_case(const std::string& name) {
  const size_t last_word = name.rfind('_') + 1;
  size_t number = 0;
  std::from_chars(name.data() + last_word, name.data() + name.size(), number);
  for (const Declaration& each : declarations()) {
    if (each.is_numbered && name == each.info->name + '_' + std::to_string(number)) return each.make(number);
  }
  return {};
}

/// Like the index below, it is never destroyed, since that would add a fifth to a short run.
std::vector<Case>& listed_cases() {
  static std::vector<Case>* const cases = [] {
    std::vector<const Declaration*> tests;
    size_t count = 0;
    for (const Declaration& each : declarations()) count += tests.emplace_back(&each)->count;
    // The order of declarations depends on the linker, and batches and shards must not.
    std::stable_sort(tests.begin(), tests.end(), [](const Declaration* left, const Declaration* right) {
      return std::tie(left->suite, left->info->name) < std::tie(right->suite, right->info->name);
    });
    auto* const all = new std::vector<Case>;
    all->reserve(count);
    for (const Declaration* test : tests) test->add_cases_to(*all);
    return all;
  }();
  return *cases;
}

using Index = std::unordered_map<std::string_view, const Case*>;

Index index_of(const std::vector<Case>& cases) {
  Index by_name(cases.size());
  for (const Case& each : cases) by_name.emplace(each.name, &each);
  return by_name;
}

Index& cases_by_name() {
  static auto* const by_name = new Index(index_of(all_cases()));
  return *by_name;
}

}  // namespace

bool Case::is_advisory() const { return rule_named(info->rules.at(0)).strength == Strength::advisory; }

Case detail::make_case(std::string_view suite, const TestInfo& info, const Traits& point) {
  Traits traits = combine({info.name, info.needs, info.tier, info.build}, point);
  std::string test =
      info.test_per_scalar ? traits.suffix.substr(0, traits.suffix.find('_', info.name.size() + 1)) : info.name;
  return {
      .suite = suite, .info = &info, .test = std::move(test), .name = traits.suffix, .traits = std::move(traits)};
}

void detail::declare_numbered(std::string_view suite, const TestInfo& info, size_t count,
                              std::function<Case(size_t)> make) {
  declarations().push_back({suite, &info, count, std::move(make), true});
}

void detail::declare(std::string_view suite, const TestInfo& info, const Points& points, bool has_kernel) {
  const auto make = [suite, &info, &points, has_kernel](size_t index) {
    Case made = make_case(suite, info, points.traits(index));
    if (has_kernel) made.write = [&points, index](KernelSource& out) { points.write(out, index); };
    made.run = [&points, index](Fixture& fixture) { points.run(fixture, index); };
    return made;
  };
  declarations().push_back({suite, &info, points.size(), make, false});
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

std::optional<Case> make_case_named(const std::string& name) {
  static std::map<const TestInfo*, std::vector<Case>> tests;
  for (const Declaration& each : declarations()) {
    if (each.is_numbered || !name.starts_with(each.info->name)) continue;
    std::vector<Case>& cases = tests[each.info];
    if (cases.empty()) each.add_cases_to(cases);
    if (const auto found = std::ranges::find(cases, name, &Case::name); found != cases.end()) return *found;
  }
  return unlisted_case(name);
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
