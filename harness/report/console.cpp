#include "harness/report/console.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

/// The CTS's run_conformance.py fails a run for FAILED on any line, and a note or the name of a code may have it.
std::string without_alarm(std::string text) {
  constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  for (size_t at = text.find("FAILED"); at != std::string::npos; at = text.find("FAILED", at)) {
    const size_t start = text.find_last_not_of(capitals, at) + 1;
    const std::string word = text.substr(start, text.find_first_not_of(capitals, at) - start);
    text.replace(start, word.size(), lower_case(word));
  }
  return text;
}

}  // namespace

Console::Console(std::ostream& out, const ConsoleStyle& style, const RunReport& report, CtsTests tests)
    : out_(out), style_(style), report_(report), planned_(std::move(tests)) {
  for (const auto& [name, count] : planned_.case_counts) tests_[name].cases_left = count;
  print(formatted("Device: {}\n{}{}, seed {}{}\n", describe(report.header), counted(report.header.cases, "case"),
                  report.header.shard.count == 1 ? "" : formatted(" of shard {}", report.header.shard),
                  report.header.seed,
                  report.baseline.empty() ? "" : ", baseline " + printable_line(report.baseline)));
}

void Console::print(std::string text) {
  const bool has_failed = report_.is_complete ? !report_.passed() : !report_.problems.empty();
  out_ << (style_.width == 0 && is_live_ && !has_failed ? without_alarm(std::move(text)) : text) << std::flush;
}

void Console::show(const Judged& judged) {
  unexpected_ += is_unexpected(judged.verdict) ? 1 : 0;
  if (style_.width != 0) return show_progress(judged);

  for (const std::string& name : planned_.tests_of(judged.result.name, judged.result.test)) {
    TestProgress& test = tests_[name];
    test.ran |= judged.result.status != Status::skip;
    test.known_to_fail |= is_failure(judged.result.status);
    test.failed |= is_unexpected(judged.verdict);
    if (--test.cases_left == 0) tell_test(name, test);
  }
}

void Console::show_progress(const Judged& judged) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < std::chrono::milliseconds(50)) return;
  last_progress_ = now;
  const std::string line =
      formatted("[{}/{}] {} unexpected  {}", report_.size() + 1, std::max(report_.header.cases, report_.size() + 1),
                unexpected_, judged.result.name);
  print(concat(clear_line, line.substr(0, style_.width - 1)));
}

void Console::tell_test(const std::string& name, TestProgress& test) {
  test.told = true;
  std::string_view outcome = test.ran ? "passed" : "test not supported";
  if (test.known_to_fail) outcome = "known to fail";
  if (test.failed) outcome = "FAILED";
  out_ << name << ' ' << outcome << std::endl;
}

void Console::finish() {
  const bool has_cts_lines = is_live_ && style_.width == 0;
  if (is_live_ && !has_cts_lines) print(std::string(clear_line));
  for (auto& [name, test] : tests_) {
    if (has_cts_lines && !test.told && (test.failed || report_.is_complete)) tell_test(name, test);
  }
  print(closing_text(report_, style_));
  if (has_cts_lines) tell_cts_total();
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
  } else if (!report_.ran_anything()) {
    out_ << "SKIPPED " << tests_.size() << " of " << tests_.size() << " tests." << std::endl;
  } else {
    const size_t passed = count([](const TestProgress& test) { return test.ran && !test.known_to_fail; });
    out_ << "PASSED " << passed << " of " << ran << " tests." << std::endl;
  }
}

}  // namespace clvet::internal
