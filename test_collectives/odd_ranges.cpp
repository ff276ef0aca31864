// Collectives in the groups that a driver chooses for an odd range, and in very many groups.

#include "harness/clvet.hpp"
#include "harness/suite/range_audit.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::collectives {
namespace {

/// Each result follows from the work-item's own place.
constexpr const char* work_group_checks = R"(
    holds &= work_group_reduce_add(1u) == items;
    holds &= work_group_scan_exclusive_add((uint)group) == (uint)group * (uint)item;
    holds &= work_group_reduce_max((uint)(group + item)) == group + items - 1;
    if (get_work_dim() == 1) holds &= work_group_broadcast((uint)(group + item), items - 1) == group + items - 1;)";

constexpr const char* sub_group_checks = R"(
    const uint member = get_sub_group_local_id(), members = get_sub_group_size();
    holds &= members <= get_max_sub_group_size() && members <= items && get_sub_group_id() < get_num_sub_groups();
    holds &= sub_group_reduce_add(1u) == members;
    holds &= sub_group_scan_exclusive_add((uint)group) == (uint)group * member;
    holds &= sub_group_broadcast((uint)group + member, members - 1) == group + members - 1;)";

void use_many_groups(Fixture& fx) {
  const size_t group = fx.limits(fx.kernel("audit")).fit({5})[0];
  for_each_count(fx, {257, 65537}, "groups",
                 [&](size_t count) { audit_launch(fx, groups_along(0, count, group)); });
}

Test range_test(const std::string& family, const char* statements, std::string_view rule, Feature feature) {
  return {{.name = family + "_range",
           .summary = "The functions hold in groups that the driver chooses, and in more than 16 bits can count.",
           .rules = {rule},
           .needs = {feature},
           .tier = Tier::standard},
          checks({{"chosen_size", [](Fixture& fx) { audit_launches(fx, few_odd_ranges()); }},
                  {"many_groups", use_many_groups}}),
          [statements](KernelSource& out) { write_audit_kernel(out, statements); },
          run_check};
}

const Test tests[]{range_test("work_group", work_group_checks, "collective.any-shape", Feature::collectives),
                   range_test("sub_group", sub_group_checks, "subgroup.any-shape", Feature::sub_groups)};

}  // namespace
}  // namespace clvet::collectives
