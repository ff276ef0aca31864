// Baselines, skips and flakes decide a run as a CI owner expects.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Gate : public CommandTest {
 protected:
  /// Three cases that pass, and one that is skipped.
  const std::string flood = concat("clvet run ", icd(), " barrier_flood_fill pipe_max_args ");
  const std::string failing = layered("replace=++rounds=>rounds += 1 + (depth > 1)") + flood;
  const std::string crashing = layered("crash") + flood;
};

TEST_F(Gate, WrittenBaselineCatchesEachKindOfChange) {
  expect_outcome(failing + "--write-baseline known.txt", 1, "Wrote the baseline known.txt");
  EXPECT_THAT(contents("known.txt"),
              ::testing::EndsWith("barrier_flood_fill_1d,Pass\nbarrier_flood_fill_2d,Pass\n"
                                  "barrier_flood_fill_3d,Fail,[symptom: wrong-data]\npipe_max_args,Skip\n"));
  expect_outcome(failing + "--baseline known.txt", 0, "1 known to fail");
  expect_outcome(crashing + "--baseline known.txt", 1,
                 "\nbarrier_flood_fill_1d,Crash\nbarrier_flood_fill_2d,Crash\nbarrier_flood_fill_3d,Crash\n");
  expect_outcome(flood + "--baseline known.txt", 1, "\nbarrier_flood_fill_3d,Pass\n");
  expect_outcome(flood + "--baseline known.txt --allow-fixed", 0);
  expect_outcome(layered("driver_version=99") + flood + "--baseline known.txt --allow-fixed", 0, "driver 99");
  expect_outcome(layered("device_name=Other") + flood + "--baseline known.txt", 2, "not of 'Other'");
  expect_outcome(layered("device_name=Other") + flood + "--write-baseline known.txt", 2, "not of 'Other'");
}

TEST_F(Gate, PassThatIsSkippedOrGoneFails) {
  save("skipped.txt", "pipe_max_args,Pass\n");
  expect_outcome(flood + "--baseline skipped.txt", 1, "which ran when the baseline was made");
  save("gone.txt", "barrier_flood_fill_4d,Pass\n");
  expect_outcome(flood + "--baseline gone.txt", 1, "no such case: barrier_flood_fill_4d");
  expect_outcome(flood + "--baseline gone.txt --shard 1/2", 1);
  expect_outcome(flood + "--baseline gone.txt --shard 2/2", 0);
}

TEST_F(Gate, SelectionIsJudgedOnItsOwnCases) {
  save("all.txt", "barrier_rotate_in_place,Pass\nbarrier_loop_gone,Pass\nprefetch_int_x1,Crash\npipe_gone,Pass\n");
  expect_outcome(flood + "--baseline all.txt", 0);
  expect_outcome(concat("test_versions ", icd(), " '*_gone' --baseline all.txt"), 2, "no case matches");
  expect_outcome(concat("test_versions ", icd(),
                        " '*i*e*' --exclude language --exclude caps --exclude version_answers --baseline all.txt"),
                 0);
  expect_outcome(concat("clvet run ", icd(), " pipe_max_args --baseline all.txt"), 1, "No case ran");
}

TEST_F(Gate, UpdateKeepsCommentsGlobsAndOtherLines) {
  save("known.txt",
       "# Ours.\r\nbarrier_flood_*,Fail,one bug\r\n\r\nbarrier_flood_fill_2d , CRASH,was "
       "flaky\r\nprefetch_int_x1,Fail\r\nbarrier_flood_fill_4d,Pass\r\n");
  shell(failing + "--write-baseline known.txt");
  EXPECT_THAT(contents("known.txt"),
              ::testing::EndsWith(
                  "\n# Ours.\r\nbarrier_flood_*,Fail,one bug\r\n\r\nbarrier_flood_fill_2d,Pass,was flaky\r\n"
                  "prefetch_int_x1,Fail\r\nbarrier_flood_fill_1d,Pass\r\npipe_max_args,Skip\r\n"));
  expect_outcome(failing + "--baseline known.txt", 0, "one bug");
  // The glob does not cover the passes that are now on record.
  expect_outcome(layered("refuse") + flood + "--baseline known.txt", 1,
                 "\nbarrier_flood_fill_1d,Fail\nbarrier_flood_fill_2d,Fail\n\n");
}

