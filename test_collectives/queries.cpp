// What clGetKernelSubGroupInfo answers, against what a launch then shows.

#include <algorithm>

#include "harness/data/format.hpp"
#include "test_collectives/cases.hpp"

namespace clvet::collectives {
namespace {

using Query = Traced<cl_kernel_sub_group_info>;
const Query max_size_query = NAMED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
const Query count_query = NAMED(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE);
const Query local_size_query = NAMED(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT);
const Query most_query = NAMED(CL_KERNEL_MAX_NUM_SUB_GROUPS);
const Query demanded_query = NAMED(CL_KERNEL_COMPILE_NUM_SUB_GROUPS);

Traced<size_t> ask(Fixture& fx, const Kernel& kernel, const DeviceId& device, const Query& query,
                   const Extent& input) {
  return fx.calls().query<size_t>(api::clGetKernelSubGroupInfo, kernel, device, query,
                                  input.size() * sizeof(size_t), fx.calls().sizes(input));
}

Traced<size_t> ask(Fixture& fx, const Kernel& kernel, const Query& query, const Extent& input = {}) {
  return ask(fx, kernel, fx.device_id(), query, input);
}

Teams launch_one_group(Fixture& fx, const Kernel& kernel, const Extent& local) {
  const Range range{local, local};
  const HostView places = record_places(fx, kernel, range);
  Teams teams = sub_groups_of(fx, range, places);
  require_same_places(fx, places);
  return teams;
}

using Extents = std::vector<Extent>;

/// An answer can be wrong for a work-group of one item too.
void for_each_size(Fixture& fx, const Kernel& kernel, const Extents& wanted,
                   const std::function<void(const Extent&)>& check) {
  for (const Extent& each : wanted) {
    const Extent local = fx.limits(kernel).largest(each);
    fx.subcase("local " + join(local, "x"), [&] { check(local); });
  }
}

void compare_with_launch(Fixture& fx, bool is_count, const Extents& sizes) {
  const Kernel kernel = fx.kernel("record_places");
  const Query& query = is_count ? count_query : max_size_query;
  for_each_size(fx, kernel, sizes, [&](const Extent& local) {
    const Teams teams = launch_one_group(fx, kernel, local);
    const size_t seen = is_count ? teams.size() : teams[0].max_size;
    fx.expect_value(query.text, ask(fx, kernel, query, local), seen);
    fx.expect_value(query.text + " for a NULL device", ask(fx, kernel, nullptr, query, local), seen);
    fx.expect_value("the size of " + query.text,
                    fx.calls().query_size(api::clGetKernelSubGroupInfo, kernel, fx.device_id(), query,
                                          local.size() * sizeof(size_t), fx.calls().sizes(local)),
                    Traced<size_t>(sizeof(size_t), "sizeof(size_t)"));
  });
}

const Test for_range{
    {.name = "sub_group_info",
     .summary = "The host is told the maximum size and the count of sub-groups that a launch then has.",
     .rules = {"subgroup.host-query"},
     .needs = {Feature::sub_groups}},
    separate_concerns(choices<bool>({{"max_size", false}, {"count", true}})) *
        separate_concerns(choices<Extents>({{"1d", {{1}, {3}, {45}, {64}, {largest_size}}},
                                            {"2d_and_3d", {{20, 3}, {1, 37}, {32, 2}, {5, 3, 4}, {16, 1, 2}}}})),
    write_place_recorder,
    compare_with_launch};

/// The answer goes to guarded memory with room for just so many dimensions.
std::vector<Traced<size_t>> local_size_for(Fixture& fx, const Kernel& kernel, size_t count, size_t dimensions) {
  const HostView room = fx.landing(type_named("uchar"), (dimensions + 1) * sizeof(size_t));
  fx.calls().call(api::clGetKernelSubGroupInfo, kernel, fx.device_id(), local_size_query, sizeof(size_t),
                  fx.calls().sizes({count}), dimensions * sizeof(size_t), room.address, nullptr);
  fx.expect_equal("the memory after the answer", room.slice(dimensions * sizeof(size_t), sizeof(size_t)),
                  HostArray(room.type, sizeof(size_t)));
  std::vector<Traced<size_t>> sizes;
  for (size_t d = 0; d < dimensions; ++d)
    sizes.emplace_back(reinterpret_cast<const size_t*>(room.address.value)[d],
                       formatted("((size_t*){})[{}]", room.address.text, d));
  return sizes;
}

void check_size_for(Fixture& fx, const Kernel& kernel, size_t count, size_t dimensions) {
  const std::vector<Traced<size_t>> sizes = local_size_for(fx, kernel, count, dimensions);
  const size_t width = sizes[0].value;
  for (size_t d = 1; d < dimensions; ++d) {
    fx.expect_value(formatted("dimension {} of the local size", d), sizes[d],
                    Traced<size_t>(width == 0 ? 0 : 1, formatted("({} != 0)", sizes[0].text)));
  }
  if (width == 0) return;
  const KernelLimits limits = fx.limits(kernel);
  fx.expect_at_most("the local size", sizes[0], std::min(limits.group_size, limits.item_sizes[0]));
  fx.calls().journal().write(formatted(
      "if ({} != {}) STOP(CANNOT_RUN, \"the launch was made for another answer\");", sizes[0].text, width));
  Extent local(dimensions, 1);
  local[0] = width;
  const Teams teams = launch_one_group(fx, kernel, local);
  fx.expect_value("the number of sub-groups at that local size", Traced<size_t>(teams.size()), count);
  fx.expect_value("the size of the last sub-group", Traced<size_t>(teams.back().slots.size()),
                  teams[0].slots.size());
}

void possible_counts(Fixture& fx, const std::vector<size_t>& dimension_counts) {
  const Kernel kernel = fx.kernel("record_places");
  const size_t most = ask(fx, kernel, most_query).value;
  for (const size_t count : std::set<size_t>{1, 2, 3, 7, std::max<size_t>(most, 1)}) {
    for (const size_t dimensions : dimension_counts) {
      fx.subcase(formatted("{} in {}-D", counted(count, "sub-group"), dimensions),
                 [&] { check_size_for(fx, kernel, count, dimensions); });
    }
  }
}

/// A count that a 1-D launch has just shown, with whole sub-groups, is not an impossible one.
void counts_seen(Fixture& fx) {
  const Kernel kernel = fx.kernel("record_places");
  for_each_size(fx, kernel, {{64}, {256}}, [&](const Extent& local) {
    const Teams teams = launch_one_group(fx, kernel, local);
    if (teams.back().slots.size() != teams[0].max_size) return;
    fx.expect_at_least(formatted("the local size for {}", counted(teams.size(), "sub-group")),
                       local_size_for(fx, kernel, teams.size(), 1)[0], 1);
  });
}

void expect_impossible(Fixture& fx, size_t count) {
  const Kernel kernel = fx.kernel("record_places");
  for (size_t dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const Traced<size_t>& size : local_size_for(fx, kernel, count, dimensions))
      fx.expect_value(formatted("the local size for {} sub-groups", count), size, 0);
  }
}

const Features newer_queries{Feature::sub_groups, Feature::opencl_2_1};

const Test for_count{
    {.name = "sub_group_size_for_count",
     .summary = "The local size that the host is told gives the count of whole sub-groups it asked for.",
     .rules = {"subgroup.size-for-count"},
     .needs = newer_queries},
    checks({{"1d", [](Fixture& fx) { possible_counts(fx, {1}); }},
            {"2d_and_3d",
             [](Fixture& fx) {
               possible_counts(fx, {2, 3});
             }},
            {"seen", counts_seen},
            {"impossible", [](Fixture& fx) { expect_impossible(fx, fx.device().max_group_size + 1); }},
            // The product of this count and a sub-group's size wraps around to a small number.
            {"overflowing", [](Fixture& fx) { expect_impossible(fx, SIZE_MAX / 2 + 2); }, {}, Tier::standard}}),
    write_place_recorder,
    run_check};

void within_the_device(Fixture& fx) {
  const Traced<size_t> most = ask(fx, fx.kernel("record_places"), most_query);
  fx.expect_at_least(most_query.text, most, 1);
  fx.expect_at_most(most_query.text, most, fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS)));
}

