#pragma once

#include <vector>

#include "harness/clvet.hpp"

namespace clvet::pipelining {

using Scheme = std::vector<Traced<cl_device_partition_property>>;

bool can_partition(const Fixture& fx, cl_device_partition_property scheme);
/// None if the device answers that it cannot be split further.
std::vector<DeviceId> partition(const Fixture& fx, const Scheme& scheme);

/// Up to `most` devices to share work: the platform's own if it has several of this version, else sub-devices, else
/// this one alone. The result's notes say which.
std::vector<DeviceId> cooperating_devices(Fixture& fx, size_t most);
/// Workbenches in contexts of their own, dealt over the cooperating devices.
std::vector<Workbench> separate_contexts(Fixture& fx, size_t count);

}  // namespace clvet::pipelining
