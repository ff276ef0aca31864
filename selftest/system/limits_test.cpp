// A driver cannot escape a test by what it says of its limits.

#include "harness/cl/errors.hpp"
#include "harness/cl/minimums.hpp"
#include "harness/suite/range.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

TEST(Fitting, SkipsACaseThatShrankToGroupsOfOne) {
  const KernelLimits single{1, {1, 1, 1}, 1024};
  EXPECT_THROW(single.fit({64}), Unsupported);
  EXPECT_THROW(single.range_for({{4, 4}, {2, 2}}), Unsupported);
  EXPECT_EQ(single.fit({1, 1}), (Extent{1, 1}));
  EXPECT_EQ(single.largest({64}), Extent{1});

  const KernelLimits rows{64, {64, 1, 1}, 1024};
  EXPECT_THROW(rows.fit({64}, 1024), Unsupported);
  EXPECT_THROW(rows.range_for({.group = {4, 4}, .groups = {2, 2}, .uneven_dimensions = {1}}), Unsupported);
  EXPECT_EQ(rows.fit({4, 4}), (Extent{4, 1}));
}

TEST(Minimums, FollowVersionProfileAndType) {
  Device device{.type = CL_DEVICE_TYPE_GPU, .version = {1, 0}};
  EXPECT_EQ(least_allowed(device, CL_DEVICE_LOCAL_MEM_SIZE), 16384);
  device.version = {1, 2};
  EXPECT_EQ(least_allowed(device, CL_DEVICE_LOCAL_MEM_SIZE), 32768);
  EXPECT_EQ(least_allowed(device, CL_DEVICE_IMAGE2D_MAX_WIDTH), 0);
  device.features = {Feature::images};
  EXPECT_EQ(least_allowed(device, CL_DEVICE_IMAGE2D_MAX_WIDTH), 8192);
  device.version = {2, 0};
  EXPECT_EQ(least_allowed(device, CL_DEVICE_IMAGE2D_MAX_WIDTH), 16384);
  device.global_memory_bytes = cl_ulong{1} << 30;
  EXPECT_EQ(least_allowed(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE), 1 << 28);
  device.global_memory_bytes <<= 5;
  EXPECT_EQ(least_allowed(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE), 1 << 30);
  device.embedded_profile = true;
  EXPECT_EQ(least_allowed(device, CL_DEVICE_LOCAL_MEM_SIZE), 1024);
  device.type = CL_DEVICE_TYPE_CUSTOM | CL_DEVICE_TYPE_GPU;
  EXPECT_EQ(least_allowed(device, CL_DEVICE_LOCAL_MEM_SIZE), 1024);
  device.type = CL_DEVICE_TYPE_CUSTOM;
  EXPECT_EQ(least_allowed(device, CL_DEVICE_LOCAL_MEM_SIZE), 0);
}

class Limits : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with every 2.0 feature";
  }

  Result result_of(const std::string& name, const std::string& behaviours) const {
    return run(name + " --shrink-time 0", behaviours, "intel").results.at(name);
  }
  void expect_illegal(const std::string& name, const std::string& behaviours, const std::string& limit) const {
    const Result result = result_of(name, behaviours);
    EXPECT_EQ(result.status, Status::fail) << behaviours;
    EXPECT_EQ(result.diagnosis->rule.id, "limits.minimum") << behaviours;
    EXPECT_THAT(result.message, HasSubstr(limit));
  }
  static std::string answering(cl_device_info query, size_t value) { return concat("answer=", query, ':', value); }

  const std::string barrier_case = "wg_barrier_write_read_no_scope_local";
};

TEST_F(Limits, OneIllegalLimitIsOneCause) {
  const Recorded outcome =
      run("barrier_loop_for_optimised barrier_branch_if_optimised", "answer=0x1004:0", "intel");
  ASSERT_EQ(outcome.troubles().size(), 2);
  EXPECT_EQ(outcome.results.begin()->second.diagnosis->cause.id,
            outcome.results.rbegin()->second.diagnosis->cause.id);
}

TEST_F(Limits, BelowTheMinimumFailTheCasesThatWouldShrinkOrSkip) {
  for (const auto& query : {NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE), NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES),
                            NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), NAMED(CL_DEVICE_LOCAL_MEM_SIZE)}) {
    expect_illegal(barrier_case, answering(query.value, 0), query.text);
  }
  expect_illegal(barrier_case, "kernel_group_size=0", "CL_KERNEL_WORK_GROUP_SIZE");
  expect_illegal(barrier_case, "kernel_uses_more_local_memory_than_exists", "CL_KERNEL_LOCAL_MEM_SIZE");
  expect_illegal(barrier_case, concat("refuse_query=", CL_DEVICE_MAX_WORK_GROUP_SIZE), "CL_INVALID_VALUE");
  expect_illegal("async_copy_global_to_local_int_x1", answering(CL_DEVICE_LOCAL_MEM_SIZE, 64), "LOCAL_MEM_SIZE");
  expect_illegal("pipe_max_args", answering(CL_DEVICE_MAX_PARAMETER_SIZE, 8), "MAX_PARAMETER_SIZE");
}

TEST_F(Limits, BelowTheMinimumLeaveOtherCasesAlone) {
  EXPECT_EQ(result_of(barrier_case, answering(CL_DEVICE_LOCAL_MEM_SIZE, 32000)).status, Status::pass);
}

TEST_F(Limits, GroupsOfOneSkipBarriersButNotCopies) {
  EXPECT_EQ(result_of(barrier_case, "kernel_group_size=1").status, Status::skip);
  EXPECT_EQ(result_of("async_copy_global_to_local_int_x1", "kernel_group_size=1").status, Status::pass);
}

TEST_F(Limits, EachHasItsOwnCase) {
  std::string behaviours;
  for (const Minimum& minimum : minimum_table())
    behaviours += (behaviours.empty() ? "" : ";") + answering(minimum.query.value, 0);
  const Recorded outcome = run("version_limit --shrink-time 0", behaviours, "intel");
  EXPECT_EQ(outcome.results.size(), minimum_table().size());
  for (const auto& [name, result] : outcome.results) EXPECT_EQ(result.status, Status::fail) << name;
}

TEST_F(Limits, HaveReproducers) {
  for (const cl_device_info query : {CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_LOCAL_MEM_SIZE}) {
    result_of(barrier_case, answering(query, 0));
    const std::string replay = concat("cd out/repro/", barrier_case, " && cc -Werror repro.c -lOpenCL && ",
                                      "OCL_ICD_VENDORS=", in_source_tree(".drivers/intel.icd"), ' ');
    expect_outcome(replay + layered(answering(query, 0)) + "./a.out", 1, "CL_DEVICE_");
    expect_outcome(replay + "./a.out", 0);
  }
}

}  // namespace
}  // namespace clvet::internal
