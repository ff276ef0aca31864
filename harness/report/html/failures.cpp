#include "harness/data/format.hpp"
#include "harness/report/html/sections.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal::html {
namespace {

/// For each device and look. The rest are in the grids, and whole in results.jsonl.
constexpr size_t most_explanations = 200;
constexpr size_t explanations_per_test = 10;
constexpr size_t longest_text = 20'000;

void add_explanation(const Element& parent, const Judged& judged, const std::string& id, bool is_open) {
  const Result& result = judged.result;
  const Element details = parent.add("details");
  if (is_open) details.set("open", "");
  const Element summary = details.add("summary");
  summary.add("code").say(headline(judged));
  summary.add("span", "dim").say(abridged(judged.note.empty() ? result.message : judged.note, 200));
  // A link to something inside a closed <details> opens it.
  details.add("pre").set("id", id).say(abridged(explanation(result), longest_text));
  if (result.source.empty()) return;
  const Element source = details.add("details");
  source.add("summary").say("Kernel source, built with ",
                            result.build_options.empty() ? "no options" : result.build_options);
  source.add("pre").say(abridged(result.source, longest_text));
}

void add_explanations(const Element& parent, const std::vector<const Judged*>& cases, bool opens_first,
                      Anchors& anchors) {
  std::map<std::string, size_t> per_test;
  size_t told = 0;
  for (const Judged* judged : cases) {
    if (told == most_explanations || per_test[judged->result.test]++ >= explanations_per_test) continue;
    const std::string id = formatted("case{}", anchors.size());
    add_explanation(parent, *judged, anchors[judged] = id, opens_first && told == 0);
    ++told;
  }
  if (told < cases.size())
    parent.add("p", "dim")
        .say(cases.size() - told, " more are marked under Tests, and told in full in results.jsonl.");
}

}  // namespace

Anchors add_failures(const Element& body, const Overview& overview) {
  body.add("h2").set("id", "failures").say("Failures");
  Anchors anchors;
  for (size_t i = 0; i < overview.runs.size(); ++i) {
    std::map<Look, std::vector<const Judged*>> by_look;
    for (const Judged* judged : overview.runs[i]->by_name()) {
      if (look_of(*judged) < Look::pass) by_look[look_of(*judged)].push_back(judged);
    }
    if (overview.runs.size() > 1 && !by_look.empty()) body.add("h3").say(device_label(overview, i));
    for (const auto& [look, cases] : by_look) {
      const Element group = look == Look::unexpected ? body : body.add("details");
      if (look != Look::unexpected)
        group.add("summary").say(counted(cases.size(), look == Look::known ? "known failure" : "warning"));
      add_explanations(group, cases, look == Look::unexpected, anchors);
    }
  }
  if (anchors.empty()) body.add("p", "dim").say("None.");
  return anchors;
}

}  // namespace clvet::internal::html
