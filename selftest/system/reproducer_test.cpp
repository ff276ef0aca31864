// A reproducer fails on the faulty driver, naming what is wrong, and passes on the sound one.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

struct Scenario {
  const char* name;
  const char* fault;
  const char* complaint;
  const char* driver = "pocl";
};

std::ostream& operator<<(std::ostream& out, const Scenario& scenario) { return out << scenario.fault; }

class Reproducer : public CommandTest {
 protected:
  Finished replay(const std::string& name, const std::string& driver, const std::string& fault = "",
                  const std::string& device = "") const {
    return shell(concat("cd out/repro/", name, " && cc -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=",
                        in_source_tree(".drivers/" + driver + ".icd"), ' ', layered(fault), "./a.out ", device));
  }
};

class Reproducing : public Reproducer, public ::testing::WithParamInterface<Scenario> {};

TEST_P(Reproducing, TellsTheFaultyDriverFromTheSound) {
  const Scenario& scenario = GetParam();
  if (!is_installed(scenario.driver)) GTEST_SKIP() << "needs " << scenario.driver;
  ASSERT_EQ(run(concat(scenario.name, " --timeout 3 --elements 100"), scenario.fault, scenario.driver).exit_code,
            1);
  const Finished faulty = replay(scenario.name, scenario.driver, scenario.fault);
  EXPECT_EQ(faulty.exit_code, 1);
  EXPECT_THAT(faulty.output, HasSubstr(scenario.complaint));
  const Finished sound = replay(scenario.name, scenario.driver);
  EXPECT_EQ(sound.exit_code, 0) << sound.output;
}

INSTANTIATE_TEST_SUITE_P(
    Planted, Reproducing,
    ::testing::ValuesIn(std::vector<Scenario>{
        {"async_copy_local_to_global_short_x3", "copy_one_too_many", "expected 0xa5"},
        {"barrier_flood_fill_1d", "crash", "the driver crashed"},
        {"barrier_flood_fill_1d", "hang", "the driver hung"},
        {"barrier_flood_fill_1d", "exit", "ended the process"},
        {"barrier_flood_fill_1d", "compiler_error", "planted"},
        {"barrier_flood_fill_1d", "refuse", "clEnqueueNDRangeKernel"},
        {"barrier_generated_5", "replace= * 3u=> * 5u", "out: byte", "oclgrind"},
        // The fault must leave the first kernel held, or the two would race.
        {"queue_wait_across_queues_kernel_from", "kernel_ignores_other_queues", "memory object"},
        {"pipe_convenience_readwrite_int_x3", "replace=read_pipe(packets, &data[id])=>0", "in any order", "intel"},
        {"queue_holds_copy", "copy_drops_second_of_three_waits", "event 2 of 3", "intel"},
        {"pipe_create_zero_capacity", "bad_pipe_size_is_a_bad_buffer_size", "clCreatePipe is -61", "intel"},
        {"language_macro_pipes", "denies_pipes", "own query", "intel"}}),
    [](const auto& instance) { return concat(instance.param.name, '_', instance.index); });

TEST_F(Reproducer, PassesOnADriverWhoseFlushBlocks) {
  // The device that fails is asked only what the simulator has too.
  ASSERT_EQ(run("queue_holds_copy", "copy_drops_second_of_three_waits;disguise=1.2").exit_code, 1);
  EXPECT_EQ(replay("queue_holds_copy", "oclgrind", "", "0").exit_code, 0);
}

TEST_F(Reproducer, CaseWithCallbacksGetsItsCallsInstead) {
  const std::string name = "event_callback_can_complete_user_event";
  run(name, "replace=out[id] = =>out[id] = 1 + ");
  EXPECT_FALSE(exists("out/repro/" + name + "/repro.c"));
  EXPECT_THAT(contents("out/repro/" + name + "/README.md"),
              ::testing::ContainsRegex("uses callbacks.*clSetEventCallback"));
}

TEST_F(Reproducer, LikeFailuresShareOne) {
  EXPECT_EQ(run("prefetch --tier quick", "refuse").troubles().size(), 10);
  EXPECT_EQ(shell("ls out/repro | wc -l").output, "1\n");
}

}  // namespace
}  // namespace clvet::internal
