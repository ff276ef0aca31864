#include "harness/cl/features.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>

namespace clvet {
namespace {

/// The features after the enumerators, in the order of their values.
struct FurtherFeatures {
  std::mutex mutex;
  std::deque<FeatureInfo> infos;
  std::set<std::string, std::less<>> names;
};

FurtherFeatures& further_features() {
  static FurtherFeatures all;
  return all;
}

Feature intern(FeatureInfo info) {
  FurtherFeatures& further = further_features();
  const std::scoped_lock lock(further.mutex);
  for (const FeatureInfo& known : further.infos) {
    if (known.name == info.name) return known.feature;
  }
  for (std::string_view* text : {&info.name, &info.description, &info.pragma})
    *text = *further.names.emplace(*text).first;
  info.feature = static_cast<Feature>(feature_table().size() + further.infos.size());
  return further.infos.emplace_back(info).feature;
}

bool is_extension(std::string_view name) { return name.starts_with("cl_") || name.starts_with("cles_"); }
bool is_language_feature(std::string_view name) { return name.starts_with("__opencl_c_"); }

}  // namespace

const std::vector<FeatureInfo>& feature_table() {
  static const std::vector<FeatureInfo> table{
      {Feature::compiler, "compiler", "an online compiler of OpenCL C"},
      {Feature::opencl_1_1, "opencl_1_1", "OpenCL 1.1"},
      {Feature::opencl_1_2, "opencl_1_2", "OpenCL 1.2"},
      {Feature::opencl_2_0, "opencl_2_0", "OpenCL 2.0"},
      {Feature::opencl_2_1, "opencl_2_1", "OpenCL 2.1"},
      {Feature::opencl_3_0, "opencl_3_0", "OpenCL 3.0"},
      {Feature::int64, "int64", "64-bit integers"},
      {Feature::fp16, "fp16", "half precision (cl_khr_fp16)", "cl_khr_fp16"},
      {Feature::fp64, "fp64", "double precision (cl_khr_fp64)", "cl_khr_fp64"},
      {Feature::pipes, "pipes", "pipes (OpenCL 2.0, optional in 3.x)"},
      {Feature::non_uniform_groups, "non_uniform_groups", "non-uniform work-groups (OpenCL 2.0, optional in 3.x)"},
      {Feature::sub_groups, "sub_groups", "sub-groups (cl_khr_subgroups, or OpenCL 3.x with the feature)",
       "cl_khr_subgroups"},
      {Feature::collectives, "collectives", "work-group collectives (OpenCL 2.0, optional in 3.x)"},
      {Feature::generic_address_space, "generic_address_space",
       "the generic address space (OpenCL 2.0, optional in 3.x)"},
      {Feature::program_scope_variables, "program_scope_variables",
       "program-scope variables (OpenCL 2.0, optional in 3.x)"},
      {Feature::device_enqueue, "device_enqueue", "device-side enqueue (OpenCL 2.0, optional in 3.x)"},
      {Feature::device_scope, "device_scope", "device memory scope (OpenCL 2.0, optional in 3.x)"},
      {Feature::all_devices_scope, "all_devices_scope", "all-devices memory scope (OpenCL 2.0, optional in 3.x)"},
      {Feature::svm, "svm", "shared virtual memory (OpenCL 2.0, optional in 3.x)"},
      {Feature::images, "images", "images"},
      {Feature::read_write_images, "read_write_images", "read-write images (OpenCL 2.0, optional in 3.x)"},
      {Feature::out_of_order, "out_of_order", "out-of-order queues"},
      {Feature::extended_async_copies, "extended_async_copies", "cl_khr_extended_async_copies",
       "cl_khr_extended_async_copies"},
      {Feature::async_copy_fence, "async_copy_fence", "cl_khr_async_work_group_copy_fence",
       "cl_khr_async_work_group_copy_fence"},
      {Feature::linker, "linker", "a linker (OpenCL 1.2)"},
      {Feature::spirv, "spirv", "a device that takes SPIR-V (OpenCL 2.1, optional in 3.0, or cl_khr_il_program)"},
  };
  return table;
}

std::vector<FeatureInfo> listed_features() {
  std::vector<FeatureInfo> listed = feature_table();
  FurtherFeatures& further = further_features();
  const std::scoped_lock lock(further.mutex);
  std::copy_if(further.infos.begin(), further.infos.end(), std::back_inserter(listed),
               [](const FeatureInfo& info) { return info.is_claimed_by != nullptr; });
  return listed;
}

const FeatureInfo& feature_info(Feature feature) {
  const auto index = static_cast<size_t>(feature);
  if (index < feature_table().size()) return feature_table()[index];
  const std::scoped_lock lock(further_features().mutex);
  return further_features().infos.at(index - feature_table().size());
}

std::optional<Feature> feature_named(std::string_view name) {
  for (const FeatureInfo& info : listed_features()) {
    if (info.name == name) return info.feature;
  }
  return is_extension(name) || is_language_feature(name) ? std::optional(needs_extension(name)) : std::nullopt;
}

const std::map<std::string_view, Feature>& feature_macros() {
  static const std::map<std::string_view, Feature> macros{
      {"__opencl_c_atomic_scope_all_devices", Feature::all_devices_scope},
      {"__opencl_c_atomic_scope_device", Feature::device_scope},
      {"__opencl_c_device_enqueue", Feature::device_enqueue},
      {"__opencl_c_fp64", Feature::fp64},
      {"__opencl_c_generic_address_space", Feature::generic_address_space},
      {"__opencl_c_images", Feature::images},
      {"__opencl_c_int64", Feature::int64},
      {"__opencl_c_pipes", Feature::pipes},
      {"__opencl_c_program_scope_global_variables", Feature::program_scope_variables},
      {"__opencl_c_read_write_images", Feature::read_write_images},
      {"__opencl_c_subgroups", Feature::sub_groups},
      {"__opencl_c_work_group_collective_functions", Feature::collectives}};
  return macros;
}

Feature needs_extension(std::string_view name) {
  // A device has these if its version or any of its answers says so, even without the macro.
  if (const auto macro = feature_macros().find(name); macro != feature_macros().end()) return macro->second;
  if (!is_extension(name) && !is_language_feature(name))
    throw std::logic_error(std::string(name) + " is neither an extension nor an OpenCL C feature");
  return intern({.name = name, .description = name, .pragma = is_extension(name) ? name : ""});
}

Feature declare_feature(std::string_view name, std::string_view description,
                        bool (*is_claimed_by)(const Device& device)) {
  return intern({.name = name, .description = description, .is_claimed_by = is_claimed_by});
}

}  // namespace clvet
