// Runs that are cut short or cut into shards end up whole, or say that they are not.

#include <set>

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class LongRuns : public CommandTest {
 protected:
  const std::string family = "pipeline_event_driven_sub_buffers_short";
  const std::string six = concat("clvet run ", icd(), ' ', family, " --elements 64 ");
  const std::string resumed = six + "--output out --resume ";
};

TEST_F(LongRuns, ResumeRunsOnlyWhatIsMissing) {
  expect_outcome(resumed + "--seed random", 0);
  const std::string whole = contents("out/results.jsonl");
  const std::string kept = shell("head -n 3 out/results.jsonl").output;
  for (const std::string& tail : {whole.substr(kept.size(), 30), std::string(100, '\0'), std::string()}) {
    save("out/results.jsonl", kept + tail);
    expect_outcome("clvet report out", 1, "Unfinished, after 2 of 6 cases");
    const Recorded outcome = recorded(shell(resumed + "--seed random"));
    EXPECT_THAT(outcome.output, HasSubstr("OK: 6 passed"));
    EXPECT_TRUE(outcome.complete);
    EXPECT_THAT(contents("out/results.jsonl"), ::testing::StartsWith(kept));
  }
  save("out/results.jsonl", whole);
  expect_outcome(layered("crash") + resumed + "--seed random", 0, "OK: 6 passed");
  EXPECT_EQ(contents("out/results.jsonl"), whole);
}

TEST_F(LongRuns, ResumeRefusesAnotherRun) {
  shell(resumed);
  const std::string before = contents("out/results.jsonl");
  expect_outcome(resumed + "--seed 2", 2, "that run had seed 1");
  expect_outcome(resumed + "prefetch", 2, "another selection");
  expect_outcome(resumed + "--shard 1/2", 2, "shard 1/1");
  expect_outcome(layered("driver_version=99") + resumed, 2, "another device or driver");
  EXPECT_EQ(contents("out/results.jsonl"), before);
}

TEST_F(LongRuns, CaseIsBlamedOnlyIfTheMachineWentDownInIt) {
  const std::string deadly = layered("end_run=short3*") + resumed;
  expect_outcome(deadly, 137);
  EXPECT_FALSE(exists("out/junit.xml"));
  expect_outcome(deadly, 137);
  shell("cp -r out killed; sed -i '/^boot /s/$/-earlier/' out/started.txt");
  EXPECT_EQ(recorded(shell(layered("end_run=short3*") + six + "--output killed --resume"), "killed").troubles(),
            (Troubles{{family + "_x3", "error"}}));
  const Recorded outcome = recorded(shell(deadly));
  EXPECT_TRUE(outcome.complete);
  EXPECT_EQ(outcome.results.size(), 6);
  EXPECT_EQ(outcome.troubles(), (Troubles{{family + "_x3", "crash"}}));
}

TEST_F(LongRuns, OneDeathBlamesNobody) {
  expect_outcome(layered("end_run=short3*") + resumed, 137);
  expect_outcome(resumed, 0, "OK: 6 passed");
}

TEST_F(LongRuns, CasesThatMetALostDeviceRunAgain) {
  const std::string wedging =
      concat(layered("wedge=uint4*"), "clvet run prefetch --jobs 1 --output out --resume ", icd("oclgrind"));
  expect_outcome(wedging, 1, "The device is lost");
  expect_outcome(wedging, 1, "even a trivial kernel fails");
  const Recorded outcome = recorded(shell("rm wedged; " + wedging));
  EXPECT_TRUE(outcome.complete);
  EXPECT_EQ(outcome.troubles(), (Troubles{{"prefetch_uint_x4", "fail"}}));
}

TEST_F(LongRuns, OtherDevicesAndUnloadedDriversAreNotForgotten) {
  save("broken.icd", "libnonesuch.so\n");
  expect_outcome(concat(resumed, icd("oclgrind"), " --icd broken.icd --all-devices"), 1);
  expect_outcome(resumed + "--all-devices", 2, "another set of devices");
  expect_outcome("clvet report out", 1, "broken.icd failed to load");
  save("theirs/junit.xml", "<testsuites/>");
  expect_outcome(six + "--output theirs", 2, "--overwrite");
}

TEST_F(LongRuns, FullDiskIsNoSuccess) {
  const std::string skips = concat("test_pipes ", icd(), " pipe_fifo pipe_readwrite pipe_pointer --tier deep ");
  expect_outcome(concat("trap '' XFSZ; ulimit -f 40; ", skips, "--output small | tail; exit ${PIPESTATUS[0]}"), 1,
                 "File too large");
  expect_outcome("clvet report small", 1, "Unfinished");
  expect_outcome(skips + "--output small --resume", 0);
  expect_outcome(concat("mkdir out; ln -s /dev/full out/junit.xml; ", skips, "--output out"), 1, "No space left");
}

