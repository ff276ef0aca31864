#pragma once

#include <functional>

#include "harness/app/options.hpp"

namespace clvet::internal {

/// Gives effect to `--rerun`: selects the cases that failed in that run, with its seed, size and build options
/// unless `is_given` says that the user chose others. Throws UsageError.
void select_earlier_failures(RunOptions& options, const std::function<bool(const char*)>& is_given);

}  // namespace clvet::internal
