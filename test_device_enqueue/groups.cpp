// The work-groups of a child: their local memory, barriers and collective functions.

#include <numeric>

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr size_t groups = 3;
constexpr size_t most_regions = 16;

struct Regions {
  size_t count;
  bool has_event = false;
  /// Sizes in the source. Without them the kernel reads its sizes from a buffer.
  Words constant_bytes{};
};

/// A group fills all its regions before it reads any, and each work-item reads what others wrote.
void write_regions(KernelSource& out, const Regions& regions) {
  std::vector<std::string> parameters;
  std::vector<std::string> pointers;
  std::vector<std::string> sizes;
  for (size_t i = 0; i < regions.count; ++i) {
    parameters.push_back(concat("local void* region", i));
    pointers.push_back(concat("(local uchar*)region", i));
    sizes.push_back(regions.constant_bytes.empty() ? concat("bytes[", i, ']')
                                                   : concat(regions.constant_bytes[i], 'u'));
  }
  write_helpers(out)
          .bind("COUNT", regions.count)
          .bind("PARAMETERS", join(parameters, ", "))
          .bind("POINTERS", join(pointers, ", "))
          .bind("SIZES", join(sizes, ", "))
          .bind("EVENTS", regions.has_event ? "0, NULL, &done," : "")
          .bind("RELEASE", regions.has_event ? "release_event(done);" : "")
      << R"(
  kernel void $parent(global int* status, global const uint* bytes, global const uchar* in, global uchar* out,
                      uint total, uint items, uint group_size) {
    void (^child)($PARAMETERS) = ^($PARAMETERS) {
      local uchar* regions[] = {$POINTERS};
      const uint id = get_local_id(0), stride = get_local_size(0);
      for (uint r = 0, at = get_group_id(0) * total; r < $COUNT; at += bytes[r++])
        for (uint i = id; i < bytes[r]; i += stride) regions[r][i] = in[at + i];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint r = 0, at = get_group_id(0) * total; r < $COUNT; at += bytes[r++])
        for (uint i = stride - 1 - id; i < bytes[r]; i += stride) out[at + i] = regions[r][i];
    };
    $answer_limit(child);
    clk_event_t done;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(items, group_size), $EVENTS child, $SIZES));
    $RELEASE
  })";
}

void run_regions(Fixture& fx, const Regions& regions) {
  new_default_queue(fx);
  const Parent parent(fx);
  const KernelLimits limits = parent.child_limits(nullptr, nullptr, nullptr, 0, 0, 0);
  const auto copy_through = [&](const Words& bytes, size_t last_group_shortfall) {
    const size_t group = limits.largest({13})[0];
    const size_t total = std::accumulate(bytes.begin(), bytes.end(), size_t{0});
    const HostArray data = fx.random(type_named("uchar"), groups * total);
    const Buffer out = fx.poisoned(data.type(), data.size());
    parent.run({{1}}, fx.upload(bytes), fx.upload(data), out, total,
               groups * group - std::min(last_group_shortfall, group - 1), group);
    fx.expect_equal("the bytes that went through local memory", out, data);
  };
  if (!regions.constant_bytes.empty()) return copy_through(regions.constant_bytes, 0);

  // Each region may be padded for the widest type.
  const size_t room =
      limits.local_room(regions.count << 18) / regions.count / sizeof(cl_long16) * sizeof(cl_long16);
  if (room == 0) Fixture::skip("needs more local memory");
  for (const size_t size : {1, 3, 127, 129, 256, 257, 4097, 65537}) {
    if (size > room) break;
    fx.subcase(formatted("up to {}", counted(size, "byte")), [&] {
      Words bytes(regions.count);
      for (uint32_t& each : bytes) each = fx.rng().between(1, size);
      bytes[fx.rng().below(bytes.size())] = size;
      copy_through(bytes, 0);
    });
  }
  fx.subcase("rising sizes", [&] {
    Words bytes;
    for (size_t i = 1; i <= regions.count; ++i) bytes.push_back(room * i / regions.count);
    copy_through(bytes, 0);
  });
  if (fx.device().has(Feature::non_uniform_groups) && fx.build_options().find("-cl-uniform") == std::string::npos)
    fx.subcase("a smaller last group", [&] { copy_through(Words(regions.count, 100), 5); });
}

const Test local_arguments{enqueue_test("enqueue_local_arguments",
                                        "Each group of a child has a region of local memory for each parameter.",
                                        {"enqueue.local-arguments", "enqueue.ndrange"}),
                           concerns<Regions>({{"3", {3}},
                                              {"2_with_event", {2, true}},
                                              {"1", {1}},
                                              {"9", {9}},
                                              {"16_with_event", {most_regions, true}},
                                              {"constant_sizes", {3, false, {1, 130, 27}}}},
                                             2, 2),
                           write_regions, run_regions};

constexpr const char* typed_extension = "cl_khr_device_enqueue_local_arg_types";

