#pragma once

#include <optional>

#include "harness/app/options.hpp"
#include "harness/report/results_file.hpp"
#include "harness/run/drivers.hpp"

namespace clvet {

/// One device's run, from its baseline to its reports.
class DeviceRun {
 public:
  /// Reads and opens all it will need. Throws UsageError, and has then changed no earlier result.
  DeviceRun(RunOptions options, FoundDevice device, Cases cases);

  const RunReport& execute();

 private:
  Judged judged(Result result) const;
  void check_run_as_a_whole();

  RunOptions options_;
  FoundDevice device_;
  Cases cases_;
  std::optional<Baseline> baseline_;
  std::optional<ResultsWriter> results_;
  RunReport report_;
};

}  // namespace clvet
