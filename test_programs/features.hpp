#pragma once

#include <string>

#include "harness/cl/calls.hpp"
#include "harness/cl/device.hpp"

namespace clvet::programs {

inline bool has_linker(const Device& device) {
  return device.has(Feature::opencl_1_2) && device.claims(CL_DEVICE_LINKER_AVAILABLE);
}

/// The device's intermediate languages, parted by spaces. A refused query lists none, and `test_versions` reports
/// it.
inline std::string intermediate_languages(const Device& device) {
  if (!device.has(Feature::opencl_2_1) && !device.extensions.contains("cl_khr_il_program")) return {};
  try {
    return SideCalls(device.version)
        .query_text(api::clGetDeviceInfo, DeviceId(device.id, "device"), CL_DEVICE_IL_VERSION);
  } catch (const CallError&) {
    return {};
  }
}

inline bool builds_spirv(const Device& device) {
  return intermediate_languages(device).find("SPIR-V_1.") != std::string::npos &&
         device.claims(CL_DEVICE_COMPILER_AVAILABLE);
}

inline bool has_timers(const Device& device) {
  cl_ulong resolution = 0;
  return device.has(Feature::opencl_2_1) &&
         api::clGetPlatformInfo.function(device.platform, CL_PLATFORM_HOST_TIMER_RESOLUTION, sizeof resolution,
                                         &resolution, nullptr) == CL_SUCCESS &&
         resolution != 0;
}

inline bool specialises(const Device& device) { return device.version >= Version{2, 2} && builds_spirv(device); }

inline const Feature linker = declare_feature("linker", "a linker (OpenCL 1.2)", has_linker);
inline const Feature spirv = declare_feature("spirv", "SPIR-V (OpenCL 2.1, optional in 3.0)", builds_spirv);
inline const Feature specialisation_constants =
    declare_feature("spec_constants", "specialisation constants (OpenCL 2.2 with SPIR-V)", specialises);
inline const Feature timers =
    declare_feature("timers", "device and host timers (OpenCL 2.1, optional in 3.x)", has_timers);

}  // namespace clvet::programs
