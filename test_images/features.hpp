#pragma once

#include "harness/cl/device.hpp"

namespace clvet::images {

/// OpenCL 2.x makes these image features mandatory. Other versions have them as extensions.
inline bool has_core_of_2(const Device& device) { return device.version.major == 2 && !device.is_custom(); }

inline bool writes_3d_images(const Device& device) {
  return has_core_of_2(device) || device.extension_names().contains("__opencl_c_3d_image_writes");
}

inline bool has_depth_images(const Device& device) {
  return has_core_of_2(device) || device.extensions.contains("cl_khr_depth_images");
}

inline bool makes_images_from_buffers(const Device& device) {
  return has_core_of_2(device) || device.extensions.contains("cl_khr_image2d_from_buffer") ||
         (device.version.major >= 3 && device.claims(CL_DEVICE_IMAGE_PITCH_ALIGNMENT));
}

template <bool (*has)(const Device&)>
bool with_images(const Device& device) {
  return device.has(Feature::images) && has(device);
}

inline const Feature image_3d_writes =
    declare_feature("3d_image_writes", "writes to 3-D images", with_images<writes_3d_images>);
inline const Feature depth_images = declare_feature("depth_images", "depth images", with_images<has_depth_images>);
inline const Feature images_from_buffers =
    declare_feature("images_from_buffers", "2-D images made from buffers", with_images<makes_images_from_buffers>);

}  // namespace clvet::images
