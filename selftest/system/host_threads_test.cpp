// A case that fails on one of several host threads shows that thread's calls. Its reproducer has all threads.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class HostThreads : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs Intel's runtime";
  }

  void expect_reproducer(const std::string& name, const std::string& fault, const std::string& complaint) const {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1);
    EXPECT_THAT(contents("out/repro/" + name + "/repro.c"), HasSubstr("run_threads(4, "));
    const Finished faulty = replay(name, fault);
    EXPECT_EQ(faulty.exit_code, 1);
    EXPECT_THAT(faulty.output, HasSubstr(complaint));
    const Finished sound = replay(name);
    EXPECT_EQ(sound.exit_code, 0) << sound.output;
  }
};

class HostThreadsFull : public HostThreads {};

TEST_F(HostThreads, LastCallsAreThoseOfTheThreadThatFailed) {
  save("known.txt", "thread_*,Fail\n");
  const Recorded outcome =
      run("thread_shared_queue_in_order 'thread_own*' --baseline known.txt", "refuse", "intel");
  ASSERT_GE(outcome.troubles().size(), 2) << outcome.output;
  for (const auto& [name, status] : outcome.troubles()) {
    const std::vector<std::string> calls = split(outcome.results.at(name).diagnosis->trace, '\n');
    ASSERT_GT(calls.size(), 1) << name;
    EXPECT_THAT(calls.back(), HasSubstr("clEnqueueNDRangeKernel(")) << name;
    const std::string tag = calls.back().substr(0, calls.back().find("*/"));
    for (const std::string& call : calls) EXPECT_TRUE(call.starts_with(tag) || !call.starts_with("/*")) << call;
  }
}

TEST_F(HostThreadsFull, WrongDataIsReplayed) {
  expect_reproducer("thread_shared_queue_in_order", "replace=in[id] * 5=>in[id] * 7", "after ");
}

TEST_F(HostThreadsFull, CrashThatCutsTheOtherThreadsShortIsReplayed) {
  expect_reproducer("thread_shared_queue_in_order", "crash", "the driver crashed");
}

TEST_F(HostThreadsFull, GraphShrinksToOneCommandOnOneThread) {
  const Recorded outcome = run("generated_commands_15", "copy_from_sub_buffer_to_image_loses_its_offset", "intel");
  ASSERT_EQ(outcome.exit_code, 1);
  const std::string source = shell("cat out/repro/*/kernel.cl").output;
  EXPECT_THAT(source, HasSubstr("// 0: copy sub-buffer"));
  EXPECT_THAT(source, Not(HasSubstr("// 1:")));
  EXPECT_THAT(source, Not(HasSubstr("host threads")));
}

}  // namespace
}  // namespace clvet::internal
