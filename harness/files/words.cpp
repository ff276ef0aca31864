#include "harness/files/words.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"
#include "harness/data/printable.hpp"

namespace clvet::internal {
namespace {

bool is_blank(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }
bool is_bracket(char c) { return c == '[' || c == ']'; }

/// Decimal, hexadecimal or octal, as in C.
std::optional<uint64_t> magnitude_of(std::string_view word) {
  const int base = word.starts_with("0x") ? 16 : word.starts_with('0') ? 8 : 10;
  if (base == 16) word.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, base);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

std::string_view without(char sign, std::string_view word) { return word.substr(word.starts_with(sign) ? 1 : 0); }

}  // namespace

void refuse(size_t line, std::string_view expected, std::string_view found) {
  constexpr size_t most_shown = 60;
  const std::string shown = printable_line(found.substr(0, most_shown)) + (found.size() > most_shown ? "..." : "");
  throw Malformed(line, formatted("expected {}, found {}", expected,
                                  found.empty() ? "the end of the line" : '\'' + shown + '\''));
}

WordReader::WordReader(std::string_view text, size_t line) : rest_(text), line_(line) { take(); }

std::string WordReader::take() {
  for (; !rest_.empty() && is_blank(rest_[0]); rest_.remove_prefix(1)) line_ += rest_[0] == '\n' ? 1 : 0;
  size_t size = 0;
  while (size < rest_.size() && !is_blank(rest_[size]) && !is_bracket(rest_[size])) ++size;
  const std::string_view word = rest_.substr(0, std::max<size_t>(size, 1));
  rest_.remove_prefix(word.size());
  return std::exchange(next_, lower_case(word));
}

bool WordReader::skip(std::string_view word) { return next_ == word && !take().empty(); }

void WordReader::expect(std::string_view word) {
  if (!skip(word)) refuse_next(formatted("'{}'", word));
}

void WordReader::expect_end() const {
  if (!is_at_end()) refuse_next("the end of the line");
}

bool WordReader::take_flag() {
  if (skip("true") || skip("1")) return true;
  if (!skip("false") && !skip("0")) refuse_next("true or false");
  return false;
}

uint64_t WordReader::take_count(std::string_view what, uint64_t least, uint64_t most) {
  const std::optional<uint64_t> count = magnitude_of(without('+', next_));
  if (!count || *count < least || *count > most) refuse_next(formatted("{} from {} to {}", what, least, most));
  take();
  return *count;
}

double WordReader::take_real(std::string_view what) {
  char* end = nullptr;
  const double value = std::strtod(next_.c_str(), &end);
  if (next_.empty() || end != next_.c_str() + next_.size()) refuse_next(what);
  take();
  return value;
}

uint64_t WordReader::take_lane(const Scalar& scalar) {
  if (scalar.kind == Scalar::Kind::floating) {
    const double value = take_real("a floating-point number");
    // Existing files count on a half being cut short, and a float being rounded.
    return scalar.size == sizeof(float) ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                        : truncated_bits(scalar, value);
  }
  const bool is_negative = next_.starts_with('-');
  const std::optional<uint64_t> magnitude = magnitude_of(without(is_negative ? '-' : '+', next_));
  if (!magnitude) refuse_next("a whole number of up to 64 bits");
  take();
  // Existing files count on the low bits being kept, as when C converts.
  return (is_negative ? 0 - *magnitude : *magnitude) & scalar.all_bits();
}

}  // namespace clvet::internal
