// A check that could not have failed is no pass, and what a driver may do is no failure.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Fairness : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs Intel's runtime";
  }

  void expect_all(Status status, const std::string& cases, const std::string& behaviours,
                  const std::string& driver = "intel") const {
    const Recorded outcome = run(cases + " --overwrite --timeout 20", behaviours, driver);
    EXPECT_FALSE(outcome.results.empty()) << outcome.output;
    for (const auto& [name, result] : outcome.results)
      EXPECT_EQ(status_name(result.status), status_name(status)) << name << ": " << result.message;
  }
};

TEST_F(Fairness, WhatTheLoaderAnswersIsSkipped) {
  const std::string cases = "pipe_create_null_context pipe_info_of_other_null 'event_wait_errors_no_*'";
  expect_all(Status::skip, cases, "");
  expect_all(Status::pass, cases, "hide_loader");
}

TEST_F(Fairness, SlowFlushHidesNoFault) {
  expect_all(Status::pass, "queue_holds_copy queue_blocks_in_read", "slow_flush");
  expect_all(Status::fail, "queue_holds_copy", "slow_flush;copy_drops_second_of_three_waits");
  expect_all(Status::fail, "queue_blocks_in_read", "slow_flush;blocking_read_returns_while_it_waits");
}

TEST_F(Fairness, FlushThatWaitsLeavesNoEvidenceOfOrder) {
  expect_all(Status::skip,
             "queue_holds_copy event_status_read queue_wait_across_queues_read queue_blocks_in_finish_after_flush",
             "flush_waits");
}

TEST_F(Fairness, FlagThatNobodySeesIsNoEvidence) {
  expect_all(Status::skip, "barrier_publishes_to_other_groups",
             "replace=uint is_published = =>uint is_published = 0 * ");
}

TEST_F(Fairness, AnyListedCodeIsAccepted) {
  expect_all(Status::pass, "subbuffer_create device_partition_errors_too_many_units", "other_listed_codes");
  expect_all(Status::pass, "pipe_create_unsupported", "other_listed_codes", "pocl");
}

TEST_F(Fairness, LateCallbacksMayWaitForTheRelease) {
  expect_all(Status::pass, "'event_callback_on_*_set_late'", "late_callbacks_run_at_release");
}

TEST_F(Fairness, ContendedReservationsMayFail) {
  expect_all(Status::pass, "'pipe_readwrite_errors_*_item'", "contended_reservations_fail");
}

TEST_F(Fairness, UnmapsWaitForTheirMaps) {
  expect_all(Status::pass, "event_info_unmap event_status_unmap queue_holds_unmap 'profile_*_unmap'",
             "unmap_needs_a_completed_map");
}

TEST_F(Fairness, WhatNothingPromisesOnlyWarns) {
  expect_all(Status::warn, "'profile_*_marker'", "marker_has_no_times");
  expect_all(Status::warn, "map_contents_invalidate_use_host_ptr", "host_pointer_is_only_copied");
  expect_all(Status::warn, "event_failed_terminates_command", "terminated_command_is_complete", "pocl");
}

}  // namespace
}  // namespace clvet::internal
