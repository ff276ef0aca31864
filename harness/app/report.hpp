#pragma once

#include "harness/app/options.hpp"

namespace clvet {

/// `clvet report`.
int execute(const ReportOptions& options);

}  // namespace clvet
