// What a report keeps in memory.

#include "harness/gate/verdict.hpp"
#include "harness/result/json.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

TEST(RunReports, OfAHuntKeepEveryFailureAndCountTheRest) {
  RunReport report;
  for (size_t i = 0; i < 3 * RunReport::most_extras_kept; ++i)
    report.add({{.status = i % 3 == 0 ? Status::skip : Status::pass, .is_extra = true}, Verdict::fine});
  report.add({{.status = Status::fail, .is_extra = true}, Verdict::new_failure});
  report.add({{.status = Status::pass}, Verdict::fine});
  EXPECT_EQ(report.cases.size(), RunReport::most_extras_kept + 2);
  EXPECT_EQ(report.tally(), "2001 passed, 1 failed, 0 known to fail, 1000 skipped");
}

TEST(RunReports, GiveADiagnosisOnlyToResultsThatHaveOne) {
  const auto stored = [](const Result& result) { return Json(result).get<Result>(); };
  const Result pass = stored({.status = Status::pass});
  const Result other_pass = stored({.status = Status::pass, .notes = {{"a", "b"}}});
  EXPECT_EQ(&*pass.diagnosis, &*other_pass.diagnosis);

  // Results of clvet 0.1 have no symptom.
  const Result failure = stored({.status = Status::fail, .diagnosis = Diagnosis{.replay = "again"}});
  Result copy = failure;
  copy.diagnosis.edit().replay += " and again";
  EXPECT_EQ(failure.diagnosis->replay, "again");
  EXPECT_EQ(copy.diagnosis->replay, "again and again");
}

}  // namespace
}  // namespace clvet::internal
