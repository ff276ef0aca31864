// A child reports what the work-item functions tell it.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

/// The sizes that ndrange_1D and its like are given.
enum class Given { global, global_and_local, all };

/// Eight answers for each of three dimensions, and three that have no dimension.
constexpr size_t report_words = 27;

/// Where the driver chooses the groups, the child reports whether its answers agree with each other. The slot comes
/// from the parent's numbers, so that a wrong range is reported and does not write out of bounds.
constexpr const char* report_source = R"(
  void $report(global uint* out, uint4 first, uint4 size) {
    size_t slot = 0;
    for (int d = 2; d >= 0; --d) {
      const size_t extent = d == 0 ? size.x : d == 1 ? size.y : size.z;
      const size_t position = get_global_id(d) - (d == 0 ? first.x : d == 1 ? first.y : first.z);
      if (position >= extent) {
        atomic_inc(out);
        return;
      }
      slot = slot * extent + position;
    }
    out += 1 + slot * $WORDS;
    for (uint d = 0; d < 3; ++d) {
      *out++ = get_global_id(d);
      *out++ = get_global_size(d);
      *out++ = get_global_offset(d);
      if ($KNOWSGROUPS) {
        *out++ = get_local_id(d);
        *out++ = get_local_size(d);
        *out++ = get_enqueued_local_size(d);
        *out++ = get_group_id(d);
        *out++ = get_num_groups(d);
      } else {
        const size_t whole = get_enqueued_local_size(d), start = get_group_id(d) * whole;
        *out++ = start + get_local_id(d) == get_global_id(d);
        *out++ = get_local_size(d) == min(whole, get_global_size(d) - start);
        *out++ = get_local_id(d) < get_local_size(d);
        *out++ = get_group_id(d) < get_num_groups(d);
        *out++ = (get_num_groups(d) - 1) * whole < get_global_size(d) && get_num_groups(d) * whole >= get_global_size(d);
      }
    }
    *out++ = get_work_dim();
    *out++ = get_global_linear_id();
    *out++ = $KNOWSGROUPS ? get_local_linear_id() : 1;
  })";

std::string range_call(size_t dimensions, Given given) {
  std::vector<std::string> args{"sizes"};
  if (given != Given::global) args.emplace_back("groups");
  if (given == Given::all) args.insert(args.begin(), "offsets");
  return concat("ndrange_", dimensions, "D(", join(args, dimensions == 1 ? "[0], " : ", "),
                dimensions == 1 ? "[0])" : ")");
}

/// The arrays are overwritten before the launch, since the descriptor must have its own copy.
void write_reporting(KernelSource& out, Given given, const std::string& range, const std::string& constants = "") {
  write_helpers(out)
          .bind("CONSTANTS", constants)
          .bind("WORDS", report_words)
          .bind("KNOWSGROUPS", given != Given::global)
          .bind("RANGE", range)
      << report_source << R"(
  kernel void $parent(global int* status, global uint* out, uint4 first, uint4 size, uint4 group) {
    void (^child)(void) = ^{ $report(out, first, size); };
    $answer_limit(child);
    if (get_global_linear_id() != 1) return;
    size_t offsets[3] = {first.x, first.y, first.z}, sizes[3] = {size.x, size.y, size.z};
    size_t groups[3] = {group.x, group.y, group.z};
    $CONSTANTS
    const ndrange_t range = $RANGE;
    for (uint d = 0; d < 3; ++d) offsets[d] = sizes[d] = groups[d] = 1;
    $require(enqueue_kernel($NOWAIT, range, child));
  })";
}

cl_uint4 padded(const Extent& extent, cl_uint unused) {
  cl_uint4 vector{{unused, unused, unused, unused}};
  std::copy(extent.begin(), extent.end(), vector.s);
  return vector;
}

Words reports_of(const Range& range) {
  const cl_uint4 first = padded(range.offset, 0);
  const cl_uint4 size = padded(range.global, 1);
  const cl_uint4 whole = padded(range.local, 1);
  const bool knows_groups = !range.local.empty();
  Words reports{poison_word};
  for (uint32_t slot = 0; slot < range.items(); ++slot) {
    uint32_t rest = slot;
    uint32_t local_linear_id = 0;
    uint32_t local_stride = 1;
    for (size_t d = 0; d < 3; rest /= size.s[d++]) {
      const uint32_t position = rest % size.s[d];
      const uint32_t local_id = position % whole.s[d];
      const uint32_t local_size = std::min(whole.s[d], size.s[d] - (position - local_id));
      const auto groups = static_cast<uint32_t>(ceil_div(size.s[d], whole.s[d]));
      reports.insert(reports.end(), {first.s[d] + position, size.s[d], first.s[d]});
      const Words of_group =
          knows_groups ? Words{local_id, local_size, whole.s[d], position / whole.s[d], groups} : Words(5, 1);
      reports.insert(reports.end(), of_group.begin(), of_group.end());
      local_linear_id += local_id * local_stride;
      local_stride *= local_size;
    }
    reports.insert(reports.end(),
                   {static_cast<uint32_t>(range.global.size()), slot, knows_groups ? local_linear_id : 1});
  }
  return reports;
}

/// The parent has a range of its own, none of which may show in the child.
void expect_reports(Fixture& fx, const Parent& parent, const Range& range) {
  const Words expected = reports_of(range);
  const Buffer out = fx.poisoned_words(expected.size());
  parent.run({{2, 3}, {1, 1}, {7, 9}}, out, padded(range.offset, 0), padded(range.global, 1),
             padded(range.local, 1));
  fx.expect_equal(
      formatted("a word that stray work-items change, then {} answers for each work-item", report_words), out,
      expected);
}

