#include "harness/report/console.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/gate/baseline_update.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

/// The further failures of a test, mostly the same bug in other types, get a line each.
constexpr size_t full_stories_per_test = 3;
constexpr std::string_view clear_line = "\r\x1b[K";

bool deserves_telling(const Judged& judged) {
  return is_unexpected(judged.verdict) || (judged.result.status == Status::warn && !is_tolerated(judged.verdict));
}

using Groups = std::map<std::string, std::vector<std::string>>;

std::string list_lines_to_paste(const RunReport& report) {
  constexpr size_t most_lines = 200;
  std::vector<std::string> lines = lines_to_paste(report);
  if (lines.empty() || !report.written_baseline.empty()) return {};
  const size_t left_out = lines.size() - std::min(lines.size(), most_lines);
  lines.resize(lines.size() - left_out);
  return formatted(
      "\nTo expect these results, put these lines in the baseline, in place of any with the same names:\n{}{}\n",
      join(lines, "\n"),
      left_out == 0 ? "" : formatted("\n# and {} more; --write-baseline records them all", left_out));
}

std::string list_groups(std::string_view heading, const Groups& groups) {
  if (groups.empty()) return {};
  std::string text = concat('\n', heading, '\n');
  for (const auto& [reason, names] : groups) {
    text += formatted("{:>6}  {} ({}{})\n", names.size(), printable_line(reason),
                      *std::min_element(names.begin(), names.end()), names.size() > 1 ? ", ..." : "");
  }
  return text;
}

}  // namespace

Console::Console(std::ostream& out, std::optional<size_t> terminal_width, const RunReport& report,
                 const std::map<std::string, size_t>& cases_per_test)
    : out_(out), terminal_width_(terminal_width), report_(report) {
  for (const auto& [name, count] : cases_per_test) tests_[name].cases_left = count;
  print(formatted(
      "Device: {}\n{}{}, seed {}{}\n", describe(report.header.device), counted(report.header.cases, "case"),
      report.header.shard.count == 1 ? "" : formatted(" of shard {}", report.header.shard), report.header.seed,
      report.baseline.empty() ? "" : ", baseline " + printable_line(report.baseline)));
}

void Console::print(std::string text) {
  // The CTS's run_conformance.py fails a run for this word on any line, and a driver or a note may use it.
  constexpr std::string_view alarm = "FAILED";
  for (size_t at = text.find(alarm); !terminal_width_ && at != std::string::npos; at = text.find(alarm, at)) {
    text.replace(at, alarm.size(), "Failed");
  }
  out_ << text << std::flush;
}

void Console::show(const Judged& judged) {
  unexpected_ += is_unexpected(judged.verdict) ? 1 : 0;
  if (terminal_width_) return show_progress(judged);

  if (deserves_telling(judged)) tell_case(judged);
  TestProgress& test = tests_[judged.result.test];
  test.ran |= judged.result.status != Status::skip;
  test.known_to_fail |= is_failure(judged.result.status);
  test.failed |= is_unexpected(judged.verdict);
  if (--test.cases_left == 0) tell_test(judged.result.test, test);
}

void Console::show_progress(const Judged& judged) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < std::chrono::milliseconds(50)) return;
  last_progress_ = now;
  const std::string line =
      formatted("[{}/{}] {} unexpected  {}", report_.cases.size(),
                std::max(report_.header.cases, report_.cases.size()), unexpected_, judged.result.name);
  print(concat(clear_line, line.substr(0, *terminal_width_ - 1)));
}

void Console::tell_case(const Judged& judged) {
  const Result& result = judged.result;
  if (result.status != Status::pass && stories_per_test_[result.test]++ < full_stories_per_test) {
    return print(concat('\n', headline(judged), '\n', explanation(result), terminal_width_ ? "" : "\n"));
  }
  print(concat(headline(judged), result.message.empty() ? "" : ": ", printable_line(result.message), '\n'));
}

void Console::tell_test(const std::string& name, TestProgress& test) {
  test.told = true;
  std::string_view outcome = test.ran ? "passed" : "test not supported";
  if (test.known_to_fail) outcome = "known to fail";
  if (test.failed) outcome = "FAILED";
  out_ << name << ' ' << outcome << std::endl;
}

void Console::finish() {
  if (terminal_width_) {
    if (*terminal_width_ != 0) print(std::string(clear_line));
    for (const Judged* judged : report_.by_name()) {
      if (deserves_telling(*judged)) tell_case(*judged);
    }
    return tell_summary();
  }
  for (auto& [name, test] : tests_) {
    if (!test.told && (test.failed || report_.is_complete)) tell_test(name, test);
  }
  tell_summary();
  tell_cts_total();
}

void Console::tell_summary() {
  Groups known;
  Groups skipped;
  for (const Judged& judged : report_.cases) {
    const Result& result = judged.result;
    if (result.status == Status::skip) skipped[result.message].push_back(result.name);
    if (result.status != Status::pass && result.status != Status::skip && !deserves_telling(judged)) {
      const std::string rate =
          result.bad_runs == 0 ? "" : formatted(" in {} of {} runs", result.bad_runs, result.runs);
      known[judged.note.empty() ? "no reason given" : judged.note].push_back(result.name + rate);
    }
  }
  std::string text =
      list_groups("Known:", known) + list_groups("Skipped:", skipped) + list_lines_to_paste(report_) + '\n';
  if (!report_.written_baseline.empty())
    text += formatted("Wrote the baseline {}.\n", printable_line(report_.written_baseline));
  for (const std::string& problem : report_.problems) text += concat(printable_line(problem), '\n');

  print(text + formatted("{}: {} in {:.1f} s\n", report_.verdict(), report_.tally(), report_.seconds));
}

void Console::tell_cts_total() {
  const auto count = [&](const auto& holds) {
    return static_cast<size_t>(
        std::count_if(tests_.begin(), tests_.end(), [&](const auto& test) { return holds(test.second); }));
  };
  const size_t ran = count([](const TestProgress& test) { return test.ran || test.failed || !test.told; });
  if (!report_.passed()) {
    const size_t failed = count([](const TestProgress& test) { return test.failed || !test.told; });
    out_ << "FAILED " << std::max<size_t>(failed, 1) << " of " << std::max<size_t>(ran, 1) << " tests."
         << std::endl;
  } else if (ran == 0) {
    out_ << "SKIPPED " << tests_.size() << " of " << tests_.size() << " tests." << std::endl;
  } else {
    out_ << "PASSED " << ran << " of " << ran << " tests." << std::endl;
  }
}

}  // namespace clvet::internal
