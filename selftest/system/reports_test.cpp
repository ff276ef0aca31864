// What a driver says stays text in every report.

#include <pugixml.hpp>

#include "harness/result/results_file.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Reports : public CommandTest {
 protected:
  static constexpr const char* markup = "</pre></td><img src=x onerror=alert(1)>\"'&]]><!--";

  /// One case of six fails to build, with markup and bad bytes in its log, on a device with such a name.
  void run_hostile(const std::string& more = "") const {
    run("pipeline_event_driven_sub_buffers_short pipe_max_args --elements 64 " + more,
        concat("compiler_error=short3*;device_name=../", markup, "\xff\x1b\n,Pass"));
  }
};

TEST_F(Reports, JunitHasEveryCaseAndItsTotals) {
  run_hostile();
  const Finished checked = shell("xmllint --noout out/junit.xml");
  EXPECT_EQ(checked.exit_code, 0) << checked.output;
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(contents("out/junit.xml").c_str()));
  const auto value = [&](const char* query) { return pugi::xpath_query(query).evaluate_string(document); };
  EXPECT_EQ(value("concat(/testsuites/@tests, count(//testcase), /testsuites/@failures, count(//failure), "
                  "count(//skipped))"),
            "77111");
  EXPECT_THAT(value("//testcase[failure]/@name"), ::testing::EndsWith("short_x3"));
  EXPECT_THAT(value("//failure"), HasSubstr("planted <b>&"));
  EXPECT_THAT(value("//property[@name='device']/@value"), HasSubstr(markup));
}

TEST_F(Reports, HostileNameStaysTextAndStillFindsItsBaseline) {
  run_hostile("--write-baseline known.txt");
  EXPECT_THAT(contents("out/report.html"), Not(HasSubstr("<img")));
  EXPECT_EQ(contents("out/report.html"), printable(contents("out/report.html")));
  EXPECT_THAT(contents("out/results.csv"), ::testing::MatchesRegex("([a-z0-9_]+,(Pass|Fail|Skip),[0-9.]+\n){7}"));
  expect_outcome("clvet report out --baseline known.txt", 0, "1 known to fail");
}

class BrowserFull : public Reports {
 protected:
  /// What an expression gives in Chromium, once the page has loaded.
  std::string evaluated(const std::string& page, const std::string& expression) const {
    save("probe.html",
         concat(contents(page), "<script>const all = (query) => [...document.querySelectorAll(query)];",
                "document.body.textContent = 'ANSWER[' + (", expression, ") + ']END';</script>"));
    const std::string dom =
        shell(
            "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
            "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --dump-dom probe.html")
            .output;
    const size_t start = dom.find("ANSWER[");
    return start == std::string::npos ? dom : dom.substr(start + 7, dom.find("]END") - start - 7);
  }
};

TEST_F(BrowserFull, ShowsTheVerdictFirstAndLinksTheGridToFailures) {
  run_hostile("pipeline_overlap_sub_buffers_event_driven");
  EXPECT_EQ(evaluated("out/report.html", R"([
      document.body.firstElementChild.innerText, all('img, b, link').length, all('th')[1].innerText.includes('onerror=alert(1)>'),
      document.querySelector(all('.grid a.unexpected')[0].getAttribute('href')).innerText.includes('planted <b>&'),
      all('.grid a.unexpected')[0].parentElement.cellIndex, all('svg rect').filter((bar) => bar.getBBox().width > 0).length])"),
            "NOT OK: 1 unexpected result,0,true,true,3,24");
}

TEST_F(BrowserFull, OpensFiftyThousandCases) {
  {
    ResultsWriter writer(path("big"), Earlier::refuse);
    writer.begin({.cases = 50'000});
    for (size_t i = 0; i < 50'000; ++i) {
      const std::string test = concat("test", i / 500);
      writer.add(
          {"suite", test, concat(test, "_v", i, "_int_x4"), i % 10 == 0 ? Status::fail : Status::pass, 0, "wrong"});
    }
    writer.complete();
  }
  EXPECT_EQ(shell("clvet report big --output big").exit_code, 1);
  // Only what is open gets laid out, and that must not grow with the cases.
  EXPECT_EQ(evaluated("big/report.html",
                      "[all('.grid a').length, all('.grid a').filter((a) => "
                      "!a.closest('details:not([open])')).length, all('pre').length]"),
            "50000,0,200");
}

}  // namespace
}  // namespace clvet::internal
