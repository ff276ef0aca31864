#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

namespace internal {

/// A string stream that is made and destroyed out of line, which keeps its many callers quick to compile.
class TextStream {
 public:
  TextStream();
  ~TextStream();

  std::ostream& out() { return stream_; }
  std::string take();

 private:
  std::ostringstream stream_;
};

}  // namespace internal

/// Streams the parts into one string. It is meant for kernel source; messages use formatted().
template <class... Parts>
std::string concat(const Parts&... parts) {
  internal::TextStream text;
  (text.out() << ... << parts);
  return text.take();
}

template <class Items>
std::string join(const Items& items, std::string_view separator) {
  internal::TextStream text;
  std::string_view before;
  for (const auto& item : items) {
    text.out() << before << item;
    before = separator;
  }
  return text.take();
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
