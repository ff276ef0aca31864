// What work-items learn about their place in a range, and which ranges a kernel accepts.

#include "harness/data/format.hpp"
#include "test_barriers/work_items.hpp"

namespace clvet::barriers {
namespace {

/// A case of its own, because drivers tend to treat a dimension that is out of range, or not constant, apart.
struct Asking {
  const Query* query;
  bool at_run_time;
  size_t first_dimension = 0;
};

constexpr size_t dimensions_asked = 3;

void write_query(KernelSource& out, const Asking& asking) {
  out.bind("QUERY", asking.query->expression).bind("ASKED", dimensions_asked) << R"(
  kernel void $ask(global uint* answers, uint capacity, uint zero) {
    $IDS
    answers += (group * capacity + item) * $ASKED;
    barrier(CLK_LOCAL_MEM_FENCE);)";
  for (size_t d = 0; d < dimensions_asked; ++d) {
    out << "\n    { const uint d = " << (asking.at_run_time ? "zero + " : "") << asking.first_dimension + d
        << "; answers[" << d << "] = $QUERY; }";
  }
  out << "\n  }";
}

void ask(Fixture& fx, const Asking& asking, bool uneven) {
  const Kernel kernel = fx.kernel("ask");
  fx.checking(asking.first_dimension == 0 ? asking.query->rule : "ndrange.unused-dimension");
  for (const Range& wanted :
       std::vector<Range>{{{3}, {12}}, {{2, 3}, {4, 3}, {1000, 7}}, {{2, 3, 2}, {4, 3, 5}, {1, 20, 300}}}) {
    const KernelLimits limits = fx.limits(kernel);
    Range range = Range::of_groups(wanted.global, uneven ? limits.fit(wanted.local) : limits.largest(wanted.local),
                                   wanted.offset);
    for (size_t d = 0; uneven && d < range.global.size(); ++d) range = range.with_remainder(d);
    fx.subcase(concat(range), [&] {
      const size_t capacity = volume(range.local);
      HostArray expected(type_named("uint"), range.groups().size() * capacity * dimensions_asked);
      for (const Group& group : range.groups()) {
        for (size_t i = 0; i < group.items() * dimensions_asked; ++i) {
          expected.set_lane(group.index * capacity * dimensions_asked + i, 0,
                            asking.query->expected({range, group, i / dimensions_asked},
                                                   asking.first_dimension + i % dimensions_asked));
        }
      }
      const Buffer answers = fx.poisoned_words(expected.size());
      fx.launch(kernel, range, answers, capacity, 0);
      fx.expect_equal(
          formatted("{}, for each work-item and three d from {}", asking.query->expression, asking.first_dimension),
          answers, expected);
    });
  }
}

Axis<Asking> askings(const std::vector<Query>& queries, const Features& needs) {
  std::vector<Choice<Asking>> list;
  for (const Query& query : queries) {
    const std::string expression = query.expression;
    const std::string name = expression.substr(4, expression.find('(') - 4);
    list.push_back({name + "_constant", {&query, false}, needs});
    if (!expression.ends_with("(d)")) continue;
    list.push_back({name + "_variable", {&query, true}, needs, Tier::standard});
    // SPIR-V has only three components, so there the answer for any other is up to the offline compiler.
    list.push_back({name + "_beyond_3d", {&query, true, 3}, needs, Tier::standard, {.tests_front_end = true}});
  }
  return choices(list);
}

const Test functions{
    {.name = "ndrange_get",
     .summary = "Each work-item function is right in every dimension, used or not, with offsets and remainders.",
     .rules = {"ndrange.global-id", "ndrange.offset", "ndrange.unused-dimension", "ndrange.remainder-groups",
               "ndrange.local-vs-enqueued", "ndrange.global-linear-id", "ndrange.local-linear-id"}},
    (askings(basic_queries, {Feature::opencl_1_1}) + askings(newer_queries, {Feature::opencl_2_0})) *
        choices<bool>({{"uniform", false}, {"non_uniform", true, {Feature::non_uniform_groups}}}),
    [](KernelSource& out, const Asking& asking, bool) { write_query(out, asking); },
    ask};

constexpr const char* report_sizes = R"(
  kernel void $report(global uint* remainders) {
    remainders[get_global_id(0)] = get_global_size(0) % get_local_size(0);
  })";

void expect_uniform_only(Fixture& fx, bool because_of_the_device) {
  if (because_of_the_device && fx.device().has(Feature::non_uniform_groups))
    Fixture::skip("needs a device without non-uniform work-groups");
  const Kernel kernel = fx.kernel("report");
  fx.limits(kernel).require({4});
  // Twice a prime, and larger than most work-groups, so that a driver is tempted to leave a remainder.
  constexpr size_t items = 2 * 5003;
  const Buffer remainders = fx.poisoned_words(items);
  fx.checking("ndrange.uniform-chosen");
  fx.launch(kernel, {{items}}, remainders);
  fx.expect_equal("the remainder left by the driver's own local size", remainders, std::vector<uint32_t>(items, 0));
  fx.expect_success(fx.attempt_launch(kernel, {{8}, {4}}));
  fx.checking("ndrange.uniform-required");
  fx.expect_code(fx.attempt_launch(kernel, {{10}, {4}}), {NAMED(CL_INVALID_WORK_GROUP_SIZE)});
}

const Test uniform{{.name = "ndrange_uniform_required",
                    .summary = "Where work-groups must be uniform, uneven ones are refused and never chosen.",
                    .rules = {"ndrange.uniform-required", "ndrange.uniform-chosen"}},
                   choices<bool>({{"by_language", false, {Feature::opencl_1_2}, Tier::quick, {"-cl-std=CL1.2"}},
                                  {"by_device", true}}),
                   [](KernelSource& out) { out << report_sizes; },
                   [](Fixture& fx, bool because_of_the_device) {
                     if (!because_of_the_device && !has_source_program(fx))
                       Fixture::skip("needs a program from source, as no other is bound by its language's version");
                     expect_uniform_only(fx, because_of_the_device);
                   }};

const Test uniform_by_option{
    {.name = "ndrange_uniform_required_by_option",
     .summary =
         "-cl-uniform-work-group-size is accepted, and uneven work-groups are then refused and never chosen.",
     .rules = {"ndrange.uniform-option", "ndrange.uniform-required", "ndrange.uniform-chosen"},
     .needs = {Feature::opencl_2_0},
     .build = {"-cl-uniform-work-group-size"}},
    once(),
    [](KernelSource& out) { out << report_sizes; },
    [](Fixture& fx) { expect_uniform_only(fx, false); }};

const Extent required{4, 2};

void write_required(KernelSource& out) {
  out << required_size(out.device(), required) << R"(
  kernel void $report(global uint* sizes) {
    sizes[get_global_id(1) * get_global_size(0) + get_global_id(0)] = get_local_size(0) * 10 + get_local_size(1);
  })";
}

