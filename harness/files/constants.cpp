#include "harness/files/constants.hpp"

#include <stdexcept>

#include "harness/data/format.hpp"

namespace clvet::internal {

#define CONSTANT(name, size) \
  Constant { #name, name, size }

const std::vector<Constant>& channel_orders() {
  static const std::vector orders{CONSTANT(CL_R, 1),         CONSTANT(CL_Rx, 2),        CONSTANT(CL_A, 1),
                                  CONSTANT(CL_INTENSITY, 1), CONSTANT(CL_LUMINANCE, 1), CONSTANT(CL_RG, 2),
                                  CONSTANT(CL_RGx, 3),       CONSTANT(CL_RA, 2),        CONSTANT(CL_RGB, 3),
                                  CONSTANT(CL_RGBx, 4),      CONSTANT(CL_RGBA, 4),      CONSTANT(CL_ARGB, 4),
                                  CONSTANT(CL_BGRA, 4)};
  return orders;
}

const std::vector<Constant>& channel_types() {
  static const std::vector types{
      CONSTANT(CL_SNORM_INT8, 1),       CONSTANT(CL_SNORM_INT16, 2),     CONSTANT(CL_UNORM_INT8, 1),
      CONSTANT(CL_UNORM_INT16, 2),      CONSTANT(CL_UNORM_SHORT_565, 0), CONSTANT(CL_UNORM_SHORT_555, 0),
      CONSTANT(CL_UNORM_INT_101010, 0), CONSTANT(CL_SIGNED_INT8, 1),     CONSTANT(CL_SIGNED_INT16, 2),
      CONSTANT(CL_SIGNED_INT32, 4),     CONSTANT(CL_UNSIGNED_INT8, 1),   CONSTANT(CL_UNSIGNED_INT16, 2),
      CONSTANT(CL_UNSIGNED_INT32, 4),   CONSTANT(CL_HALF_FLOAT, 2),      CONSTANT(CL_FLOAT, 4)};
  return types;
}

const std::vector<Constant>& addressing_modes() {
  static const std::vector modes{CONSTANT(CL_ADDRESS_NONE, 0), CONSTANT(CL_ADDRESS_CLAMP_TO_EDGE, 0),
                                 CONSTANT(CL_ADDRESS_CLAMP, 0), CONSTANT(CL_ADDRESS_REPEAT, 0),
                                 CONSTANT(CL_ADDRESS_MIRRORED_REPEAT, 0)};
  return modes;
}

const std::vector<Constant>& filter_modes() {
  static const std::vector modes{CONSTANT(CL_FILTER_NEAREST, 0), CONSTANT(CL_FILTER_LINEAR, 0)};
  return modes;
}

const Constant& constant_named(std::string_view name) {
  static const std::vector flags{CONSTANT(CL_FALSE, 0), CONSTANT(CL_TRUE, 0)};
  for (const auto* list : {&flags, &channel_orders(), &channel_types(), &addressing_modes(), &filter_modes()}) {
    for (const Constant& constant : *list) {
      if (constant.name == name) return constant;
    }
  }
  throw std::logic_error(formatted("a test file cannot name {}", name));
}

}  // namespace clvet::internal
