#pragma once

#include <string_view>
#include <vector>

#include "harness/cl/api.hpp"

namespace clvet::internal {

/// A constant of OpenCL that a test file can name, by what follows its prefix.
struct Constant {
  std::string_view name;
  cl_uint value;
  /// The channels of an order, or the bytes of a channel. A packed type has 0.
  size_t size = 0;
};

const std::vector<Constant>& channel_orders();
const std::vector<Constant>& channel_types();
const std::vector<Constant>& addressing_modes();
const std::vector<Constant>& filter_modes();

/// One of those, CL_TRUE or CL_FALSE.
const Constant& constant_named(std::string_view name);

}  // namespace clvet::internal
