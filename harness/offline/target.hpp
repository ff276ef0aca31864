#pragma once

#include <set>
#include <string>

#include "harness/cl/device.hpp"

namespace clvet::internal {

/// What an offline compiler is told of a device.
struct Target {
  static Target query(const Device& device);

  bool defines(const std::string& macro) const { return macros.contains(macro); }
  /// The file that the Khronos CTS gives its offline compiler, with a further line for the OpenCL C features.
  std::string device_info(std::string_view mode) const;

  const Device& device;
  cl_uint address_bits;
  std::set<Version> spir_v_versions;
  /// Those of its extensions and OpenCL C features.
  std::set<std::string> macros;
  /// OpenCL C always has this scope for image fences, but a module needs the capability.
  bool has_work_item_scope = true;
};

}  // namespace clvet::internal
