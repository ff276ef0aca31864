#include "harness/cl/features.hpp"

#include <algorithm>

namespace clvet {

const std::vector<FeatureInfo>& feature_table() {
  static const std::vector<FeatureInfo> table{
      {Feature::compiler, "compiler", "an online compiler"},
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
  };
  return table;
}

const FeatureInfo& feature_info(Feature feature) {
  const auto& table = feature_table();
  return *std::find_if(table.begin(), table.end(),
                       [&](const FeatureInfo& info) { return info.feature == feature; });
}

std::optional<Feature> feature_named(std::string_view name) {
  for (const FeatureInfo& info : feature_table()) {
    if (info.name == name) return info.feature;
  }
  return {};
}

}  // namespace clvet
