#include "harness/report/html/page.hpp"

#include "harness/data/format.hpp"
#include "harness/report/html/sections.hpp"

namespace clvet::internal::html {
namespace {

/// It has no < > or &, which would be escaped.
constexpr const char* style = R"(
:root { color-scheme: light dark; --line: #8884; --soft: #8881; --dim: #777; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 0 auto; padding: 1rem 1.5rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0 0 .6rem; padding: .7rem 1rem; border-radius: 6px; }
h2 { font-size: 1.2rem; margin: 1.6rem 0 .5rem; border-bottom: 1px solid var(--line); }
h3 { font-size: 1rem; margin: 1rem 0 .3rem; }
nav a { margin-right: 1.2rem; }
nav { margin-bottom: .8rem; }
table { border-collapse: collapse; overflow-wrap: break-word; }
th, td { text-align: left; vertical-align: top; padding: .2rem .7rem; border-bottom: 1px solid var(--line); }
.wide { overflow-x: auto; }
summary { cursor: pointer; padding: .15rem 0; }
details details, .grid { margin-left: 1.2rem; }
pre { font-size: 13px; margin: .3rem 0 .8rem; padding: .6rem; background: var(--soft); border-radius: 4px; overflow-x: auto; }
code { font-size: 13.5px; }
summary code { margin-right: .6rem; }
.link { font-size: 13px; margin-right: .5rem; white-space: nowrap; }
.severity { display: inline-block; width: 6.5em; text-align: center; margin-right: .6rem !important; }
.cause p { margin: .3rem 0; }
.histogram { display: block; }
.dim { color: var(--dim); }
.problem { font-weight: 600; border-left: 4px solid #c62828; padding-left: .7rem; }
.badge, .grid a { font-size: 12.5px; border-radius: 4px; padding: 1px 6px; margin-right: 4px; white-space: nowrap; }
.grid a { display: inline-block; min-width: 1em; text-align: center; margin-right: 2px; text-decoration: none; }
.grid td, .grid th { border: 0; padding: 1px .5rem; white-space: nowrap; }
.grid { margin-bottom: .6rem; }
.pass { background: #d7efd9; color: #14501c; }
.unexpected { background: #c62828; color: #fff; }
.known { background: #f6d9b8; color: #6b3a00; }
.warn { background: #fbf0b0; color: #5c4d00; }
.skip { background: #e4e4e4; color: #4a4a4a; }
svg { width: 100%; max-width: 56rem; font-size: 12px; fill: currentColor; }
rect { stroke: Canvas; stroke-width: .5; }
.lane0 { fill: #2a78c2; } .lane1 { fill: #d9822b; } .lane2 { fill: #2f9e8f; }
)";

void add_verdict(const Element& body, const Overview& overview, const Causes& causes) {
  Counts counts;
  for (const RunReport* run : overview.runs) {
    for (const Judged& judged : run->cases) counts.add(judged);
  }
  const std::string_view verdict = overview.verdict();
  const Element heading = body.add("h1", verdict == "OK"     ? "pass"
                                         : overview.passed() ? "skip"
                                                             : "unexpected")
                              .say(verdict);
  if (counts.of(Look::unexpected) != 0)
    heading.say(": ", counted(counts.of(Look::unexpected), "unexpected result"));
  size_t new_causes = 0;
  for (const std::vector<CauseGroup>& own : causes) {
    for (const CauseGroup& cause : own) new_causes += cause.is_new ? 1 : 0;
  }
  body.add("p").say(counted(new_causes, "new cause"), ". ", counts.of(Look::pass), " passed, ",
                    counts.of(Look::known), " known to fail, ", counts.of(Look::skip), " skipped.");
  for (const std::string& problem : overview.problems) body.add("p", "problem").say(problem);
  for (size_t i = 0; i < overview.runs.size(); ++i) {
    for (const std::string& problem : overview.runs[i]->problems)
      body.add("p", "problem").say(device_label(overview, i), ": ", problem);
  }
}

}  // namespace

std::string page(const Overview& overview) {
  pugi::xml_document document;
  const Element root = Element(document.root()).add("html").set("lang", "en");
  const Element head = root.add("head");
  head.add("meta").set("charset", "utf-8");
  head.add("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1");
  head.add("title").say("clvet: ", overview.verdict());
  head.add("style").say(style);

  const Element body = root.add("body");
  Causes causes;
  for (const RunReport* run : overview.runs) causes.push_back(causes_of(*run));
  add_verdict(body, overview, causes);
  const Element links = body.add("nav");
  for (const char* section : {"Causes", "Record", "Tests", "Skipped", "Rules", "Outcomes", "Overlap"})
    links.add("a").set("href", '#' + lower_case(section)).say(section);
  add_features(body, overview, causes);
  const Anchors anchors = add_causes(body, overview, causes);
  add_record(body, overview);
  add_tests(body, overview, anchors);
  add_skips(body, overview);
  add_rules(body, overview);
  add_histograms(body, overview);
  add_timelines(body, overview);
  return "<!DOCTYPE html>\n" + text_of(document, pugi::format_raw | pugi::format_no_empty_element_tags) + '\n';
}

}  // namespace clvet::internal::html
