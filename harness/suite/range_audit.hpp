#pragma once

// Checks that each work-item of a range runs once and is told its place, among millions and whoever chooses
// the groups.

#include "harness/suite/fixture.hpp"
#include "harness/suite/kernel_source.hpp"

namespace clvet {

/// Writes `$mark(marks, shape, holds)`, which every work-item calls once with the two buffers of a RangeAudit and
/// the outcome of any check of its own.
KernelSource& write_mark_function(KernelSource& out);
/// Writes the kernel `$audit`. Its `statements` may use the names of `$IDS`, and clear the bool `holds`.
void write_audit_kernel(KernelSource& out, const std::string& statements = "");

class RangeAudit {
 public:
  RangeAudit(Fixture& fx, const Range& range);

  const Buffer& marks() const { return marks_; }
  const Buffer& shape() const { return shape_; }
  void expect_each_item_ran_once() const;

 private:
  Fixture& fx_;
  Buffer shape_;
  Buffer marks_;
};

/// Launches `$audit`, and checks its marks.
void audit_launch(Fixture& fx, const Range& range);

/// Ranges without a local size that no usual work-group divides. Some drivers compile a kernel anew for each size
/// that they choose, so a costly kernel takes the few.
std::vector<Range> few_odd_ranges();
std::vector<Range> odd_ranges();
/// A subcase that calls audit_launch() for each range.
void audit_launches(Fixture& fx, const std::vector<Range>& ranges);

/// `count` groups of this size in one dimension, which is the range's last.
Range groups_along(size_t dimension, size_t count, size_t group_size = 1);

}  // namespace clvet
