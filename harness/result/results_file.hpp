#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "harness/os/system.hpp"
#include "harness/result/result.hpp"

namespace clvet::internal {

inline constexpr const char* results_file_name = "results.jsonl";
inline constexpr size_t results_size_limit = size_t{1} << 30;

struct StoredRun {
  RunHeader header;
  /// Its memory is given back as results are taken from the front.
  std::deque<Result> results{};
  bool is_complete = false;
  /// Where the last whole line ends in the file.
  size_t whole_bytes = 0;
  /// The folder that it was read from.
  std::filesystem::path folder{};
};

/// Reads a results file, or the one in a folder. Throws UsageError, naming the file and the line.
StoredRun read_results(const std::filesystem::path& path);
/// `path` if it holds results, or else its subfolders that do, such as those of shards or devices, two levels deep.
std::vector<std::filesystem::path> places_of_results(const std::filesystem::path& path);

/// Whether the name is that of one device's folder among several.
bool is_device_folder(const std::filesystem::path& folder);

/// What to do about results that are already in the folder.
enum class Earlier { refuse, overwrite, resume };

/// Throws UsageError if writing to these subfolders, or with none to the folder itself, would leave other devices'
/// results to be hidden by the new ones or taken for them.
void require_no_other_devices(const std::filesystem::path& folder, const std::vector<std::string>& subfolders);

/// Writes results.jsonl a whole line at a time, so that a run that is killed keeps every finished case.
class ResultsWriter {
 public:
  /// Makes the folder, and changes nothing in it yet. Throws UsageError.
  ResultsWriter(const std::filesystem::path& folder, Earlier earlier);

  /// What there is to resume, if anything.
  std::optional<StoredRun>& resumed() { return resumed_; }

  /// Has begin() write the file again from resumed(), which the caller has changed.
  void rewrite_resumed() { must_rewrite_ = true; }
  /// Starts the file anew, unless it is resumed.
  void begin(const RunHeader& header);
  void add(const Result& result);
  void sync() { file_->sync(); }
  /// Only a run in which every selected case has a result gets this last line.
  void complete();

 private:
  std::filesystem::path path_;
  std::optional<os::File> file_;
  bool must_rewrite_ = false;
  std::optional<StoredRun> resumed_;
  size_t results_ = 0;
};

}  // namespace clvet::internal
