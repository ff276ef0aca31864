// What the user's options or the host did is not held against the driver.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class NeverFalseBlame : public CommandTest {
 protected:
  const std::string family = "pipeline_event_driven_sub_buffers_short";
  const std::string victim = family + "_x3";
  const std::string six = concat("clvet run ", icd(), ' ', family, " --elements 64 --output out ");
};

TEST_F(NeverFalseBlame, MistypedBuildOptionIsRefused) {
  expect_outcome(six + "--build-options=-cl-opt-disabel", 2, "--build-options '-cl-opt-disabel'");
  EXPECT_FALSE(exists("out/results.jsonl"));
}

TEST_F(NeverFalseBlame, UsersLanguageSkipsWhatItLacksAndYieldsToACasesOwn) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with pipes";
  const Recorded old = run("pipe_readwrite_int_x1 prefetch_int_x1 --build-options=-cl-std=CL1.2", "", "intel");
  EXPECT_EQ(old.results.at("pipe_readwrite_int_x1").message,
            "needs OpenCL C 2.0, and --build-options asks for 1.2");
  EXPECT_EQ(old.results.at("prefetch_int_x1").status, Status::pass);
  EXPECT_THAT(run("ndrange_uniform_required_by_language --build-options=-cl-std=CL3.0", "", "intel").output,
              HasSubstr("OK: 1 passed"));
}

TEST_F(NeverFalseBlame, ReadThatDeliversNothingIsNoWriteOutOfBounds) {
  const Result result = run("barrier_loop_for_optimised", "read_nothing").results.at("barrier_loop_for_optimised");
  EXPECT_EQ(result.diagnosis->cause.symptom, Symptom::wrong_data);
  EXPECT_THAT(result.message, HasSubstr("delivered nothing"));
}

TEST_F(NeverFalseBlame, KilledWorkerIsAnErrorThatAResumeRunsAgain) {
  const Recorded killed =
      recorded(shell(layered("kill_worker=short3*") + six + "--resume --write-baseline known.txt"));
  EXPECT_EQ(killed.troubles(), (Troubles{{victim, "error"}}));
  EXPECT_EQ(killed.results.at(victim).diagnosis->rule.id, "");
  EXPECT_THAT(contents("known.txt"), Not(HasSubstr(victim)));
  expect_outcome(six + "--resume", 0, "OK: 6 passed");
  expect_outcome("clvet report out", 0, "OK: 6 passed");
}

TEST_F(NeverFalseBlame, SuspendedRunDoesNotTimeOut) {
  // The cases wait for the host, so each suspension falls inside one.
  expect_outcome(concat("clvet run ", icd(), R"sh( queue_in_order_copy --repeat 40 --timeout 3 & run=$!
      until pgrep -P $run >/dev/null; do sleep 0.01; done; sleep 0.7
      all="$run $(pgrep -P $run)"; kill -STOP $all; sleep 7; kill -CONT $all; wait $run)sh"),
                 0, "1 passed");
}

TEST_F(NeverFalseBlame, NoRuleIsBlamedUnlessATrivialKernelRuns) {
  for (const char* behaviour : {"compiler_error=kernel", "crash=(", "refuse=("}) {
    const Recorded outcome = recorded(shell(layered(behaviour) + six + "--overwrite --write-baseline known.txt"));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.output, HasSubstr("even a trivial kernel fails"));
    EXPECT_THAT(outcome.troubles(), ::testing::IsEmpty()) << behaviour;
    EXPECT_FALSE(exists("known.txt"));
  }
}

TEST_F(NeverFalseBlame, LackOfResourcesCitesNoOtherRule) {
  const Result result = run(victim, "exhaust_device").results.at(victim);
  EXPECT_EQ(result.diagnosis->rule.id, "general.resources");
  EXPECT_THAT(result.message, HasSubstr("CL_OUT_OF_RESOURCES, which it may do"));
}

TEST_F(NeverFalseBlame, IntermittentFailureIsNotPutDownToItsBatch) {
  const Recorded outcome = recorded(shell(layered("refuse_once=short3*") + six + "--write-baseline known.txt"));
  const Result& result = outcome.results.at(victim);
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_TRUE(result.diagnosis->is_intermittent);
  EXPECT_THAT(result.diagnosis->batch, ::testing::IsEmpty());
  EXPECT_THAT(contents("out/repro/" + victim + "/README.md"), Not(HasSubstr("batch")));
  EXPECT_THAT(outcome.output, ::testing::ContainsRegex("failed only sometimes.*\n  " + victim));
}

TEST_F(NeverFalseBlame, AdvisoryTestsOwnKernelMustBuild) {
  const std::string name = "pipeline_event_driven_shared_buffer_int_x1";
  EXPECT_EQ(run(name, "compiler_error").troubles(), (Troubles{{name, "fail"}}));
}

}  // namespace
}  // namespace clvet::internal
