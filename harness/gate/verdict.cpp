#include "harness/gate/verdict.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "harness/cl/features.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

std::string_view verdict_for(bool passed, bool ran) { return !passed ? "NOT OK" : ran ? "OK" : "NOTHING TESTED"; }

}  // namespace

Verdict judge(Status status, const Expectation* expected, const GatePolicy& policy) {
  if (status == Status::error) return Verdict::new_failure;
  const auto is_bad = [&](Status each) { return is_failure(each) || (policy.strict && each == Status::warn); };
  if (expected == nullptr) return is_bad(status) ? Verdict::new_failure : Verdict::fine;
  if (expected->was_missing && status == Status::pass && !policy.allow_fixed) return Verdict::fixed;

  if (status == Status::skip) {
    // A failure glob may well reach over types that the device lacks.
    const bool used_to_run =
        expected->status == Status::pass || (expected->status != Status::skip && !expected->is_glob());
    return used_to_run ? Verdict::no_longer_runs : Verdict::fine;
  }
  if (!is_bad(expected->status)) {
    if (is_bad(status)) return expected->status == Status::skip ? Verdict::new_failure : Verdict::regression;
    return status == Status::warn && expected->status == Status::warn ? Verdict::known : Verdict::fine;
  }
  if (!is_bad(status)) return policy.allow_fixed ? Verdict::fine : Verdict::fixed;
  return status > expected->status ? Verdict::worse : Verdict::known;
}

Verdict judge(const Result& result, const Expectation* expected, const GatePolicy& policy, const NameList& flakes) {
  // Whether racing work-items meet is a matter of chance, and says nothing of what the device offers.
  if (is_listed_skip(result) || result.lacks_evidence) return Verdict::fine;
  Verdict verdict = judge(result.status, expected, policy);
  if (verdict == Verdict::known && !expected->admits(result.diagnosis->cause))
    verdict = is_failure(result.status) || policy.strict ? Verdict::other_symptom : Verdict::fine;
  // The flake rule: a listed case may pass or fail as it likes, but not stop running or hide clvet's own error.
  const bool has_flaked = result.status == Status::warn || is_failure(result.status) || verdict == Verdict::fixed;
  return has_flaked && verdict != Verdict::known && flakes.contains(result.name) ? Verdict::flaky : verdict;
}

void RunReport::add(Judged judged) {
  const Result& result = judged.result;
  const bool is_plain_extra = result.is_extra && result.status <= Status::skip && judged.verdict == Verdict::fine;
  if (is_plain_extra && extras_kept == most_extras_kept) {
    ++only_counted[result.status];
    return;
  }
  extras_kept += is_plain_extra ? 1 : 0;
  cases.push_back(std::move(judged));
}

size_t RunReport::size() const {
  size_t total = cases.size();
  for (const auto& [status, number] : only_counted) total += number;
  return total;
}

bool RunReport::passed() const {
  return is_complete && problems.empty() &&
         std::none_of(cases.begin(), cases.end(), [](const Judged& each) { return is_unexpected(each.verdict); });
}

bool lacks(const DeviceIdentity& device, const std::string& feature) {
  return !device.offers(feature) && feature_named(feature);
}

std::string RunReport::tally() const {
  constexpr std::array<std::string_view, 7> words{"passed",  "skipped",   "warned",    "failed",
                                                  "crashed", "timed out", "had errors"};
  std::array<size_t, words.size()> counts{};
  size_t known = 0;
  for (const Judged& each : cases) {
    const bool is_known = is_failure(each.result.status) && !is_unexpected(each.verdict);
    ++(is_known ? known : counts.at(static_cast<size_t>(each.result.status)));
  }
  std::string text = formatted("{} passed", count(Status::pass));
  for (auto i = static_cast<size_t>(Status::warn); i < words.size(); ++i) {
    if (counts.at(i) != 0) text += formatted(", {} {}", counts.at(i), words.at(i));
  }
  return text + formatted(", {} known to fail, {} skipped", known, count(Status::skip));
}

size_t RunReport::count(Status status) const {
  const auto kept = std::ranges::count(cases, status, [](const Judged& each) { return each.result.status; });
  return static_cast<size_t>(kept) + (only_counted.contains(status) ? only_counted.at(status) : 0);
}

bool RunReport::ran_anything() const {
  return std::any_of(cases.begin(), cases.end(), [&](const Judged& each) {
    const Result& result = each.result;
    return result.status != Status::skip && (result.features.empty() || !lacks(header.device, result.features[0]));
  });
}

std::string_view RunReport::verdict() const { return verdict_for(passed(), ran_anything()); }

std::vector<const Judged*> RunReport::by_name() const {
  std::vector<const Judged*> sorted;
  sorted.reserve(cases.size());
  for (const Judged& each : cases) sorted.push_back(&each);
  const auto by_name = [](const Judged* a, const Judged* b) { return a->result.name < b->result.name; };
  if (!std::is_sorted(sorted.begin(), sorted.end(), by_name)) std::sort(sorted.begin(), sorted.end(), by_name);
  return sorted;
}

bool Overview::passed() const {
  return problems.empty() && std::all_of(runs.begin(), runs.end(), std::mem_fn(&RunReport::passed));
}

std::string_view Overview::verdict() const {
  return verdict_for(passed(), std::any_of(runs.begin(), runs.end(), std::mem_fn(&RunReport::ran_anything)));
}

}  // namespace clvet::internal
