// A case that passes on a real driver fails once a fault is planted there, and not merely to build.

#include "selftest/system/command.hpp"

namespace clvet {
namespace {

struct Planted {
  const char* fault;
  const char* driver;
  const char* caught_by;
  /// The behaviour that the fault is a variation of.
  const char* sound = "";
};

std::ostream& operator<<(std::ostream& out, const Planted& planted) { return out << planted.caught_by; }

class Faults : public CommandTest, public ::testing::WithParamInterface<Planted> {};

TEST_P(Faults, AreCaught) {
  const Planted& planted = GetParam();
  if (!is_installed(planted.driver)) GTEST_SKIP() << "needs " << planted.driver;
  ASSERT_EQ(run(planted.caught_by, planted.sound, planted.driver).results.at(planted.caught_by).status,
            Status::pass);
  const Recorded outcome = run(planted.caught_by, planted.fault, planted.driver);
  EXPECT_EQ(outcome.troubles(), (Troubles{{planted.caught_by, "fail"}}));
  EXPECT_THAT(outcome.output, Not(HasSubstr("CL_BUILD_PROGRAM_FAILURE")));
}

INSTANTIATE_TEST_SUITE_P(
    Layer, Faults,
    ::testing::ValuesIn(std::vector<Planted>{
        {"copy_one_too_many", "pocl", "async_copy_local_to_global_short_x3", "supply_copies"},
        {"stride_of_8_bits", "pocl", "async_strided_copy_global_to_local_int_x1", "supply_copies"},
        {"copy_skips_fourth_lane", "pocl", "async_fourth_lane_gather_float_x3", "supply_copies"},
        {"copy_2d_ignores_local_offset", "pocl", "async_copy_2d_global_to_local", "supply_copies"},
        {"copy_3d_packs_planes", "pocl", "async_copy_3d_local_to_global", "supply_copies"},
        {"wait_ignores_lists", "pocl", "async_events_list_global_to_local_int_x1", "supply_copies"},
        {"copy_fence_does_nothing", "pocl", "async_fence_local_write_read_one_flag_int_x1", "supply_copies"},
        {"sub_group_reserves_one_more", "intel", "pipe_subgroup_readwrite_int_x1", "supply_sub_group_pipes"},
        {"sub_group_reserves_one_more", "intel", "pipe_full_subgroup", "supply_sub_group_pipes"},
        {"write_pipe_returns_one", "intel", "pipe_convenience_readwrite_int_x1"},
        {"pipe_counts_free_places", "intel", "pipe_query_functions_plain_int_x1"},
        {"global_barrier_does_nothing", "pocl", "barrier_write_read_global_int_x1"},
        {"kernel_drops_last_wait", "pocl", "queue_wait_across_queues_kernel_from"},
        {"copy_drops_last_wait", "pocl", "queue_long_wait_list_copy"},
        {"marker_drops_last_wait", "pocl", "queue_marker_relayed_read"},
        {"denies_pipes", "intel", "language_macro_pipes"}}),
    [](const auto& instance) { return concat(instance.param.fault, '_', instance.index); });

class Denial : public CommandTest {};

TEST_F(Denial, DoesNotTurnTestsIntoSkips) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with pipes";
  EXPECT_EQ(run("caps_works_pipes", "denies_pipes", "intel").results.at("caps_works_pipes").status, Status::pass);
}

}  // namespace
}  // namespace clvet