/// A driver may keep its word by refusing a launch that would have too many sub-groups.
void expect_within_limit(Fixture& fx, const Extents& sizes) {
  const Kernel kernel = fx.kernel("record_places");
  const Traced<size_t> most = ask(fx, kernel, most_query);
  for_each_size(fx, kernel, sizes, [&](const Extent& local) {
    const Range range{local, local};
    fx.set_args(kernel, {fx.poisoned_words(words_per_place * volume(local)), volume(local)});
    if (local.size() > 1 && fx.attempt_launch(kernel, range).value != CL_SUCCESS) {
      return fx.expect_at_most(most_query.text + ", for a launch that was refused", most,
                               ask(fx, kernel, count_query, local));
    }
    fx.expect_at_least(most_query.text + ", against the count in a launch", most,
                       launch_one_group(fx, kernel, local).size());
  });
}

const Test limits{
    {.name = "sub_group_count_limit",
     .summary =
         "No launch has more sub-groups in a work-group than the kernel's limit, which is within the device's.",
     .rules = {"subgroup.count-limits"},
     .needs = newer_queries},
    checks({{"of_device", within_the_device},
            {"none_demanded",
             [](Fixture& fx) {
               fx.expect_value(demanded_query.text, ask(fx, fx.kernel("record_places"), demanded_query), 0);
             }},
            {"1d",
             [](Fixture& fx) {
               expect_within_limit(fx, {{1}, {largest_size}});
             }},
            {"2d_and_3d",
             [](Fixture& fx) {
               expect_within_limit(fx, {{1, largest_size}, {3, largest_size}, {1, 1, largest_size}});
             },
             {},
             Tier::standard}}),
    write_place_recorder,
    run_check};