/// Only the extension lets a parameter have the elements' type, and it has no pragma.
void write_elements(KernelSource& out, bool is_typed, Type type) {
  write_helpers(out).bind("T", type).bind(
      "POINTEE", is_typed && out.device().extensions.contains(typed_extension) ? "$T" : "void")
      << R"(
  kernel void $parent(global int* status, global const $T* in, global $T* out, uint group_size) {
    void (^child)(local $POINTEE*, local $POINTEE*) = ^(local $POINTEE* first, local $POINTEE* second) {
      const uint id = get_local_id(0), mirror = group_size - 1 - id, at = 2 * get_global_id(0);
      ((local $T*)first)[id] = in[at];
      ((local $T*)second)[id] = in[at + 1];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[at] = ((local $T*)second)[mirror];
      out[at + 1] = ((local $T*)first)[mirror];
    };
    $answer_limit(child);
    const uint bytes = group_size * sizeof($T);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(group_size, group_size), child, bytes, bytes));
  })";
}

void run_elements(Fixture& fx, bool /*is_typed*/, Type type) {
  new_default_queue(fx);
  const Parent parent(fx);
  const size_t group = parent.child_limits(nullptr, nullptr, 0).fit({7}, 2 * type.size())[0];
  const HostArray data = fx.random(type, 2 * group);
  const Buffer out = fx.poisoned(type, data.size());
  parent.run({{1}}, fx.upload(data), out, group);
  Words backwards(data.size());
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  fx.expect_equal("the reversed elements", out, data.gather(backwards));
}

const Test elements{
    enqueue_test("enqueue_local_elements", "A child's local memory holds elements of any type.",
                 {"enqueue.local-arguments"}),
    separate_concerns(choices<bool>({{"cast", false}, {"typed", true, {needs_extension(typed_extension)}}})) *
        some_types() * from_tier(Tier::standard),
    write_elements, run_elements};

/// Statements that set `value` from `in`, and the host's model of them.
struct Cooperation {
  std::string source;
  uint32_t (*expected)(std::span<const uint32_t> group, size_t id);
};

uint32_t running_sum(std::span<const uint32_t> group, size_t id) {
  return std::accumulate(group.begin(), group.begin() + static_cast<std::ptrdiff_t>(id) + 1, uint32_t{0});
}

uint32_t mirrored(std::span<const uint32_t> group, size_t id) { return group[group.size() - 1 - id]; }

const std::vector<Choice<Cooperation>> cooperations{
    {"barriers_in_loop",
     {R"(
      for (uint reach = 1; reach < size; reach *= 2) {
        tile[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= reach) value += tile[id - reach];
        barrier(CLK_LOCAL_MEM_FENCE);
      })",
      running_sum}},
    {"global_barrier",
     {R"(
      out[start + id] = value;
      barrier(CLK_GLOBAL_MEM_FENCE);
      value = out[start + size - 1 - id];
      barrier(CLK_GLOBAL_MEM_FENCE);)",
      mirrored}},
    {"async_copy",
     {R"(
      event_t copy = async_work_group_copy(tile, in + start, size, 0);
      wait_group_events(1, &copy);
      value = tile[size - 1 - id];)",
      mirrored}},
    {"collective", {"value = work_group_scan_inclusive_add(value);", running_sum}, {Feature::collectives}}};

/// The children differ in the size of their groups, and may run at the same time.
void write_cooperation(KernelSource& out, const Cooperation& cooperation) {
  write_helpers(out).bind("COOPERATE", cooperation.source).bind("GROUPS", groups) << R"(
  kernel void $parent(global int* status, global const uint* in, global uint* out, uint2 sizes) {
    const uint size = get_global_id(0) ? sizes.y : sizes.x, first = get_global_id(0) ? $GROUPS * sizes.x : 0;
    void (^child)(local void*) = ^(local void* memory) {
      local uint* tile = (local uint*)memory;
      const uint id = get_local_id(0), start = first + get_group_id(0) * size;
      uint value = in[start + id];
      $COOPERATE
      out[start + id] = value;
    };
    $answer_limit(child);
    $require(enqueue_kernel($NOWAIT, ndrange_1D($GROUPS * size, size), child, 4 * size));
  })";
}

void run_cooperation(Fixture& fx, const Cooperation& cooperation) {
  new_default_queue(fx);
  const Parent parent(fx);
  const KernelLimits limits = parent.child_limits(nullptr, nullptr, cl_uint2{});
  const Extent sizes{limits.fit({64}, sizeof(cl_uint))[0], limits.fit({19}, sizeof(cl_uint))[0]};
  const Words in = fx.rng().words(groups * (sizes[0] + sizes[1]));
  const Buffer out = fx.poisoned_words(in.size());
  parent.run({{2}}, fx.upload(in), out, cl_uint2{{static_cast<cl_uint>(sizes[0]), static_cast<cl_uint>(sizes[1])}});
  Words expected;
  for (size_t group = 0; group < 2 * groups; ++group) {
    const std::span<const uint32_t> members = std::span(in).subspan(expected.size(), sizes[group / groups]);
    for (size_t id = 0; id < members.size(); ++id) expected.push_back(cooperation.expected(members, id));
  }
  fx.expect_equal("what the groups computed", out, expected);
}

const Test cooperation{
    enqueue_test("enqueue_child_groups", "The work-items of a child's group work together.", {"enqueue.ndrange"}),
    concerns(cooperations), write_cooperation, run_cooperation};

}  // namespace
}  // namespace clvet::device_enqueue
