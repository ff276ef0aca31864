#pragma once

#include <string>
#include <vector>

#include "harness/files/test_file.hpp"

namespace clvet::internal {

/// A file's source without its `#line` directives. A tool's line number then says which file is meant too.
class SourceText {
 public:
  explicit SourceText(const TestFile& file);

  const std::string& text() const { return text_; }
  /// The same without comments and strings.
  const std::string& code() const { return code_; }
  /// "blur.cl:12: out[i] = sum;", for a line of the text.
  std::string quote(size_t line) const;

 private:
  std::string text_;
  std::string code_;
  std::vector<std::string> quotes_;
};

/// The first match of a regular expression in which letter case counts, or nothing.
std::string first_match(const std::string& expression, const std::string& text);
inline bool has_match(const std::string& expression, const std::string& text) {
  return !first_match(expression, text).empty();
}

}  // namespace clvet::internal
