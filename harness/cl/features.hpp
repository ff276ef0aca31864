#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace clvet {

/// Something that a case may need and a device may lack.
enum class Feature {
  compiler,
  opencl_1_1,
  opencl_1_2,
  opencl_2_0,
  opencl_2_1,
  opencl_3_0,
  int64,
  fp16,
  fp64,
  pipes,
  non_uniform_groups,
  sub_groups,
  collectives,
  generic_address_space,
  program_scope_variables,
  device_enqueue,
  device_scope,
  all_devices_scope,
  svm,
  images,
  read_write_images,
  out_of_order,
  extended_async_copies,
  async_copy_fence,
};

using Features = std::set<Feature>;

struct FeatureInfo {
  Feature feature;
  /// For `--require` and `clvet devices`.
  std::string_view name;
  /// Completes "needs ...".
  std::string_view description;
  /// The extension that a kernel enables before it uses the feature.
  std::string_view pragma{};
};

const std::vector<FeatureInfo>& feature_table();
const FeatureInfo& feature_info(Feature feature);
std::optional<Feature> feature_named(std::string_view name);

}  // namespace clvet
