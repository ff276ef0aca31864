#pragma once

#include <vector>

#include "harness/app/options.hpp"
#include "harness/run/drivers.hpp"

namespace clvet::internal {

struct DeviceChoice {
  std::vector<FoundDevice> devices;
  /// A sentence for each driver that was to be tested and failed to load, or was named and has no device.
  std::vector<std::string> problems;
  /// Every device that was found, unless the user narrowed the choice to some.
  std::vector<DeviceIdentity> all_present{};
};

/// Throws UsageError unless the options lead to a device.
DeviceChoice choose_devices(const DeviceOptions& options, os::Seconds timeout);

/// `clvet devices`.
int execute(const DevicesOptions& options);

}  // namespace clvet::internal
