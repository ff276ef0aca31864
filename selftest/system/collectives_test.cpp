// The tests of collectives that no driver at hand passes pass once the layer supplies or mends what is missing, and
// their reproducers tell a faulty driver from a sound one.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Collectives : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with collectives";
  }

  void expect_all_pass(const std::string& selection, const std::string& behaviours) const {
    const Recorded outcome = run(selection, behaviours, "intel");
    ASSERT_TRUE(outcome.complete) << outcome.output;
    for (const auto& [name, result] : outcome.results)
      EXPECT_EQ(result.status, Status::pass) << name << ": " << result.message;
  }

  void expect_reproduced(const std::string& name, const std::string& fault, const std::string& complaint) const {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1);
    const Finished faulty = replay(name, fault);
    EXPECT_EQ(faulty.exit_code, 1);
    EXPECT_THAT(faulty.output, HasSubstr(complaint));
    const Finished sound = replay(name, "");
    EXPECT_EQ(sound.exit_code, 0) << sound.output;
  }
};

TEST_F(Collectives, UniformArithmeticPassesWhereItIsSupplied) {
  expect_all_pass("work_group_uniform_arithmetic_mul_float_x1", "supply_uniform_arithmetic");
}

TEST_F(Collectives, FullUniformArithmeticPassesWhereItIsSupplied) {
  expect_all_pass("work_group_uniform_arithmetic", "supply_uniform_arithmetic");
}

TEST_F(Collectives, PredicatesPassOnceTheyAreMadeBooleans) {
  expect_all_pass("work_group_all sub_group_non_uniform_arithmetic_logical_xor", "mend_predicates");
}

TEST_F(Collectives, QueriesPassOnceTheyAreMended) {
  expect_all_pass(
      "'sub_group_query_errors_*_input_*' sub_group_query_errors_short sub_group_count_limit "
      "sub_group_demanded_count",
      "mend_sub_group_query_arguments;mend_sub_group_count_limit;mend_demanded_sub_group_count");
}

TEST_F(Collectives, FullFalseClaimOfProgressFailsWithoutHanging) {
  EXPECT_EQ(run("sub_group_forward_progress", "claim_sub_group_progress", "intel").troubles(),
            (Troubles{{"sub_group_forward_progress_first_waits", "fail"}}));
}

TEST_F(Collectives, ReproducerShowsAWrongIdentity) {
  expect_reproduced("work_group_scan_exclusive_min_float_x1", "float_min_starts_from_the_largest_finite_value",
                    "work_group_scan_exclusive_min(x): byte 0 of result 0");
}

TEST_F(Collectives, ReproducerShowsAWrongElection) {
  expect_reproduced("sub_group_elect_divergent", "elect_picks_lane_0", "sub_group_elect() != 0");
}

TEST_F(Collectives, ReproducerShowsUnequalSubGroups) {
  expect_reproduced("sub_group_equal_sizes_1d", "short_sub_group_comes_first", "members, and the first has");
}

TEST_F(Collectives, ReproducerShowsRepeatedIds) {
  expect_reproduced("sub_group_equal_sizes_1d", "replace=get_sub_group_local_id()=>get_sub_group_local_id() / 2",
                    "bad or repeated id");
}

TEST_F(Collectives, ReproducerGivesNoVerdictOnOtherSubGroups) {
  const std::string name = "sub_group_elect_divergent";
  ASSERT_EQ(run(name, "elect_picks_lane_0", "intel").exit_code, 1);
  const Finished other = replay(name, "short_sub_group_comes_first");
  EXPECT_EQ(other.exit_code, 2);
  EXPECT_THAT(other.output, HasSubstr("other sub-groups"));
}

}  // namespace
}  // namespace clvet::internal
