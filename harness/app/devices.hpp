#pragma once

#include <vector>

#include "harness/app/options.hpp"
#include "harness/run/drivers.hpp"

namespace clvet::internal {

struct DeviceChoice {
  std::vector<FoundDevice> devices;
  /// Under `--all-devices`, a sentence for each driver that failed to load.
  std::vector<std::string> problems;
};

/// Throws UsageError unless the options lead to a device.
DeviceChoice choose_devices(const DeviceOptions& options, os::Seconds timeout);

/// `clvet devices`.
int execute(const DevicesOptions& options);

}  // namespace clvet::internal