void expect_required(Fixture& fx, bool uneven) {
  const Kernel kernel = fx.kernel("report");
  fx.limits(kernel).require(required);
  const size_t width = uneven ? 7 : 8;
  const Buffer sizes = fx.poisoned_words(2 * width);
  fx.launch(kernel, {{width, 2}, required}, sizes);
  std::vector<uint32_t> expected(2 * width, 42);
  for (size_t i = 0; uneven && i < expected.size(); ++i) expected[i] = i % width < 4 ? 42 : 32;
  fx.expect_equal("local sizes", sizes, expected);
  if (uneven) return;
  fx.checking("ndrange.required-size-error");
  for (const Extent& other : {Extent{2, 2}, Extent{4, 1}}) {
    fx.expect_code(fx.attempt_launch(kernel, {{8, 2}, other}), {NAMED(CL_INVALID_WORK_GROUP_SIZE)});
  }
}

const Test fixed{{.name = "ndrange_required_size",
                  .summary = "reqd_work_group_size admits its own size, with a remainder too, and no other.",
                  .rules = {"ndrange.required-size", "ndrange.required-size-error"}},
                 choices<bool>({{"uniform", false}, {"non_uniform", true, {Feature::non_uniform_groups}}}),
                 write_required,
                 expect_required};

}  // namespace
}  // namespace clvet::barriers
