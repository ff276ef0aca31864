#pragma once

#include <string>

#include "harness/report/verdict.hpp"

namespace clvet {

/// What fails the gate is a failure or an error here, and a known failure is skipped.
std::string junit_xml(const Overview& overview);

}  // namespace clvet