TEST_F(Gate, UnfinishedRunWritesNoBaseline) {
  expect_outcome(crashing + "--fail-fast --write-baseline known.txt", 1, "was not written");
  EXPECT_FALSE(exists("known.txt"));
}

TEST_F(Gate, ResultsCsvServesAsTheNextBaseline) {
  shell(failing + "--output out");
  expect_outcome(failing + "--baseline out/results.csv", 0, "no reason given");
  expect_outcome(flood + "--baseline out/results.csv", 1);
}

TEST_F(Gate, SkipsAreNotRunAndFlakesDoNotFail) {
  save("list.txt", "# Too deep.\r\n\r\n  FILL_[3-9]d$ \r\n");
  save("passes.txt", "barrier_flood_fill_3d,Pass\n");
  expect_outcome(failing + "--skips list.txt --baseline passes.txt", 0,
                 "1  listed in the skips file (barrier_flood_fill_3d)");
  expect_outcome(failing + "--flakes list.txt --baseline passes.txt --repeat 2", 0,
                 "listed as a flake (barrier_flood_fill_3d in 2 of 2 runs)");
  expect_outcome(crashing + "--flakes list.txt", 1);
  save("bad.txt", "fine\n*_3d\n");
  expect_outcome(flood + "--skips bad.txt", 2, "bad.txt:2: '*_3d' is not a regular expression");
}

TEST_F(Gate, EachDeviceGetsItsOwnBaseline) {
  const std::string both = concat(flood, icd("oclgrind"), " --all-devices ");
  expect_outcome(both + "--write-baseline known", 0);
  EXPECT_THAT(contents("known/oclgrind-oclgrind-simulator.txt"), HasSubstr("barrier_flood_fill_1d,Pass"));
  expect_outcome(both + "--baseline known", 0, "baseline known/oclgrind-oclgrind-simulator.txt");
}

TEST_F(Gate, FolderOfRecordedPassesMustHaveTheDevice) {
  shell("mkdir known; " + flood + "--write-baseline known");
  expect_outcome(layered("device_name=Renamed") + flood + "--baseline known", 2, "has no baseline of 'Renamed'");
}

TEST_F(Gate, LineMayNameATest) {
  save("fails.txt", "barrier_flood_fill,Crash\n# Device: hangs under load\nacme_own,Pass\n");
  expect_outcome(crashing + "version_strings --baseline fails.txt", 0, "3 known to fail");
  shell(concat("test_versions ", icd(), " --write-baseline fails.txt --exclude 'language*' --exclude 'caps*'"));
  EXPECT_THAT(contents("fails.txt"), HasSubstr("acme_own,Pass\nversion_"));
}

TEST_F(Gate, DiffTellsRegressionsFromImprovements) {
  shell(concat(flood, "--output good; ", failing, "--output bad; clvet run ", icd(),
               " barrier_flood_fill_1d --output narrow"));
  expect_outcome("clvet diff good bad", 1, "Regressions:\n  barrier_flood_fill_3d: pass -> fail: round counts");
  expect_outcome("clvet diff bad/results.jsonl good", 0, "Improvements:\n  barrier_flood_fill_3d: fail -> pass");
  expect_outcome("clvet diff bad bad", 0, "0 regressions");
  expect_outcome("clvet diff good narrow", 0, "3 more were in one run only");
  expect_outcome("head -n 3 good/results.jsonl >cut; clvet diff good cut", 1, "Unfinished, after 2 of 4 cases");
  expect_outcome("sed 's/_2d\"/_9d\"/' good/results.jsonl >renamed; clvet diff good renamed", 1,
                 "barrier_flood_fill_2d: pass -> gone");
  expect_outcome("clvet diff good nowhere", 2, "cannot read nowhere");
}

}  // namespace
}  // namespace clvet::internal
