#pragma once

#include <string>

#include "harness/result/result.hpp"

namespace clvet::internal {

/// A whole C program around the journal's statements, with only the helpers that they use.
std::string reproducer_program(const std::string& statements, const DeviceIdentity& device, double timeout_seconds);

}  // namespace clvet::internal
