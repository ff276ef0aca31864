#include "harness/gate/triage.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/data/hash.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/types.hpp"

namespace clvet::internal {
namespace {

using Words = std::set<std::string>;

/// Results of clvet 0.1 have no cause, and are grouped by their test and the words of their message.
std::string id_of(const Result& result) {
  static const Regex numbers(R"(0x[0-9a-f]+|\d+|(?<=element)s)");
  if (!result.diagnosis->cause.id.empty()) return result.diagnosis->cause.id;
  return stable_hash(
             concat(family_of(result.test), status_name(result.status), numbers.without_matches(result.message)))
      .substr(0, 8);
}

bool is_new(const Judged& judged) {
  return is_unexpected(judged.verdict) || (judged.result.status == Status::warn && !is_tolerated(judged.verdict));
}

/// The parts of a case's name after its test's: its variant, its scalar and its width.
std::vector<std::string> parts_of(const Result& result) {
  static const Regex typed(R"(^(.*?)_?(?:(?<![a-z])(u?(?:char|short|int|long)|half|float|double)_(x\d+))?$)");
  const std::string family = family_of(result.test);
  if (!result.name.starts_with(family + '_')) return {};
  std::vector<std::string> parts = typed.groups_in(result.name.substr(family.size() + 1));
  parts.resize(4);
  parts.erase(parts.begin());
  if (parts[0].find_first_not_of("0123456789") == std::string::npos) parts[0].clear();
  return parts;
}

/// Scalars first, then widths, then variants, whose names mean something only within one test.
std::vector<std::string> spared_by(const CauseGroup& cause,
                                   const std::map<std::string, std::array<Words, 3>>& passing) {
  Words struck{""};
  Words families;
  for (const Judged* judged : cause.cases) {
    families.insert(family_of(judged->result.test));
    for (const std::string& part : parts_of(judged->result)) struck.insert(part);
  }
  std::vector<std::string> spared;
  for (const size_t kind : {1, 2, 0}) {
    if (kind == 0 && families.size() > 1) break;
    for (const std::string& family : families) {
      const auto passed = passing.find(family);
      for (const std::string& part : passed == passing.end() ? Words{} : passed->second.at(kind)) {
        if (struck.insert(part).second) spared.push_back(part);
      }
    }
  }
  return spared;
}

std::vector<std::string> features_of(const Result& result) {
  return result.features.empty() ? std::vector{result.suite} : result.features;
}

/// A cause counts against the own feature of each of its cases, and against a further one only if all its cases
/// need that: a pipe bug that also shows in an out-of-order queue says nothing of such queues. Nor does a malformed
/// wait list that an image command accepts say anything of images.
Words broken_by(const CauseGroup& cause) {
  Words broken;
  std::map<std::string, size_t> needed;
  for (const Judged* judged : cause.cases) {
    const std::vector<std::string> features = features_of(judged->result);
    broken.insert(features[0]);
    for (const std::string& name : features) {
      if (++needed[name] == cause.cases.size() && cause.severity != Severity::invalid_use) broken.insert(name);
    }
  }
  return broken;
}

}  // namespace

std::string family_of(const std::string& test) {
  static const Words types = [] {
    Words all{"struct"};
    for (const Type type : vector_types()) all.emplace(type.spelling());
    return all;
  }();
  return types.contains(test.substr(test.rfind('_') + 1)) ? test.substr(0, test.rfind('_')) : test;
}

std::string_view CauseGroup::label() const {
  if (severity) return name_of(*severity);
  return example().status == Status::error ? "error" : "unrated";
}

std::string CauseGroup::title() const {
  const Cause& cause = example().diagnosis->cause;
  if (cause.signature.empty()) return example().message;
  return formatted("{}: {}",
                   cause.symptom == Symptom::refused_build ? "does not build"
                   : cause.phase == Phase::build           ? "the compiler crashes"
                                                           : "crashes",
                   cause.signature);
}

std::vector<CauseGroup> causes_of(const RunReport& report) {
  std::map<std::string, std::vector<const Judged*>> by_id;
  // Only for the families in which something failed.
  std::map<std::string, std::array<Words, 3>> passing;
  for (const Judged* judged : report.by_name()) {
    const Result& result = judged->result;
    if (result.status <= Status::skip) continue;
    by_id[id_of(result)].push_back(judged);
    passing[family_of(result.test)];
  }
  for (const Judged& judged : report.cases) {
    const auto passed =
        judged.result.status == Status::pass ? passing.find(family_of(judged.result.test)) : passing.end();
    const std::vector<std::string> parts =
        passed == passing.end() ? std::vector<std::string>{} : parts_of(judged.result);
    for (size_t kind = 0; kind < parts.size(); ++kind) passed->second.at(kind).insert(parts[kind]);
  }

  std::vector<CauseGroup> causes;
  for (auto& [id, cases] : by_id) {
    std::stable_partition(cases.begin(), cases.end(), [](const Judged* each) { return is_new(*each); });
    CauseGroup& cause = causes.emplace_back(CauseGroup{cases, id, {}, is_new(*cases[0])});
    std::stable_partition(cause.cases.begin(), cause.cases.end(),
                          [](const Judged* each) { return !each->result.diagnosis->reproducer.empty(); });
    for (const Judged* each : cases) {
      const std::optional<Severity> own =
          each->result.status == Status::warn ? Severity::advisory : each->result.diagnosis->cause.severity;
      if (own) cause.severity = std::min(*own, cause.severity.value_or(*own));
    }
    cause.spares = spared_by(cause, passing);
  }
  const auto rank = [](const CauseGroup& cause) {
    return std::tuple(!cause.is_new, cause.severity, -std::ssize(cause.cases),
                      std::string_view(cause.example().name));
  };
  std::sort(causes.begin(), causes.end(),
            [&](const CauseGroup& one, const CauseGroup& other) { return rank(one) < rank(other); });
  return causes;
}

std::string_view name_of(FeatureVerdict::State state) {
  constexpr std::array<std::string_view, 4> names{"broken", "works", "not offered", "not run"};
  return names.at(static_cast<size_t>(state));
}

std::vector<FeatureVerdict> feature_verdicts(const RunReport& report, const std::vector<CauseGroup>& causes) {
  using State = FeatureVerdict::State;
  std::map<std::string, FeatureVerdict> by_name;
  for (const std::string& name : report.header.features) by_name[name];
  for (const Judged& judged : report.cases) {
    for (const std::string& name : features_of(judged.result))
      by_name[name].passes += judged.result.status == Status::pass ? 1 : 0;
  }
  for (const CauseGroup& cause : causes) {
    for (const std::string& name : is_failure(cause.example().status) ? broken_by(cause) : Words{})
      by_name[name].causes.push_back(&cause);
  }

  std::vector<FeatureVerdict> verdicts;
  for (auto& [name, verdict] : by_name) {
    verdict.name = name;
    verdict.state = !verdict.causes.empty()             ? State::broken
                    : lacks(report.header.device, name) ? State::not_offered
                    : verdict.passes != 0               ? State::works
                                                        : State::not_run;
    std::stable_sort(
        verdict.causes.begin(), verdict.causes.end(),
        [](const CauseGroup* one, const CauseGroup* other) { return one->severity < other->severity; });
    verdicts.push_back(verdict);
  }
  std::stable_sort(verdicts.begin(), verdicts.end(),
                   [](const FeatureVerdict& one, const FeatureVerdict& other) { return one.state < other.state; });
  return verdicts;
}

}  // namespace clvet::internal
