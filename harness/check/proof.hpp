#pragma once

// What is handed over when a driver is at fault.

#include "harness/check/judgement.hpp"

namespace clvet::internal {

/// Writes the reproducer and the bug report. Returns false, and writes nothing, for a crash or a hang that does not
/// come again.
bool write_proof(const std::filesystem::path& folder, const TestFile& file, const Judgement& judgement,
                 const Trial& accused, RunSettings settings);

/// A line that is the same for the same kind of failure on the same device.
std::string accusation(const Trial& accused);

struct Reduction {
  std::string source;
  bool has_run_out_of_time;
};

/// Throws UsageError unless C-Vise is installed.
void require_reducer();

/// The smallest source that C-Vise finds in the time for which the first driver is still at fault in the same way.
/// Each step runs `clvet check`, so none has what the referee objects to. Throws std::runtime_error.
Reduction reduce(const TestFile& file, const Judgement& judgement, const FoundDevice& referee,
                 const RunSettings& settings, os::Seconds limit, size_t jobs);

}  // namespace clvet::internal
