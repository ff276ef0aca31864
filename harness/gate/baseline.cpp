#include "harness/gate/baseline.hpp"

#include <algorithm>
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

/// A spreadsheet parts a name at its commas, and may save it with its own separator.
std::string comparable(std::string_view name) {
  static const Regex separator("\"? *[,;\t] *\"?");
  return lower_case(separator.with_matches_as(bare_field(name), ","));
}

size_t parse_instance(const std::string& text) {
  if (text.empty() || text.size() > 4 || text.find_first_not_of("0123456789") != std::string::npos) return 0;
  return std::stoul(text);
}

}  // namespace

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
  // Excel may say first which separator it used.
  if (line.find_first_not_of(",;\" \t") == std::string::npos || (number == 1 && line.starts_with("sep="))) return;
  if (line.starts_with('#') || line.starts_with("\"#")) {
    const std::string comment = bare_field(line);
    const size_t colon = comment.find(':');
    const std::string key = lower_case(trimmed(comment.substr(1, colon - 1)));
    // Further down, such a comment is only prose.
    if (lines_.empty() && colon != std::string::npos && (key == "platform" || key == "device"))
      identity_.emplace(key, trimmed(comment.substr(colon + 1)));
    if (lines_.empty() && colon != std::string::npos && key == "route")
      recorded_route_ = route_named(comment.substr(colon + 1)).value_or(Route::online);
    if (lines_.empty() && colon != std::string::npos && key == "instance")
      instance_ = parse_instance(trimmed(comment.substr(colon + 1)));
    return;
  }
  const std::optional<Expectation> parsed = parse_expectation(line, number, lines_.empty());
  if (!parsed) return;
  if (lines_.empty()) separator_ = separator_of(line);
  const Expectation& expectation = *parsed;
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
    const std::string wanted = comparable(entry.second);
    const std::string actual = comparable(printable_line(entry.first == "device" ? device.name : device.platform));
    return wanted == actual || os::glob_matches(wanted, actual);
  });
}

std::string Baseline::device_named() const {
  std::vector<std::string> named;
  for (const auto& [key, value] : identity_) named.push_back(formatted("{} '{}'", key, value));
  if (instance_ != 0) named.push_back(formatted("instance {}", instance_));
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
                                             bool may_be_absent, Route route, size_t instance) {
  const std::string described = formatted("'{}' of '{}'", device.name, device.platform);
  const std::string how_to_go_on =
      "If it is the same device under a new name, change the '# device:' and '# platform:' lines, which may be "
      "globs. If not, --write-baseline makes it a file of its own.";
  const std::vector<Baseline> all = all_in(path, route);
  if (!std::filesystem::is_directory(path) && !all[0].admits(device))
    throw UsageError(formatted("{} is the baseline of {}, not of {}. {}", path.string(), all[0].device_named(),
                               described, how_to_go_on));
  if (!std::filesystem::is_directory(path)) return all[0];
  const bool has_own_file = std::any_of(all.begin(), all.end(), [&](const Baseline& each) {
    return each.instance_ == instance && each.admits(device);
  });
  std::optional<Baseline> found;
  bool records_passes = false;
  for (const Baseline& baseline : all) {
    records_passes |= !baseline.passes().empty();
    if (!baseline.admits(device) || baseline.instance_ != (has_own_file ? instance : 0)) continue;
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

}  // namespace clvet::internal
