#include "harness/result/describe.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

std::string field(std::string_view label, std::string_view text) {
  std::string lines;
  for (const std::string& line : split(printable(text), '\n')) {
    lines += formatted("  {:<9}{}\n", lines.empty() ? label : "", line);
  }
  return lines;
}

}  // namespace

std::string describe(const DeviceIdentity& device) {
  return printable_line(formatted("{} ({}, OpenCL {}, driver {})", device.name, device.platform, device.version,
                                  device.driver_version));
}

std::string by_route(Route route) {
  return route == Route::online ? "" : formatted(", by the {} route", name_of(route));
}

std::string describe(const RunHeader& run) { return describe(run.device) + by_route(run.route); }

std::string file_name_from(const std::string& text) {
  std::string name;
  for (const char c : lower_case(text.substr(0, 100))) {
    const bool is_plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (is_plain || !(name.empty() || name.ends_with('-'))) name += is_plain ? c : '-';
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "device" : name;
}

std::string folder_name(size_t index, const DeviceIdentity& device) {
  return concat(index, '-', file_name_from(device.name));
}

std::string without_remarks(const std::string& log) {
  std::vector<std::string> lines = split(log, '\n');
  std::erase_if(lines, [](const std::string& line) { return line.find("remark: ") != std::string::npos; });
  return join(lines, "\n");
}

std::string explanation(const Result& result, Detail detail) {
  const bool is_brief = detail == Detail::brief;
  const auto part = [&](std::string_view label, const std::string& text, size_t brief_lines) {
    if (!is_brief) return field(label, text);
    std::vector<std::string> lines = split(without_remarks(text), '\n');
    if (lines.size() > brief_lines) {
      // The end of a log or of the calls says most, and the start of anything else.
      const bool keeps_end = label == "calls" || label == "log";
      const auto cut =
          lines.begin() + static_cast<std::ptrdiff_t>(keeps_end ? lines.size() - brief_lines : brief_lines);
      keeps_end ? lines.erase(lines.begin(), cut) : lines.erase(cut, lines.end());
    }
    for (std::string& line : lines) line.resize(std::min<size_t>(line.size(), 300));
    return field(label, join(lines, "\n"));
  };
  const Diagnosis& diagnosis = *result.diagnosis;
  std::string text = field("subcase", diagnosis.subcase) + field("what", result.message) +
                     part(diagnosis.cause.symptom == Symptom::refused_build ? "log" : "", diagnosis.details, 5);
  if (const CitedRule& rule = diagnosis.rule; !rule.id.empty())
    text += field("rule", formatted("{}\n{}, {}; {}", rule.statement, rule.id, rule.strength, rule.section));
  text += part("printed", result.output, 3) + part("stack", diagnosis.backtrace, 5);
  // After a wrong result the table says more than the calls do.
  if (diagnosis.details.empty()) text += part("calls", diagnosis.trace, 2);
  if (diagnosis.is_intermittent)
    text += field("rate", "intermittent: it did not fail every time that it was run again");
  if (!diagnosis.batch.empty() && !is_brief)
    text += field("batch", formatted("built with {}", counted(diagnosis.batch.size() - 1, "other case")));
  const Shrunk& shrunk = diagnosis.shrunk;
  return text + field("replay", diagnosis.replay) + part("shrunk", shrunk.source, 16) +
         field("what", shrunk.message) + part("", shrunk.details, 3) + field("replay", shrunk.replay) +
         field("repro", diagnosis.reproducer);
}

}  // namespace clvet::internal
