// A driver that misbehaves costs the case at hand, and nothing else.

#include <set>
#include <sstream>

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Survival : public CommandTest {
 protected:
  static constexpr const char* family = "pipeline_event_driven_sub_buffers_short";
  const std::string victim = concat(family, "_x3");

  /// Runs six cases in one batch, with a behaviour aimed at the third.
  Recorded run_with(const std::string& behaviour, const std::string& options = "") const {
    return run(concat(family, " --elements 64 ", options), behaviour + "=short3*");
  }

  void expect_only_victim(const Recorded& outcome, const std::string& status, const std::string& message) const {
    EXPECT_EQ(outcome.exit_code, 1) << outcome.output;
    EXPECT_TRUE(outcome.complete);
    EXPECT_EQ(outcome.results.size(), 6);
    ASSERT_EQ(outcome.troubles(), (Troubles{{victim, status}})) << outcome.output;
    EXPECT_THAT(outcome.results.at(victim).message, HasSubstr(message));
  }

  /// Starts a run in which the third case hangs, sends a signal once two have finished, and counts survivors.
  Recorded signalled(const std::string& signal) const {
    const std::string script = R"sh(
      until [ "$(grep -sc '"status"' out/results.jsonl)" = 2 ]; do sleep 0.05; done
      workers=$(pgrep -P $!)
      kill -$signal $!; wait $!; code=$?
      for attempt in $(seq 100); do ps -o stat= -p $workers | grep -qv Z || break; sleep 0.05; done
      echo "workers: $(wc -w <<<"$workers"), left: $(ps -o stat= -p $workers | grep -cv Z)"; exit $code)sh";
    return recorded(shell(concat("set -m; signal=", signal, '\n', layered("hang=short3*"), "clvet run ", icd(),
                                 " --output out --elements 64 ", family, " &", script)));
  }
};

TEST_F(Survival, Crash) {
  const Recorded outcome = run_with("crash");
  expect_only_victim(outcome, "crash", "signal 11");
  EXPECT_THAT(split(outcome.results.at(victim).diagnosis->trace, '\n').back(), HasSubstr("clEnqueueNDRangeKernel"));
  EXPECT_THAT(outcome.results.at(victim).diagnosis->source, HasSubstr("global const short3* in"));
}

TEST_F(Survival, Hang) { expect_only_victim(run_with("hang", "--timeout 5"), "timeout", "within 5 s"); }

TEST_F(Survival, ExitWithSuccess) { expect_only_victim(run_with("exit"), "crash", "exited with status 0"); }

TEST_F(Survival, RefusedCall) {
  expect_only_victim(run_with("refuse"), "fail", "clEnqueueNDRangeKernel returned CL_INVALID_OPERATION");
}

TEST_F(Survival, HostOutOfMemoryIsNotTheDriversFault) {
  expect_only_victim(run_with("exhaust_host"), "error", "CL_OUT_OF_HOST_MEMORY");
}

TEST_F(Survival, CompilerCrash) { expect_only_victim(run_with("compiler_crash"), "crash", "while building"); }

TEST_F(Survival, CompilerHang) {
  const Recorded outcome =
      run(concat("--timeout 3 --elements 64 ", victim, ' ', family, "_x4"), "compiler_hang=short3*");
  EXPECT_EQ(outcome.troubles(), (Troubles{{victim, "timeout"}}));
  EXPECT_EQ(outcome.results.size(), 2);
}

TEST_F(Survival, CompilerError) {
  const Recorded outcome = run_with("compiler_error");
  expect_only_victim(outcome, "fail", "CL_BUILD_PROGRAM_FAILURE");
  EXPECT_THAT(outcome.results.at(victim).diagnosis->details, HasSubstr("planted"));
}

TEST_F(Survival, BinaryJunkStaysWithItsCase) {
  const Recorded outcome = run_with("junk");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.output, Not(HasSubstr("forged")));
  ASSERT_EQ(outcome.results.size(), 6);
  for (const auto& [name, result] : outcome.results) {
    EXPECT_EQ(result.status, Status::pass);
    EXPECT_EQ(result.output.find("forged") != std::string::npos, name == victim) << name;
    EXPECT_LT(result.output.size(), 64'000);
  }
}

TEST_F(Survival, JunkOfAFailureIsPrintedAsText) {
  const Recorded outcome = run(victim, "crash=short3*;junk=short3*");
  EXPECT_THAT(outcome.output, HasSubstr("\\x1b[2J"));
  EXPECT_EQ(outcome.output, printable(outcome.output));
}

TEST_F(Survival, AdvisoryCaseOnlyWarnsEvenByCrashing) {
  const std::string name = "pipeline_event_driven_shared_buffer_int_x1";
  const Recorded outcome = run(name, "crash");
  EXPECT_EQ(outcome.troubles(), (Troubles{{name, "warn"}}));
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(run(name + " --strict", "crash").exit_code, 1);
}

