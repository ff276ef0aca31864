#include "harness/run/batch_runner.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/files/cases.hpp"
#include "harness/run/batches.hpp"
#include "harness/run/signature.hpp"

namespace clvet::internal {
namespace {

/// What each of several cases gets of one failed build that stands for them all.
Result share_of(Result failed_build, size_t cases) {
  failed_build.diagnosis.edit().batch.clear();
  failed_build.seconds /= static_cast<double>(cases);
  return failed_build;
}

}  // namespace

void BatchRunner::run(const Cases& cases) {
  if (file_of(*cases[0]) != nullptr) return run_file(cases);
  // A feature that does not build fails the whole batch, and only after all the work of compiling it.
  if (const Features needs = needs_beyond_types(*cases[0]); cases.size() > 2 && !known_to_build_.contains(needs)) {
    if (const std::optional<Result> failure = worker_.build({cases[0]})) {
      const Result first = worker_.blame(*cases[0], *failure);
      report_(*cases[0], first);
      return run_after_failure({cases.begin() + 1, cases.end()}, first);
    }
    known_to_build_.insert(needs);
  }
  if (const std::optional<Result> failure = worker_.build(cases)) return isolate(cases, *failure);
  run_built(cases);
}

/// Where the first case lacked a function, a batch of two stands for all the rest that call it.
void BatchRunner::run_after_failure(const Cases& rest, const Result& first) {
  const auto is_alike = [&](const std::optional<Result>& failure) {
    return failure && failure->diagnosis->cause.symptom == Symptom::refused_build &&
           failure->diagnosis->cause.signature == first.diagnosis->cause.signature;
  };
  if (!is_alike(first) || missing_functions_called_by(first.diagnosis->source, first.diagnosis->details).empty())
    return run_in_parts(rest, {});
  const std::optional<Result> failure = worker_.build({rest.front(), rest.back()});
  if (!is_alike(failure) || worker_.write(rest)) return run_in_parts(rest, {});
  const Result share = share_of(*failure, rest.size());
  Cases unexplained;
  for (const Case* each : rest) {
    Result result = worker_.blame(*each, share);
    const std::set<std::string> missing =
        missing_functions_called_by(result.diagnosis->source, result.diagnosis->details);
    // A generated case may have its call in code that a compiler drops.
    if (missing.empty() || each->candidate) {
      unexplained.push_back(each);
      continue;
    }
    result.message += formatted(" (inferred: it calls {}, which the log names, and {} failed alike alone)",
                                *missing.begin(), first.name);
    result.notes["inferred_from"] = first.name;
    report_(*each, std::move(result));
  }
  run_in_parts(unexplained, {});
}

/// Fewer tests would have the same program, so one that does not build is not taken apart.
void BatchRunner::run_file(const Cases& cases) {
  bool needs_build = true;
  for (auto next = cases.begin(); next != cases.end(); ++next) {
    if (const std::optional<Result> failure = needs_build ? worker_.build({next, cases.end()}) : std::nullopt) {
      const Result share = share_of(*failure, static_cast<size_t>(cases.end() - next));
      for (; next != cases.end(); ++next) report_(**next, worker_.blame(**next, share));
      return;
    }
    bool rebuilt = false;
    report_(**next, run_repeatedly(**next, rebuilt));
    needs_build = rebuilt || !worker_.has_program();
  }
}

void BatchRunner::isolate(const Cases& cases, const Result& failed_build) {
  if (cases.size() == 1) return report_(*cases[0], worker_.blame(*cases[0], failed_build));
  run_in_parts(cases, failed_build);
}

void BatchRunner::run_built(const Cases& cases) {
  for (auto next = cases.begin(); next != cases.end();) {
    const Case& test_case = **next++;
    bool rebuilt = false;
    report_(test_case, run_repeatedly(test_case, rebuilt));
    if (rebuilt || !worker_.has_program()) return run_in_parts({next, cases.end()}, {});
  }
}

/// Trouble comes in runs, such as all the types of one test. So parts start at one case, and grow while all is
/// well: a batch that is bad throughout costs a build for each case, and one bad case costs a few.
void BatchRunner::run_in_parts(const Cases& cases, std::optional<Result> unexplained) {
  std::ptrdiff_t size = 1;
  for (auto next = cases.begin(); next != cases.end();) {
    const auto end = next + std::min(size, cases.end() - next);
    Cases part(std::exchange(next, end), end);
    if (const std::optional<Result> failure = worker_.build(part)) {
      unexplained.reset();
      isolate(part, *failure);
      size = 1;
      continue;
    }
    if (unexplained && is_failure(unexplained->status) && next == cases.end()) {
      // Every part builds and the whole did not. That is still a failure, and some case has to carry it.
      unexplained->message += ", for its batch as a whole";
      report_(*part.back(), worker_.blame(*part.back(), *unexplained));
      part.pop_back();
    }
    run_built(part);
    size = worker_.has_program() ? size * 4 : 1;
  }
}

Result BatchRunner::run_repeatedly(const Case& test_case, bool& rebuilt) {
  // A run without evidence says less than any other.
  const auto weight = [](const Result& result) { return std::pair(!result.lacks_evidence, result.status); };
  std::optional<Result> worst;
  Result sum{.runs = 0};
  while (sum.runs < repeat_ && (!worst || worst->status != Status::skip || worst->lacks_evidence)) {
    rebuilt |= !worker_.has_program();
    Result result = worker_.has_program() ? worker_.run(test_case) : worker_.run_alone(test_case);
    ++sum.runs;
    sum.bad_runs += result.status > Status::skip ? 1 : 0;
    sum.seconds += result.seconds;
    for (const auto& [histogram, outcomes] : result.counts) {
      for (const auto& [outcome, count] : outcomes) sum.counts[histogram][outcome] += count;
    }
    if (!worst || weight(result) > weight(*worst)) worst = std::move(result);
  }
  worst->seconds = sum.seconds;
  worst->runs = sum.runs;
  worst->bad_runs = sum.runs > 1 ? sum.bad_runs : 0;
  worst->counts = std::move(sum.counts);
  return *worst;
}

}  // namespace clvet::internal
