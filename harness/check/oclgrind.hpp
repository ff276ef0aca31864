#pragma once

#include <optional>

#include "harness/check/observation.hpp"
#include "harness/os/program.hpp"

namespace clvet::internal {

/// One message of Oclgrind's log.
struct Complaint {
  std::string headline;
  std::vector<size_t> lines{};
  std::string text{};
};

struct Simulation : Observation {
  std::vector<Complaint> complaints{};
  /// Why it did not run to its end, if it did not.
  std::string obstacle{};
};

bool is_oclgrind(const FoundDevice& device);

/// The simulator that `named` is, or else the one among `devices`, or else the one whose program is on the PATH.
/// Throws UsageError if `named` is something else.
std::optional<FoundDevice> find_oclgrind(const std::filesystem::path& named,
                                         const std::vector<FoundDevice>& devices);

/// Its settings are environment variables, so no other thread may start a process while it runs.
class Oclgrind {
 public:
  /// Bounds, alignment and barriers are always checked.
  enum class Checks { basic, races, all };

  Oclgrind(FoundDevice device, RunSettings settings);

  /// Runs the file's one test.
  Simulation run(TestFile file, Checks checks) const;
  /// The major version of the clang that is built into it, or 0.
  unsigned clang_version() const;
  const FoundDevice& device() const { return device_; }

 private:
  Observation observe_until_faulty(TestFile file, Checks checks) const;

  FoundDevice device_;
  RunSettings settings_;
  os::ScratchFolder scratch_;
};

}  // namespace clvet::internal
