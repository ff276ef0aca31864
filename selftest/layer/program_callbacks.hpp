#pragma once

namespace clvet::layer {

/// The ways in which the supplied release callbacks can be bent.
struct ReleaseCallbacks {
  bool are_reversed = true;
  bool wait_for_kernels = true;
  bool wait_for_clones = true;
};

/// Supplies clSetProgramReleaseCallback and the two queries that OpenCL 2.2 demands with it, which no driver at
/// hand has. A later call only changes the `rules`.
void supply_release_callbacks(const ReleaseCallbacks& rules = {});

}  // namespace clvet::layer
