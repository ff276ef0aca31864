#include "harness/offline/target.hpp"

#include "harness/cl/calls.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {

Target Target::query(const Device& device) {
  Target target{.device = device, .macros = device.extension_names()};
  SideCalls calls(device.version);
  const DeviceId id(device.id, "device");
  target.address_bits = calls.query<cl_uint>(api::clGetDeviceInfo, id, CL_DEVICE_ADDRESS_BITS).value;
  for (const std::string& name : split(device.intermediate_languages, ' ')) {
    if (const std::optional<Version> version = Version::parse(name, "SPIR-V_"))
      target.spir_v_versions.insert(*version);
  }
  // A test runs if any answer claims its feature, so the compiler must offer that feature too.
  for (const auto& [macro, feature] : feature_macros()) {
    if (device.has(feature)) target.macros.emplace(macro);
  }
  if (device.has(Feature::fp64)) target.macros.emplace("cl_khr_fp64");
  target.has_work_item_scope = device.version.major < 3 ||
                               device.claims(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
  return target;
}

std::string Target::device_info(std::string_view mode) const {
  const auto line = [](std::string_view key, std::string text) {
    // Scripts may read this file with a shell.
    std::erase_if(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '$' || c == '`' || c == '\\'; });
    return formatted("{}=\"{}\"\n", key, text);
  };
  std::set<std::string> features = macros;
  std::erase_if(features, [](const std::string& name) { return !name.starts_with("__opencl_c_"); });
  return formatted("# The device that this {} is for.\nCL_DEVICE_ADDRESS_BITS={}\n", mode, address_bits) +
         line("CL_DEVICE_EXTENSIONS", join(device.extensions, " ")) +
         line("CL_DEVICE_IL_VERSION", device.intermediate_languages) +
         line("CL_DEVICE_VERSION", device.version_text) +
         formatted("CL_DEVICE_IMAGE_SUPPORT={:d}\n", device.has(Feature::images)) +
         line("CL_DEVICE_NAME", device.name) + line("CL_DEVICE_OPENCL_C_FEATURES", join(features, " "));
}

}  // namespace clvet::internal
