// When each upload, kernel and download of a pipeline ran, from the notes that its case made.

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/report/html/sections.hpp"

namespace clvet::internal::html {
namespace {

constexpr size_t most_timelines = 16;
constexpr size_t most_spans = 200;
constexpr size_t lane_height = 20;
constexpr double label_width = 80;
constexpr double plot_width = 820;

struct Span {
  std::string lane;
  double start = 0;
  double end = 0;
};

/// `note` is "lane start end;...", in nanoseconds.
void draw(const Element& parent, const std::string& note) {
  std::vector<Span> spans;
  std::vector<std::string> lanes;
  double last = 1;
  for (const std::string& entry : split(note, ';')) {
    Span span;
    if (spans.size() == most_spans || !(std::istringstream(entry) >> span.lane >> span.start >> span.end)) break;
    if (std::count(lanes.begin(), lanes.end(), span.lane) == 0) lanes.push_back(span.lane);
    last = std::max(last, span.end);
    spans.push_back(span);
  }
  const size_t axis = lanes.size() * lane_height + 14;
  const Element plot = parent.add("svg")
                           .set("viewBox", formatted("0 0 {} {}", label_width + plot_width, axis + 4))
                           .set("role", "img");
  const auto milliseconds = [](double nanoseconds) { return formatted("{:.2f} ms", nanoseconds / 1e6); };
  for (size_t i = 0; i < lanes.size(); ++i) plot.add("text").set("y", i * lane_height + 13).say(lanes[i]);
  for (const Span& span : spans) {
    const auto lane = static_cast<size_t>(std::find(lanes.begin(), lanes.end(), span.lane) - lanes.begin());
    const Element bar =
        plot.add("rect", formatted("lane{}", lane % 3)).set("y", lane * lane_height).set("height", lane_height - 4);
    bar.set("x", label_width + span.start / last * plot_width)
        .set("width", std::max(1.5, (span.end - span.start) / last * plot_width));
    bar.add("title").say(span.lane, ", from ", milliseconds(span.start), " to ", milliseconds(span.end));
  }
  plot.add("text").set("x", label_width).set("y", axis).say("0");
  plot.add("text")
      .set("x", label_width + plot_width)
      .set("y", axis)
      .set("text-anchor", "end")
      .say(milliseconds(last));
}

}  // namespace

void add_timelines(const Element& body, const Overview& overview) {
  body.add("h2").set("id", "overlap").say("Overlap");
  bool has_any = false;
  for (size_t device = 0; device < overview.runs.size(); ++device) {
    size_t drawn = 0;
    for (const Judged* judged : overview.runs[device]->by_name()) {
      const std::map<std::string, std::string>& notes = judged->result.notes;
      if (!notes.contains("timeline") || !notes.contains("overlap") || drawn == most_timelines) continue;
      if (drawn++ == 0 && overview.runs.size() > 1) body.add("h3").say(device_label(overview, device));
      const Element caption = body.add("p");
      caption.add("code").say(judged->result.name);
      caption.add("span", "dim").say(' ', notes.at("overlap"));
      draw(body, notes.at("timeline"));
      has_any = true;
    }
  }
  if (!has_any)
    body.add("p", "dim").say("Not measured. The pipeline_overlap cases of the default tier measure it.");
}

}  // namespace clvet::internal::html
