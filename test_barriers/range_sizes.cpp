// Ranges of very many groups, ranges whose groups the driver chooses, and groups of no work-items.

#include "harness/clvet.hpp"
#include "harness/suite/range_audit.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::barriers {
namespace {

void write_plain(KernelSource& out) { write_audit_kernel(out); }

/// Each work-item learns the group's number from the last one.
void write_with_barrier(KernelSource& out) {
  write_audit_kernel(out, R"(
    local uint from_last[1];
    if (item == items - 1) from_last[0] = group;
    barrier(CLK_LOCAL_MEM_FENCE);
    holds = from_last[0] == group;)");
}

/// A range with at least so many groups.
using Grid = Range (*)(size_t groups);

template <size_t dimension>
Range along(size_t groups) {
  return groups_along(dimension, groups);
}

Range spread(size_t groups) { return Range::of_groups({13, 11, ceil_div(groups, 13 * 11)}, {1, 1, 1}); }

/// The last count takes most of the time, so the default tier has it in one dimension only.
Axis<Grid, size_t> grids() {
  const Axis<Grid> in_x = choices<Grid>({{"in_x", along<0>}});
  const Axis<Grid> others = choices<Grid>({{"in_y", along<1>}, {"in_z", along<2>}, {"in_all", spread}});
  return separate_concerns(in_x) * choices<size_t>({{"past_24_bits", 4}}) +
         separate_concerns(others) * choices<size_t>({{"past_20_bits", 3}, {"past_24_bits", 4, {}, Tier::deep}});
}

const Test many_groups{{.name = "ndrange_many_groups",
                        .summary = "Each of millions of work-groups runs once and knows its place.",
                        .rules = {"ndrange.global-id"},
                        .tier = Tier::standard},
                       grids(),
                       write_plain,
                       [](Fixture& fx, Grid grid, size_t steps) {
                         for_each_count(fx, {past_narrow_fields.data(), past_narrow_fields.data() + steps},
                                        "groups", [&](size_t count) { audit_launch(fx, grid(count)); });
                       }};

void count_items(Fixture& fx) {
  const size_t group = fx.limits(fx.kernel("audit")).largest({256})[0];
  for_each_count(fx, past_narrow_fields, "work-items",
                 [&](size_t count) { audit_launch(fx, groups_along(0, ceil_div(count, group), group)); });
}

const Test many_items{{.name = "ndrange_many_items",
                       .summary = "Each of more work-items than 24 bits can count runs once and knows its place.",
                       .rules = {"ndrange.global-id"},
                       .tier = Tier::standard},
                      once(),
                      write_plain,
                      count_items};

constexpr size_t groups_per_sample = 4096;

/// Nearly all groups leave at once and as a whole, so that billions of work-items cost little.
void write_sampling(KernelSource& out) {
  out.bind("EVERY", groups_per_sample) << R"(
  kernel void $sample(global uint* out, uint phase, uint samples) {
    const size_t group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    if (group % $EVERY != phase || group / $EVERY >= samples) return;
    if (get_local_id(0) != 0) return;
    const size_t size = get_global_size(0);
    vstore4((uint4)((uint)get_group_id(0), (uint)get_group_id(1), (uint)size, (uint)(size >> 16 >> 16)), group / $EVERY, out);
  })";
}

/// The samples end with the last group.
void sample_groups(Fixture& fx, size_t rows, size_t items) {
  const Kernel kernel = fx.kernel("sample");
  const size_t width = fx.limits(kernel).largest({SIZE_MAX})[0];
  const size_t columns = ceil_div(items, rows * width);
  Range range = groups_along(0, columns, width);
  if (rows > 1) range = Range::of_groups({columns, rows}, {width, 1});
  const size_t phase = (columns * rows - 1) % groups_per_sample;
  std::vector<size_t> numbers;
  for (size_t group = phase; group < columns * rows; group += groups_per_sample)
    numbers.insert(numbers.end(), {group / columns << 32 | group % columns, range.global[0]});
  const Buffer out = fx.poisoned_words(2 * numbers.size());
  fx.launch(kernel, range, out, phase, numbers.size() / 2);
  fx.expect_equal("each sampled group's two ids, and the halves of the global size", out, table_of_halves(numbers));
}

