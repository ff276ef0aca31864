#include "harness/cl/api.hpp"

#include <sstream>
#include <string>

namespace clvet {

std::optional<Version> Version::parse(std::string_view text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return {};
  std::istringstream in{std::string(text.substr(prefix.size()))};
  Version version;
  char dot = 0;
  in >> std::noskipws >> version.major >> dot >> version.minor;
  if (!in || dot != '.') return {};
  return version;
}

std::ostream& operator<<(std::ostream& out, Version version) {
  return out << version.major << '.' << version.minor;
}

}  // namespace clvet
