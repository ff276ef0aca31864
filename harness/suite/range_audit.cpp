#include "harness/suite/range_audit.hpp"

#include "harness/suite/scale.hpp"

namespace clvet {
namespace {

/// Three offsets, three global sizes, three local sizes, which are 0 if the driver chooses, and the number of
/// dimensions.
Words shape_of(const Range& range) {
  Extent numbers;
  for (auto [extent, unused] : {std::pair(range.offset, 0), std::pair(range.global, 1),
                                std::pair(range.local, range.local.empty() ? 0 : 1)}) {
    extent.resize(3, unused);
    numbers.insert(numbers.end(), extent.begin(), extent.end());
  }
  numbers.push_back(range.global.size());
  return table_of_halves(numbers);
}

}  // namespace

// The slot comes from the host's numbers, so that a wrong range is reported and does not write out of bounds.
KernelSource& write_mark_function(KernelSource& out) {
  out << define_whole << R"(
  #if __OPENCL_C_VERSION__ >= 200
  #define $full_size get_enqueued_local_size
  #else
  #define $full_size get_local_size
  #endif
  void $mark(global uchar* marks, global const uint2* shape, bool holds) {
    size_t slot = 0, item = 0;
    bool is_inside = true;)";
  for (const int d : {2, 1, 0}) {
    out.bind("D", d) << R"(
    {
      const size_t position = get_global_id($D) - $whole(shape[$D]), size = $whole(shape[3 + $D]);
      const size_t full = $full_size($D), start = get_group_id($D) * full, covered = get_num_groups($D) * full;
      is_inside &= position < size;
      holds &= get_global_size($D) == size && (shape[6 + $D].x == 0 || shape[6 + $D].x == full);
      holds &= start + get_local_id($D) == position && get_local_id($D) < get_local_size($D);
      holds &= get_local_size($D) == (size - start < full ? size - start : full) && covered - size < full;
      slot = slot * size + position;
      item = item * get_local_size($D) + get_local_id($D);
    })";
  }
  return out << R"(
    holds &= get_work_dim() == shape[9].x;
  #if __OPENCL_C_VERSION__ >= 200
    holds &= get_global_linear_id() == slot && get_local_linear_id() == item;
  #endif
    if (is_inside) marks[1 + slot] += holds ? 1 : 16;
    else marks[0] = 0;
  })";
}

void write_audit_kernel(KernelSource& out, const std::string& statements) {
  write_mark_function(out) << R"(
  kernel void $audit(global uchar* marks, global const uint2* shape) {
    $IDS
    bool holds = true;)" << statements
                           << R"(
    $mark(marks, shape, holds);
  })";
}

RangeAudit::RangeAudit(Fixture& fx, const Range& range)
    : fx_(fx), shape_(fx.upload(shape_of(range))), marks_(fx.poisoned(byte_type(), 1 + range.items())) {}

void RangeAudit::expect_each_item_ran_once() const {
  std::vector<uint8_t> expected(marks_.count, poison_byte + 1);
  expected.front() = poison_byte;
  fx_.expect_equal("a byte that stray work-items clear, then one to which each adds 1, or 16 if it was misinformed",
                   marks_, {byte_type(), expected});
}

void audit_launch(Fixture& fx, const Range& range) {
  const RangeAudit audit(fx, range);
  fx.launch(fx.kernel("audit"), range, audit.marks(), audit.shape());
  audit.expect_each_item_ran_once();
}

std::vector<Range> few_odd_ranges() { return {{{1}}, {{61}}, {{8209}, {}, {5}}, {{17, 13}}, {{3, 7, 5}}}; }

std::vector<Range> odd_ranges() {
  std::vector<Range> ranges = few_odd_ranges();
  for (const size_t size : {2, 3, 7, 33, 127, 257, 1000, 1021, 1025, 4099, 3 * 4099}) ranges.push_back({{size}});
  ranges.insert(ranges.end(), {{{1, 257}},
                               {{64, 67}},
                               {{131, 97}, {}, {3, 1000}},
                               {{1, 1, 8209}},
                               {{16, 4, 67}},
                               {{23, 19, 29}, {}, {1, 20, 300}}});
  return ranges;
}

void audit_launches(Fixture& fx, const std::vector<Range>& ranges) {
  for (const Range& range : ranges) fx.subcase(concat(range), [&] { audit_launch(fx, range); });
}

Range groups_along(size_t dimension, size_t count, size_t group_size) {
  Range range{Extent(dimension + 1, 1), Extent(dimension + 1, 1)};
  range.global.back() = count * group_size;
  range.local.back() = group_size;
  return range;
}

}  // namespace clvet
