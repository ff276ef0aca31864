#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "harness/os/system.hpp"
#include "harness/report/result.hpp"

namespace clvet {

inline constexpr const char* results_file_name = "results.jsonl";
inline constexpr size_t results_size_limit = size_t{1} << 30;

struct StoredRun {
  RunHeader header;
  std::vector<Result> results{};
  bool is_complete = false;
  /// The length of the file, less a last line that was cut short.
  size_t whole_bytes = 0;
};

/// Reads a results file, or the one in a folder. Throws UsageError, naming the file and the line.
StoredRun read_results(const std::filesystem::path& path);
/// The same for a folder that may instead have a subfolder for each device.
std::vector<StoredRun> read_all_results(const std::filesystem::path& path);

/// Throws UsageError if the folder has results of its own, which would be read in place of its subfolders'.
void require_room_for_devices(const std::filesystem::path& folder);

/// What to do about results that are already in the folder.
enum class Earlier { refuse, overwrite, resume };

/// Writes results.jsonl a whole line at a time, so that a run that is killed keeps every finished case.
class ResultsWriter {
 public:
  /// Makes the folder, and changes nothing in it yet. Throws UsageError.
  ResultsWriter(const std::filesystem::path& folder, Earlier earlier);

  /// What there is to resume, if anything.
  std::optional<StoredRun>& resumed() { return resumed_; }

  /// Starts the file anew, unless it is resumed.
  void begin(const RunHeader& header);
  void add(const Result& result);
  void sync() { file_->sync(); }
  /// Only a run in which every selected case has a result gets this last line.
  void complete();

 private:
  std::optional<os::File> file_;
  std::optional<StoredRun> resumed_;
  size_t results_ = 0;
};

}  // namespace clvet
