#pragma once

#include <filesystem>
#include <string>

#include "harness/result/recording.hpp"

namespace clvet::internal {

/// Writes a bug report and the kernel and, unless something is in the way, a C program with its data.
void write_reproducer(const std::filesystem::path& folder, const Result& failure, const Recording& recording,
                      const RunHeader& run, const std::string& baseline_note, double timeout_seconds);

}  // namespace clvet::internal
