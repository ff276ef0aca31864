#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "harness/run/worker.hpp"

namespace clvet {

/// Finds the smallest way to show a failure again. Its further runs never change a status.
class Investigator {
 public:
  Investigator(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled)
      : device_(device), settings_(settings), cancelled_(std::move(cancelled)) {}

  /// Adds the replay command. Only the first few of each kind of news are worth further runs. Any thread may call
  /// this.
  void investigate(const Case& test_case, Result& result, bool is_news);

 private:
  bool claim_turn(const Result& result);
  void add_shrunk(const Case& test_case, Result& result) const;
  std::string replay_command(const std::vector<std::string>& names) const;

  const FoundDevice& device_;
  const RunSettings& settings_;
  std::function<bool()> cancelled_;
  std::mutex mutex_;
  std::map<std::string, size_t> turns_;
};

}  // namespace clvet
