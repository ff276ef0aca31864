#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/result/results_file.hpp"

namespace clvet::internal {

/// All that some stored runs hold about one device.
struct MergedRun {
  /// Complete only if there is no gap.
  StoredRun run;
  /// Sentences about unfinished runs and missing shards.
  std::vector<std::string> gaps{};
  /// The selections of which every shard is here.
  std::vector<SelectionRecord> selections{};
  /// Where each case's reproducer lies now.
  std::map<std::string, std::filesystem::path> reproducers{};
};

/// One for each device and driver version. A case that ran more than once gets its worst result.
std::vector<MergedRun> merge_by_device(std::vector<StoredRun> runs);

}  // namespace clvet::internal
