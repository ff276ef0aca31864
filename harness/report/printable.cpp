#include "harness/report/printable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/report/json.hpp"

namespace clvet {

std::string printable(std::string_view text) {
  const std::string valid = Json::parse(json_line(text));
  std::string shown;
  for (size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    const std::string_view rest = std::string_view(valid).substr(i);
    if (byte == 0xc2 && static_cast<unsigned char>(rest[1]) < 0xa0) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned char>(valid[++i]));
    } else if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {  // XML forbids these two.
      shown += "\uFFFD";
      i += 2;
    } else if (std::iscntrl(byte) != 0 && byte != '\n' && byte != '\t') {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += valid[i];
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

}  // namespace clvet
