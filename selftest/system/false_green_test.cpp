// A run is green only for the device that was asked for, today's driver, and the whole selection.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class NeverFalselyGreen : public CommandTest {
 protected:
  const std::string cases = " barrier_flood_fill ";
  const std::string flood = concat("clvet run ", icd(), cases);
};

TEST_F(NeverFalselyGreen, DeviceWithRecordedPassesMustBeThere) {
  shell(concat("mkdir vendors; cp ", in_source_tree(".drivers"), "/{pocl,rusticl}.icd vendors"));
  const std::string run = "OCL_ICD_FILENAMES= OCL_ICD_VENDORS=vendors clvet run version_strings ";
  expect_outcome("RUSTICL_ENABLE=llvmpipe " + run + "--all-devices --write-baseline known", 0);
  expect_outcome("RUSTICL_ENABLE=llvmpipe " + run + "--all-devices --baseline known", 0);
  expect_outcome("RUSTICL_ENABLE= " + run + "--all-devices --baseline known", 1, "'rusticl', which is gone");
  expect_outcome("RUSTICL_ENABLE= " + run + "--baseline known", 1, "which is gone");
  expect_outcome("RUSTICL_ENABLE= " + run + "--baseline known --device pocl", 0);
  expect_outcome("RUSTICL_ENABLE= " + run + "--all-devices --output out && clvet report out --baseline known", 1,
                 "which is gone");
}

TEST_F(NeverFalselyGreen, NamedDriverMustHaveADevice) {
  const std::string both = concat("RUSTICL_ENABLE= clvet run ", icd("rusticl"), ' ', icd(), cases);
  expect_outcome(both, 2, "rusticl.icd lists no device");
  expect_outcome(both + "--all-devices", 1, "rusticl.icd lists no device");
  expect_outcome(both + "--device 0", 1, "rusticl.icd lists no device");
}

TEST_F(NeverFalselyGreen, DiffOfTwoDevicesMustBeMeant) {
  shell(concat(flood, "--output a; ", layered("device_name=Other"), flood, "--output b"));
  expect_outcome("clvet diff a b", 1, "two different devices");
  expect_outcome("clvet diff a b --across-devices", 0);
}

TEST_F(NeverFalselyGreen, ReproducerRunsOnlyOnItsDeviceUnlessTold) {
  run("barrier_flood_fill_1d", "refuse;disguise=1.2");
  const std::string replay =
      "cd out/repro/* && cc repro.c -lOpenCL && OCL_ICD_VENDORS=" + in_source_tree(".drivers/oclgrind.icd");
  expect_outcome(replay + " ./a.out", 2, "0: Oclgrind Simulator");
  expect_outcome(replay + " ./a.out 0", 0, "behaved correctly");
  expect_outcome(replay + " ./a.out nonsense", 2);
  run("barrier_flood_fill_1d", "refuse;device_name=Oclgrind Simulator");
  expect_outcome(replay + " ./a.out", 2);
}

TEST_F(NeverFalselyGreen, RunThatCannotStartSetsOldResultsAside) {
  expect_outcome(flood + "--output out", 0);
  const std::string before = contents("out/results.jsonl");
  expect_outcome(layered("crash_on_load") + flood + "--output out --overwrite", 2);
  expect_outcome("clvet report out", 2);
  EXPECT_FALSE(exists("out/junit.xml"));
  EXPECT_EQ(contents("out/results.jsonl.superseded"), before);
}

TEST_F(NeverFalselyGreen, ResumeKnowsTheDriversBuild) {
  ASSERT_EQ(shell("cp $(cat " + in_source_tree(".drivers/oclgrind.icd") + ") libdriver.so").exit_code, 0);
  const std::string resumed = "clvet run --icd libdriver.so version_strings --output out --resume";
  expect_outcome(resumed, 0);
  expect_outcome(resumed, 0, "Nothing was run now. These are the results of the run of 2");
  expect_outcome("echo >>libdriver.so; " + resumed, 2, "another build of the driver");
}

