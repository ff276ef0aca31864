#pragma once

// Reading OpenCL C without a compiler.

#include <string>
#include <vector>

namespace clvet::internal {

/// Lines keep their numbers.
std::string without_comments_and_strings(const std::string& source);

/// The declaration of each of a kernel's parameters. There is none unless the code spells them out plainly, and in
/// one way only.
std::vector<std::string> parameters_of(const std::string& code, const std::string& kernel);

}  // namespace clvet::internal
