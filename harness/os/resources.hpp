#pragma once

// How much of the machine this process may use.

#include <cstdint>
#include <filesystem>

namespace clvet::os {

struct Resources {
  size_t processors;
  uint64_t memory_bytes;
};

/// The machine's, less what the affinity mask and the control groups under `root` withhold.
Resources resources(const std::filesystem::path& root = "/");

/// Raises the limit on open files to `wanted`, as far as that is allowed, and gives the limit.
size_t allow_open_files(size_t wanted);

}  // namespace clvet::os
