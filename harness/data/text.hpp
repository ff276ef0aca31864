#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return std::move(out).str();
}

template <class Items>
std::string join(const Items& items, std::string_view separator) {
  std::ostringstream out;
  std::string_view before;
  for (const auto& item : items) {
    out << before << item;
    before = separator;
  }
  return std::move(out).str();
}

/// "1 case", "2 cases".
std::string counted(size_t count, std::string_view noun);
std::string lower_case(std::string_view text);
std::string trimmed(std::string_view text);
/// Keeps empty pieces, except one after a final separator.
std::vector<std::string> split(std::string_view text, char separator);
/// Appends those of `more` that are not there yet.
void add_missing(std::vector<std::string>& to, const std::vector<std::string>& more);
/// Cuts the middle out of text longer than `limit` bytes: a log's cause is at its start or its end.
std::string abridged(std::string_view text, size_t limit);

}  // namespace clvet
