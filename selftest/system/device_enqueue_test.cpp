// The suite's aliases, its model of trees, its reproducers, and what a driver that misbehaves costs.

#include <set>

#include "harness/suite/registry.hpp"
#include "harness/suite/selection.hpp"
#include "selftest/system/command.hpp"
#include "test_device_enqueue/generated/tree.hpp"

namespace clvet::internal {
namespace {

namespace trees = device_enqueue;

TEST(DeviceEnqueueNames, EachOfTheCtsSelectsCasesOfTheSuite) {
  for (const char* name : {"device_info", "device_queue", "execute_block", "enqueue_block", "enqueue_nested_blocks",
                           "enqueue_wg_size", "enqueue_flags", "enqueue_multi_queue", "enqueue_ndrange",
                           "enqueue_profiling", "host_multi_queue", "host_queue_order"}) {
    for (const Case* each : select_cases({{name}})) EXPECT_EQ(each->suite, "device_enqueue") << name;
  }
  EXPECT_EQ(select_cases({{"execute_block", "device_info"}, {"device_info"}}), select_cases({{"block_call"}}));
}

TEST(DeviceEnqueueTrees, AKernelReadsOnlyWhatFlagsAndEventsPromise) {
  using enum trees::Flag;
  const trees::Tree tree{{.items = 3,
                          .launcher = 2,
                          .children = {{.number = 1, .children = {{.number = 2}}},
                                       {.number = 3, .flag = wait_work_group},
                                       {.number = 4, .flag = wait_kernel},
                                       {.number = 5, .is_marker = true, .waits = {1}},
                                       {.number = 6, .waits = {5}}}}};
  using Spans = std::vector<std::pair<size_t, size_t>>;
  std::map<size_t, Spans> read;
  for (const trees::Step& step : steps_of(tree)) {
    for (const trees::Reading& each : step.readings) read[step.kernel->number].emplace_back(each.first, each.items);
  }
  EXPECT_EQ(read, (std::map<size_t, Spans>{{3, {{2, 1}}}, {4, {{0, 3}}}, {6, {{8, 1}, {16, 1}}}}));
}

void expect_well_formed(const trees::Command& command) {
  EXPECT_LT(command.launcher, command.items);
  EXPECT_TRUE(!command.is_marker || command.is_held || !command.waits.empty());
  std::set<size_t> earlier;
  for (const trees::Command& child : command.children) {
    for (const size_t awaited : child.waits) EXPECT_TRUE(earlier.contains(awaited));
    earlier.insert(child.number);
    expect_well_formed(child);
  }
}

TEST(DeviceEnqueueTrees, StayWellFormedAsTheyShrinkToNothing) {
  for (size_t number = 0; number < 100; ++number) {
    Random random(number);
    trees::Tree tree = trees::random_tree(number);
    for (size_t edits = 0; tree.is_valid(); ++edits) {
      ASSERT_LT(edits, 1000);
      expect_well_formed(tree.root);
      const std::optional<trees::Tree> smaller = tree.candidate(random.below(40));
      tree = smaller ? *smaller : *tree.candidate(0);
    }
  }
}

class DeviceEnqueue : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }

  void expect_reproducer_to_tell(const std::string& name, const std::string& fault) const {
    const Finished faulty = replay(name, fault);
    EXPECT_EQ(faulty.exit_code, 1) << name;
    EXPECT_THAT(faulty.output, HasSubstr("expected")) << name;
    const Finished sound = replay(name);
    EXPECT_EQ(sound.exit_code, 0) << name << sound.output;
  }
};

TEST_F(DeviceEnqueue, ReproducersTellTheFaultyDriverFromTheSound) {
  for (const auto& [name, fault] : {std::pair{"enqueue_flood_plain", "full_device_queue_reports_success"},
                                    {"enqueue_profiling_before_start", "only_children_capture_times"},
                                    {"enqueue_ndrange_2d_local", "child_groups_are_one_row_high"}}) {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1) << name;
    expect_reproducer_to_tell(name, fault);
  }
}

TEST_F(DeviceEnqueue, ARefusalFailsAModestCaseAndSkipsAHeavyOne) {
  const Recorded outcome = run("enqueue_nested_blocks_2_deep_7_wide enqueue_nested_blocks_9_deep --jobs 1",
                               "refuse_device_launches", "intel");
  const Result& modest = outcome.results.at("enqueue_nested_blocks_2_deep_7_wide");
  EXPECT_EQ(modest.status, Status::fail);
  EXPECT_EQ(modest.diagnosis->rule.id, "general.resources");
  EXPECT_EQ(outcome.results.at("enqueue_nested_blocks_9_deep").status, Status::skip);
}

TEST_F(DeviceEnqueue, FullAFailingTreeShrinksToOneLaunch) {
  const std::string name = "enqueue_generated_0";
  const std::string fault = "child_offset_has_8_bits";
  const Result result = run(name, fault, "intel").results.at(name);
  const std::string& source = result.diagnosis->shrunk.source;
  ASSERT_THAT(source, HasSubstr("enqueue_kernel("));
  EXPECT_EQ(source.find("enqueue_kernel("), source.rfind("enqueue_kernel(")) << source;
  expect_reproducer_to_tell(name, fault);
}

TEST_F(DeviceEnqueue, FullAParentThatNeverFinishesCostsOneCase) {
  save("known.txt", "enqueue_event_order_one,Timeout\n");
  const Recorded outcome =
      run("enqueue_event_order_one enqueue_nested_blocks_9_deep --jobs 1 --timeout 10 --baseline known.txt",
          "parent_never_finishes_after_a_user_event", "intel");
  EXPECT_EQ(outcome.results.at("enqueue_event_order_one").status, Status::timeout);
  EXPECT_EQ(outcome.results.at("enqueue_nested_blocks_9_deep").status, Status::pass);
}

}  // namespace
}  // namespace clvet::internal
