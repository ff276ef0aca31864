#include "harness/data/printable.hpp"

#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "harness/data/format.hpp"

namespace clvet::internal {

std::string printable(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string valid;
  // Some versions of utfcpp throw at a sequence that the text's end cuts short, so a space follows it for now.
  const std::string padded = std::string(text) + ' ';
  utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(valid));
  valid.pop_back();

  std::string shown;
  for (auto next = valid.begin(); next != valid.end();) {
    const uint32_t code = utf8::unchecked::next(next);
    if ((code < 0x20 && code != '\n' && code != '\t') || code == 0x7f) {
      shown += formatted("\\x{:02x}", code);
    } else if (code >= 0x80 && code < 0xa0) {
      shown += formatted("\\u{:04x}", code);
    } else {
      const bool is_forbidden_in_xml = code == 0xfffe || code == 0xffff;
      utf8::unchecked::append(is_forbidden_in_xml ? 0xfffd : code, std::back_inserter(shown));
    }
  }
  return shown;
}

std::string printable_line(std::string_view text) {
  std::string line = printable(text);
  std::replace(line.begin(), line.end(), '\n', ' ');
  return line;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-./=,:+@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

}  // namespace clvet::internal
