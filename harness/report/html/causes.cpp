// Each cause, worst first, and the verdict on each feature.

#include "harness/data/format.hpp"
#include "harness/report/html/sections.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal::html {
namespace {

/// For each device. The rest are in the grids, and whole in results.jsonl.
constexpr size_t most_causes = 200;
constexpr size_t most_cases_listed = 200;
constexpr size_t longest_text = 20'000;

std::string anchor_of(size_t device, const CauseGroup& cause) {
  return formatted("cause-{}-{}", device, file_name_from(cause.id));
}

std::string badge_of(const CauseGroup& cause) {
  return cause.severity == Severity::advisory ? "badge warn" : cause.is_new ? "badge unexpected" : "badge known";
}

void add_folded(const Element& parent, const std::string& summary, const std::string& text) {
  const Element details = parent.add("details");
  details.add("summary").say(summary);
  details.add("pre").say(abridged(text, longest_text));
}

void add_cause(const Element& parent, const CauseGroup& cause, const RunReport& run, const std::string& id,
               bool is_open) {
  const Judged& first = *cause.cases[0];
  const Result& result = first.result;
  const Element details = parent.add("details", "cause");
  if (is_open) details.set("open", "");
  const Element summary = details.add("summary");
  summary.add("span", badge_of(cause) + " severity").say(cause.label());
  summary.add("code").say(result.name);
  summary.say(abridged(cause.is_new || first.note.empty() ? cause.title() : first.note, 200), ' ');
  const std::string novelty = novelty_of(cause, run);
  summary.add("span", "dim").say(counted(cause.cases.size(), "case"), novelty.empty() ? "" : "; " + novelty);

  // A link to something inside a closed <details> opens it.
  const Element inside = details.add("div").set("id", id);
  const Element facts = inside.add("p").say("Cause ", cause.id, ". ");
  if (!cause.spares.empty()) facts.say("It spares ", abridged(join(cause.spares, ", "), 1000), ". ");
  if (!result.diagnosis->rule.id.empty()) add_section_link(facts.say("Specification: "), result.diagnosis->rule);
  inside.add("pre").say(headline(first), '\n', abridged(explanation(result), longest_text));
  if (!result.diagnosis->source.empty())
    add_folded(inside,
               "Kernel source, built with " +
                   (result.diagnosis->build_options.empty() ? "no options" : result.diagnosis->build_options),
               result.diagnosis->source);
  std::string list;
  for (size_t i = 0; i < std::min(cause.cases.size(), most_cases_listed); ++i)
    list += formatted("{}: {}\n", headline(*cause.cases[i]), abridged(cause.cases[i]->result.message, 120));
  if (cause.cases.size() > 1) add_folded(inside, "Its cases", list);
}

void add_feature_cell(const Element& cell, const FeatureVerdict& feature, size_t device) {
  using State = FeatureVerdict::State;
  constexpr size_t most_links = 6;
  const char* const look = feature.state == State::broken  ? "badge unexpected"
                           : feature.state == State::works ? "badge pass"
                                                           : "badge skip";
  cell.add("span", look).say(name_of(feature.state));
  for (size_t i = 0; i < std::min(feature.causes.size(), most_links); ++i) {
    const CauseGroup& cause = *feature.causes[i];
    cell.add("a", "link")
        .set("href", '#' + anchor_of(device, cause))
        .set("title", abridged(cause.title(), 200))
        .say(cause.label());
  }
  if (feature.causes.size() > most_links) cell.say("and ", feature.causes.size() - most_links, " more ");
  if (feature.state <= State::works) cell.add("span", "dim").say(feature.passes, " passed");
}

}  // namespace

void add_features(const Element& body, const Overview& overview, const Causes& causes) {
  using State = FeatureVerdict::State;
  std::map<std::string, std::map<size_t, FeatureVerdict>> features;
  for (size_t device = 0; device < overview.runs.size(); ++device) {
    for (const FeatureVerdict& feature : feature_verdicts(*overview.runs[device], causes[device]))
      features[feature.name].emplace(device, feature);
  }
  std::multimap<State, std::string> worst_first;
  for (const auto& [name, by_device] : features) {
    State worst = State::not_run;
    for (const auto& [device, feature] : by_device) worst = std::min(worst, feature.state);
    // One line speaks for every device, so it may not say of all what only some lack.
    const auto offers_it = [&wanted = name](const auto& run) { return run->header.device.offers(wanted); };
    if (worst == State::not_offered && std::ranges::any_of(overview.runs, offers_it)) worst = State::not_run;
    worst_first.emplace(worst, name);
  }
  const Element table = add_device_table(body.add("div").set("id", "features"), overview, {"Feature"});
  std::map<State, std::vector<std::string>> untested;
  for (const auto& [worst, name] : worst_first) {
    if (worst > State::works) {
      untested[worst].push_back(name);
      continue;
    }
    const Element row = table.add("tr");
    row.add("td").add("code").say(name);
    for (size_t device = 0; device < overview.runs.size(); ++device)
      add_feature_cell(row.add("td"),
                       features[name].try_emplace(device, FeatureVerdict{name, State::not_run}).first->second,
                       device);
  }
  for (const auto& [state, names] : untested) {
    const Element line = body.add("p", "dim");
    line.add("span", "badge skip").say(name_of(state));
    line.say(join(names, ", "));
  }
}

Anchors add_causes(const Element& body, const Overview& overview, const Causes& causes) {
  body.add("h2").set("id", "causes").add("span").set("id", "failures").say("Causes");
  Anchors anchors;
  for (size_t device = 0; device < overview.runs.size(); ++device) {
    const std::vector<CauseGroup>& own = causes[device];
    const std::string of_device = overview.runs.size() == 1 ? "" : " on " + device_label(overview, device);
    for (size_t i = 0; i < std::min(own.size(), most_causes); ++i) {
      if (i == 0 || own[i].is_new != own[i - 1].is_new)
        body.add("h3").say(own[i].is_new ? "New" : "Known", of_device, ", worst first");
      add_cause(body, own[i], *overview.runs[device], anchor_of(device, own[i]), i == 0 && own[i].is_new);
      for (const Judged* judged : own[i].cases) anchors[judged] = anchor_of(device, own[i]);
    }
    if (own.size() > most_causes)
      body.add("p", "dim")
          .say(own.size() - most_causes, " more are marked under Tests, and told in full in results.jsonl.");
    std::string changes;
    for (const Judged* judged : overview.runs[device]->by_name()) {
      if (judged->verdict == Verdict::fixed || judged->verdict == Verdict::no_longer_runs)
        changes += headline(*judged) + '\n';
    }
    if (changes.empty()) continue;
    body.add("h3").say("Other changes", of_device);
    body.add("pre").say(abridged(changes, longest_text));
  }
  if (anchors.empty()) body.add("p", "dim").say("None.");
  return anchors;
}

}  // namespace clvet::internal::html
