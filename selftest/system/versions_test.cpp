// Every suite runs on a device that presents itself as older or smaller, and asks nothing of it that it lacks.

#include "harness/gate/verdict.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Disguised : public CommandTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(Disguised, NothingAbortsAndOnlyTheRealDriversBugsShow) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with every 2.0 feature";
  const Recorded outcome = run("--tier quick --timeout 30 --baseline " + in_source_tree("scripts/baselines"),
                               concat("disguise=", GetParam()), "intel");
  ASSERT_TRUE(outcome.complete) << outcome.output;
  const Baseline known(CLVET_SOURCE_DIR "/scripts/baselines/intel.txt");
  std::map<std::string, size_t> passes;
  for (const auto& [name, result] : outcome.results) {
    EXPECT_THAT(result.output, Not(HasSubstr("disguise:"))) << name;
    passes[result.suite] += result.status == Status::pass ? 1 : 0;
    // The disguise cannot take features out of the real compiler, which rightly fails the cases that expect that.
    if (GetParam() == std::string("embedded") && name.ends_with("_absent_global_on_device")) {
      EXPECT_THAT(result.message, HasSubstr("expected CL_BUILD_PROGRAM_FAILURE")) << name;
      continue;
    }
    EXPECT_TRUE(result.status <= Status::warn || judge(result.status, known.find(name), {}) == Verdict::known)
        << name << ": " << result.message;
  }
  for (const char* suite : {"async_copy", "barriers", "pipelining", "versions"})
    EXPECT_GT(passes[suite], 0) << suite;
  if (GetParam()[0] == '1') {
    EXPECT_THAT(outcome.results.at("wg_barrier_write_read_no_scope_local").message, HasSubstr("needs OpenCL 2.0"));
  }
}

INSTANTIATE_TEST_SUITE_P(As, Disguised, ::testing::Values("embedded"));
INSTANTIATE_TEST_SUITE_P(Full, Disguised, ::testing::Values("1.1", "1.2", "2.0", "2.2"));

}  // namespace
}  // namespace clvet::internal
