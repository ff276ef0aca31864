#pragma once

#include <vector>

#include "selftest/layer/layer.hpp"

namespace clvet::layer {

using ImageFormats = std::vector<cl_image_format>;

/// Passes every list of clGetSupportedImageFormats through `edit`.
void edit_image_formats(const std::function<void(cl_mem_flags, cl_mem_object_type, ImageFormats&)>& edit);

inline bool is_format(const cl_image_format& format, cl_channel_order order, cl_channel_type type) {
  return format.image_channel_order == order && format.image_channel_data_type == type;
}

}  // namespace clvet::layer
