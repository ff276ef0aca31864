#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>

#include "harness/result/recording.hpp"
#include "harness/run/drivers.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/rules.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

class WorkerProcess;

/// No new process can use the device, so the remaining cases cannot be judged.
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A result that names its case and says nothing else yet.
Result result_for(const Case& test_case, Result result);

/// The same for trouble, which also cites its rule, and is only a warning if that is advisory.
Result blamed(const Case& test_case, Result trouble);
CitedRule citation_of(const Rule& rule);

/// Builds and runs cases on one device, in a process that it replaces whenever the driver ruins it.
class Worker {
 public:
  Worker(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled);
  ~Worker();

  /// Makes one program of the cases. If that fails, the result is not yet anyone's: see blame().
  std::optional<Result> build(const Cases& cases);
  /// Whether the last program is still there to run.
  bool has_program() const;
  Result run(const Case& test_case) { return run(test_case, {}); }
  /// Builds and runs a case by itself.
  Result run_alone(const Case& test_case);
  /// The same, with the journal and its data. Only this subcase runs, unless it is empty.
  Recording record(const Case& test_case, const std::string& subcase);
  /// Makes `trouble` the result of a case that has been passed to build().
  Result blame(const Case& test_case, Result trouble) const;

 private:
  void ensure_process();
  Result run(const Case& test_case, const std::optional<std::string>& recorded_subcase);
  void add_evidence(Result& trouble);

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  std::unique_ptr<WorkerProcess> process_;
  /// The isolated test that last used the process, if any.
  const TestInfo* isolated_test_ = nullptr;

  bool built_ = false;
  std::map<std::string, std::string> sources_;
  std::string options_;
  std::vector<std::string> batch_;
  /// Shared out among the cases of the batch.
  double build_seconds_ = 0;
};

}  // namespace clvet::internal
