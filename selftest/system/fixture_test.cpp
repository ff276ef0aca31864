// Kernel arguments, checks, counts and programs, through the cases of selftest/fixture_suite.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class FixtureSuite : public CommandTest {
 protected:
  Recorded run_fixture(const std::string& arguments, const std::string& fault = "",
                       const char* driver = "pocl") const {
    return recorded(
        shell(concat(layered(fault), "test_fixture --output out --overwrite ", icd(driver), ' ', arguments)));
  }
  void expect_passes(const std::string& arguments, const char* driver) const {
    const Recorded outcome = run_fixture(arguments, "", driver);
    EXPECT_TRUE(outcome.complete) << outcome.output;
    for (const auto& [name, result] : outcome.results)
      EXPECT_EQ(result.status, Status::pass) << name << result.message;
  }
  void expect_caught_and_reproduced(const std::string& name, const std::string& fault) const {
    ASSERT_EQ(run_fixture(name, fault).troubles(), (Troubles{{name, "fail"}}));
    const std::string replay =
        concat("cd out/repro/", name,
               " && cc -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=", in_source_tree(".drivers/pocl.icd"), ' ');
    expect_outcome(replay + layered(fault) + "./a.out", 1);
    expect_outcome(replay + "./a.out", 0);
  }
};

TEST_F(FixtureSuite, ArgumentsOfEveryKindArrive) {
  expect_passes("fixture_numbers fixture_cut_on_purpose fixture_by_value_struct fixture_by_value_short", "pocl");
  if (is_installed("intel")) expect_passes("fixture_by_value fixture_handles fixture_device_queue", "intel");
  expect_caught_and_reproduced("fixture_numbers", "replace=wide >> 32=>wide");
  expect_caught_and_reproduced("fixture_by_value_short_x3", "replace== value=>= value.zyx");
}

TEST_F(FixtureSuite, NumberThatWasCutIsNotTheDriversFault) {
  const Result result = run_fixture("fixture_cut_by_mistake").results.at("fixture_cut_by_mistake");
  EXPECT_EQ(result.status, Status::error);
  EXPECT_THAT(result.message, HasSubstr("argument 1 was cut to a uint"));
}

TEST_F(FixtureSuite, AllowedOutcomesAndBoundsAreExact) {
  expect_passes("fixture_one_of fixture_close", "pocl");
  expect_caught_and_reproduced("fixture_one_of", "replace=1, 2, 7=>1, 6, 7");
  expect_caught_and_reproduced("fixture_close_ulp", "replace=1 + 2 *=>1 + 3 *");
  expect_caught_and_reproduced("fixture_close_ulp", "replace=3 * 0x1p-24f=>4 * 0x1p-24f");
  expect_caught_and_reproduced("fixture_close_absolute", "replace=1 + 2 *=>1 - 3 *");
  expect_caught_and_reproduced("fixture_close_absolute", "replace=NAN=>1");
}

TEST_F(FixtureSuite, CountsAddUpAndEvidenceIsNeededToPass) {
  const Result twice = run_fixture("fixture_counts --repeat 2").results.at("fixture_counts");
  EXPECT_EQ(twice.status, Status::skip);
  EXPECT_EQ(twice.message, "no evidence: they never met");
  const Result often = run_fixture("fixture_counts --repeat 5").results.at("fixture_counts");
  EXPECT_EQ(often.status, Status::pass);
  EXPECT_EQ(often.counts.at("outcomes"), (std::map<std::string, uint64_t>{{"apart", 40}, {"met", 10}}));
}

TEST_F(FixtureSuite, RaceThatOtherWorkersMayHaveSpoiledIsTriedAgainAlone) {
  const std::string cases = "fixture_crowded fixture_by_value_int_x1 ";
  const Recorded shared = run_fixture(cases + "--jobs 2");
  EXPECT_EQ(shared.results.at("fixture_crowded").status, Status::pass);
  EXPECT_THAT(shared.output, HasSubstr("OK: 2 passed, 0 known to fail, 0 skipped"));
  std::filesystem::remove(path("tried"));
  EXPECT_TRUE(run_fixture(cases + "--jobs 1").results.at("fixture_crowded").lacks_overlap);
}

TEST_F(FixtureSuite, FreshProgramForgetsEarlierRuns) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with program-scope variables";
  expect_passes("fixture_fresh --repeat 3", "intel");
}

TEST_F(FixtureSuite, AnyExtensionCanBeNeededOrRequired) {
  EXPECT_EQ(run_fixture("fixture_lacking").results.at("fixture_lacking").message, "needs cl_acme_rockets");
  EXPECT_EQ(run_fixture("fixture_one_of --require CL_KHR_FP64 --require __opencl_c_int64").exit_code, 0);
  EXPECT_THAT(run_fixture("fixture_one_of --require cl_acme_rockets").output,
              HasSubstr("the device does not have cl_acme_rockets"));
}

TEST_F(FixtureSuite, ExecutablesRunWithALoaderOfOpenCL12) {
  EXPECT_EQ(shell("nm -D --undefined-only $(command -v clvet) | grep -c 'OPENCL_[23]'").output, "0\n");
}

}  // namespace
}  // namespace clvet::internal
