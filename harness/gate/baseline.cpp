#include "harness/gate/baseline.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/glob.hpp"

namespace clvet::internal {
namespace {

/// Spreadsheets put quotes around fields, and fill rows up with commas.
std::string field(std::string_view text) {
  std::string inner = trimmed(text.substr(0, text.find_last_not_of(", \t") + 1));
  return inner.size() >= 2 && inner.starts_with('"') && inner.ends_with('"')
             ? trimmed(inner.substr(1, inner.size() - 2))
             : inner;
}

Status parse_status(const std::string& text) {
  static const std::map<std::string, Status> statuses{{"pass", Status::pass},         {"fail", Status::fail},
                                                      {"expectedfail", Status::fail}, {"skip", Status::skip},
                                                      {"crash", Status::crash},       {"timeout", Status::timeout},
                                                      {"warn", Status::warn}};
  const auto found = statuses.find(lower_case(text));
  if (found != statuses.end()) return found->second;
  throw std::invalid_argument(
      formatted("'{}' is not one of Pass, Fail, Crash, Timeout, Skip, Warn and ExpectedFail", abridged(text, 80)));
}

Route parse_route(const std::string& text) {
  if (const std::optional<Route> route = route_named(text)) return *route;
  throw std::invalid_argument(
      formatted("'{}' is not one of the routes {}", abridged(trimmed(text), 80), route_names));
}

Expectation parse_expectation(const std::string& line, size_t number) {
  const size_t first_comma = line.find(',');
  if (first_comma == std::string::npos) {
    throw std::invalid_argument(
        formatted("expected name,Status[,note] with commas, found '{}'", abridged(line, 80)));
  }
  const size_t second_comma = std::min(line.find(',', first_comma + 1), line.size());
  const std::string pattern = lower_case(field(line.substr(0, first_comma)));
  if (pattern.empty() ||
      pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_*?[]!-") != std::string::npos) {
    throw std::invalid_argument(formatted("'{}' is neither a case name nor a glob", abridged(pattern, 80)));
  }
  std::string note = field(line.substr(std::min(second_comma + 1, line.size())));
  // results.csv has seconds there.
  if (note.find('.') != std::string::npos && note.find_first_not_of("0123456789.") == std::string::npos)
    note.clear();
  Expectation expectation{
      pattern, parse_status(field(line.substr(first_comma + 1, second_comma - first_comma - 1))), note, number};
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

}  // namespace

bool Expectation::admits(const Cause& cause) const {
  const auto is_its_symptom = [&](const std::string& each) {
    return lower_case(each) == lower_case(cause.in_baseline());
  };
  return symptoms.empty() || cause.symptom == Symptom::none ||
         std::any_of(symptoms.begin(), symptoms.end(), is_its_symptom);
}

std::string Expectation::line() const {
  std::vector<std::string_view> names;
  for (const Route route : routes) names.push_back(name_of(route));
  const std::string third =
      trimmed(note + (symptoms.empty() ? "" : formatted(" [symptom: {}]", join(symptoms, "|"))) +
              (routes.empty() ? "" : formatted(" [route: {}]", join(names, "|"))));
  return formatted("{},{}{}{}", pattern, baseline_spelling(status), third.empty() ? "" : ",", third);
}

Baseline::Baseline(const std::filesystem::path& path, Route route) : path_(path), route_(route) {
  for_each_line(path, size_limit, [this](const std::string& line, size_t number) { read_line(line, number); });
  for (Table* table : {&of_this_route_, &of_every_route_}) {
    table->as_tests = table->exact;
    for (auto& [name, expectation] : table->as_tests) expectation.is_of_test = true;
    std::stable_partition(table->globs.begin(), table->globs.end(),
                          [](const Expectation& glob) { return glob.status == Status::pass; });
  }
}

void Baseline::read_line(const std::string& line, size_t number) {
  if (line.find_first_not_of(",\" \t") == std::string::npos) return;
  if (line.starts_with('#') || line.starts_with("\"#")) {
    const std::string comment = field(line);
    const size_t colon = comment.find(':');
    const std::string key = lower_case(trimmed(comment.substr(1, colon - 1)));
    // Further down, such a comment is only prose.
    if (lines_.empty() && colon != std::string::npos && (key == "platform" || key == "device"))
      identity_.emplace(key, trimmed(comment.substr(colon + 1)));
    if (lines_.empty() && colon != std::string::npos && key == "route")
      recorded_route_ = route_named(comment.substr(colon + 1)).value_or(Route::online);
    return;
  }
  const Expectation expectation = parse_expectation(line, number);
  const std::vector<Route>& routes = expectation.routes;
  lines_.emplace(std::pair(expectation.pattern, routes), number);
  if (routes.empty()) of_every_route_.add(expectation);
  if (std::count(routes.begin(), routes.end(), route_) != 0) of_this_route_.add(expectation);
}

void Baseline::Table::add(const Expectation& expectation) {
  if (expectation.is_glob()) {
    if (globs.size() == glob_limit)
      throw std::invalid_argument(formatted("there are more globs than the limit of {}", glob_limit));
    return globs.push_back(expectation);
  }
  const Expectation& first = exact.try_emplace(expectation.pattern, expectation).first->second;
  if (first.status != expectation.status) {
    throw std::invalid_argument(formatted("{} is already {} on line {}", first.pattern,
                                          baseline_spelling(first.status), first.line_number));
  }
}

bool Baseline::admits(const DeviceIdentity& device) const {
  return std::all_of(identity_.begin(), identity_.end(), [&](const auto& entry) {
    const std::string wanted = lower_case(entry.second);
    const std::string actual =
        lower_case(field(printable_line(entry.first == "device" ? device.name : device.platform)));
    return field(wanted) == actual || os::glob_matches(wanted, actual);
  });
}

std::string Baseline::device_named() const {
  std::vector<std::string> named;
  for (const auto& [key, value] : identity_) named.push_back(formatted("{} '{}'", key, value));
  return join(named, ", ");
}

std::vector<Baseline> Baseline::all_in(const std::filesystem::path& path, Route route) {
  if (!std::filesystem::is_directory(path)) return {Baseline(path, route)};
  std::vector<Baseline> all;
  for (const std::filesystem::path& file :
       std::set<std::filesystem::path>(std::filesystem::directory_iterator(path), {})) {
    const std::string name = lower_case(file.filename().string());
    if (!name.ends_with(".txt") || name.ends_with("skips.txt") || name.ends_with("flakes.txt")) continue;
    if (all.emplace_back(file, route).identity_.empty())
      throw UsageError(file.string() + " needs a '# platform:' or '# device:' line to be chosen from a folder");
  }
  return all;
}

std::optional<Baseline> Baseline::for_device(const std::filesystem::path& path, const DeviceIdentity& device,
                                             bool may_be_absent, Route route) {
  const std::string described = formatted("'{}' of '{}'", device.name, device.platform);
  const std::string how_to_go_on =
      "If it is the same device under a new name, change the '# device:' and '# platform:' lines, which may be "
      "globs. If not, --write-baseline makes it a file of its own.";
  const std::vector<Baseline> all = all_in(path, route);
  if (!std::filesystem::is_directory(path) && !all[0].admits(device))
    throw UsageError(formatted("{} is the baseline of {}, not of {}. {}", path.string(), all[0].device_named(),
                               described, how_to_go_on));
  std::optional<Baseline> found;
  bool records_passes = false;
  for (const Baseline& baseline : all) {
    records_passes |= !baseline.passes().empty();
    if (!baseline.admits(device)) continue;
    if (found)
      throw UsageError(
          formatted("both {} and {} fit {}", found->path_.string(), baseline.path_.string(), described));
    found = baseline;
  }
  if (all.empty() && !may_be_absent)
    throw UsageError(
        formatted("{} holds no baseline: it has no .txt file. --write-baseline makes one.", path.string()));
  if (!found && records_passes && !may_be_absent)
    throw UsageError(formatted("{} has no baseline of {}. {}", path.string(), described, how_to_go_on));
  return found;
}

const Expectation* Baseline::Table::find(const std::string& name, const std::string& test) const {
  if (const auto own = exact.find(name); own != exact.end()) return &own->second;
  if (const auto of_test = as_tests.find(test); of_test != as_tests.end()) return &of_test->second;
  const auto glob = std::find_if(globs.begin(), globs.end(),
                                 [&](const Expectation& each) { return os::glob_matches(each.pattern, name); });
  return glob == globs.end() ? nullptr : &*glob;
}

const Expectation* Baseline::find(const std::string& name, const std::string& test) const {
  const Expectation* const particular = of_this_route_.find(name, test);
  return particular != nullptr ? particular : of_every_route_.find(name, test);
}

std::vector<Expectation> Baseline::passes() const {
  std::vector<Expectation> all;
  for (const Table* table : {&of_this_route_, &of_every_route_}) {
    all.insert(all.end(), table->globs.begin(), table->globs.end());
    for (const auto& [name, expectation] : table->exact) all.push_back(expectation);
  }
  std::erase_if(all, [](const Expectation& each) { return each.status != Status::pass; });
  return all;
}

std::vector<size_t> Baseline::lines_of(const std::string& pattern, const std::vector<Route>& routes) const {
  std::vector<size_t> numbers;
  for (auto [line, end] = lines_.equal_range({pattern, routes}); line != end; ++line)
    numbers.push_back(line->second);
  return numbers;
}

std::string baseline_spelling(Status status) {
  std::string spelling(status_name(status));
  spelling[0] = static_cast<char>(std::toupper(spelling[0]));
  return spelling;
}

}  // namespace clvet::internal
