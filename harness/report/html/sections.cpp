#include "harness/report/html/sections.hpp"

#include "harness/data/format.hpp"
#include "harness/result/describe.hpp"
#include "harness/result/specification.hpp"

namespace clvet::internal::html {

Look look_of(const Judged& judged) {
  const Status status = judged.result.status;
  if (is_unexpected(judged.verdict)) return Look::unexpected;
  if (status > Status::warn) return Look::known;
  return status == Status::warn ? Look::warn : status == Status::pass ? Look::pass : Look::skip;
}

void Counts::show_in(const Element& parent) const {
  for (size_t i = 0; i < by_look.size(); ++i) {
    if (by_look.at(i) != 0)
      parent.add("span", formatted("badge {}", look_names.at(i))).say(by_look.at(i), ' ', look_names.at(i));
  }
}

std::string device_label(const Overview& overview, size_t index) {
  const RunHeader& header = overview.runs[index]->header;
  return (overview.runs.size() == 1 ? "" : formatted("{}: ", index)) + header.device.name + by_route(header.route);
}

Element add_device_table(const Element& parent, const Overview& overview,
                         const std::vector<std::string>& first_columns) {
  const Element table = parent.add("div", "wide").add("table");
  const Element head = table.add("tr");
  for (const std::string& column : first_columns) head.add("th").say(column);
  for (size_t i = 0; i < overview.runs.size(); ++i) head.add("th").say(device_label(overview, i));
  return table;
}

void add_section_link(const Element& parent, const CitedRule& rule) {
  const std::string link = specification_link(rule);
  (link.empty() ? parent : parent.add("a").set("href", link)).say(rule.section);
}

}  // namespace clvet::internal::html
