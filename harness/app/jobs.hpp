#pragma once

#include <cstddef>

#include "harness/os/resources.hpp"

namespace clvet::internal {

/// As many workers as the processors and the memory allow.
size_t default_jobs(const os::Resources& resources);

/// How many of `jobs` workers the limit on open files allows. Throws UsageError if it allows none, or fewer than
/// were asked for with `is_demanded`.
size_t jobs_within_file_limit(size_t jobs, bool is_demanded);

}  // namespace clvet::internal
