#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace clvet {

struct Device;

/// Something that a case may need and a device may lack. needs_extension() and declare_feature() make further
/// values.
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
  linker,
  spirv,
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
  /// Whether a device has a feature that a suite declares. It may ask the device.
  bool (*is_claimed_by)(const Device& device) = nullptr;
};

/// The enumerators above.
const std::vector<FeatureInfo>& feature_table();
/// Those and the features that suites have declared.
std::vector<FeatureInfo> listed_features();
const FeatureInfo& feature_info(Feature feature);
/// A listed feature, or an extension or OpenCL C feature by its own name.
std::optional<Feature> feature_named(std::string_view name);

/// Any extension or OpenCL C feature: "cl_khr_int64_base_atomics", "__opencl_c_atomic_order_seq_cst". A case that
/// needs an extension gets its pragma.
Feature needs_extension(std::string_view name);
/// The enumerators that OpenCL C 3.0 has a macro for, by that macro.
const std::map<std::string_view, Feature>& feature_macros();
/// A feature of a suite's own. `name` and `description` must be literals.
Feature declare_feature(std::string_view name, std::string_view description,
                        bool (*is_claimed_by)(const Device& device));

}  // namespace clvet
