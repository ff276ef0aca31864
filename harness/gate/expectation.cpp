#include "harness/gate/expectation.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

Status parse_status(const std::string& text) {
  // deqp-runner writes ExpectedFail for a known failure or a known crash. Its words for what surprised it excuse
  // nothing when they are read back, and neither does Skip.
  static const std::map<std::string, Status> statuses{
      {"pass", Status::pass},          {"fail", Status::fail},          {"crash", Status::crash},
      {"timeout", Status::timeout},    {"warn", Status::warn},          {"skip", Status::skip},
      {"expectedfail", Status::crash}, {"flake", Status::skip},         {"knownflake", Status::skip},
      {"missing", Status::skip},       {"unexpectedpass", Status::skip}};
  static const Regex improvement(R"(^UnexpectedImprovement\(\w+\)$)");
  const auto found = statuses.find(lower_case(text));
  if (found != statuses.end()) return found->second;
  if (improvement.is_in(text)) return Status::skip;
  throw std::invalid_argument(
      formatted("'{}' is not one of Pass, Fail, Crash, Timeout, Skip, Warn and ExpectedFail", abridged(text, 80)));
}

Route parse_route(const std::string& text) {
  if (const std::optional<Route> route = route_named(text)) return *route;
  throw std::invalid_argument(
      formatted("'{}' is not one of the routes {}", abridged(trimmed(text), 80), route_names));
}

bool is_heading(const std::string& text) {
  static const Regex heading(R"(^(expected|(expected[ _]?)?(status|result|outcome))$)");
  return heading.is_in(text);
}

}  // namespace

char separator_of(const std::string& line) {
  const size_t at = line.find_first_of(",;");
  if (at == std::string::npos) return line.find('\t') == std::string::npos ? ',' : '\t';
  return trimmed(line.substr(0, at)).find('\t') == std::string::npos ? line[at] : '\t';
}

std::string bare_field(std::string_view text) {
  std::string inner = trimmed(text.substr(0, text.find_last_not_of(",; \t") + 1));
  return inner.size() >= 2 && inner.starts_with('"') && inner.ends_with('"')
             ? trimmed(inner.substr(1, inner.size() - 2))
             : inner;
}

std::optional<Expectation> parse_expectation(const std::string& line, size_t number, bool may_be_headings) {
  const char separator = separator_of(line);
  const size_t first_end = line.find(separator);
  if (first_end == std::string::npos)
    throw std::invalid_argument(
        formatted("expected name,Status[,note] with commas, found '{}'", abridged(line, 80)));
  // Columns that were lined up by hand have several tabs between them.
  const size_t second_start = separator == '\t' ? line.find_first_not_of("\t ", first_end) : first_end + 1;
  const size_t second_end = std::min(line.find(separator, second_start), line.size());
  const std::string status = bare_field(line.substr(second_start, second_end - second_start));
  if (may_be_headings && is_heading(status)) return {};

  std::string pattern = lower_case(bare_field(line.substr(0, first_end)));
  // deqp-runner names a test by its program too, and one file serves all the programs that it runs.
  static const Regex of_a_suite(R"((?:^|[/@])(?:test_\w+|clvet)(?:[ @].*)?@([^@]*)$)");
  if (pattern.find('@') != std::string::npos) {
    parse_status(status);
    const std::vector<std::string> parts = of_a_suite.groups_in(pattern);
    if (parts.empty()) return {};
    pattern = parts[1];
  }
  if (pattern.empty() ||
      pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_*?[]!-") != std::string::npos) {
    throw std::invalid_argument(formatted("'{}' is neither a case name nor a glob", abridged(pattern, 80)));
  }
  std::string note = bare_field(line.substr(std::min(second_end + 1, line.size())));
  // results.csv has seconds there.
  if (note.find_first_of(".,") != std::string::npos && note.find_first_not_of("0123456789.,") == std::string::npos)
    note.clear();
  Expectation expectation{pattern, parse_status(status), note, number};
  expectation.was_missing = lower_case(status) == "missing";
  static const Regex token(R"( *\[ *symptom *:([^]]*)\])");
  if (const std::vector<std::string> parts = token.groups_in(note); !parts.empty()) {
    for (const std::string& symptom : split(parts[1], '|')) expectation.symptoms.push_back(trimmed(symptom));
    expectation.note = trimmed(token.without_matches(note));
  }
  static const Regex route_token(R"( *\[ *route *:([^]]*)\])");
  if (const std::vector<std::string> parts = route_token.groups_in(note); !parts.empty()) {
    for (const std::string& route : split(parts[1], '|')) expectation.routes.push_back(parse_route(route));
    expectation.note = trimmed(route_token.without_matches(expectation.note));
  }
  return expectation;
}

bool Expectation::admits(const Cause& cause) const {
  const auto is_its_symptom = [&](const std::string& each) {
    return lower_case(each) == lower_case(cause.in_baseline());
  };
  return symptoms.empty() || cause.symptom == Symptom::none ||
         std::any_of(symptoms.begin(), symptoms.end(), is_its_symptom);
}

std::string Expectation::line(char separator) const {
  std::vector<std::string_view> names;
  for (const Route route : routes) names.push_back(name_of(route));
  const std::string third =
      trimmed(note + (symptoms.empty() ? "" : formatted(" [symptom: {}]", join(symptoms, "|"))) +
              (routes.empty() ? "" : formatted(" [route: {}]", join(names, "|"))));
  return formatted("{}{}{}{}", pattern, separator, was_missing ? "Missing" : baseline_spelling(status),
                   third.empty() ? "" : separator + third);
}

std::string baseline_spelling(Status status) {
  std::string spelling(status_name(status));
  spelling[0] = static_cast<char>(std::toupper(spelling[0]));
  return spelling;
}

}  // namespace clvet::internal
