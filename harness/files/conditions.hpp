#pragma once

#include "harness/cl/device.hpp"
#include "harness/files/test_file.hpp"
#include "harness/suite/axes.hpp"

namespace clvet::internal {

/// How the file is built for this device. `user_options` are those of `--build-options`. Throws Unsupported if the
/// file does not apply to the device.
Build build_of(const TestFile& file, const Device& device, const std::string& user_options);

}  // namespace clvet::internal
