#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>

#include "harness/os/program.hpp"
#include "harness/result/recording.hpp"
#include "harness/run/drivers.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

class WorkerProcess;

/// No new process can use the device, so the remaining cases cannot be judged.
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Builds and runs cases on one device, in a process that it replaces whenever the driver ruins it.
class Worker {
 public:
  Worker(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled);
  ~Worker();

  /// Makes one program of the cases. If that fails, the result is not yet anyone's: see blame().
  std::optional<Result> build(const Cases& cases);
  /// Only has their sources written, for blame().
  std::optional<Result> write(const Cases& cases);
  /// Whether the last program is still there to run.
  bool has_program() const;
  Result run(const Case& test_case) { return run(test_case, {}); }
  /// Builds and runs a case by itself.
  Result run_alone(const Case& test_case);
  /// The same, with the journal and its data. Only this subcase runs, unless it is empty.
  Recording record(const Case& test_case, const std::string& subcase);
  /// Makes `trouble` the result of a case that has been passed to build() or write().
  Result blame(const Case& test_case, Result trouble) const;

  /// Has the process release its context and exit.
  void finish();
  /// The first crash or hang that came while a process released its objects or exited, with no case running.
  const std::optional<Result>& exit_trouble() const { return exit_trouble_; }

 private:
  void ensure_process();
  os::Seconds build_limit() const;
  Result run(const Case& test_case, const std::optional<std::string>& recorded_subcase);
  void add_batch_evidence(Result& trouble);
  void release(bool with_context);

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  /// Where a hunt's process works, since compilers that abort leave files behind.
  std::unique_ptr<os::ScratchFolder> folder_;
  std::unique_ptr<WorkerProcess> process_;
  /// The isolated test that last used the process, if any.
  const TestInfo* isolated_test_ = nullptr;

  std::optional<Result> exit_trouble_;
  /// Whether an isolated test has failed in the process, which explains whatever goes wrong there later.
  bool may_be_damaged_ = false;

  bool built_ = false;
  std::map<std::string, std::string> sources_;
  std::string options_;
  /// What an offline compiler made of the batch.
  std::filesystem::path module_;
  std::vector<std::string> batch_;
  /// Shared out among the cases of the batch.
  double build_seconds_ = 0;
};

}  // namespace clvet::internal
