#include "harness/data/c_source.hpp"

#include <algorithm>

#include "harness/data/text.hpp"

namespace clvet::internal {

std::string without_comments_and_strings(const std::string& source) {
  std::string code = source;
  for (size_t at = 0; at < code.size(); ++at) {
    size_t end = at;
    if (code.compare(at, 2, "//") == 0) {
      end = code.find('\n', at);
    } else if (code.compare(at, 2, "/*") == 0) {
      end = std::min(code.find("*/", at + 2), code.size()) + 2;
    } else if (code[at] == '"' || code[at] == '\'') {
      for (++end; end < code.size() && code[end] != code[at] && code[end] != '\n'; ++end) {
        if (code[end] == '\\') ++end;
      }
      ++end;
    } else {
      continue;
    }
    end = std::min(end, code.size());
    std::replace_if(
        &code[at], &code[end], [](char each) { return each != '\n'; }, ' ');
    at = end - 1;
  }
  return code;
}

std::vector<std::string> parameters_of(const std::string& code, const std::string& kernel) {
  constexpr std::string_view spaces = " \t\r\n";
  constexpr std::string_view lead = "void";
  std::vector<std::string> lists;
  for (size_t at = code.find(lead); at != std::string::npos; at = code.find(lead, at + 1)) {
    const size_t name = code.find_first_not_of(spaces, at + lead.size());
    if (name == std::string::npos || code.compare(name, kernel.size(), kernel) != 0) continue;
    const size_t open = code.find_first_not_of(spaces, name + kernel.size());
    if (open != std::string::npos && code[open] == '(')
      add_missing(lists, {code.substr(open + 1, code.find(')', open) - open - 1)});
  }
  // A macro, an attribute or a comment may hide commas, and so which parameter is which.
  if (lists.size() != 1 || lists[0].find_first_of("(#/") != std::string::npos) return {};
  return split(lists[0], ',');
}

}  // namespace clvet::internal
