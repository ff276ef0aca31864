#pragma once

#include <functional>
#include <optional>
#include <set>

#include "harness/run/worker.hpp"

namespace clvet::internal {

/// Gets exactly one result for each case of a batch, however the driver fails on some of them.
class BatchRunner {
 public:
  using Report = std::function<void(const Case&, Result)>;

  BatchRunner(Worker& worker, size_t repeat, Report report)
      : worker_(worker), repeat_(repeat), report_(std::move(report)) {}

  void run(const Cases& cases);

 private:
  void run_file(const Cases& cases);
  void run_after_failure(const Cases& rest, const Result& first);
  void run_built(const Cases& cases);
  void run_in_parts(const Cases& cases, std::optional<Result> unexplained);
  void isolate(const Cases& cases, const Result& failed_build);
  Result run_repeatedly(const Case& test_case, bool& rebuilt);

  Worker& worker_;
  size_t repeat_;
  Report report_;
  std::set<Features> known_to_build_{Features{}};
};

}  // namespace clvet::internal
