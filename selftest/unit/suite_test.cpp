#include <gmock/gmock.h>

#include <set>

#include "harness/clvet.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/run/batches.hpp"

namespace clvet::internal {
namespace {

std::vector<std::string> names(const Selection& selection) {
  std::vector<std::string> found;
  for (const Case* each : select_cases(selection)) found.push_back(each->name);
  return found;
}

TEST(Declarations, HaveUniquePlainNamesAndRealRules) {
  std::set<std::string> seen;
  std::map<std::string, const TestInfo*> tests;
  for (const Case& each : all_cases()) {
    EXPECT_TRUE(seen.insert(each.name).second) << each.name;
    EXPECT_EQ(each.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"), std::string::npos) << each.name;
    EXPECT_EQ(tests.emplace(each.test, each.info).first->second, each.info) << each.test;
    EXPECT_TRUE(each.info->summary.ends_with('.')) << each.test;
    for (const std::string_view rule : each.info->rules) EXPECT_NO_THROW(rule_named(rule)) << each.test;
  }
  // A replay command names a case, which must then not select a larger test.
  for (const Case& each : all_cases())
    EXPECT_TRUE(each.name == each.test || !tests.contains(each.name)) << each.name;
}

TEST(Declarations, CoverEveryRule) {
  for (const Rule& rule : all_rules())
    EXPECT_NE(tests_of_rule(rule.id).empty() && !general_rule::is_one(rule.id), rule.untestable.empty()) << rule.id;
}

TEST(Selecting, ByLeadingWordsGlobOrExactName) {
  EXPECT_EQ(names({{"pipe_readwrite_int"}}).size(), 6);
  EXPECT_EQ(names({{" Pipe_ReadWrite_int_x1 "}}), std::vector<std::string>{"pipe_readwrite_int_x1"});
  EXPECT_EQ(names({{"pipe_readwrite_*_x3"}}).size(), 11);
  EXPECT_EQ(names({{"pipe_readwrite_int", "pipe_readwrite_int_x?"}, {"*_x16"}}).size(), 5);
  EXPECT_EQ(names({{"queue_in_order_copy"}}).size(), 1);
  EXPECT_THROW(names({{"pipe_readwrite_in"}}), UsageError);
}

TEST(Selecting, TiersNestAndYieldToAFullName) {
  EXPECT_THAT(names({{"pipe_readwrite_int"}, {}, Tier::quick}), ::testing::ElementsAre("pipe_readwrite_int_x1"));
  EXPECT_EQ(names({{"pipe_readwrite_int_x8"}, {}, Tier::quick}).size(), 1);
  EXPECT_EQ(names({.tier = Tier::deep}).size(), all_cases().size());
}

TEST(Batches, HoldEachCaseOnceAndReplayAsThemselves) {
  const Cases cases = select_cases({});
  std::multiset<const Case*> planned;
  for (const Cases& batch : plan_batches(cases)) {
    planned.insert(batch.begin(), batch.end());
    EXPECT_EQ(plan_batches(batch), std::vector<Cases>{batch});
  }
  EXPECT_TRUE(planned == std::multiset<const Case*>(cases.begin(), cases.end()));
}

TEST(Batches, ThoseBuiltAloneStartFirstAndIsolatedOnesLast) {
  std::string order;
  for (const Cases& batch : plan_batches(select_cases({}))) {
    const Build& build = batch[0]->traits.build;
    const std::string kind = build.isolated ? "isolated " : build.alone ? "alone " : "shared ";
    if (!order.ends_with(kind)) order += kind;
  }
  EXPECT_EQ(order, "alone shared isolated ");
}

TEST(Ranges, OnlyTheLastGroupOfADimensionIsSmaller) {
  const std::vector<Group> groups = Range{{218, 5}, {128, 2}}.groups();
  ASSERT_EQ(groups.size(), 6);
  EXPECT_EQ(groups[0].items(), 256);
  EXPECT_EQ(groups[1].items(), 180);
  EXPECT_EQ(groups[5].items(), 90);
}

TEST(Ranges, FitTheKernelsLimits) {
  const KernelLimits limits{64, {1024, 1024, 4}, 1024};
  EXPECT_EQ(limits.fit({8, 2, 8}), (Extent{8, 2, 4}));
  EXPECT_EQ(limits.fit({16, 16}), (Extent{8, 8}));
  EXPECT_EQ(limits.fit({64}, 128), Extent{8});
  EXPECT_THROW(limits.fit({1}, 2048), Unsupported);
}

TEST(Manual, ShowsTheExampleThatIsCompiled) {
  const auto text_of = [](const char* path) {
    return read_file(std::filesystem::path(CLVET_SOURCE_DIR) / path, size_t{1} << 20);
  };
  EXPECT_NE(text_of("docs/writing-tests.md").find(text_of("examples/private_suite/reverse.cpp")),
            std::string::npos);
}

TEST(Registry, WorkerFindsEachListedCaseWithoutTheList) {
  for (const Case& each : all_cases()) {
    const std::optional<Case> made = make_case_named(each.name);
    ASSERT_TRUE(made && made->info == each.info && made->name == each.name) << each.name;
  }
  EXPECT_FALSE(make_case_named("barrier_nonesuch"));
}

}  // namespace
}  // namespace clvet::internal
