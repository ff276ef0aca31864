#include "harness/app/jobs.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"

namespace clvet::internal {
namespace {

/// More workers than this only queue up for one device.
constexpr size_t most_default_jobs = 8;
constexpr uint64_t bytes_per_job = 1'000'000'000;

/// A driver that cannot open a file fails in ways that look like its own fault, so each process gets this many.
constexpr size_t files_per_process = 48;
/// The supervisor's, for a worker and for a second that runs its failure again.
constexpr size_t files_per_job = 12;

}  // namespace

size_t default_jobs(const os::Resources& resources) {
  return std::clamp<size_t>(std::min<uint64_t>(resources.processors, resources.memory_bytes / bytes_per_job), 1,
                            most_default_jobs);
}

size_t jobs_within_file_limit(size_t jobs, bool is_demanded) {
  constexpr size_t usual_limit = 1024;
  const auto files_for = [](size_t count) { return files_per_process + count * files_per_job; };
  const size_t limit = os::allow_open_files(std::max(files_for(jobs), usual_limit));
  const size_t fewest = is_demanded ? jobs : 1;
  if (limit < files_for(fewest))
    throw UsageError(formatted("the limit on open files (ulimit -n) is {}, and a run with {} needs {}", limit,
                               counted(fewest, "job"), files_for(fewest)));
  return std::min(jobs, (limit - files_per_process) / files_per_job);
}

}  // namespace clvet::internal
