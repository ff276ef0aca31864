// Failures are grouped by cause, rated, and remembered by the gate.

#include <set>

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

using ::testing::ContainsRegex;

class CausesOfFailures : public CommandTest {
 protected:
  /// Three cases of two suites, with kernels that the behaviours can tell apart.
  const std::string three = "prefetch_int_x1 prefetch_short_x3 barrier_flood_fill_1d ";
  const std::string flood = concat("clvet run ", icd(), " barrier_flood_fill ");
  const std::string wrong_in_3d = "replace=++rounds=>rounds += 1 + (depth > 1)";

  static std::set<std::string> causes_in(const Recorded& outcome) {
    std::set<std::string> ids;
    for (const auto& [name, status] : outcome.troubles()) ids.insert(outcome.results.at(name).diagnosis->cause.id);
    return ids;
  }
};

TEST_F(CausesOfFailures, OneSignatureIsOneCauseAcrossSuitesSeedsAndShards) {
  const Recorded whole = run(three, "compiler_error");
  ASSERT_EQ(whole.troubles().size(), 3);
  EXPECT_EQ(causes_in(whole).size(), 1);
  EXPECT_EQ(shell("ls out/repro | wc -l").output, "1\n");
  const Result& result = whole.results.at("prefetch_int_x1");
  EXPECT_EQ(result.diagnosis->rule.id, "general.valid-source-builds");
  EXPECT_EQ(result.diagnosis->cause.severity, Severity::refused);
  EXPECT_EQ(causes_in(run(three + "--seed 9 --shard 2/3", "compiler_error")), causes_in(whole));
}

TEST_F(CausesOfFailures, DifferentAbortsAndWrongDataStayApart) {
  EXPECT_EQ(
      causes_in(run(three, "compiler_abort=prefetch(=>out of registers;compiler_abort=rounds=>broken loop")).size(),
      2);
  const Recorded wrong = run("barrier_loop_for_optimised barrier_branch_if_optimised", "replace=x * 3=>x * 5");
  EXPECT_EQ(causes_in(wrong).size(), 2);
  EXPECT_EQ(wrong.results.at("barrier_loop_for_optimised").diagnosis->cause.severity, Severity::wrong_data);
}

TEST_F(CausesOfFailures, CrashHasABacktraceAndCitesTheRuleThatItBreaks) {
  const Recorded outcome = run(three, "crash");
  const Result& result = outcome.results.at("barrier_flood_fill_1d");
  EXPECT_THAT(result.diagnosis->backtrace, ::testing::StartsWith("libclvet_layer.so+0x"));
  EXPECT_EQ(result.diagnosis->rule.id, "general.valid-use-survives");
  EXPECT_EQ(result.diagnosis->cause.severity, Severity::crash);
  EXPECT_EQ(result.diagnosis->cause.call, "clEnqueueNDRangeKernel");
  EXPECT_EQ(causes_in(outcome).size(), 1);
}

TEST_F(CausesOfFailures, ConsoleLeadsWithTheWorstAndSaysWhatItSpares) {
  const std::string command =
      concat(layered(wrong_in_3d + ";refuse=short3*"), flood, "'prefetch_[si]*' pipe_max_args ");
  const Finished brief = shell(command);
  EXPECT_THAT(brief.output,
              ContainsRegex("2 new causes, worst first:\n  wrong-data .*spares 1d 2d\n  refused .*spares int x1"));
  EXPECT_THAT(
      brief.output,
      ContainsRegex("broken +async_copies \\([0-9a-f]{8}\\), barriers.*not offered .*pipes.*not run .*queues"));
  EXPECT_THAT(brief.output, Not(HasSubstr("\x1b")));
  EXPECT_THAT(brief.output, Not(HasSubstr("replay")));
  EXPECT_THAT(shell("NO_COLOR=1 " + command + "--verbose --color always").output,
              ContainsRegex("\x1b\\[1;31mwrong-data.*replay"));
  const std::string on_terminal = "script -qec " + shell_word(flood) + " /dev/null";
  EXPECT_THAT(shell("TERM=xterm NO_COLOR= " + on_terminal).output, HasSubstr("\x1b[1;32mOK"));
  EXPECT_THAT(shell("TERM=xterm NO_COLOR=1 " + on_terminal).output, Not(HasSubstr("\x1b[1")));
}

TEST_F(CausesOfFailures, ExtensionsAreCountedUnlessAskedFor) {
  EXPECT_THAT(shell(flood).output, ContainsRegex("not offered [^\n]*, [0-9]+ extensions\n"));
  expect_outcome(flood + "--verbose", 0, "cl_khr_subgroup_ballot");
}

TEST_F(CausesOfFailures, FeatureThatCouldNotRunIsSaidPlainly) {
  expect_outcome("test_pipes --tier quick " + icd(), 0, "Nothing of pipes could be tested");
}

