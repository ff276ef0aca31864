#include "harness/report/story.hpp"

#include <fmt/format.h>

#include "harness/data/text.hpp"
#include "harness/report/printable.hpp"

namespace clvet {
namespace {

std::string field(std::string_view label, std::string_view text) {
  std::string lines;
  for (const std::string& line : split(printable(text), '\n')) {
    lines += fmt::format("  {:<9}{}\n", lines.empty() ? label : "", line);
  }
  return lines;
}

}  // namespace

std::string describe(const DeviceIdentity& device) {
  return printable_line(fmt::format("{} ({}, OpenCL {}, driver {})", device.name, device.platform, device.version,
                                    device.driver_version));
}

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

std::string summary_of(const Overview& overview) {
  std::string text = concat("All devices: ", overview.verdict(), '\n');
  for (const RunReport* run : overview.runs)
    text +=
        concat(run->passed() ? "  ok      " : "  not ok  ", describe(run->header.device), ": ", run->tally(), '\n');
  for (const std::string& problem : overview.problems) text += concat("  not ok  ", printable_line(problem), '\n');
  return text;
}

std::string headline(const Judged& judged) {
  const Result& result = judged.result;
  std::string line = concat(status_name(result.status), ": ", result.name);
  if (result.runs > 1 && result.bad_runs != 0)
    line += concat(", in ", result.bad_runs, " of ", result.runs, " runs");
  switch (judged.verdict) {
    case Verdict::worse: return line + ", which is worse than the baseline says";
    case Verdict::no_longer_runs: return line + ", which ran when the baseline was made";
    case Verdict::fixed: return line + ", which the baseline lists as failing";
    default: return line;
  }
}

std::string story(const Result& result) {
  std::string text = field("subcase", result.subcase) + field("what", result.message) + field("", result.details);
  if (const CitedRule& rule = result.rule; !rule.id.empty()) {
    text += field("rule", fmt::format("{}\n{}, {}; {}", rule.statement, rule.id, rule.strength, rule.section));
  }
  text += field("printed", result.output);
  // After a wrong result the table says more than the calls do.
  if (result.details.empty()) text += field("calls", result.trace);
  if (!result.batch.empty())
    text += field("batch", concat("built with ", counted(result.batch.size() - 1, "other case")));
  const Shrunk& shrunk = result.shrunk;
  return text + field("replay", result.replay) + field("shrunk", shrunk.source) + field("what", shrunk.message) +
         field("", shrunk.details) + field("replay", shrunk.replay) + field("repro", result.reproducer);
}

}  // namespace clvet
