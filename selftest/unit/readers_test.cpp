// Seeded properties of the files that clvet reads. --gtest_repeat=N --gtest_shuffle tries new seeds.

#include "harness/data/random.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/gate/baseline_update.hpp"
#include "harness/gate/name_list.hpp"
#include "harness/report/html/page.hpp"
#include "harness/report/junit.hpp"
#include "harness/result/merge.hpp"
#include "harness/suite/selection.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Readers : public CommandTest {
 protected:
  static constexpr int rounds = 150;

  RunReport any_report() {
    RunReport report{.header = {.device = {"Rocket [9], \"x\"", "Acme"}}, .is_complete = true};
    for (size_t i = random_.between(1, 12); i > 0; --i) {
      const auto status = static_cast<Status>(random_.below(static_cast<size_t>(Status::error)));
      Result result{"suite", "a", concat("a_", i, "_int_x", random_.pick({1, 3})), status, 0.5, "\"<\n\xc3\xa9"};
      if (status > Status::skip)
        result.diagnosis.edit().cause = {
            random_.pick({Symptom::wrong_data, Symptom::hang}), Phase::call, "", "", "", "", "id", Severity::crash};
      result.counts["outcomes"]["<a>"] = i;
      result.notes = {{"timeline", "kernel 0 5;upload 2 9"}, {"overlap", "some"}};
      report.cases.push_back({result, Verdict::fine});
    }
    report.header.cases = report.cases.size();
    return report;
  }

  std::string stored(const RunReport& report) const {
    ResultsWriter writer(path("run"), Earlier::overwrite);
    writer.begin(report.header);
    for (const Judged& judged : report.cases) writer.add(judged.result);
    writer.complete();
    return contents("run/results.jsonl");
  }

  std::string damaged(std::string text) {
    const std::vector<std::string> pieces{",",  "\n", "\r",    "\"",   "#",    "*", "[",    "{",
                                          "\\", "-1", "1e999", "null", "\xff", ":", {'\0'}, "_x"};
    for (size_t edits = random_.between(1, 3); edits > 0; --edits) {
      const std::string piece = random_.percent(70)
                                    ? random_.pick(pieces)
                                    : text.substr(random_.below(text.size() + 1), random_.below(40));
      text.replace(random_.below(text.size() + 1), random_.below(6), piece);
    }
    return text;
  }

  /// Damage may go unnoticed, but a refusal must name the file.
  void expect_read_or_refused(const std::string& text, const std::function<void()>& read) const {
    save("damaged", text);
    try {
      read();
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged")) << text;
    }
  }

  Random random_{
      static_cast<uint64_t>(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1)};
};

TEST_F(Readers, UpdatedBaselineExpectsItsRunAndIsThenStable) {
  save("known.txt", "# kept\na_1*,Crash,a bug\na_?_*,Pass\n");
  for (int round = 0; round < rounds; ++round) {
    const RunReport report = any_report();
    const Baseline before(path("known.txt"));
    const std::string text = updated_baseline(&before, report, {}).text;
    save("known.txt", text);
    const Baseline after = *Baseline::for_device(path("known.txt"), report.header.device);
    for (const Judged& judged : report.cases)
      ASSERT_FALSE(
          is_unexpected(judge(judged.result, after.find(judged.result.name), {.strict = true}, NameList())))
          << text;
    ASSERT_EQ(updated_baseline(&after, report, {}).text, text);
    ASSERT_THAT(text, HasSubstr("# kept\na_1*,Crash,a bug\n"));
  }
}

TEST_F(Readers, CutResultsGiveTheirWholeLinesAndAreNeverComplete) {
  const RunReport report = any_report();
  const std::string text = stored(report);
  for (size_t length = text.find('\n'); length + 1 < text.size(); length += random_.between(1, 9)) {
    save("cut", text.substr(0, length));
    const StoredRun run = read_results(path("cut"));
    ASSERT_FALSE(run.is_complete);
    ASSERT_EQ(std::ssize(run.results) + 1,
              std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(length) + 1, '\n'));
  }
  EXPECT_EQ(read_results(path("run")).results.back().message, report.cases.back().result.message);
}

TEST_F(Readers, DamagedResultsAreReadOrRefused) {
  for (int round = 0; round < rounds; ++round) {
    expect_read_or_refused(damaged(stored(any_report())), [&] {
      const MergedRun merged = merge_by_device({read_results(path("damaged"))}).at(0);
      RunReport report{merged.run.header};
      for (const Result& result : merged.run.results)
        report.cases.push_back({result, judge(result.status, nullptr, {})});
      std::string junit;
      write_junit({{&report}}, [&](std::string_view part) { junit += part; });
      for (const std::string& text : {html::page({{&report}}), junit}) EXPECT_EQ(text, printable(text));
    });
  }
}

TEST_F(Readers, DamagedBaselinesAndListsAreReadOrRefused) {
  for (int round = 0; round < rounds; ++round) {
    const RunReport report = any_report();
    expect_read_or_refused(damaged(updated_baseline(nullptr, report, {}).text), [&] {
      const Baseline baseline = *Baseline::for_device(path("damaged"), report.header.device);
      save("again", updated_baseline(&baseline, report, {}).text);
      EXPECT_NE(Baseline(path("again")).find(report.cases[0].result.name), nullptr);
    });
    expect_read_or_refused(damaged("^a_\\d+(_int|_long)?_x[13]$\n(.*)*z{2,3}\n"),
                           [&] { NameList::read({path("damaged")}).contains(std::string(60, 'a')); });
  }
}

TEST_F(Readers, ResultsWithLinesMissingOrOfANewerFormatAreRefused) {
  stored(any_report());
  expect_outcome("sed 2d run/results.jsonl >short; clvet report short", 2, "but the file has");
  expect_outcome("sed 's/\"format\":1/\"format\":2/' run/results.jsonl >new; clvet report new", 2,
                 "new:1: format 2 needs another version");
  expect_outcome("cat run/results.jsonl run/results.jsonl >two; clvet report two", 2, "a second run starts here");
}

TEST_F(Readers, FilesOverTheLimitsAreRefused) {
  stored(any_report());
  expect_outcome("truncate -s 2G huge; clvet report huge", 2, "over the limit of 1024 MiB");
  expect_outcome("clvet report run --baseline huge", 2, "over the limit of 64 MiB");
  expect_outcome("clvet report run --flakes huge", 2, "over the limit of 1 MiB");
}

TEST(Names, StartAsOnlyThoseOfTheirOwnSuiteDo) {
  for (const Case& each : all_cases()) {
    ASSERT_FALSE(belongs_to_another_suite(each.name, {std::string(each.suite)})) << each.name;
    ASSERT_TRUE(belongs_to_another_suite(each.name, {"private"})) << each.name;
  }
}

}  // namespace
}  // namespace clvet::internal
