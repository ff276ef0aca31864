#include "harness/gate/baseline_update.hpp"

#include <algorithm>
#include <map>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"

namespace clvet::internal {
namespace {

std::string line_for(const Result& result) { return concat(result.name, ',', baseline_spelling(result.status)); }

/// Whether a line can stay as it is. A failure that is sometimes milder keeps its worse status.
bool still_holds(const Expectation& expected, Status status) {
  return expected.status == status || (is_failure(status) && expected.status > status);
}

}  // namespace

std::vector<std::string> lines_to_paste(const RunReport& report) {
  std::vector<std::string> lines;
  for (const Judged& judged : report.cases) {
    if (is_unexpected(judged.verdict) && judged.result.status != Status::error)
      lines.push_back(line_for(judged.result));
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

std::string updated_baseline(const Baseline* earlier, const RunReport& report,
                             const std::vector<std::string>& vanished) {
  // By line number from 1, with new lines after them by name.
  std::map<size_t, std::string> kept;
  std::map<std::string, std::string> added;
  if (earlier != nullptr) {
    for (const std::string& line : read_lines(earlier->path(), Baseline::size_limit))
      kept.emplace(kept.size() + 1, line);
    for (const std::string& name : vanished) {
      for (const size_t number : earlier->lines_of(name)) kept.erase(number);
    }
  }
  for (const Judged& judged : report.cases) {
    const Result& result = judged.result;
    if (result.status == Status::error || judged.verdict == Verdict::flaky || is_listed_skip(result) ||
        result.lacks_evidence)
      continue;
    const Expectation* const expected = earlier == nullptr ? nullptr : earlier->find(result.name, result.test);
    if (expected != nullptr && still_holds(*expected, result.status)) continue;
    if (expected == nullptr || expected->is_glob()) {
      added[result.name] = line_for(result);
      continue;
    }
    for (const size_t number : earlier->lines_of(result.name)) kept.erase(number);
    kept[expected->line_number] = line_for(result) + (expected->note.empty() ? "" : ',' + expected->note);
  }

  std::string text;
  if (earlier == nullptr || !earlier->names_a_device()) {
    const DeviceIdentity& device = report.header.device;
    text =
        formatted("# platform: {}\n# device: {}\n", printable_line(device.platform), printable_line(device.name));
  }
  for (const auto& [number, line] : kept) text += line + '\n';
  for (const auto& [name, line] : added) text += line + '\n';
  return text;
}

}  // namespace clvet::internal
