// Children with very many groups, with offsets that need all of size_t, and with odd ranges but no local size.

#include "harness/suite/range_audit.hpp"
#include "harness/suite/scale.hpp"
#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

/// The child asks for its place only after a barrier.
void write_parent(KernelSource& out) {
  write_mark_function(write_helpers(out)) << R"(
  kernel void $parent(global int* status, global uchar* marks, global const uint2* shape) {
    size_t offsets[3], sizes[3], groups[3];
    for (uint d = 0; d < 3; ++d) {
      offsets[d] = $whole(shape[d]);
      sizes[d] = $whole(shape[3 + d]);
      groups[d] = shape[6 + d].x;
    }
    const uint dimensions = shape[9].x;
    ndrange_t range;
    if (groups[0] == 0) {
      if (dimensions == 1) range = ndrange_1D(sizes[0]);
      else if (dimensions == 2) range = ndrange_2D(sizes);
      else range = ndrange_3D(sizes);
    } else {
      if (dimensions == 1) range = ndrange_1D(offsets[0], sizes[0], groups[0]);
      else if (dimensions == 2) range = ndrange_2D(offsets, sizes, groups);
      else range = ndrange_3D(offsets, sizes, groups);
    }
    $require(enqueue_kernel($NOWAIT, range, ^{
      barrier(CLK_GLOBAL_MEM_FENCE);
      $mark(marks, shape, true);
    }));
  })";
}

void audit_child(Fixture& fx, const Range& range, Demand demand = Demand::modest) {
  const RangeAudit audit(fx, range);
  Parent(fx, demand).run({{1}}, audit.marks(), audit.shape());
  audit.expect_each_item_ran_once();
}

void count_groups(Fixture& fx, size_t dimension, const std::vector<size_t>& counts) {
  for_each_count(fx, counts, formatted("groups in dimension {}", dimension),
                 [&](size_t count) { audit_child(fx, groups_along(dimension, count), Demand::heavy); });
}

void use_many_groups(Fixture& fx) {
  for (const size_t dimension : {0, 1, 2}) count_groups(fx, dimension, {4099, 65537, 1048583});
}

void use_far_offsets(Fixture& fx) {
  constexpr size_t edge = size_t{1} << 32;
  require_size_t(fx, edge);
  for (const Range& range : std::vector<Range>{{{5}, {1}, {edge + 9}},
                                               {{3, 2}, {1, 1}, {1 << 24, 3 * edge}},
                                               {{2, 3, 2}, {1, 1, 1}, {SIZE_MAX - 2, 1 << 20, edge << 16}}})
    fx.subcase(concat(range), [&] { audit_child(fx, range); });
}

void leave_groups_to_driver(Fixture& fx) {
  for (Range range : odd_ranges()) {
    // No form has an offset without a local size.
    range.offset.clear();
    fx.subcase(concat(range), [&] { audit_child(fx, range); });
  }
}

const Test sizes{
    enqueue_test("enqueue_range", "Each work-item of a huge, distant or odd child runs once and knows its place.",
                 {"enqueue.ndrange"}),
    checks({{"many_groups", use_many_groups},
            {"groups_past_24_bits", [](Fixture& fx) { count_groups(fx, 0, past_narrow_fields); }, {}, Tier::deep},
            {"far_offset", use_far_offsets},
            {"chosen_size", leave_groups_to_driver}}) *
        from_tier(Tier::standard),
    write_parent, [](Fixture& fx, Check check) {
      new_default_queue(fx);
      check(fx);
    }};

}  // namespace
}  // namespace clvet::device_enqueue
