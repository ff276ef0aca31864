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

std::string explanation(const Result& result) {
  std::string text = field("subcase", result.subcase) + field("what", result.message) + field("", result.details);
  if (const CitedRule& rule = result.rule; !rule.id.empty()) {
    text += field("rule", formatted("{}\n{}, {}; {}", rule.statement, rule.id, rule.strength, rule.section));
  }
  text += field("printed", result.output);
  // After a wrong result the table says more than the calls do.
  if (result.details.empty()) text += field("calls", result.trace);
  if (!result.batch.empty())
    text += field("batch", formatted("built with {}", counted(result.batch.size() - 1, "other case")));
  const Shrunk& shrunk = result.shrunk;
  return text + field("replay", result.replay) + field("shrunk", shrunk.source) + field("what", shrunk.message) +
         field("", shrunk.details) + field("replay", shrunk.replay) + field("repro", result.reproducer);
}

}  // namespace clvet::internal
