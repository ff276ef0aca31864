// What was run, where and when, for whoever signs the page off.

#include <functional>

#include "harness/data/format.hpp"
#include "harness/report/html/sections.hpp"

namespace clvet::internal::html {
namespace {

std::string selection_of(const RunHeader& header) {
  const SelectionRecord& selection = header.selection;
  std::string text = formatted("{} tier of {}", selection.tier,
                               join(selection.patterns.empty() ? selection.suites : selection.patterns, ", "));
  for (const auto& [words, list] : {std::pair{"without", &selection.excluded},
                                    {"skipping", &selection.skips},
                                    {"for the features", &selection.features},
                                    {"for the rules", &selection.rules},
                                    {"only", &selection.names}}) {
    if (!list->empty()) text += formatted("; {} {}", words, abridged(join(*list, ", "), 200));
  }
  return formatted("{}{}; seed {}", abridged(text, 800),
                   header.shard.count == 1 ? "" : formatted(", shard {}", header.shard), header.seed);
}

}  // namespace

void add_record(const Element& body, const Overview& overview) {
  body.add("h2").set("id", "record").say("Record");
  const Element table = add_device_table(body, overview, {""});
  const auto add_row = [&](const char* label, const std::function<void(const Element&, const RunReport&)>& fill) {
    const Element row = table.add("tr");
    row.add("th").say(label);
    for (const RunReport* run : overview.runs) fill(row.add("td"), *run);
  };
  const auto add_text = [&](const char* label, std::string RunHeader::*member) {
    add_row(label, [&](const Element& cell, const RunReport& run) {
      const std::string& text = run.header.*member;
      cell.say(text.empty() ? "not recorded" : abridged(text, 1000));
    });
  };
  add_row("Verdict", [](const Element& cell, const RunReport& run) { cell.add("strong").say(run.verdict()); });
  add_row("Cases", [](const Element& cell, const RunReport& run) {
    Counts counts;
    for (const Judged& judged : run.cases) counts.add(judged);
    counts.show_in(cell);
  });
  add_text("Date", &RunHeader::date);
  add_text("Host", &RunHeader::host);
  add_text("Operating system", &RunHeader::system);
  add_text("Command", &RunHeader::command);
  add_text("clvet", &RunHeader::clvet);
  add_row("Driver", [](const Element& cell, const RunReport& run) {
    const RunHeader& header = run.header;
    cell.say(header.device.platform, ' ', header.device.driver_version, ", OpenCL ", header.device.version);
    if (!header.driver_hash.empty())
      cell.add("div", "dim").say(header.driver_library, ", hash ", header.driver_hash);
  });
  add_row("Extensions", [](const Element& cell, const RunReport& run) {
    const Element details = cell.add("details");
    details.add("summary").say(run.header.device.extensions.size(), " extensions and OpenCL C features");
    details.add("code").say(join(run.header.device.extensions, " "));
  });
  add_row("Selection", [](const Element& cell, const RunReport& run) { cell.say(selection_of(run.header)); });
  add_row("Baseline", [](const Element& cell, const RunReport& run) {
    cell.say(run.baseline.empty() ? "none" : run.baseline);
    for (const std::string& notice : run.notices) cell.add("div", "dim").say(notice);
  });
}

}  // namespace clvet::internal::html
