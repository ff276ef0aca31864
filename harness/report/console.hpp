#pragma once

#include <chrono>
#include <map>
#include <ostream>
#include <string>

#include "harness/report/closing.hpp"
#include "harness/report/cts_tests.hpp"

namespace clvet::internal {

/// Tells a run as it goes. A terminal gets a progress line, and anything else the lines of a Khronos CTS binary,
/// one for each test. Both get the closing text.
class Console {
 public:
  /// `report` grows as the run goes. `tests` tells when a test is over. Only a terminal's style has a
  /// width.
  Console(std::ostream& out, const ConsoleStyle& style, const RunReport& report, CtsTests tests);
  /// For a run that is over: finish() gives only the closing text.
  Console(std::ostream& out, const ConsoleStyle& style, const RunReport& report) : Console(out, style, report, {}) {
    is_live_ = false;
  }

  /// Call after each case that is added to the report.
  void show(const Judged& judged);
  void finish();

 private:
  struct TestProgress {
    size_t cases_left = 0;
    bool ran = false;
    bool known_to_fail = false;
    bool failed = false;
    bool told = false;
  };

  void show_progress(const Judged& judged);
  void tell_test(const std::string& name, TestProgress& test);
  void tell_cts_total();
  void print(std::string text);

  std::ostream& out_;
  ConsoleStyle style_;
  bool is_live_ = true;
  const RunReport& report_;
  CtsTests planned_;
  std::map<std::string, TestProgress> tests_;
  size_t unexpected_ = 0;
  std::chrono::steady_clock::time_point last_progress_{};
};

}  // namespace clvet::internal