TEST_F(NeverFalselyGreen, ShardsMustHoldEachCaseOnce) {
  shell(concat("for i in 1 2; do ", flood, "--shard $i/2 --output s/$i; done"));
  expect_outcome("clvet report s", 0);
  expect_outcome(
      R"(cp -r s t; sed -i 's/"selection_hash":"./"selection_hash":"x/' t/2/results.jsonl; clvet report t)", 1,
      "another build of clvet");
  expect_outcome("sed -i s/_2d/_1d/g s/2/results.jsonl; clvet report s", 1, "do not hold each selected case once");
  expect_outcome(R"(sed -i 's/"selection_hash":"[^"]*",//' s/*/results.jsonl; clvet report s)", 1,
                 "do not hold each");
}

TEST_F(NeverFalselyGreen, EmptyInputsAreRefused) {
  expect_outcome(flood + "--output all/a; mkdir all/b; touch all/b/results.jsonl; clvet report all", 2,
                 "holds no run");
  expect_outcome("mkdir none; " + flood + "--baseline none", 2, "holds no baseline");
}

TEST_F(NeverFalselyGreen, RequirementsLastAcrossResumes) {
  expect_outcome(flood + "--output a --resume --require pipes", 1);
  expect_outcome(flood + "--output a --resume", 1, "does not have pipes");
  expect_outcome(concat(flood, "--output b; ", flood, "--output b --resume --require pipes; clvet report b"), 1);
}

TEST_F(NeverFalselyGreen, ClosedOutputLeavesTheResultsWhole) {
  expect_outcome(flood + "--output out >&-", 2, "cannot write to standard output");
  expect_outcome("clvet report out", 0, "3 passed");
}

TEST_F(NeverFalselyGreen, TroubleOnReleaseOrExitIsAResult) {
  for (const char* behaviour : {"crash_on_release=program", "crash_on_release=context", "crash_on_release=exit"}) {
    const Recorded outcome = run("barrier_flood_fill_1d version_strings prefetch_int_x1 --jobs 1", behaviour);
    EXPECT_EQ(outcome.troubles(), (Troubles{{"worker_exit", "crash"}})) << behaviour;
    EXPECT_EQ(outcome.exit_code, 1);
    expect_outcome("clvet report out --write-baseline known.txt; clvet report out --baseline known.txt", 0,
                   "1 known");
  }
  expect_outcome(flood + "--baseline known.txt", 0);
  EXPECT_EQ(run("version_strings --timeout 1", "hang_on_release").troubles(),
            (Troubles{{"worker_exit", "timeout"}}));
}

TEST_F(NeverFalselyGreen, DoubtfulLinesGetAWarning) {
  for (const auto& [line, warning] :
       std::map<std::string, std::string>{{"pipe_*_x3", "matches no case"},
                                          {"prefetch # why", "a line of its own"},
                                          {"prefetch|", "of all"},
                                          {"[nvidia]", "of all"},
                                          {"prefetch_int_x1", "also matches prefetch_int_x16"}}) {
    save("list.txt", "# fine\n" + line);
    expect_outcome("clvet run --list barrier_flood_fill --skips list.txt", 0, concat("list.txt:2: '", line, "'"));
    expect_outcome("clvet run --list barrier_flood_fill --flakes list.txt", 0, warning);
  }
  save("list.txt", "^prefetch_int_x1$\npipe_gone\n(.*)*_2d\n^(?!b).*_3d_(?=never)|fill_3d\n");
  EXPECT_EQ(shell("test_barriers --list barrier_flood_fill --skips <(tail -n 3 list.txt)").output,
            "barrier_flood_fill_1d\n");
  save("slow.txt", "(?=(?=(?=(?=(?=.*a).*b).*c).*d).*e)(.*(?=(.*(?=(.*(?=(.*(?=.*q))))))))z\n");
  expect_outcome("clvet run --list --skips slow.txt", 2, "slow.txt:1: ");
}

TEST_F(NeverFalselyGreen, ListsAddUpAndSomethingMustPass) {
  save("a.txt", "fill_1d");
  save("b.txt", "fill_2d");
  save("c.txt", "flood");
  EXPECT_EQ(shell(flood + "--list --skips a.txt --skips b.txt").output, "barrier_flood_fill_3d\n");
  expect_outcome(flood + "--skips c.txt", 1, "No case ran");
  expect_outcome(layered("refuse") + flood + "--flakes c.txt", 1, "No case passed");
  save("known/all.txt", "# device: *\n*,Fail\n");
  expect_outcome(layered("refuse") + flood + "--baseline known/all.txt", 1, "No case passed");
  expect_outcome(layered("refuse") + flood + "--baseline known", 1, "No case passed");
}

}  // namespace
}  // namespace clvet::internal
