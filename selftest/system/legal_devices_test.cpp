// A device is not blamed for what it need not have, nor hidden by one bad answer.

#include "harness/cl/api.hpp"
#include "harness/gate/verdict.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class OddDevice : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with every 2.0 feature";
  }
};

class WithoutOpenClC : public OddDevice, public ::testing::WithParamInterface<const char*> {};

TEST_P(WithoutOpenClC, KernelsAreSkippedAndTheHostCallsTested) {
  const Recorded outcome =
      run("--tier quick --timeout 30 --shrink-time 0", concat("disguise=", GetParam()), "intel");
  ASSERT_TRUE(outcome.complete) << outcome.output;
  const Baseline known(CLVET_SOURCE_DIR "/scripts/baselines/intel.txt");
  for (const auto& [name, result] : outcome.results) {
    EXPECT_THAT(result.output, Not(HasSubstr("disguise:"))) << name;
    EXPECT_TRUE(result.status <= Status::warn || judge(result.status, known.find(name), {}) == Verdict::known)
        << name << ": " << result.message;
  }
  EXPECT_THAT(outcome.results.at("language_default").message, HasSubstr("needs an online compiler"));
  EXPECT_EQ(outcome.results.at("version_strings").status, Status::pass);
}

INSTANTIATE_TEST_SUITE_P(As, WithoutOpenClC, ::testing::Values("no_compiler", "il_only", "custom", "custom_2.0"));

TEST_F(OddDevice, CannotDenyTheCompilerThatItsProfileDemands) {
  const Recorded outcome =
      run("version_requires_1_2 language_default", concat("answer=", CL_DEVICE_COMPILER_AVAILABLE, ":0"), "intel");
  EXPECT_EQ(outcome.troubles(), (Troubles{{"version_requires_1_2", "fail"}}));
  EXPECT_EQ(outcome.results.at("language_default").status, Status::pass);
}

TEST_F(OddDevice, IsTestedDespiteARefusedQueryWhichACaseReports) {
  for (const auto& [query, name] : std::map<cl_device_info, std::string>{
           {CL_DEVICE_NAME, "version_answers_name"},
           {CL_DEVICE_PLATFORM, "version_answers_platform"},
           {CL_DEVICE_VERSION, "version_answers_version"},
           {CL_DRIVER_VERSION, "version_answers_driver_version"},
           {CL_DEVICE_TYPE, "version_answers_type"},
           {CL_DEVICE_PROFILE, "version_answers_profile"},
           {CL_DEVICE_ENDIAN_LITTLE, "version_answers_endian_little"},
           {CL_DEVICE_EXTENSIONS, "version_answers_extensions"},
           {CL_DEVICE_OPENCL_C_FEATURES, "version_answers_opencl_c_features"},
           {CL_DEVICE_LOCAL_MEM_SIZE, "version_limit_local_mem_size"},
           {CL_DEVICE_MAX_MEM_ALLOC_SIZE, "version_limit_max_mem_alloc_size"},
           {CL_DEVICE_MAX_WORK_ITEM_SIZES, "version_limit_max_work_item_sizes"}}) {
    const Recorded outcome =
        run(name + " caps_works_pipes --shrink-time 0", concat("refuse_query=", query), "intel");
    EXPECT_EQ(outcome.troubles(), (Troubles{{name, "fail"}})) << outcome.output;
    EXPECT_EQ(outcome.results.at("caps_works_pipes").status, Status::pass) << name;
  }
}

TEST_F(OddDevice, OfVersion3_1GetsOpenClC3_1IfItListsIt) {
  const std::string command =
      "clvet run " + icd("intel") + " caps_works_pipes --dump source && cat source/caps_works_pipes.cl";
  expect_outcome(command, 0, "-cl-std=CL3.1");
  expect_outcome(layered("lacks_opencl_c_3_1") + command, 0, "-cl-std=CL3.0");
}

TEST_F(OddDevice, IsNotFailedForTheUsersLanguageOption) {
  for (const std::string version : {"1.2", "2.0", "3.0"}) {
    const Recorded outcome =
        run("language_default language_option_1_2 language_macro_pipes language_macro_int64 "
            "language_macro_khr_subgroups --build-options=-cl-std=CL" +
                version,
            "", "intel");
    EXPECT_EQ(outcome.results.size(), 5);
    EXPECT_EQ(outcome.troubles(), Troubles{}) << outcome.output;
  }
}

}  // namespace
}  // namespace clvet::internal