KernelLimits limits_of(const Parent& parent) {
  return parent.child_limits(nullptr, cl_uint4{}, cl_uint4{}, cl_uint4{});
}

const std::vector<Shape> shapes{{{1}, {1}, {1}},
                                {{7}, {3}, {5}},
                                {{64}, {5}, {65537}},
                                {{257}, {2}, {255}},
                                {{4096}, {1}, {0x7fffffff}},
                                {{1}, {257}, {0}},
                                {{2}, {32769}, {3}},
                                {{1, 1}, {1, 1}, {2, 1}},
                                {{3, 5}, {4, 2}, {11, 300}},
                                {{16, 8}, {1, 3}, {0, 65537}},
                                {{1, 257}, {3, 1}, {70001, 0}},
                                {{2, 1}, {1, 257}, {1, 1}},
                                {{1, 1, 1}, {1, 1, 1}, {3, 2, 1}},
                                {{2, 3, 5}, {4, 3, 2}, {13, 260, 7}},
                                {{8, 4, 2}, {1, 2, 3}, {0, 0, 65537}},
                                {{1, 1, 33}, {2, 3, 1}, {65537, 70001, 0}},
                                {{1, 2, 1}, {1, 1, 257}, {1, 0, 1}}};

void run_shapes(Fixture& fx, size_t dimensions, Given given) {
  new_default_queue(fx);
  const Parent parent(fx);
  const KernelLimits limits = limits_of(parent);
  for (const Shape& shape : shapes) {
    if (shape.group.size() != dimensions) continue;
    Range range =
        Range::of_groups(shape.groups, limits.largest(shape.group), given == Given::all ? shape.offset : Extent{});
    if (given == Given::global) range.local.clear();
    fx.subcase(concat(range), [&] { expect_reports(fx, parent, range); });
  }
}

Axis<size_t> dimension_counts(size_t quick) {
  std::vector<Choice<size_t>> all;
  for (const size_t count : {1, 2, 3})
    all.push_back({concat(count, 'd'), count, {}, count == quick ? Tier::quick : Tier::standard});
  return separate_concerns(choices(all));
}

const Axis<Given> with_offset = separate_concerns(choices<Given>({{"offset", Given::all}}));
const Axis<Given> without_offset =
    separate_concerns(choices<Given>({{"global", Given::global}, {"local", Given::global_and_local}}));

const Test ndrange{
    enqueue_test("enqueue_ndrange", "A child's work-items see the range that it was given.", {"enqueue.ndrange"}),
    dimension_counts(2) * without_offset + dimension_counts(3) * with_offset*(once() + unoptimised()),
    [](KernelSource& out, size_t dimensions, Given given) {
      write_reporting(out, given, range_call(dimensions, given));
    },
    run_shapes};

void run_remainders(Fixture& fx, size_t dimensions) {
  new_default_queue(fx);
  const Parent parent(fx);
  const auto leading = [&](Extent extent) {
    extent.resize(dimensions);
    return extent;
  };
  const Extent group = limits_of(parent).fit(leading({5, 3, 4}));
  for (const Extent& groups : {Extent{3, 2, 2}, Extent{1, 1, 1}}) {
    for (size_t uneven = 1; uneven < size_t{1} << dimensions; ++uneven) {
      Range range = Range::of_groups(leading(groups), group, leading({9, 2, 6}));
      for (size_t d = 0; d < dimensions; ++d) {
        if ((uneven >> d & 1) != 0) range = range.with_remainder(d);
      }
      fx.subcase(concat(range), [&] { expect_reports(fx, parent, range); });
    }
  }
}

const Test remainders{
    enqueue_test("enqueue_remainder", "The last groups of an uneven child are smaller.", {"enqueue.ndrange"}),
    dimension_counts(2) * variants({{.needs = {Feature::non_uniform_groups}}}),
    [](KernelSource& out, size_t dimensions) {
      write_reporting(out, Given::all, range_call(dimensions, Given::all));
    },
    run_remainders};

/// A compiler may build the descriptor, or choose code for the child, from numbers that it knows.
void write_constant(KernelSource& out, const Range& range) {
  std::vector<std::string> args;
  std::string arrays;
  for (const Extent& extent : {range.offset, range.global, range.local}) {
    if (extent.empty()) continue;
    args.push_back(extent.size() == 1 ? concat(extent[0]) : concat("fixed", args.size()));
    if (extent.size() > 1) arrays += concat("const size_t ", args.back(), "[] = {", join(extent, ", "), "}; ");
  }
  write_reporting(out, range.local.empty() ? Given::global : Given::all,
                  concat("ndrange_", range.global.size(), "D(", join(args, ", "), ')'), arrays);
}

void run_constant(Fixture& fx, const Range& range) {
  new_default_queue(fx);
  const Parent parent(fx);
  if (!range.local.empty()) limits_of(parent).require(range.local);
  expect_reports(fx, parent, range);
}

const Test constant{
    enqueue_test("enqueue_constant_range", "A child's range may be known to the compiler.", {"enqueue.ndrange"}),
    choices<Range>({{"1d_global", {{259}}, {}, Tier::standard},
                    {"1d_offset", {{21}, {7}, {300}}},
                    {"2d_local", {{6, 20}, {3, 4}}, {}, Tier::standard},
                    {"3d_offset", {{4, 9, 2}, {2, 3, 1}, {5, 0, 70000}}, {}, Tier::standard}}),
    write_constant, run_constant};

}  // namespace
}  // namespace clvet::device_enqueue
