#pragma once

#include <string>

namespace clvet::internal {

/// A whole C program around the journal's statements, with only the helpers that they use.
std::string reproducer_program(const std::string& statements, const std::string& device_name,
                               double timeout_seconds);

}  // namespace clvet::internal
