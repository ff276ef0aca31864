#include "harness/report/baseline.hpp"

#include <algorithm>
#include <cctype>

#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/glob.hpp"
#include "harness/report/printable.hpp"
#include "harness/report/text_file.hpp"

namespace clvet {
namespace {

Status parse_status(const std::string& field) {
  static const std::map<std::string, Status> statuses{{"pass", Status::pass},         {"fail", Status::fail},
                                                      {"expectedfail", Status::fail}, {"skip", Status::skip},
                                                      {"crash", Status::crash},       {"timeout", Status::timeout},
                                                      {"warn", Status::warn}};
  const auto found = statuses.find(lower_case(field));
  if (found != statuses.end()) return found->second;
  throw std::invalid_argument(
      concat("'", abridged(field, 80), "' is not one of Pass, Fail, Crash, Timeout, Skip, Warn and ExpectedFail"));
}

Expectation parse_expectation(const std::string& line, size_t number) {
  const size_t first_comma = line.find(',');
  if (first_comma == std::string::npos) {
    throw std::invalid_argument(
        concat("expected name,Status[,note] with commas, found '", abridged(line, 80), "'"));
  }
  const size_t second_comma = std::min(line.find(',', first_comma + 1), line.size());
  const std::string pattern = lower_case(trimmed(line.substr(0, first_comma)));
  if (pattern.empty() ||
      pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_*?[]!-") != std::string::npos) {
    throw std::invalid_argument(concat("'", abridged(pattern, 80), "' is neither a case name nor a glob"));
  }
  return {pattern, parse_status(trimmed(line.substr(first_comma + 1, second_comma - first_comma - 1))),
          trimmed(line.substr(std::min(second_comma + 1, line.size()))), number};
}

}  // namespace

Baseline::Baseline(const std::filesystem::path& path) : path_(path) {
  size_t number = 0;
  for (const std::string& line : read_lines(path, size_limit)) {
    try {
      read_line(trimmed(line), ++number);
    } catch (const std::invalid_argument& error) {
      throw UsageError(concat(path.string(), ':', number, ": ", error.what()));
    }
  }
  std::stable_partition(globs_.begin(), globs_.end(),
                        [](const Expectation& glob) { return glob.status == Status::pass; });
}

void Baseline::read_line(const std::string& line, size_t number) {
  if (line.find_first_not_of(", \t") == std::string::npos) return;
  if (line.starts_with('#')) {
    const size_t colon = line.find(':');
    const std::string key = lower_case(trimmed(line.substr(1, colon - 1)));
    if (colon != std::string::npos && (key == "platform" || key == "device"))
      identity_[key] = trimmed(line.substr(colon + 1));
    return;
  }
  const Expectation expectation = parse_expectation(line, number);
  if (expectation.is_glob()) return globs_.push_back(expectation);
  const Expectation& first = exact_.try_emplace(expectation.pattern, expectation).first->second;
  if (first.status != expectation.status) {
    throw std::invalid_argument(
        concat(first.pattern, " is already ", baseline_spelling(first.status), " on line ", first.line_number));
  }
}

bool Baseline::admits(const DeviceIdentity& device) const {
  return std::all_of(identity_.begin(), identity_.end(), [&](const auto& entry) {
    const std::string wanted = lower_case(entry.second);
    const std::string actual = lower_case(printable_line(entry.first == "device" ? device.name : device.platform));
    return wanted == actual || os::glob_matches(wanted, actual);
  });
}

std::optional<Baseline> Baseline::for_device(const std::filesystem::path& path, const DeviceIdentity& device) {
  const std::string described = concat("'", device.name, "' of '", device.platform, "'");
  if (!std::filesystem::is_directory(path)) {
    Baseline baseline(path);
    if (baseline.admits(device)) return baseline;
    std::vector<std::string> named;
    for (const auto& [key, value] : baseline.identity_) named.push_back(concat(key, " '", value, "'"));
    throw UsageError(concat(path.string(), " is the baseline of ", join(named, ", "), ", not of ", described));
  }
  std::optional<Baseline> found;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(path)) {
    if (lower_case(file.extension().string()) != ".txt") continue;
    Baseline baseline(file);
    if (baseline.identity_.empty()) {
      throw UsageError(file.string() + " needs a '# platform:' or '# device:' line to be chosen from a folder");
    }
    if (!baseline.admits(device)) continue;
    if (found) throw UsageError(concat("both ", found->path_.string(), " and ", file.string(), " fit ", described));
    found = std::move(baseline);
  }
  return found;
}

const Expectation* Baseline::find(const std::string& name) const {
  if (const auto exact = exact_.find(name); exact != exact_.end()) return &exact->second;
  const auto glob = std::find_if(globs_.begin(), globs_.end(),
                                 [&](const Expectation& each) { return os::glob_matches(each.pattern, name); });
  return glob == globs_.end() ? nullptr : &*glob;
}

std::string baseline_spelling(Status status) {
  std::string spelling(status_name(status));
  spelling[0] = static_cast<char>(std::toupper(spelling[0]));
  return spelling;
}

}  // namespace clvet
