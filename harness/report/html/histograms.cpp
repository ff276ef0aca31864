// The counts that cases keep, such as the outcomes of a litmus test.

#include <algorithm>
#include <cmath>

#include "harness/data/format.hpp"
#include "harness/report/html/sections.hpp"

namespace clvet::internal::html {
namespace {

constexpr size_t most_cases = 500;
constexpr size_t most_bars = 32;
constexpr size_t bar_pitch = 18;
constexpr double label_width = 300;
constexpr double plot_width = 500;

/// The scale is logarithmic, because the outcome of interest is mostly a rare one.
void draw(const Element& parent, const std::map<std::string, uint64_t>& outcomes) {
  const auto scaled = [](uint64_t count) { return std::log1p(static_cast<double>(count)); };
  uint64_t largest = 1;
  for (const auto& [outcome, count] : outcomes) largest = std::max(largest, count);
  const size_t bars = std::min(outcomes.size(), most_bars);
  const Element plot =
      parent.add("svg", "histogram").set("viewBox", formatted("0 0 900 {}", bars * bar_pitch)).set("role", "img");
  auto next = outcomes.begin();
  for (size_t top = 0; top < bars * bar_pitch; top += bar_pitch, ++next) {
    const auto& [outcome, count] = *next;
    const double width = plot_width * scaled(count) / scaled(largest);
    plot.add("text").set("x", label_width - 8).set("y", top + 12).set("text-anchor", "end").say(outcome);
    plot.add("rect", "lane0").set("x", label_width).set("y", top).set("width", width).set("height", bar_pitch - 3);
    plot.add("text").set("x", label_width + width + 6).set("y", top + 12).say(count);
  }
}

}  // namespace

void add_histograms(const Element& body, const Overview& overview) {
  body.add("h2").set("id", "outcomes").say("Outcomes");
  bool has_any = false;
  for (size_t device = 0; device < overview.runs.size(); ++device) {
    std::vector<const Judged*> cases = overview.runs[device]->by_name();
    std::erase_if(cases, [](const Judged* judged) { return judged->result.counts.empty(); });
    if (cases.empty()) continue;
    has_any = true;
    std::stable_sort(cases.begin(), cases.end(),
                     [](const Judged* one, const Judged* other) { return look_of(*one) < look_of(*other); });
    const Element all = body.add("details");
    all.add("summary").say(device_label(overview, device), ": ", counted(cases.size(), "case"),
                           " with histograms, on a logarithmic scale");
    cases.resize(std::min(cases.size(), most_cases));
    for (const Judged* judged : cases) {
      const Result& result = judged->result;
      const Element details = all.add("details");
      const Element summary = details.add("summary");
      summary.add("span", formatted("badge {}", look_names.at(static_cast<size_t>(look_of(*judged)))))
          .say(result.lacks_evidence ? "no evidence" : status_name(result.status));
      summary.add("code").say(result.name);
      for (const auto& [subject, note] : result.notes)
        summary.add("span", "dim").say(' ', subject, ": ", abridged(note, 200), '.');
      for (const auto& [histogram, outcomes] : result.counts) {
        details.add("p", "dim").say(histogram);
        draw(details, outcomes);
      }
    }
  }
  if (!has_any) body.add("p", "dim").say("No case that counts its outcomes was run.");
}

}  // namespace clvet::internal::html
