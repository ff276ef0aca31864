// Each test's cases, by type and width where their names have them.

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/types.hpp"
#include "harness/report/html/sections.hpp"

namespace clvet::internal::html {
namespace {

/// One for each device; null where the case was not run.
using Outcomes = std::vector<const Judged*>;
/// Rows keep the order of the type table, and cases without a type have width 0.
using Row = std::map<size_t, Outcomes>;
using Grid = std::map<std::tuple<std::string, size_t, std::string>, Row>;

/// Beyond this a browser is slow to open the page, so passes and skips are only counted.
constexpr size_t most_marks = 100'000;

constexpr std::array<size_t, 6> widths{1, 2, 3, 4, 8, 16};
constexpr std::array<const char*, look_names.size()> marks{"\u2715", "k", "!", "\u2713", "\u2013"};

Outcomes& place_of(Grid& grid, const std::string& family, const std::string& name) {
  const std::string rest = name.starts_with(family) ? name.substr(family.size()) : '_' + name;
  for (size_t i = 0; i < vector_types().size(); ++i) {
    const Type type = vector_types()[i];
    if (!rest.ends_with(type.id()) || rest.size() == type.id().size() ||
        rest[rest.size() - type.id().size() - 1] != '_')
      continue;
    const std::string variant = rest.substr(1, rest.size() - type.id().size() - 1);
    return grid[{variant, i / widths.size(), variant + std::string(type.lanes()[0].scalar->name)}]
               [type.lanes().size()];
  }
  // By length first, so that numbered cases come in order.
  const bool is_numbered = rest.find_first_not_of("_0123456789") == std::string::npos;
  return grid[{"~", is_numbered ? rest.size() : 0, rest.empty() ? name : rest.substr(1)}][0];
}

void add_marks(const Element& cell, const Outcomes& outcomes, const Anchors& anchors) {
  for (const Judged* judged : outcomes) {
    if (judged == nullptr) {
      cell.add("a").say("\u00b7");
      continue;
    }
    const Result& result = judged->result;
    const auto look = static_cast<size_t>(look_of(*judged));
    const Element mark = cell.add("a", look_names.at(look)).say(marks.at(look));
    mark.set("title", result.status == Status::pass
                          ? result.name
                          : formatted("{}: {}", result.name, abridged(result.message, 120)));
    if (const auto anchor = anchors.find(judged); anchor != anchors.end()) mark.set("href", '#' + anchor->second);
  }
}

void add_grid(const Element& parent, const Grid& grid, const Anchors& anchors) {
  if (grid.empty()) return;
  const Element table = parent.add("div", "wide").add("table", "grid");
  if (!grid.begin()->second.contains(0)) {
    const Element head = table.add("tr");
    head.add("th").say("width");
    for (const size_t width : widths) head.add("th").say(width);
  }
  for (const auto& [key, cells] : grid) {
    const Element row = table.add("tr");
    row.add("td").add("code").say(std::get<2>(key));
    for (const size_t width :
         cells.contains(0) ? std::vector<size_t>{0} : std::vector(widths.begin(), widths.end())) {
      const Element cell = row.add("td");
      if (cells.contains(width)) add_marks(cell, cells.at(width), anchors);
    }
  }
}

struct Family {
  Grid grid;
  Counts counts;
};

}  // namespace

void add_tests(const Element& body, const Overview& overview, const Anchors& anchors) {
  std::map<std::string, std::map<std::string, Family>> suites;
  std::map<std::string, Counts> suite_counts;
  size_t cases = 0;
  for (const RunReport* run : overview.runs) cases += run->cases.size();
  for (size_t device = 0; device < overview.runs.size(); ++device) {
    for (const Judged& judged : overview.runs[device]->cases) {
      const std::string name = family_of(judged.result.test);
      Family& family = suites[judged.result.suite][name];
      for (Counts* counts : {&family.counts, &suite_counts[judged.result.suite]}) counts->add(judged);
      if (cases > most_marks && look_of(judged) >= Look::pass) continue;
      Outcomes& outcomes = place_of(family.grid, name, judged.result.name);
      outcomes.resize(overview.runs.size());
      outcomes[device] = &judged;
    }
  }

  body.add("h2").set("id", "tests").say("Tests");
  const Element legend = body.add("p", "dim");
  for (size_t i = 0; i < marks.size(); ++i)
    legend.add("span", formatted("badge {}", look_names.at(i))).say(marks.at(i), ' ', look_names.at(i));
  if (overview.runs.size() > 1) legend.say(" Each cell has a mark for each device, in the order above.");
  if (cases > most_marks) legend.say(" With over ", most_marks, " results, passes and skips have no mark.");
  const auto add_folded = [](const Element& parent, const std::string& name, const Counts& counts) {
    const Element details = parent.add("details");
    const Element summary = details.add("summary");
    summary.add("code").say(name);
    counts.show_in(summary);
    return details;
  };
  for (const auto& [suite, families] : suites) {
    const Element details = add_folded(body, suite, suite_counts[suite]);
    for (const auto& [name, family] : families)
      add_grid(add_folded(details, name, family.counts), family.grid, anchors);
  }
}

}  // namespace clvet::internal::html
