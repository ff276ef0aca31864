#pragma once

#include <string>

#include "harness/gate/verdict.hpp"

namespace clvet::internal {

/// What fails the gate is a failure or an error here, and a known failure is skipped.
std::string junit_xml(const Overview& overview);

}  // namespace clvet::internal