TEST_F(LongRuns, KnownHangStartsFirstUnlessTheRunFailsFast) {
  save("known.txt", "version_strings,Timeout\n");
  const std::string command =
      six + "version_strings --jobs 1 --baseline known.txt --allow-fixed --output out --overwrite";
  expect_outcome(command, 0);
  EXPECT_THAT(shell("sed -n 2p out/results.jsonl").output, HasSubstr("version_strings"));
  expect_outcome(command + " --fail-fast", 0);
  EXPECT_THAT(shell("sed -n 2p out/results.jsonl").output, HasSubstr(family));
}

TEST_F(LongRuns, ShardsAreEvenAndCoverEveryCaseOnce) {
  std::multiset<std::string> dealt;
  const std::vector<std::string> all = split(shell("clvet run --list").output, '\n');
  for (size_t index = 1; index <= 7; ++index) {
    const std::vector<std::string> share =
        split(shell(concat("clvet run --list --shard ", index, "/7")).output, '\n');
    EXPECT_LE(share.size(), all.size() / 7 + 1);
    dealt.insert(share.begin(), share.end());
  }
  EXPECT_EQ(dealt, std::multiset(all.begin(), all.end()));
}

TEST_F(LongRuns, ReportMergesShardsAndMissesNone) {
  shell(concat("for i in 1 2 3; do ", layered("refuse=short3*"), six, "--shard $i/3 --output shards/$i; done"));
  save("known.txt", "*_x3,Fail\n");
  expect_outcome("clvet report shards/* --output out --baseline known.txt", 0, "OK: 5 passed, 1 known to fail");
  EXPECT_TRUE(recorded({}).complete);
  expect_outcome("clvet report shards --output out", 2, "--overwrite");
  expect_outcome("clvet report shards", 1, "fail: " + family + "_x3");
  expect_outcome("clvet report shards/1 shards/1 shards/3 --output out --overwrite --baseline known.txt", 1,
                 "Missing: shard 2 of 3");
  EXPECT_THAT(contents("out/junit.xml"), HasSubstr("<error message=\"Missing: shard 2"));
  EXPECT_FALSE(exists("out/results.csv"));
  expect_outcome("clvet report out --baseline known.txt", 1, "Unfinished");
  expect_outcome("mkdir lone; cp -r shards/1 lone; clvet diff shards lone", 1, "Missing: shard 2, 3 of 3");
  expect_outcome("clvet diff shards shards/1", 0);
  shell(concat("clvet report shards --output shards/all; ", six, "--shard 3/3 --output shards/3 --overwrite"));
  expect_outcome("clvet report shards --output shards/all --overwrite", 0, "OK: 6 passed");
  shell(six + "--shard 2/3 --seed 5 --output stranger");
  expect_outcome("clvet report shards/1 stranger shards/3 --baseline known.txt", 1, "Missing: shard 2 of 3");
}

TEST_F(LongRuns, ReportPutsSuitesTogetherAndDevicesSideBySide) {
  shell(concat("test_barriers barrier_flood_fill --output a ", icd(), "; test_versions version_strings --output b ",
               icd(), "; test_barriers barrier_flood_fill --output c --require pipes ", icd("oclgrind")));
  expect_outcome("clvet report a b --output one", 0, "OK: 4 passed");
  expect_outcome("clvet report a b c --output two", 1, "the device does not have pipes");
  EXPECT_EQ(recorded({}, "two/1-oclgrind-simulator").results.size(), 3);
  EXPECT_THAT(contents("two/report.html"), HasSubstr("<th>1: Oclgrind Simulator</th>"));
  // PoCL has shared virtual memory, Oclgrind has not, and neither has pipes.
  EXPECT_THAT(contents("two/report.html"), ::testing::ContainsRegex(">not offered</span>[^<]* pipes"));
  EXPECT_THAT(contents("two/report.html"), ::testing::ContainsRegex(">not run</span>[^<]* svm"));
  expect_outcome("clvet diff two one", 1, "the new run lacks Oclgrind");
  expect_outcome("clvet report a b --output a", 2, "is one of the runs to merge");
  expect_outcome("rm a/report.html; clvet report a --output a && test -s a/report.html", 0);
}

}  // namespace
}  // namespace clvet::internal
