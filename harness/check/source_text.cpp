#include "harness/check/source_text.hpp"

#include <filesystem>

#include "harness/data/c_source.hpp"
#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {

SourceText::SourceText(const TestFile& file) {
  constexpr size_t longest_quote = 120;
  static const Regex directive(R"re((?-i)^\s*#\s*line\s+(\d{1,9})\s*(?:"(.*)")?\s*$)re");
  std::string name = std::filesystem::path(file.source_path).filename();
  size_t number = 1;
  for (const std::string& line : split(file.source, '\n')) {
    quotes_.push_back(formatted("{}:{}: {}", name, number++, abridged(trimmed(line), longest_quote)));
    const std::vector<std::string> parts = directive.groups_in(line);
    text_ += parts.empty() ? line + '\n' : "\n";
    if (parts.size() > 1) number = std::stoul(parts[1]);
    if (parts.size() > 2) name = parts[2];
  }
  code_ = without_comments_and_strings(text_);
}

std::string SourceText::quote(size_t line) const {
  return line >= 1 && line <= quotes_.size() ? quotes_[line - 1] : "at an unknown line";
}

std::string first_match(const std::string& expression, const std::string& text) {
  const std::vector<std::string> parts = Regex("(?-i)" + expression).groups_in(text);
  return parts.empty() ? "" : parts[0];
}

}  // namespace clvet::internal
