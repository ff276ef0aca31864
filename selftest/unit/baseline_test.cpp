#include "harness/data/usage_error.hpp"
#include "harness/gate/verdict.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Baselines : public CommandTest {
 protected:
  Baseline parsed(const std::string& text) const {
    save("fails.txt", text);
    return Baseline(path("fails.txt"));
  }

  std::string refusal(const std::string& text) const {
    try {
      parsed(text);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(Baselines, ExactNameBeatsGlobAndPassBeatsFailure) {
  const Baseline baseline = parsed("a_*,Crash,one bug, with a comma\na_1,Pass\na_2?,Pass\na_21,Fail\n");
  EXPECT_EQ(baseline.find("a_0")->note, "one bug, with a comma");
  EXPECT_EQ(baseline.find("a_1")->status, Status::pass);
  EXPECT_EQ(baseline.find("a_20")->status, Status::pass);
  EXPECT_EQ(baseline.find("a_21")->status, Status::fail);
  EXPECT_EQ(baseline.find("b"), nullptr);
}

TEST_F(Baselines, ReadTheSameHoweverTheyWereSaved) {
  for (const char* text :
       {"\uFEFF# note\r\n\r\n A_1 , FAIL \r\n,,\r\n", "# note\ra_1,fail", "Name,Status,Note\na_1,Fail\n",
        "sep=;\ntest;result\n# a; b;;\n;;\na_1;Fail;0,25\n", "name\tstatus\na_1\t\tFail\ta, b\n", "a_1\t, Fail\n",
        "\ta_1,Fail,\n", "\"# a, b\",,\n\"a_1\",\"Fail\",\"\"\n"}) {
    EXPECT_EQ(parsed(text).find("a_1")->status, Status::fail) << text;
  }
}

TEST_F(Baselines, BadLineIsNamed) {
  EXPECT_THAT(refusal("a,Pass\r\n\r\nb,Fial\r\n"), HasSubstr("fails.txt:3: 'Fial' is not one of"));
  EXPECT_THAT(refusal("a Fail\n"), HasSubstr("fails.txt:1: expected name,Status"));
  EXPECT_THAT(refusal("a,Fail\n\uFEFF# b\n"), HasSubstr(":2: the line starts with a byte order mark"));
  EXPECT_THAT(refusal("a,Fail\nb,Status\n"), HasSubstr(":2: 'Status' is not one of"));
  EXPECT_THAT(refusal("a,Fail\na,Pass\n"), HasSubstr(":2: a is already Fail on line 1"));
  EXPECT_THAT(refusal(std::string("\xff\xfe"
                                  "a\0",
                                  4)),
              HasSubstr("UTF-16"));
}

TEST_F(Baselines, BelongToTheDeviceTheyName) {
  save("all/a.txt", "# platform: Acme\n# device: Rocket *\n");
  save("all/b.txt", "# device: Anvil [v2]\n");
  const DeviceIdentity rocket{"Rocket 9", "ACME"};
  EXPECT_EQ(Baseline::for_device(path("all"), rocket)->path().filename(), "a.txt");
  EXPECT_EQ(Baseline::for_device(path("all"), {"Anvil [v2]"})->path().filename(), "b.txt");
  EXPECT_FALSE(Baseline::for_device(path("all"), {"Rocket 9", "Other"}));
  EXPECT_THROW(Baseline::for_device(path("all/b.txt"), rocket), UsageError);
}

TEST_F(Baselines, ReadWhatDeqpRunnerWrites) {
  const Baseline baseline = parsed(
      "a,ExpectedFail\nb,Flake\nc,KnownFlake\nd,Missing\ne,UnexpectedImprovement(Pass)\n"
      "pipes/test_pipes@f,Fail\nprogram@execute@g,Fail\nspec@ext 1.0@some test,Crash\n");
  const auto verdict_on = [&](const char* name, Status status) { return judge(status, baseline.find(name), {}); };
  EXPECT_EQ(verdict_on("a", Status::fail), Verdict::known);
  EXPECT_EQ(verdict_on("a", Status::crash), Verdict::known);
  EXPECT_EQ(verdict_on("a", Status::timeout), Verdict::worse);
  for (const char* name : {"b", "c", "d", "e", "g"}) {
    EXPECT_EQ(verdict_on(name, Status::fail), Verdict::new_failure) << name;
    EXPECT_EQ(verdict_on(name, Status::pass), *name == 'd' ? Verdict::fixed : Verdict::fine) << name;
  }
  EXPECT_EQ(verdict_on("f", Status::fail), Verdict::known);
}

Verdict verdict(Status listed, Status actual, GatePolicy policy = {}, const std::string& pattern = "a") {
  const Expectation expected{pattern, listed};
  return judge(actual, &expected, policy);
}

TEST(Judging, ComparesWhatHappenedWithWhatWasListed) {
  using enum Status;
  EXPECT_EQ(judge(fail, nullptr, {}), Verdict::new_failure);
  EXPECT_EQ(judge(warn, nullptr, {}), Verdict::fine);
  EXPECT_EQ(judge(warn, nullptr, {.strict = true}), Verdict::new_failure);
  EXPECT_EQ(verdict(fail, fail), Verdict::known);
  EXPECT_EQ(verdict(crash, fail), Verdict::known);
  EXPECT_EQ(verdict(fail, crash), Verdict::worse);
  EXPECT_EQ(verdict(timeout, error), Verdict::new_failure);
  EXPECT_EQ(verdict(skip, fail), Verdict::new_failure);
  EXPECT_EQ(verdict(skip, pass), Verdict::fine);
  EXPECT_EQ(verdict(pass, skip), Verdict::no_longer_runs);
  EXPECT_EQ(verdict(fail, skip), Verdict::no_longer_runs);
  EXPECT_EQ(verdict(fail, skip, {}, "a*"), Verdict::fine);
  EXPECT_EQ(verdict(fail, pass), Verdict::fixed);
  EXPECT_EQ(verdict(fail, pass, {.allow_fixed = true}), Verdict::fine);
  EXPECT_EQ(verdict(warn, warn, {.strict = true}), Verdict::known);
}

}  // namespace
}  // namespace clvet::internal
