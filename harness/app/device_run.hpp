#pragma once

#include <optional>
#include <set>

#include "harness/app/options.hpp"
#include "harness/gate/gate.hpp"
#include "harness/report/cts_tests.hpp"
#include "harness/result/results_file.hpp"
#include "harness/run/supervisor.hpp"

namespace clvet::internal {

/// What a run is to do on every device.
struct Plan {
  /// The whole selection, and this shard of it.
  Cases selected;
  Cases cases;
  NameList skips;
  CtsTests tests;
};

class Console;

/// One device's run, from its baseline to its reports.
class DeviceRun {
 public:
  /// Reads and opens all it will need. Throws UsageError, and has then changed no earlier result.
  DeviceRun(RunOptions options, FoundDevice device, const Plan& plan, Gate gate,
            const std::vector<std::string>& unloaded);

  /// Puts the header on disk, so that a device whose turn never comes shows as unfinished.
  void begin();
  void execute();
  const RunReport& report() const { return report_; }

 private:
  /// Judges and shows what a resumed run had finished, and gives those names.
  std::set<std::string> take_over(Console& console, std::vector<Cause>& reproduced);
  /// Forgets the results of a resumed run that must be got again.
  void reopen_cases();
  std::optional<Stop> run_cases(Console& console);
  /// Returns whether to go on.
  bool record(Console& console, Result result);
  Verdict judge_and_show(Console& console, Result result);
  /// The generated tests that go on under `--duration`, and where their numbers start.
  std::set<std::string> endless_tests() const;
  size_t first_fresh_number(const std::set<std::string>& taken) const;

  RunOptions options_;
  FoundDevice device_;
  const Plan& plan_;
  Gate gate_;
  std::optional<ResultsWriter> results_;
  RunReport report_;
  std::set<std::string> planned_;
  bool has_exit_result_ = false;
};

}  // namespace clvet::internal
