#include "harness/data/text.hpp"

#include <algorithm>
#include <cctype>

#include "harness/data/format.hpp"

namespace clvet {

internal::TextStream::TextStream() = default;
internal::TextStream::~TextStream() = default;
std::string internal::TextStream::take() { return std::move(stream_).str(); }

std::string counted(size_t count, std::string_view noun) { return concat(count, ' ', noun, count == 1 ? "" : "s"); }

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  std::transform(text.begin(), text.end(), lowered.begin(), [](unsigned char c) { return std::tolower(c); });
  return lowered;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream in{std::string(text)};
  for (std::string piece; std::getline(in, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::string abridged(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const size_t kept = limit / 2;
  return formatted("{}\n[{} bytes left out]\n{}", text.substr(0, kept), text.size() - 2 * kept,
                   text.substr(text.size() - kept));
}

void add_missing(std::vector<std::string>& to, const std::vector<std::string>& more) {
  for (const std::string& item : more) {
    if (std::count(to.begin(), to.end(), item) == 0) to.push_back(item);
  }
}

}  // namespace clvet
