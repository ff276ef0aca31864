#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "harness/run/worker.hpp"

namespace clvet::internal {

/// Finds the smallest way to show a failure again. Its further runs never change a status.
class Investigator {
 public:
  using Recorded = std::function<void(const Result&, const Recording&)>;

  Investigator(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled,
               Recorded recorded);

  /// Adds the replay command, shrinks, and writes a reproducer. Only the first few of each unknown kind are worth
  /// further runs. Any thread may call this.
  void investigate(const Case& test_case, Result& result, bool is_unknown);

 private:
  /// How many failures of this kind the test has had before.
  size_t take_turn(const Result& result);
  /// Whether the case fails without its batch, as far as that is worth finding out.
  bool fails_alone(const Case& test_case, Result& result) const;
  /// Gives the smallest case, which may be the one given.
  const Case& add_shrunk(const Case& test_case, Result& result) const;
  void add_reproducer(const Case& smallest, Result& result, bool needs_batch) const;
  std::string replay_command(const std::vector<std::string>& names) const;

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  Recorded recorded_;
  std::mutex mutex_;
  std::map<std::string, size_t> turns_;
  std::atomic<size_t> reproducers_ = 0;
};

}  // namespace clvet::internal
