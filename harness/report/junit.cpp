#include "harness/report/junit.hpp"

#include <map>

#include "harness/data/format.hpp"
#include "harness/report/markup.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

/// CI servers refuse or choke on very large reports.
constexpr size_t longest_explanation = 8000;
constexpr size_t most_explanations = 1000;

struct Totals {
  size_t tests = 0;
  std::map<std::string, size_t> by_tag{{"failure", 0}, {"error", 0}, {"skipped", 0}};
  double seconds = 0;

  void count(const char* tag, double case_seconds) {
    ++tests;
    if (tag != nullptr) ++by_tag[tag];
    seconds += case_seconds;
  }
  void put_on(const Element& element) const {
    element.set("tests", tests).set("failures", by_tag.at("failure")).set("errors", by_tag.at("error"));
    element.set("time", formatted("{:.3f}", seconds));
  }
};

/// Null for a pass.
const char* tag_of(const Judged& judged) {
  const Status status = judged.result.status;
  if (is_unexpected(judged.verdict)) return status == Status::error ? "error" : "failure";
  return status == Status::skip || is_failure(status) ? "skipped" : nullptr;
}

/// Some servers show only the attribute, and others only the text.
Element with_reason(const Element& element, const std::string& reason) {
  return element.set("message", reason).say(reason, '\n');
}

class Writer {
 public:
  void add_suite(const std::string& name, const RunHeader& header, const std::vector<const Judged*>& cases) {
    const Element suite = root_.add("testsuite").set("name", name);
    const Element properties = suite.add("properties");
    properties.add("property").set("name", "device").set("value", describe(header.device));
    properties.add("property").set("name", "seed").set("value", header.seed);
    properties.add("property").set("name", "compilation_mode").set("value", name_of(header.route));
    if (!header.date.empty())
      suite.set("timestamp", header.date.substr(0, header.date.find('Z'))).set("hostname", header.host);
    Totals own;
    for (const Judged* judged : cases) {
      add_case(suite, name, *judged);
      for (Totals* totals : {&own, &all_}) totals->count(tag_of(*judged), judged->result.seconds);
    }
    own.put_on(suite);
    suite.set("skipped", own.by_tag.at("skipped"));
  }

  /// So that an unfinished run never shows as green.
  void add_problems(const std::string& name, const std::vector<std::string>& problems) {
    if (problems.empty()) return;
    const Element suite = root_.add("testsuite").set("name", name);
    Totals own;
    for (const std::string& problem : problems) {
      for (Totals* totals : {&own, &all_}) totals->count("error", 0);
      const Element test =
          suite.add("testcase").set("classname", name).set("name", formatted("problem_{}", own.tests));
      with_reason(test.add("error"), problem);
    }
    own.put_on(suite);
  }

  std::string finish() {
    all_.put_on(root_);
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + text_of(document_, pugi::format_indent);
  }

 private:
  void add_case(const Element& suite, const std::string& suite_name, const Judged& judged) {
    const Result& result = judged.result;
    const Element test =
        suite.add("testcase").set("classname", concat(suite_name, '.', result.test)).set("name", result.name);
    test.set("time", formatted("{:.3f}", result.seconds));
    if (is_unexpected(judged.verdict)) {
      const Element failure = test.add(tag_of(judged)).set("type", status_name(result.status));
      with_reason(failure, abridged(headline(judged) + (result.message.empty() ? "" : ": " + result.message), 500));
      if (const Cause& cause = result.cause; cause.severity)
        failure.say(formatted("  {:<9}{}, {}\n", "cause", cause.id, name_of(*cause.severity)));
      if (explanations_++ < most_explanations) failure.say(abridged(explanation(result), longest_explanation));
    } else if (is_failure(result.status)) {
      with_reason(test.add("skipped"),
                  formatted("known to fail: {}", judged.note.empty() ? result.message : judged.note));
    } else if (result.status == Status::skip) {
      with_reason(test.add("skipped"), result.message);
    } else if (result.status == Status::warn) {
      test.add("system-out").say("warning: ", result.message);
    }
  }

  pugi::xml_document document_;
  Element root_ = Element(document_.root()).add("testsuites").set("name", "clvet");
  Totals all_;
  size_t explanations_ = 0;
};

}  // namespace

std::string junit_xml(const Overview& overview) {
  Writer writer;
  for (size_t i = 0; i < overview.runs.size(); ++i) {
    const RunReport& run = *overview.runs[i];
    const std::string prefix = overview.runs.size() == 1 ? "" : folder_name(i, run.header.device) + '.';
    std::map<std::string, std::vector<const Judged*>> suites;
    for (const Judged* judged : run.by_name()) suites[judged->result.suite].push_back(judged);
    for (const auto& [suite, cases] : suites) writer.add_suite(prefix + suite, run.header, cases);
    writer.add_problems(prefix + "run", run.problems);
  }
  writer.add_problems("devices", overview.problems);
  return writer.finish();
}

}  // namespace clvet::internal
