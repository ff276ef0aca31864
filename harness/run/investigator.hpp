#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "harness/run/worker.hpp"

namespace clvet::internal {

/// How much further work a failure is worth.
enum class Interest {
  /// It is known.
  none,
  /// It is known and has a public report, for which a reproducer is of use.
  reproducer,
  /// It is new.
  full,
};

/// Finds the smallest way to show a failure again. Its further runs never change a status.
class Investigator {
 public:
  using Recorded = std::function<void(const Result&, const Recording&)>;

  /// `earlier` are the failures of a resumed run that have reproducers.
  Investigator(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled,
               Recorded recorded, const std::vector<Cause>& earlier);

  /// Adds the replay command. The first failure of a cause is also tried alone, shrunk, and given a reproducer. Any
  /// thread may call this.
  void investigate(const Case& test_case, Result& result, Interest interest);
  std::string replay_command(const std::vector<std::string>& names) const;

 private:
  /// Whether fewer than `limit` have asked with this key before.
  bool take_turn(const std::string& key, size_t limit);
  /// Runs it again, alone and in its batch, and marks it if it is intermittent.
  bool needs_batch(const Case& test_case, Result& result) const;
  /// Gives the smallest case, which may be the one given.
  const Case& add_shrunk(const Case& test_case, Result& result) const;
  void add_reproducer(const Case& smallest, Result& result, bool is_of_batch) const;

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  Recorded recorded_;
  std::mutex mutex_;
  std::map<std::string, size_t> turns_;
};

}  // namespace clvet::internal