constexpr uint32_t demanded_count = 2;

/// OpenCL C cannot demand a count, so this is an empty kernel in SPIR-V 1.1.
Kernel demanding_kernel(Fixture& fx) {
  Calls& calls = fx.calls();
  const std::string versions = calls.query_text(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_IL_VERSION));
  if (fx.device().version < Version{2, 2} || versions.find("SPIR-V_1.1") == std::string::npos)
    Fixture::skip("needs OpenCL 2.2 and SPIR-V 1.1");
  const uint32_t addressing = fx.device_info<cl_uint>(NAMED(CL_DEVICE_ADDRESS_BITS)).value / 32;
  const Words header{0x07230203, 0x00010100, 0, 5, 0};
  const std::vector<Words> instructions{{17, 4},                      // OpCapability Addresses
                                        {17, 6},                      // OpCapability Kernel
                                        {17, 58},                     // OpCapability SubgroupDispatch
                                        {14, addressing, 2},          // OpMemoryModel Physical32 or 64, OpenCL
                                        {15, 6, 3, 'k'},              // OpEntryPoint Kernel %3 "k"
                                        {16, 3, 36, demanded_count},  // OpExecutionMode %3 SubgroupsPerWorkgroup
                                        {19, 1},                      // %1 = OpTypeVoid
                                        {33, 2, 1},                   // %2 = OpTypeFunction %1
                                        {54, 1, 3, 0, 2},             // %3 = OpFunction %1 None %2
                                        {248, 4},                     // %4 = OpLabel
                                        {253},                        // OpReturn
                                        {56}};                        // OpFunctionEnd
  Words words = header;
  for (Words instruction : instructions) {
    instruction[0] |= static_cast<uint32_t>(instruction.size()) << 16;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  const HostView binary = fx.staged(words);
  const Program program = calls.create(api::clCreateProgramWithIL, fx.context(), binary.address, binary.bytes());
  calls.call(api::clBuildProgram, program, 0, nullptr, calls.string(""), nullptr, nullptr);
  return calls.create(api::clCreateKernel, program, calls.string("k"));
}

void demand_is_reported(Fixture& fx) {
  fx.expect_value(demanded_query.text, ask(fx, demanding_kernel(fx), demanded_query), demanded_count);
}

void demand_is_enforced(Fixture& fx) {
  const Kernel kernel = demanding_kernel(fx);
  fx.checking("subgroup.demanded-count");
  // One work-item cannot make two sub-groups.
  fx.expect_code(fx.attempt_launch(kernel, {{1}, {1}}), {NAMED(CL_INVALID_WORK_GROUP_SIZE)});
}

const Test demand{{.name = "sub_group_demanded_count",
                   .summary = "A count of sub-groups that a SPIR-V kernel demands is reported and enforced.",
                   .rules = {"subgroup.count-limits", "subgroup.demanded-count"},
                   .needs = {Feature::sub_groups, Feature::opencl_2_1, Feature::compiler},
                   .tier = Tier::standard},
                  checks({{"reported", demand_is_reported}, {"enforced", demand_is_enforced}}),
                  no_kernel,
                  run_check};

}  // namespace
}  // namespace clvet::collectives
