#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harness/data/types.hpp"

namespace clvet::internal {

/// What is wrong with a line of a test file.
struct Malformed : std::runtime_error {
  Malformed(size_t line_number, const std::string& message) : std::runtime_error(message), line(line_number) {}
  size_t line;
};

/// Throws Malformed. An empty `found` is the end of the line.
[[noreturn]] void refuse(size_t line, std::string_view expected, std::string_view found);

/// The words of a header's value, in lower case. A square bracket is a word by itself. Whatever takes a word throws
/// Malformed if it is not the kind that was asked for.
class WordReader {
 public:
  /// `text` has a line end for each line that it continues on.
  WordReader(std::string_view text, size_t line);

  bool is_at_end() const { return next_.empty(); }
  std::string_view peek() const { return next_; }
  std::string take();
  /// Takes the next word if it is this one.
  bool skip(std::string_view word);
  void expect(std::string_view word);
  void expect_end() const;
  [[noreturn]] void refuse_next(std::string_view expected) const { refuse(line_, expected, next_); }

  bool take_flag();
  uint64_t take_count(std::string_view what, uint64_t least, uint64_t most);
  double take_real(std::string_view what);
  /// The bits of a value of this type.
  uint64_t take_lane(const Scalar& scalar);

 private:
  std::string_view rest_;
  std::string next_;
  size_t line_;
};

}  // namespace clvet::internal
