#pragma once

#include <filesystem>
#include <optional>

#include "harness/os/system.hpp"
#include "harness/report/result.hpp"

namespace clvet {

/// Writes results.jsonl a whole line at a time, so that a run that is killed keeps every finished case.
class ResultsWriter {
 public:
  /// Makes the folder. Throws UsageError if it cannot be written, or holds results that `overwrite` does not
  /// release.
  ResultsWriter(const std::filesystem::path& folder, bool overwrite);

  void begin(const RunHeader& header);
  void add(const Result& result);
  /// Only a run in which every selected case has a result gets this last line.
  void complete();

 private:
  std::optional<os::File> file_;
  size_t results_ = 0;
};

}  // namespace clvet
