#pragma once

// How clang and llvm-spirv are made to compile for one device.

#include <string>
#include <vector>

#include "harness/offline/target.hpp"

namespace clvet::internal {

/// Lines to put before the source, by which its macros are the device's and not those of clang's own header.
std::string clang_prelude(const Target& target, const std::string& source);
/// The arguments but for the files and the build options.
std::vector<std::string> clang_arguments(const Target& target);
/// The build options as clang takes them.
std::string clang_options(const std::string& options);
std::vector<std::string> llvm_spirv_arguments(const Target& target);

}  // namespace clvet::internal
