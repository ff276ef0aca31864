#include "harness/report/summary.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {

std::string summary_of(const Overview& overview) {
  std::string text = formatted("All devices: {}\n", overview.verdict());
  for (const RunReport* run : overview.runs)
    text +=
        formatted("{}{}: {}\n", run->passed() ? "  ok      " : "  not ok  ", describe(run->header), run->tally());
  for (const std::string& problem : overview.problems) text += formatted("  not ok  {}\n", printable_line(problem));
  return text;
}

std::string headline(const Judged& judged) {
  const Result& result = judged.result;
  std::string line = formatted("{}: {}", status_name(result.status), result.name);
  if (result.runs > 1 && result.bad_runs != 0)
    line += formatted(", in {} of {} runs", result.bad_runs, result.runs);
  switch (judged.verdict) {
    case Verdict::regression: return line + ", a regression";
    case Verdict::other_symptom:
      return line + formatted(", with the symptom {} where the baseline has {}",
                              result.diagnosis->cause.in_baseline(), join(judged.listed_symptoms, " or "));
    case Verdict::worse: return line + ", which is worse than the baseline says";
    case Verdict::no_longer_runs: return line + ", which ran when the baseline was made";
    case Verdict::fixed: return line + ", which the baseline lists as failing";
    default: return line;
  }
}

std::string novelty_of(const CauseGroup& cause, const RunReport& report) {
  std::vector<std::string> words;
  for (const Judged* judged : cause.cases) {
    switch (judged->verdict) {
      case Verdict::regression: add_missing(words, {"regression"}); break;
      case Verdict::worse: add_missing(words, {"worse than the baseline says"}); break;
      case Verdict::other_symptom: add_missing(words, {"not the baseline's symptom"}); break;
      case Verdict::new_failure:
        if (!report.baseline.empty() && judged->result.status != Status::error)
          add_missing(words, {"not in the baseline"});
        break;
      case Verdict::known:
      case Verdict::flaky:
        if (cause.is_new) add_missing(words, {"known in other cases"});
        break;
      default: break;
    }
  }
  return join(words, ", ");
}

}  // namespace clvet::internal
