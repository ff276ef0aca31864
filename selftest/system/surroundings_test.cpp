// clvet among shells, limits, spreadsheets and CI servers.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Surroundings : public CommandTest {
 protected:
  const std::string one_case = concat("test_versions version_strings ", icd("oclgrind"), ' ');
};

TEST_F(Surroundings, LowLimitOnOpenFilesIsNamed) {
  expect_outcome("ulimit -n 64; " + one_case, 0);
  expect_outcome("ulimit -Sn 16; " + one_case, 0);
  expect_outcome("ulimit -n 32; " + one_case, 2, "(ulimit -n) is 32");
  expect_outcome("ulimit -n 64; " + one_case + "--jobs 8", 2, "a run with 8 jobs needs");
}

TEST_F(Surroundings, BusyOutputFolderIsNamed) {
  expect_outcome("mkdir out; flock out/results.jsonl " + one_case + "--output out", 2,
                 "another run of clvet is writing to out");
}

TEST_F(Surroundings, InterruptEndsTheLoopOfAShell) {
  save("loop", concat("for i in 1 2; do echo round $i; ", layered("hang=short16*"),
                      "test_async_copy prefetch_short_x16 --output out$i ", icd("oclgrind"), "; done"));
  // With job control the loop has a process group, and all of it gets the signal, as from a terminal.
  const Finished finished =
      shell("set -m; bash loop & until [ -s out1/started.txt ]; do sleep 0.05; done; kill -INT -$!; wait $!");
  EXPECT_THAT(finished.output, HasSubstr("The run was interrupted"));
  EXPECT_THAT(finished.output, Not(HasSubstr("round 2")));
}

TEST_F(Surroundings, MismatchedShardsAreNamed) {
  const std::string run = concat("test_versions 'version_*' --tier quick ", icd("oclgrind"));
  shell(concat(run, " --shard 1/2 --output a; ", run, " --shard 2/3 --output b; cp -r a c"));
  expect_outcome("clvet report a b", 1, "The shard 2/3 here is of a split into 3");
  expect_outcome("clvet report a c", 1, "The shard 1/2 is here twice");
}

TEST_F(Surroundings, BaselineKeepsTheFormInWhichItWasSaved) {
  const std::string start = "\uFEFF# device: Oclgrind Simulator;;\r\nName;Status;Note\r\npipe_info;Skip;\r\n";
  save("known.txt", start);
  expect_outcome(one_case + "--write-baseline known.txt", 0);
  EXPECT_EQ(contents("known.txt"), start + "version_strings;Pass\r\n");
}

TEST_F(Surroundings, ListsTakeThePatternsOfDeqpRunner) {
  save("skips.txt", "\\Apipe_info\\z\ntest_pipes@pipe_max_args$\nspec@.*\n");
  const Finished listed = shell("test_pipes --list --skips skips.txt 2>/dev/null");
  EXPECT_THAT(listed.output, Not(HasSubstr("pipe_info\n")));
  EXPECT_THAT(listed.output, Not(HasSubstr("pipe_max_args")));
  EXPECT_THAT(listed.output, HasSubstr("pipe_max_packet_size"));
}

TEST_F(Surroundings, JUnitHasEachReasonAsTextToo) {
  shell(concat("test_pipes pipe_info --require pipes --output out ", icd("oclgrind")));
  expect_outcome("xmllint --xpath 'string(//skipped)' out/junit.xml", 0, "needs pipes");
  expect_outcome("xmllint --xpath 'string(//error)' out/junit.xml", 0, "--require pipes");
}

TEST_F(Surroundings, NameOfACodeStaysWholeInARunThatFails) {
  const Recorded outcome = run("device_partition_errors --verbose", "unknown_partition_fails_as_a_shortage");
  if (outcome.exit_code == 0) GTEST_SKIP() << "the device cannot be partitioned";
  EXPECT_THAT(outcome.output, HasSubstr("CL_DEVICE_PARTITION_FAILED"));
}

}  // namespace
}  // namespace clvet::internal
