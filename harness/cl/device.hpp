#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/cl/api.hpp"
#include "harness/cl/features.hpp"

namespace clvet {

/// What a device says of itself. Only queries that its own version defines are made. Where one is refused, the
/// member has the value that asks least of the device, and a test reports the query.
struct Device {
  static Device query(cl_device_id id);

  bool has(Feature feature) const;
  /// Whether a numeric query has any of these bits. A refused query has none.
  bool claims(cl_device_info query, cl_bitfield bits = ~cl_bitfield{0}) const;
  /// Its extensions and OpenCL C features, with those that every OpenCL 2.x device has.
  std::set<std::string> extension_names() const;
  /// A custom device need not have the features and limits that its version demands of others.
  bool is_custom() const;
  /// The `-cl-std` option for the OpenCL C of the device's own version. A 3.1 device gets 3.0 unless it lists 3.1.
  std::string language_option() const;

  cl_device_id id;
  cl_platform_id platform;
  std::string name;
  std::string platform_name;
  std::string version_text;
  std::string driver_version;
  cl_device_type type;
  Version version;
  bool embedded_profile;
  bool little_endian;
  std::set<std::string> extensions;
  /// `CL_DEVICE_OPENCL_C_FEATURES`; empty before 3.0.
  std::set<std::string> language_features;
  /// All that the version or any answer claims. Denying a feature in one place does not skip its tests.
  Features features;

  size_t max_group_size;
  std::vector<size_t> max_item_sizes;
  size_t local_memory_bytes;
  size_t max_allocation_bytes;
  size_t sub_buffer_alignment_bytes;
  size_t max_parameter_bytes;
  /// 0 without pipes.
  size_t max_pipe_args;
  size_t max_pipe_packet_bytes;
  cl_ulong global_memory_bytes;
  /// `CL_DEVICE_OPENCL_C_ALL_VERSIONS`; empty before 3.0.
  std::set<Version> languages;
  /// `CL_DEVICE_IL_VERSION`; empty where there is no such query.
  std::string intermediate_languages;
};

/// The name in a list entry, which a driver may have left unterminated.
std::string name_in(const cl_name_version& entry);

/// The devices of each platform that the loader finds. A platform that refuses to list its devices has none, unless
/// that leaves no device at all, when this throws.
std::vector<std::vector<cl_device_id>> list_devices();

}  // namespace clvet
