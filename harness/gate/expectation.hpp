#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/result/result.hpp"

namespace clvet::internal {

/// One line of a baseline.
struct Expectation {
  /// A case name or a glob.
  std::string pattern;
  Status status;
  std::string note;
  size_t line_number;
  /// It was found by the name of the case's test, and so stands for many cases, as a glob does.
  bool is_of_test = false;
  /// Those of `[symptom: a|b]` in the note, which `note` leaves out. With none, any symptom is expected.
  std::vector<std::string> symptoms{};
  /// Those of `[route: a|b]`, likewise. With none, the line holds on every route.
  std::vector<Route> routes{};
  /// deqp-runner's `Missing`: it excuses no failure, and a pass is news.
  bool was_missing = false;

  bool admits(const Cause& cause) const;
  /// As a baseline has it.
  std::string line(char separator = ',') const;
  bool is_glob() const { return is_of_test || pattern.find_first_of("*?[") != std::string::npos; }
};

/// The comma, semicolon or tab that parts the line's fields.
char separator_of(const std::string& line);
/// Without the quotes that spreadsheets put around a field, and the separators that they fill a row up with.
std::string bare_field(std::string_view text);

/// Nothing for a row of headings, and for deqp-runner's line about another program. Throws std::invalid_argument.
std::optional<Expectation> parse_expectation(const std::string& line, size_t number, bool may_be_headings);

/// "Pass", "Fail": as deqp-runner spells a status.
std::string baseline_spelling(Status status);

}  // namespace clvet::internal
