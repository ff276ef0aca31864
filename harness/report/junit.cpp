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
constexpr size_t cases_at_a_time = 1000;

/// Null for a pass.
const char* tag_of(const Judged& judged) {
  const Status status = judged.result.status;
  if (is_unexpected(judged.verdict)) return status == Status::error ? "error" : "failure";
  return status == Status::skip || is_failure(status) ? "skipped" : nullptr;
}

struct Totals {
  size_t tests = 0;
  std::map<std::string, size_t> by_tag{{"failure", 0}, {"error", 0}, {"skipped", 0}};
  double seconds = 0;

  void count(const Judged& judged) {
    ++tests;
    if (const char* const tag = tag_of(judged)) ++by_tag[tag];
    seconds += judged.result.seconds;
  }
  void count_problems(size_t number) {
    tests += number;
    by_tag["error"] += number;
  }
  void put_on(const Element& element) const {
    element.set("tests", tests).set("failures", by_tag.at("failure")).set("errors", by_tag.at("error"));
    element.set("time", formatted("{:.3f}", seconds));
  }
};

/// Some servers show only the attribute, and others only the text.
Element with_reason(const Element& element, const std::string& reason) {
  return element.set("message", reason).say(reason, '\n');
}

/// A tree takes several times the room of its text, so the file is written a few cases at a time.
class Writer {
 public:
  explicit Writer(const Append& append) : append_(append) {}

  void begin(const Totals& totals) {
    append_("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    totals.put_on(add("testsuites").set("name", "clvet"));
    write_start_tag();
  }

  void add_suite(const std::string& name, const RunHeader& header, const std::vector<const Judged*>& cases) {
    const Element suite = add("testsuite").set("name", name);
    if (!header.date.empty())
      suite.set("timestamp", header.date.substr(0, header.date.find('Z'))).set("hostname", header.host);
    Totals own;
    for (const Judged* judged : cases) own.count(*judged);
    own.put_on(suite);
    suite.set("skipped", own.by_tag.at("skipped"));
    write_start_tag();

    const Element properties = add("properties");
    properties.add("property").set("name", "device").set("value", describe(header.device));
    properties.add("property").set("name", "seed").set("value", header.seed);
    properties.add("property").set("name", "compilation_mode").set("value", name_of(header.route));
    for (size_t i = 0; i < cases.size(); ++i) {
      if (i % cases_at_a_time == 0) write_tree();
      add_case(name, *cases[i]);
    }
    write_tree();
    append_("</testsuite>\n");
  }

  /// So that an unfinished run never shows as green.
  void add_problems(const std::string& name, const std::vector<std::string>& problems) {
    if (problems.empty()) return;
    const Element suite = add("testsuite").set("name", name);
    Totals own;
    for (const std::string& problem : problems) {
      own.count_problems(1);
      const Element test =
          suite.add("testcase").set("classname", name).set("name", formatted("problem_{}", own.tests));
      with_reason(test.add("error"), problem);
    }
    own.put_on(suite);
    write_tree();
  }

  void end() { append_("</testsuites>\n"); }

 private:
  Element add(const char* tag) { return Element(tree_.root()).add(tag); }

  void write_tree() {
    append_(text_of(tree_, pugi::format_indent));
    tree_.reset();
  }

  /// Of the tree's one element, which is empty.
  void write_start_tag() {
    const std::string text = text_of(tree_, pugi::format_indent | pugi::format_no_empty_element_tags);
    append_(text.substr(0, text.rfind("</")) + '\n');
    tree_.reset();
  }

  void add_case(const std::string& suite_name, const Judged& judged) {
    const Result& result = judged.result;
    const Element test = add("testcase").set("classname", suite_name + '.' + result.test).set("name", result.name);
    test.set("time", formatted("{:.3f}", result.seconds));
    if (is_unexpected(judged.verdict)) {
      const Element failure = test.add(tag_of(judged)).set("type", status_name(result.status));
      with_reason(failure, abridged(headline(judged) + (result.message.empty() ? "" : ": " + result.message), 500));
      if (const Cause& cause = result.diagnosis->cause; cause.severity)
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

  const Append& append_;
  pugi::xml_document tree_;
  size_t explanations_ = 0;
};

}  // namespace

void write_junit(const Overview& overview, const Append& append) {
  Totals all;
  for (const RunReport* run : overview.runs) {
    for (const Judged& judged : run->cases) all.count(judged);
    all.count_problems(run->problems.size());
  }
  all.count_problems(overview.problems.size());

  Writer writer(append);
  writer.begin(all);
  for (size_t i = 0; i < overview.runs.size(); ++i) {
    const RunReport& run = *overview.runs[i];
    const std::string prefix = overview.runs.size() == 1 ? "" : folder_name(i, run.header.device) + '.';
    std::map<std::string, std::vector<const Judged*>> suites;
    for (const Judged* judged : run.by_name()) suites[judged->result.suite].push_back(judged);
    for (const auto& [suite, cases] : suites) writer.add_suite(prefix + suite, run.header, cases);
    writer.add_problems(prefix + "run", run.problems);
  }
  writer.add_problems("devices", overview.problems);
  writer.end();
}

}  // namespace clvet::internal
