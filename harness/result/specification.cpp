#include "harness/result/specification.hpp"

#include <cctype>
#include <map>

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

/// The sections whose anchors do not follow from their headings.
const std::map<std::string, std::string> anchors{
    // ANCHORS
};

/// As Asciidoctor makes it.
std::string anchor_from(const std::string& heading) {
  std::string anchor = "_";
  for (const unsigned char c : lower_case(heading)) {
    if (std::isalnum(c) != 0) anchor += static_cast<char>(c);
    if ((c == ' ' || c == '-' || c == '.' || c == '_') && !anchor.ends_with('_')) anchor += '_';
  }
  return anchor;
}

}  // namespace

std::string specification_link(const CitedRule& rule) {
  const std::string section = rule.section.substr(0, rule.section.find(';'));
  const size_t colon = section.find(": ");
  const std::string document = section.substr(0, colon);
  if (colon == std::string::npos || (document != "API" && document != "C" && document != "Ext")) return {};
  const std::string heading = section.substr(colon + 2);
  const auto listed = anchors.find(section);
  return formatted(
      "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_{}.html#{}", document == "C" ? "C" : "API",
      listed != anchors.end() ? listed->second : anchor_from(heading).substr(document == "Ext" ? 1 : 0));
}

}  // namespace clvet::internal
