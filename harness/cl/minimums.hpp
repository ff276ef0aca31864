#pragma once

// The least value that the specification allows for each limit of a device.

#include <vector>

#include "harness/cl/device.hpp"
#include "harness/cl/traced.hpp"

namespace clvet {

struct Minimum {
  struct ByProfile {
    cl_ulong full;
    cl_ulong embedded;
  };

  Traced<cl_device_info> query;
  /// The size of the answer.
  size_t bytes;
  ByProfile least;
  /// A device that lacks any of these has no minimum.
  Features needs{};
  /// A device before this version has the `earlier` minimum.
  Version raised_in{};
  ByProfile earlier{};
};

const std::vector<Minimum>& minimum_table();
const Minimum& minimum_of(cl_device_info query);
/// 0 where any answer is legal, as every one is on a custom device.
cl_ulong least_allowed(const Device& device, cl_device_info query);

}  // namespace clvet