TEST_F(CausesOfFailures, BaselineRemembersTheSymptom) {
  expect_outcome(layered(wrong_in_3d) + flood + "--write-baseline known.txt", 1, "3 added, 0 removed, 0 changed");
  EXPECT_THAT(contents("known.txt"), HasSubstr("barrier_flood_fill_3d,Fail,[symptom: wrong-data]\n"));
  save("known.txt", "barrier_flood_*,Fail,a bug [ Symptom: WRONG-DATA ]\nprefetch_int_x1,Pass\n");
  const std::string gated = flood + "prefetch_int_x1 --allow-fixed --baseline known.txt ";
  const Finished known = shell(layered(wrong_in_3d) + gated);
  EXPECT_EQ(known.exit_code, 0);
  EXPECT_THAT(known.output, ContainsRegex("a bug \\(barrier_flood_fill_3d\\).*PASSED 1 of 2 tests."));
  expect_outcome(layered("refuse=flood") + gated, 1,
                 "clEnqueueNDRangeKernel=CL_INVALID_OPERATION where the baseline has WRONG-DATA");
  expect_outcome(layered("refuse= int*") + gated, 1, "; regression");
  expect_outcome(layered("refuse=short3") + gated + "prefetch_short_x3", 1, "not in the baseline");
  save("known.txt", "barrier_flood_*,Fail\n");
  expect_outcome(layered("refuse=flood") + gated, 0);
}

TEST_F(CausesOfFailures, PassOfADeeperTierIsReported) {
  save("known.txt", "prefetch_int_x1,Pass\nprefetch_int_x8,Pass\n");
  expect_outcome(flood + "prefetch --tier quick --baseline known.txt", 0,
                 "deeper tier: 1 case that the baseline lists as passing (prefetch_int_x8)");
}

TEST_F(CausesOfFailures, DiffTellsNewGroundAndLuckApart) {
  save("skips.txt", "fill_3d");
  shell(concat(flood, "--skips skips.txt --output old; ", layered(wrong_in_3d), flood, "--output new; ", flood,
               "--output good; ", layered("refuse_second"), flood, "--repeat 3 --output flaky; ", layered("refuse"),
               flood, "--output refused"));
  expect_outcome("clvet diff old new", 1, "did not test:\n  barrier_flood_fill_3d: skip -> fail");
  expect_outcome("clvet diff flaky good", 0, "0 improvements");
  expect_outcome("clvet diff new good --flakes skips.txt", 0, "0 improvements");
  expect_outcome("clvet diff new refused", 1, "(wrong-data -> clEnqueueNDRangeKernel=");
}

TEST_F(CausesOfFailures, IdenticalDevicesStayTwo) {
  const std::string twins = "POCL_DEVICES='pthread pthread' " + flood;
  expect_outcome(
      twins + "--all-devices --output out && clvet report out --output merged && ls merged/1-*/results.jsonl", 0);
  expect_outcome(concat(twins, "--device 0 --shard 1/2 --output s/a; ", twins,
                        "--device 1 --shard 2/2 --output s/b; clvet report s"),
                 0, "OK: 3 passed");
}

TEST_F(CausesOfFailures, ReproducersSurviveAMerge) {
  shell(concat("for i in 1 2; do ", layered("refuse"), flood, "--shard $i/2 --output s/$i; done; mv s moved"));
  expect_outcome("clvet report moved --output out; rm -r moved; ls out/repro/*/repro.c | wc -l", 0, "\n1\n");
  EXPECT_EQ(recorded({}).results.at("barrier_flood_fill_1d").diagnosis->reproducer,
            "out/repro/barrier_flood_fill_1d");
}

TEST_F(CausesOfFailures, BugReportIsReadyToPaste) {
  save("known.txt", "barrier_flood_fill_2d,Crash,a bug (acme/driver 12)\n");
  run("barrier_flood_fill_2d --baseline known.txt", "crash");
  EXPECT_THAT(
      contents("out/repro/barrier_flood_fill_2d/README.md"),
      ContainsRegex("^# A crash in clEnqueueNDRangeKernel.*https://github.com/acme/driver/issues/12.*## Expected.*"
                    "OpenCL_API.html#.*## Actual.*signal 11.*## Backtrace.*    kernel void .*"
                    "launch: global [0-9]+x[0-9]+, local [0-9]+x.*## System.*Portable Computing Language"));
}

TEST_F(CausesOfFailures, CasesAreSelectedByFeatureRuleOrEarlierFailure) {
  EXPECT_EQ(shell("clvet run --list --feature async_copies").output, shell("test_async_copy --list").output);
  EXPECT_EQ(shell("clvet run --list prefetch --feature cl_khr_fp64 --tier deep | grep -c double").output, "6\n");
  EXPECT_EQ(shell("clvet run --list --rule 'async.pre*'").output, shell("clvet run --list 'prefetch*'").output);
  expect_outcome("clvet run --list --feature pies", 2, "The features are ");
  expect_outcome("clvet run --list --rule nonesuch", 2, "matches no case");
  run("barrier_flood_fill --seed 7", wrong_in_3d);
  expect_outcome(concat("clvet run --rerun out --output good ", icd()), 0, "1 case, seed 7");
  expect_outcome("clvet run --rerun good", 2, "no case failed");
}

}  // namespace
}  // namespace clvet::internal
