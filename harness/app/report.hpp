#pragma once

#include "harness/app/options.hpp"

namespace clvet::internal {

/// `clvet report`.
int execute(const ReportOptions& options);

}  // namespace clvet::internal