const Test vast{{.name = "ndrange_vast",
                 .summary = "A range of more work-items than 32 bits can count runs up to its last group.",
                 .rules = {"ndrange.global-id"},
                 .tier = Tier::standard},
                separate_concerns(choices<size_t>({{"in_x", 1}, {"in_x_and_y", 61}})),
                write_sampling,
                [](Fixture& fx, size_t rows) {
                  constexpr uint64_t most = (uint64_t{1} << 32) + (1 << 20);
                  require_size_t(fx, most);
                  for_each_count(fx, {1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28, most}, "work-items",
                                 [&](size_t items) { sample_groups(fx, rows, items); });
                }};

const Test many_with_barriers{
    {.name = "barrier_many_groups",
     .summary = "Each of a million work-groups has local memory and a barrier of its own.",
     .rules = {"barrier.local-visibility"},
     .tier = Tier::standard},
    once(),
    write_with_barrier,
    [](Fixture& fx) {
      const size_t group = fx.limits(fx.kernel("audit")).fit({3})[0];
      for_each_count(fx, {257, 4099, 65537, 1048583}, "groups",
                     [&](size_t count) { audit_launch(fx, groups_along(0, count, group)); });
    }};

void leave_groups_to_driver(Fixture& fx) { audit_launches(fx, odd_ranges()); }

void leave_large_groups_to_driver(Fixture& fx) {
  for_each_count(fx, {8209, 65537, 1048583}, "work-items", [&](size_t count) { audit_launch(fx, {{count}}); });
}

struct Choosing {
  void (*write)(KernelSource&);
  Check run;
};

const Test chosen{
    {.name = "ndrange_chosen_size",
     .summary = "With no local size, each work-item of a small, odd or prime range runs once and knows its place.",
     .rules = {"ndrange.chosen-size"},
     .needs = {Feature::opencl_1_1},
     .tier = Tier::standard},
    separate_concerns(choices<Choosing>(
        {{"plain", {write_plain, leave_groups_to_driver}},
         {"uniform", {write_plain, leave_groups_to_driver}, {Feature::opencl_1_2}, Tier::quick, {"-cl-std=CL1.2"}},
         {"with_barrier", {write_with_barrier, leave_groups_to_driver}},
         {"large", {write_plain, leave_large_groups_to_driver}}})),
    [](KernelSource& out, const Choosing& choosing) { choosing.write(out); },
    [](Fixture& fx, const Choosing& choosing) { choosing.run(fx); }};

void launch_empty_groups(Fixture& fx, const Extent& local) {
  const Extent global(local.size(), 4);
  const Kernel kernel = fx.kernel("audit");
  const RangeAudit audit(fx, {global});
  fx.set_args(kernel, {audit.marks(), audit.shape()});
  const ReturnCode code = fx.attempt_launch(kernel, {global, local});
  if (fx.device().version >= Version{3, 1}) return fx.expect_code(code, {NAMED(CL_INVALID_WORK_GROUP_SIZE)});
  if (code.value == CL_SUCCESS) return audit.expect_each_item_ran_once();
  fx.expect_equal("the output of a refused launch", audit.marks(), {byte_type(), audit.marks().count});
}

const Test empty_groups{
    {.name = "ndrange_zero_local_size",
     .summary = "A local size of 0 is refused, or before 3.1 at least survived.",
     .rules = {"ndrange.zero-local-size"},
     .tier = Tier::standard,
     .build = {.isolated = true}},
    choices<Extent>({{"1d", {0}}, {"in_y", {1, 0}, {}, Tier::deep}, {"in_z", {1, 1, 0}}, {"in_all", {0, 0, 0}}}),
    write_plain,
    launch_empty_groups};

}  // namespace
}  // namespace clvet::barriers
