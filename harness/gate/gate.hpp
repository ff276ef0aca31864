#pragma once

#include <optional>

#include "harness/gate/name_list.hpp"
#include "harness/gate/verdict.hpp"
#include "harness/suite/test.hpp"

namespace clvet::internal {

struct GateOptions {
  GatePolicy policy;
  std::filesystem::path baseline;
  std::filesystem::path write_baseline;
  NameList flakes;
};

/// Judges one device's results, whether they are fresh or stored.
class Gate {
 public:
  /// With several devices, a baseline is written into a folder, which gets a file for each. `instance` tells
  /// devices of one name apart. Throws UsageError.
  Gate(GateOptions options, const DeviceIdentity& device, Route route, bool is_only_device, size_t instance);

  /// The file that cases are judged by, or nothing.
  std::string baseline_path() const { return baseline_ ? baseline_->path().string() : ""; }
  Judged judged(Result result) const;
  bool expects_timeout(const Case& test_case) const;

  /// Adds the problems of the run as a whole, and writes a baseline if asked to. The report holds all of each of
  /// `selections`, or the first shard.
  void conclude(RunReport& report, const std::vector<SelectionRecord>& selections) const;

 private:
  void write_baseline(RunReport& report, const std::vector<SelectionRecord>& selections) const;

  GateOptions options_;
  Route route_;
  std::optional<Baseline> baseline_;
  /// What a new file in a folder of baselines must say to be this device's alone. Otherwise 0.
  size_t new_instance_ = 0;
};

/// A sentence for each file in a folder of baselines that records passes of a device other than these.
std::vector<std::string> missing_devices(const GateOptions& options, const std::vector<DeviceIdentity>& devices);

/// Adds a problem if a folder of baselines has judged the devices and nothing has passed on any. One of them alone
/// may rightly lack all that was selected.
void require_some_pass(const GateOptions& options, Overview& overview);

}  // namespace clvet::internal
