#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <ostream>
#include <string>

#include "harness/gate/verdict.hpp"

namespace clvet::internal {

/// Tells a run as it goes. A terminal gets a progress line and the failures at the end. Anything else gets the
/// lines of a Khronos CTS binary, one for each test, with the failures between them.
class Console {
 public:
  /// `report` grows as the run goes. `cases_per_test` tells when a test is over.
  Console(std::ostream& out, std::optional<size_t> terminal_width, const RunReport& report,
          const std::map<std::string, size_t>& cases_per_test);
  /// For a run that is over: finish() tells it as on a terminal.
  Console(std::ostream& out, const RunReport& report) : Console(out, 0, report, {}) {}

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
  void tell_case(const Judged& judged);
  void tell_test(const std::string& name, TestProgress& test);
  void tell_summary();
  void tell_cts_total();
  void print(std::string text);

  std::ostream& out_;
  std::optional<size_t> terminal_width_;
  const RunReport& report_;
  std::map<std::string, TestProgress> tests_;
  std::map<std::string, size_t> stories_per_test_;
  size_t unexpected_ = 0;
  std::chrono::steady_clock::time_point last_progress_{};
};

}  // namespace clvet::internal
