#pragma once

#include <vector>

#include "harness/clvet.hpp"

namespace clvet::pipelining {

/// How the slices of a range are spread over queues.
enum class Schedule {
  /// An upload, a compute and a download queue, joined by events.
  stairway,
  /// Whole slices dealt over independent in-order queues.
  dealt,
  /// One out-of-order queue, in which events give all the order there is.
  out_of_order,
};

/// How a kernel's range is cut, and how the pieces travel.
struct Slicing {
  Schedule schedule = Schedule::stairway;
  /// The rows of each slice.
  std::vector<size_t> rows{};
  /// The elements of a row. With more than one, the range has two dimensions.
  size_t width = 1;
  /// Regions of one buffer in place of a sub-buffer for each slice.
  bool shared_buffer = false;
  /// The host maps each slice's sub-buffers in place of writing and reading them.
  bool mapped = false;
  /// Transfers use pinned host memory, as programs that want overlap do, and the overlap is measured.
  bool measured = false;
};

void write_slice_kernel(KernelSource& out, Type type);
/// Uploads, transforms and downloads every slice without blocking, then checks the whole.
void run_sliced(Fixture& fx, const Slicing& slicing, Type type);

}  // namespace clvet::pipelining
