#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "harness/result/result.hpp"
#include "harness/suite/selection.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::internal {

/// Runs cases on a fault's host, with the fault and without it.
class Trials {
 public:
  Trials();
  ~Trials();

  /// The cases, of those given, that pass without the fault and show its symptom with it. Any thread may call this.
  std::vector<Result> catches(const layer::Fault& fault, const Cases& cases);
  /// Those that pass without a fault. A case is run once for each host.
  Cases sound(const layer::Host& host, const Cases& cases);

 private:
  std::vector<Result> run(const layer::Host& host, const std::string& behaviours, const Cases& cases, int timeout);

  std::filesystem::path folder_;
  std::atomic<size_t> runs_ = 0;
  std::mutex mutex_;
  /// By host and case.
  std::map<std::string, bool> passes_;
};

}  // namespace clvet::internal
