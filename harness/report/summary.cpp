#include "harness/report/summary.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {

std::string summary_of(const Overview& overview) {
  std::string text = formatted("All devices: {}\n", overview.verdict());
  for (const RunReport* run : overview.runs)
    text += formatted("{}{}: {}\n", run->passed() ? "  ok      " : "  not ok  ", describe(run->header.device),
                      run->tally());
  for (const std::string& problem : overview.problems) text += formatted("  not ok  {}\n", printable_line(problem));
  return text;
}

std::string headline(const Judged& judged) {
  const Result& result = judged.result;
  std::string line = formatted("{}: {}", status_name(result.status), result.name);
  if (result.runs > 1 && result.bad_runs != 0)
    line += formatted(", in {} of {} runs", result.bad_runs, result.runs);
  switch (judged.verdict) {
    case Verdict::worse: return line + ", which is worse than the baseline says";
    case Verdict::no_longer_runs: return line + ", which ran when the baseline was made";
    case Verdict::fixed: return line + ", which the baseline lists as failing";
    default: return line;
  }
}

}  // namespace clvet::internal
