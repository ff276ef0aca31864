#pragma once

#include <string>

#include "harness/cl/calls.hpp"
#include "harness/cl/device.hpp"

namespace clvet::programs {

inline bool has_timers(const Device& device) {
  cl_ulong resolution = 0;
  return device.has(Feature::opencl_2_1) &&
         api::clGetPlatformInfo.function(device.platform, CL_PLATFORM_HOST_TIMER_RESOLUTION, sizeof resolution,
                                         &resolution, nullptr) == CL_SUCCESS &&
         resolution != 0;
}

inline bool specialises(const Device& device) {
  return device.version >= Version{2, 2} && device.has(Feature::spirv);
}

using Feature::linker;
using Feature::spirv;
inline const Feature specialisation_constants =
    declare_feature("spec_constants", "specialisation constants (OpenCL 2.2 with SPIR-V)", specialises);
inline const Feature timers =
    declare_feature("timers", "device and host timers (OpenCL 2.1, optional in 3.x)", has_timers);

}  // namespace clvet::programs
