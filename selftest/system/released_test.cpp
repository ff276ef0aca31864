// What was written against a release keeps working. See selftest/released/README.md.

#include "harness/data/hash.hpp"
#include "harness/data/text_file.hpp"
#include "harness/gate/baseline.hpp"
#include "harness/result/json.hpp"
#include "harness/result/results_file.hpp"
#include "harness/suite/kernel_source.hpp"
#include "harness/suite/registry.hpp"
#include "harness/suite/rules.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Released : public CommandTest {
 protected:
  const std::filesystem::path release = CLVET_SOURCE_DIR "/selftest/released/0.1";

  std::vector<std::vector<std::string>> rows_of(const char* name) const {
    std::vector<std::vector<std::string>> rows;
    for (const std::string& line : read_lines(release / name, size_t{1} << 24)) rows.push_back(split(line, ' '));
    return rows;
  }
  std::string word(const char* name) const { return shell_word((release / name).string()); }
};

TEST_F(Released, FilesAreUnedited) {
  expect_outcome("cd " + word("") + " && find . -type f | LC_ALL=C sort | xargs cat | sha256sum", 0,
                 "166c10c690b77ae5c2f6a4182261535cf7c340aff4c1f0979ff9ac588d3bab74");
}

TEST_F(Released, CasesKeepTheirNamesAndTiers) {
  std::map<std::string, Tier> tiers;
  for (const Case& each : all_cases()) tiers[each.name] = each.traits.tier;
  const std::map<std::string, Tier> named{
      {"quick", Tier::quick}, {"default", Tier::standard}, {"deep", Tier::deep}};
  for (const auto& row : rows_of("cases.txt")) {
    ASSERT_TRUE(tiers.contains(row.at(0))) << row[0];
    EXPECT_LE(tiers[row[0]], named.at(row.at(1))) << row[0];
  }
}

TEST_F(Released, RulesKeepTheirNames) {
  for (const auto& row : rows_of("rules.txt")) EXPECT_NO_THROW(rule_named(row.at(0))) << row[0];
}

TEST_F(Released, CommandsKeepTheirOptions) {
  for (const auto& row : rows_of("options.txt")) {
    std::string command = row.at(0);
    std::replace(command.begin(), command.end(), ':', ' ');
    const Finished help = shell(command + " --help");
    EXPECT_EQ(help.exit_code, 0) << command;
    for (size_t i = 1; i < row.size(); ++i)
      EXPECT_THAT(help.output, ::testing::ContainsRegex("\n *(-[a-z], *)?" + row[i] + "[ ,\n]")) << command;
  }
}

TEST_F(Released, NumberedCasesKeepTheirSource) {
  Device device{};
  device.extensions = {"cl_khr_fp64"};
  for (const auto& row : rows_of("numbered.txt")) {
    const Case* const numbered = find_case(row.at(0));
    ASSERT_NE(numbered, nullptr) << row[0];
    EXPECT_EQ(stable_hash(source_of(*numbered, device, "")), row.at(1)) << row[0];
  }
}

TEST_F(Released, PrivateSuiteBuildsAndPasses) {
  expect_outcome("test_released --tier quick " + icd(), 0, "example_reverse passed");
}

TEST_F(Released, ResultsOpenWhole) {
  const std::vector<std::string> lines = read_lines(release / "results/results.jsonl", size_t{1} << 24);
  const StoredRun run = read_results(release / "results");
  EXPECT_TRUE(run.is_complete);
  ASSERT_EQ(run.results.size(), lines.size() - 2);
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const Json now = (i == 0 ? Json(run.header) : Json(run.results[i - 1])).flatten();
    const Json then = Json::parse(lines[i]).flatten();
    for (const auto& member : then.items())
      EXPECT_EQ(now.value(member.key(), Json()), member.value()) << member.key();
  }
  const std::string report = "clvet report " + word("results") + " --overwrite --output out ";
  expect_outcome(report, 1, "NOT OK");
  expect_outcome(report + "--baseline " + word("results/written_baseline.txt"), 0, "known to fail");
  expect_outcome(report + "--baseline " + word("results/results.csv"), 0, "known to fail");
  expect_outcome("clvet diff out " + word("results"), 0, "0 regressions");
}

TEST_F(Released, BundledBaselinesKeepTheirMeaning) {
  const auto intel = Baseline::for_device(release / "baselines", {"Any", "Intel(R) OpenCL"});
  EXPECT_EQ(intel->find("pipe_wrap_around_plain_int_x1")->status, Status::timeout);
  EXPECT_EQ(intel->find("pipe_null_reserve_id")->note, "the compiler crashes on CLK_NULL_RESERVE_ID");
  EXPECT_EQ(intel->find("pipe_readwrite_int_x1"), nullptr);
}

}  // namespace
}  // namespace clvet::internal
