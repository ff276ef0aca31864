// What was left untested: skipped cases by reason, and rules by the tests that ran.

#include <set>

#include "harness/report/html/sections.hpp"

namespace clvet::internal::html {
namespace {

constexpr size_t most_reasons = 200;

/// A failure counts against the rule that it cites, and not against its test's others.
class RuleCounts {
 public:
  explicit RuleCounts(const RunReport& run) {
    for (const Judged& judged : run.cases)
      (judged.result.diagnosis->rule.id.empty() ? by_test_[judged.result.test]
                                                : by_rule_[judged.result.diagnosis->rule.id])
          .add(judged);
  }

  Counts of(const std::string& rule, const std::set<std::string>& tests) {
    Counts sum = by_rule_[rule];
    for (const std::string& test : tests) {
      for (size_t i = 0; i < sum.by_look.size(); ++i) sum.by_look.at(i) += by_test_[test].by_look.at(i);
    }
    return sum;
  }

 private:
  std::map<std::string, Counts> by_test_;
  std::map<std::string, Counts> by_rule_;
};

}  // namespace

void add_skips(const Element& body, const Overview& overview) {
  std::map<std::string, std::vector<std::vector<std::string>>> reasons;
  for (size_t device = 0; device < overview.runs.size(); ++device) {
    for (const Judged* judged : overview.runs[device]->by_name()) {
      if (judged->result.status != Status::skip) continue;
      auto& names = reasons[reasons.size() < most_reasons ? judged->result.message : "other reasons"];
      names.resize(overview.runs.size());
      names[device].push_back(judged->result.name);
    }
  }
  body.add("h2").set("id", "skipped").say("Skipped");
  if (reasons.empty()) return void(body.add("p", "dim").say("None."));
  const Element table = add_device_table(body, overview, {"Reason"});
  std::multimap<size_t, std::string, std::greater<>> by_count;
  for (const auto& [reason, by_device] : reasons) {
    size_t count = 0;
    for (const std::vector<std::string>& names : by_device) count += names.size();
    by_count.emplace(count, reason);
  }
  for (const auto& [count, reason] : by_count) {
    const Element row = table.add("tr");
    row.add("td").say(reason);
    for (const std::vector<std::string>& names : reasons[reason]) {
      const Element cell = row.add("td");
      if (names.empty()) continue;
      const Element details = cell.add("details");
      details.add("summary").say(counted(names.size(), "case"));
      details.add("pre").say(join(names, "\n"));
    }
  }
}

void add_rules(const Element& body, const Overview& overview) {
  std::map<std::string, std::pair<CitedRule, std::set<std::string>>> rules;
  std::vector<RuleCounts> devices;
  for (const RunReport* run : overview.runs) {
    devices.emplace_back(*run);
    for (const CoveredRule& covered : run->header.rules) {
      rules[covered.rule.id].first = covered.rule;
      rules[covered.rule.id].second.insert(covered.tests.begin(), covered.tests.end());
    }
  }
  body.add("h2").set("id", "rules").say("Rules");
  const Element details = body.add("details");
  const Element summary = details.add("summary");
  const Element table = add_device_table(details, overview, {"Rule", "Statement"});
  std::vector<size_t> checked(devices.size());
  std::vector<std::vector<std::string>> unchecked(devices.size());
  for (const auto& [id, entry] : rules) {
    const auto& [rule, tests] = entry;
    const Element row = table.add("tr");
    row.add("td").add("code").say(id);
    add_section_link(row.add("td").say(rule.statement, ' ').add("span", "dim").say(rule.strength, "; "), rule);
    for (size_t device = 0; device < devices.size(); ++device) {
      const Counts counts = devices[device].of(id, tests);
      const bool ran =
          counts.of(Look::pass) + counts.of(Look::warn) + counts.of(Look::known) + counts.of(Look::unexpected) != 0;
      ran ? void(++checked[device]) : unchecked[device].push_back(id);
      ran ? counts.show_in(row.add("td")) : void(row.add("td", "dim").say("not checked"));
    }
  }
  summary.say("Of ", counted(rules.size(), "rule"), ", tests ran for ", join(checked, ", "),
              devices.size() == 1 ? "" : " on the devices in turn");
  for (size_t device = 0; device < devices.size(); ++device) {
    if (unchecked[device].empty()) continue;
    const Element list = body.add("details");
    list.add("summary").say(counted(unchecked[device].size(), "rule"), " not checked on ",
                            device_label(overview, device));
    list.add("code").say(join(unchecked[device], " "));
  }
}

}  // namespace clvet::internal::html