TEST_F(Survival, FailureThatNeedsItsBatchStaysAndReplays) {
  // Only kernels in a batch have such a prefix.
  for (const std::string behaviour : {"compiler_crash=void c5_", "crash=void c2_"}) {
    const Recorded outcome = run(concat(family, " --elements 64"), behaviour);
    ASSERT_EQ(outcome.troubles().size(), 1) << outcome.output;
    const Result& result = outcome.results.at(outcome.troubles().begin()->first);
    EXPECT_EQ(result.status, Status::crash);
    EXPECT_EQ(result.diagnosis->batch.size(), 6);
    EXPECT_THAT(contents("out/repro/" + result.name + "/README.md"), HasSubstr("only among the rest of its batch"));
    EXPECT_EQ(shell(layered(behaviour) + result.diagnosis->replay).exit_code, 1);
    EXPECT_EQ(shell(result.diagnosis->replay).exit_code, 0);
  }
}

TEST_F(Survival, IntermittentFailureIsAFailure) {
  const Recorded outcome = run("barrier_flood_fill_1d --repeat 3", "refuse_second");
  const Result& result = outcome.results.at("barrier_flood_fill_1d");
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_THAT(outcome.output, HasSubstr("in 1 of 3 runs"));
}

TEST_F(Survival, LostDeviceEndsTheRun) {
  const Recorded outcome = run(family, "lose_device=lost");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_FALSE(outcome.complete);
  EXPECT_EQ(outcome.results.size(), 1);
  EXPECT_THAT(outcome.output, HasSubstr("cannot be opened: clCreateContext returned CL_DEVICE_NOT_AVAILABLE"));
}

TEST_F(Survival, DeviceThatOpensButNoLongerWorksEndsTheRun) {
  const Recorded outcome = run("prefetch --jobs 1", "wedge=char4*", "oclgrind");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_LT(outcome.results.size(), 20);
  EXPECT_THAT(outcome.output, HasSubstr("The device is lost: prefetch_char_x3 passed earlier"));
  // As many failures in a row, on a device that still works.
  EXPECT_TRUE(run("prefetch --jobs 1", "refuse=short", "oclgrind").complete);
}

TEST_F(Survival, SignalLeavesNoWorkerAndKeepsResults) {
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"TERM", 143}, {"KILL", 137}}) {
    shell("rm -rf out");
    const Recorded outcome = signalled(signal);
    EXPECT_EQ(outcome.exit_code, code);
    EXPECT_THAT(outcome.output, HasSubstr("workers: 1, left: 0"));
    EXPECT_EQ(outcome.results.size(), 2);
    EXPECT_FALSE(outcome.complete);
  }
}

class Releases : public CommandTest {
 protected:
  void expect_balanced(const std::string& arguments, const std::string& fault, const std::string& driver = "pocl") {
    shell("rm -f ledger");
    const Recorded outcome = run(arguments, fault + "ledger=ledger", driver);
    ASSERT_TRUE(outcome.complete) << outcome.output;
    EXPECT_TRUE(fault.empty() || outcome.exit_code == 1) << fault;
    std::map<std::string, int> references;
    std::set<std::string> processes;
    std::set<std::string> ended;
    size_t events = 0;
    std::istringstream lines(contents("ledger"));
    int change = 0;
    for (std::string process, kind, address; lines >> process >> change >> kind >> address;) {
      processes.insert(process);
      if (kind == "exit") ended.insert(process);
      references[concat(process, ' ', kind, ' ', address)] += change;
      events += kind == "event" ? 1 : 0;
    }
    // A process that the driver took down had no chance to release anything.
    std::erase_if(references, [&](const auto& entry) {
      return entry.second == 0 || !ended.contains(split(entry.first, ' ')[0]);
    });
    EXPECT_TRUE(fault.empty() || processes == ended) << fault;
    EXPECT_THAT(references, ::testing::IsEmpty()) << fault;
    EXPECT_GT(events, 0);
  }
};

class ReleasesFull : public Releases {};

TEST_F(ReleasesFull, EverythingInTheQuickTier) {
  // The baseline keeps known failures from being looked into at length. The case that is left out makes an
  // undefined release on purpose, and only warns.
  expect_balanced("--tier quick --timeout 20 --exclude program_memory_destructor_in_held --baseline " +
                      in_source_tree("scripts/baselines"),
                  "", is_installed("intel") ? "intel" : "pocl");
}

TEST_F(Releases, EverythingOnFailurePaths) {
  for (const char* fault : {"refuse_second;", "replace=^ key=>| key;", "compiler_error=short3*;"}) {
    expect_balanced("pipeline_event_driven_sub_buffers_short --elements 64", fault);
  }
}

}  // namespace
}  // namespace clvet::internal
