#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "harness/os/system.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// The cases that a run has started, on disk before they start. It outlives only a run that died or lost
/// its device.
///
/// Any case that was in flight then may have taken the machine down, or none did. So a resumed run tries each
/// alone, and blames only one in which the machine then goes down again. A run that was only killed blames nobody.
class InFlightCases {
 public:
  /// Reads what an earlier run left, if `resumes`. Throws std::system_error.
  InFlightCases(const std::filesystem::path& folder, bool resumes);

  bool was_started(const Case& test_case) const { return started_.contains(test_case.name); }
  bool was_started_alone(const Case& test_case) const { return started_.contains(alone_mark + test_case.name); }

  /// Whether the machine has started again since it last began a case alone.
  bool machine_went_down() const { return machine_went_down_; }

  /// Their names, generated cases that no list holds among them.
  const std::set<std::string>& started() const { return started_; }

  void start(const Cases& cases, bool is_alone);
  /// The run ends because its device is lost, with nothing in flight that could be blamed.
  void record_lost_device();
  static bool records_lost_device(const std::filesystem::path& folder);
  /// The run has ended in good order.
  void remove() const { std::filesystem::remove(path_); }

 private:
  static constexpr const char* alone_mark = "alone ";

  std::filesystem::path path_;
  os::File file_;
  std::set<std::string> started_;
  bool machine_went_down_ = false;
};

}  // namespace clvet::internal
