#include "harness/gate/baseline_update.hpp"

#include <algorithm>
#include <map>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"

namespace clvet::internal {
namespace {

bool is_recordable(const Judged& judged) {
  const Result& result = judged.result;
  return result.status != Status::error && judged.verdict != Verdict::flaky && !is_listed_skip(result) &&
         !result.lacks_evidence;
}

/// A failure that is sometimes milder keeps its worse status.
bool status_holds(const Expectation& expected, Status status) {
  if (expected.was_missing) return false;
  return expected.status == status || (is_failure(status) && expected.status > status);
}

Expectation expectation_of(const Result& result, const Expectation* earlier) {
  Expectation updated{result.name, result.status, earlier == nullptr || earlier->is_glob() ? "" : earlier->note};
  if (earlier != nullptr && earlier->status != result.status && status_holds(*earlier, result.status)) {
    updated.status = earlier->status;
    updated.symptoms = earlier->symptoms;
    // The worse failure's symptom is not on record, and the milder one's alone would refuse it.
    if (earlier->symptoms.empty()) return updated;
  }
  if (result.diagnosis->cause.symptom != Symptom::none)
    add_missing(updated.symptoms, {result.diagnosis->cause.in_baseline()});
  return updated;
}

}  // namespace

std::vector<std::string> lines_to_paste(const RunReport& report) {
  const Route route = report.header.route;
  const std::vector<Route> routes = route == Route::online ? std::vector<Route>{} : std::vector{route};
  std::vector<std::string> lines;
  for (const Judged& judged : report.cases) {
    if (is_unexpected(judged.verdict) && judged.result.status != Status::error)
      lines.push_back(
          Expectation{.pattern = judged.result.name, .status = judged.result.status, .routes = routes}.line());
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

BaselineUpdate updated_baseline(const Baseline* earlier, const RunReport& report,
                                const std::vector<std::string>& vanished) {
  // By line number from 1, with new lines after them by name.
  std::map<size_t, std::string> kept;
  std::map<std::string, std::string> added;
  BaselineChanges changes{.removed = vanished};
  const Route route = report.header.route;
  const char separator = earlier == nullptr ? ',' : earlier->separator();
  // A run by another route leaves the file's own lines as they are, and adds those in which it differs.
  const bool is_recorded_route = earlier == nullptr || earlier->recorded_route() == route;
  if (earlier != nullptr) {
    for (const std::string& line : read_lines(earlier->path(), Baseline::size_limit))
      kept.emplace(kept.size() + 1, line);
    for (const std::string& name : vanished) {
      for (const std::vector<Route>& routes : {std::vector<Route>{}, {route}}) {
        for (const size_t number : earlier->lines_of(name, routes)) kept.erase(number);
      }
    }
  }
  for (const Judged& judged : report.cases) {
    const Result& result = judged.result;
    if (!is_recordable(judged)) continue;
    if (result.diagnosis->is_intermittent) changes.intermittent.push_back(result.name);
    const Expectation* const expected = earlier == nullptr ? nullptr : earlier->find(result.name, result.test);
    const bool names_route = !is_recorded_route || (expected != nullptr && !expected->routes.empty());
    const std::vector<Route> routes = names_route ? std::vector{route} : std::vector<Route>{};
    const bool is_own_line = expected != nullptr && !expected->is_glob() && expected->routes == routes;
    const bool lacks_symptom = is_own_line && expected->symptoms.empty();
    if (expected != nullptr && status_holds(*expected, result.status) &&
        expected->admits(result.diagnosis->cause) && !lacks_symptom)
      continue;
    Expectation updated = expectation_of(result, expected);
    updated.routes = routes;
    const std::string line = updated.line(separator);
    // A line that this route shares with others goes on holding for them.
    if (expected != nullptr && !expected->is_glob() && expected->routes.size() > 1) {
      Expectation of_others = *expected;
      std::erase(of_others.routes, route);
      kept[expected->line_number] = of_others.line(separator);
    }
    if (!is_own_line) {
      changes.added.push_back(added[result.name] = line);
    } else if (line != expected->line(separator)) {
      changes.changed.push_back(formatted("{} -> {}", expected->line(), line.substr(result.name.size() + 1)));
      for (const size_t number : earlier->lines_of(result.name, routes)) kept.erase(number);
      kept[expected->line_number] = line;
    }
  }

  std::string text;
  if (earlier == nullptr || !earlier->names_a_device()) {
    const DeviceIdentity& device = report.header.device;
    text =
        formatted("# platform: {}\n# device: {}\n", printable_line(device.platform), printable_line(device.name));
  }
  if (earlier == nullptr && route != Route::online) text += formatted("# route: {}\n", name_of(route));
  for (const auto& [number, line] : kept) text += line + '\n';
  for (const auto& [name, line] : added) text += line + '\n';
  return {text, changes};
}

}  // namespace clvet::internal
