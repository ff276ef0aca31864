#pragma once

#include "harness/app/device_run.hpp"

namespace clvet::internal {

/// The record of a run that is about to start.
RunHeader header_of(const RunOptions& options, const FoundDevice& device, const Plan& plan);

}  // namespace clvet::internal
