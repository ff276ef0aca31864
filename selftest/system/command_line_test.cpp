#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class CommandLine : public CommandTest {
 protected:
  void expect_refusal(const std::string& command, const std::string& message) const {
    const Finished finished = shell(command);
    EXPECT_EQ(finished.exit_code, 2) << command;
    EXPECT_THAT(finished.output, ::testing::StartsWith("clvet: ")) << command;
    EXPECT_THAT(finished.output, HasSubstr(message)) << command;
  }

  const std::string flood = concat("test_barriers barrier_flood_fill_1d ", icd(), ' ');
};

TEST_F(CommandLine, BadArgumentsGetOneMessage) {
  save("file", "");
  const std::map<std::string, std::string> refusals{
      {"--frobnicate", "--frobnicate"},
      {"barier_flod_fill", "Near names: barrier_flood_fill"},
      {"--jobs 0", "--jobs takes a whole number from 1 to 128, not '0'"},
      {"--elements -5", "--elements"},
      {"--repeat 99999999999999999999", "--repeat takes"},
      {"--seed 1.5", "--seed takes"},
      {"--timeout nan", "--timeout takes"},
      {"--color red", "auto, always or never"},
      {"--tier fast", "quick, default or deep"},
      {"--shard 0/2", "I of --shard I/N takes a whole number from 1 to 2"},
      {"--shard 3", "--shard takes I/N"},
      {"--resume", "--output"},
      {"--flakes missing.txt", "cannot read missing.txt"},
      {"--write-baseline file/new.txt", "cannot write a baseline"},
      {"--compilation-mode ptx", "takes online, binary, link or spir-v"},
      {"--baseline=", "needs a path"},
      {"--require pies", "The features are"},
      {"--device 7", "matches no device"},
      {"--device nonesuch", "Portable Computing Language"},
      {"--icd missing.icd", "no such file"},
      {"--baseline missing.txt", "cannot read missing.txt"},
      {"--output file/out", "cannot write results to file/out"},
      {"--dump file/out", "cannot write sources to file/out"}};
  for (const auto& [arguments, message] : refusals) expect_refusal(flood + arguments, message);
  expect_refusal("clvet", "name a command");
  expect_refusal(flood + icd("oclgrind") + " --device l", "matches devices 0, 1");
}

TEST_F(CommandLine, NoDriver) {
  const std::string nothing = "mkdir -p empty; OCL_ICD_FILENAMES= OCL_ICD_VENDORS=empty ";
  expect_refusal(nothing + "clvet run", "no OpenCL driver was found");
  expect_refusal(nothing + "clvet devices", "no OpenCL driver was found");
  const Finished listed = shell(nothing + "test_pipes --list pipe_readwrite_int");
  EXPECT_EQ(listed.exit_code, 0);
  EXPECT_EQ(split(listed.output, '\n').size(), 6);
}

TEST_F(CommandLine, DriverThatFailsToLoadIsNamed) {
  save("broken.icd", "libnonesuch.so\r\n");
  const Finished devices = shell("clvet devices --icd broken.icd " + icd());
  EXPECT_THAT(devices.output, HasSubstr("failed to load: libnonesuch.so: cannot open"));
  EXPECT_THAT(devices.output, HasSubstr("0: "));
  EXPECT_EQ(shell(flood + "--icd broken.icd --all-devices").exit_code, 1);
  expect_refusal(flood + "--icd broken.icd", "broken.icd failed to load");
  expect_refusal(layered("crash_on_load") + flood, "signal 11");
}

TEST_F(CommandLine, EachDeviceGetsItsOwnLanguageAndFolder) {
  EXPECT_EQ(shell(flood + icd("oclgrind") + " --all-devices --output out --dump source").exit_code, 0);
  EXPECT_TRUE(recorded({}, "out/1-oclgrind-simulator").complete);
  EXPECT_EQ(shell("head -qn1 source/*/barrier_flood_fill_1d.cl").output,
            "// Build options: -cl-std=CL3.0\n// Build options: -cl-std=CL1.2\n");
}

TEST_F(CommandLine, MissingFeatureIsASkipThatNamesIt) {
  const Recorded outcome = run("pipe_readwrite_int");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.output, HasSubstr("6  needs pipes"));
  EXPECT_THAT(outcome.output, HasSubstr("NOTHING TESTED"));
  const Recorded required = run("barrier_flood_fill_1d --require pipes");
  EXPECT_EQ(required.exit_code, 1);
  EXPECT_THAT(required.output, HasSubstr("the device does not have pipes"));
}

TEST_F(CommandLine, EarlierResultsAreKept) {
  EXPECT_EQ(shell(flood + "--output out").exit_code, 0);
  const std::string before = contents("out/results.jsonl");
  expect_refusal(flood + "--output out", "--overwrite");
  expect_refusal(flood + "--output out --overwrite --baseline missing.txt", "missing.txt");
  EXPECT_EQ(contents("out/results.jsonl"), before);
}

TEST_F(CommandLine, DataDependsOnTheSeedAndTheNameAlone) {
  const std::string name = "pipeline_event_driven_sub_buffers_short_x4";
  const auto table = [&](const std::string& arguments) {
    return run("--elements 64 " + arguments, "replace=^ key=>| key").results.at(name).diagnosis->details;
  };
  const std::string alone = table(name);
  EXPECT_THAT(alone, HasSubstr("expected"));
  EXPECT_EQ(table("pipeline_event_driven_sub_buffers_short --jobs 3"), alone);
  EXPECT_EQ(table(name + " --in-process"), alone);
  EXPECT_NE(table(name + " --seed 2"), alone);
}

TEST_F(CommandLine, FailFastLeavesTheRunUnfinished) {
  const Recorded outcome = run("barrier_flood_fill --fail-fast", "refuse");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.results.size(), 1);
  EXPECT_FALSE(outcome.complete);
}

TEST_F(CommandLine, TerminalGetsProgressThenFailuresThenSkips) {
  const std::string command = concat("clvet run barrier_flood_fill_1d pipe_readwrite_int ", icd());
  const Finished finished =
      shell(concat(layered("replace=++rounds=>rounds += 2"), "script -qec ", shell_word(command), " /dev/null"));
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.output,
              ::testing::ContainsRegex("\\[1/7\\].*fail: barrier_flood_fill_1d.*round counts.*expected.*"
                                       "barrier.loop, explicit.*replay.*Skipped:.*needs pipes.*NOT OK"));
}

}  // namespace
}  // namespace clvet::internal
