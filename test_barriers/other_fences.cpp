// Barriers without flags, for sub-groups, for images, and as a release to other work-groups.

#include "harness/clvet.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::barriers {
namespace {

/// Runs `$echo`, which must give every work-item its own input back by whatever way. Returns what it left in
/// `team`.
size_t expect_echo(Fixture& fx) {
  const Kernel kernel = fx.kernel("echo");
  const Range range = Range::of_groups({4}, fx.limits(kernel).fit({100}, sizeof(cl_uint)));
  const std::vector<uint32_t> data = fx.rng().words(range.items());
  const Buffer out = fx.poisoned_words(data.size());
  const Buffer shared = fx.poisoned_words(data.size());
  const Buffer team = fx.poisoned_words(1);
  fx.launch(kernel, range, fx.upload(data), out, shared, team, LocalArray{range.local[0] * sizeof(cl_uint)});
  fx.expect_equal("out", out, data);
  return fx.download(team).contents().lane(0);
}

constexpr const char* echo_head = R"(
  kernel void $echo(global const uint* in, global uint* out, global uint* shared, global uint* team, local uint* tile) {
    uint value = in[get_global_id(0)];)";

const Test no_flags{{.name = "barrier_no_flags",
                     .summary = "A barrier with no flags builds, completes and keeps private values.",
                     .rules = {"barrier.zero-flags", "barrier.sub-group-scope"}},
                    choices<const char*>({{"barrier", "barrier"},
                                          {"work_group", "work_group_barrier", {Feature::opencl_2_0}},
                                          {"sub_group", "sub_group_barrier", {Feature::sub_groups}}}),
                    [](KernelSource& out, const char* function) {
                      out.bind("BARRIER", function) << echo_head << R"(
    tile[get_local_id(0)] = value ^ 7;
    $BARRIER(0);
    out[get_global_id(0)] = tile[get_local_id(0)] ^ 7;
  })";
                    },
                    [](Fixture& fx, std::string_view function) {
                      if (function == "sub_group_barrier") fx.checking("barrier.sub-group-scope");
                      expect_echo(fx);
                    }};

struct SubGroupFence {
  const char* memory;
  const char* arguments;
};

/// The host does not know which work-items form a sub-group. So each value goes to a partner and comes back.
void write_sub_group_exchange(KernelSource& out, const SubGroupFence& fence, const char* takes_part) {
  out.bind("MEMORY", fence.memory)
      .bind("BARRIER", concat("sub_group_barrier(", fence.arguments, ')'))
      .bind("PART", takes_part);
  out << echo_head << R"(
    shared += get_group_id(0) * get_local_size(0);
    // Only the last sub-group may be smaller than the others.
    const uint size = get_sub_group_size();
    const uint first = get_sub_group_id() + 1 < get_num_sub_groups() ? get_sub_group_id() * size : get_local_size(0) - size;
    const uint mine = first + get_sub_group_local_id(), partner = first + size - 1 - get_sub_group_local_id();
    if (get_global_id(0) == 0) *team = get_max_sub_group_size();
    if ($PART) {
      $MEMORY[mine] = value + 1;
      $BARRIER;
      value = $MEMORY[partner];
      $BARRIER;
      $MEMORY[mine] = value + 2;
      $BARRIER;
      value = $MEMORY[partner] - 3;
    }
    out[get_global_id(0)] = value;
  })";
}

const Test sub_group{
    {.name = "barrier_sub_group",
     .summary = "sub_group_barrier orders a sub-group's accesses, whether or not other sub-groups reach it.",
     .rules = {"barrier.sub-group", "barrier.sub-group-scope"},
     .needs = {Feature::sub_groups}},
    choices<SubGroupFence>(
        {{"local", {"tile", "CLK_LOCAL_MEM_FENCE"}},
         {"global", {"shared", "CLK_GLOBAL_MEM_FENCE"}},
         {"both_flags", {"tile", "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"}, {}, Tier::standard},
         {"sub_group_scope", {"shared", "CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group"}, {}, Tier::standard},
         {"work_group_scope", {"shared", "CLK_GLOBAL_MEM_FENCE, memory_scope_work_group"}, {}, Tier::standard}}) *
        choices<const char*>({{"all", "true"}, {"some", "(get_sub_group_id() + get_group_id(0)) % 2 == 0"}}),
    write_sub_group_exchange,
    [](Fixture& fx, const SubGroupFence& fence, const char*) {
      if (std::string_view(fence.arguments).find_first_of(",|") != std::string_view::npos)
        fx.checking("barrier.sub-group-scope");
      if (expect_echo(fx) == 1) lack_evidence(fx, "each sub-group has one work-item");
    }};

struct ImageUse {
  const char* statements;
  /// Whether the result is the partner's value.
  bool mirrored;
};

void write_image_kernel(KernelSource& out, const ImageUse& use) {
  out.bind("BARRIER", "work_group_barrier(CLK_IMAGE_MEM_FENCE)") << R"(
  kernel void $through_image(global const uint4* in, global uint4* out, read_write image2d_t image) {
    const int2 mine = (int2)(get_local_id(0), get_group_id(0));
    const int2 partner = (int2)(get_local_size(0) - 1 - get_local_id(0), get_group_id(0));
    const uint4 value = in[get_global_id(0)];
    uint4 seen;)" << use.statements << R"(
    out[get_global_id(0)] = seen;
  })";
}

void run_image_kernel(Fixture& fx, const ImageUse& use) {
  const Kernel kernel = fx.kernel("through_image");
  const Range range = Range::of_groups({5}, fx.limits(kernel).fit({48}));
  const size_t width = range.local[0];
  if (fx.device().embedded_profile) Fixture::skip("needs the full profile, which guarantees the image format");
  const HostArray data = fx.random(type_named("uint4"), range.items());
  const Memory image = fx.new_image(NAMED(CL_UNSIGNED_INT32), width, 5);
  const Buffer out = fx.poisoned(data.type(), data.size());
  fx.launch(kernel, range, fx.upload(data), out, image);

  HostArray expected = data;
  for (size_t i = 0; use.mirrored && i < data.size(); ++i)
    expected.assign(i, data, i / width * width + width - 1 - i % width);
  fx.expect_equal("out", out, expected);
}

const Test image_group{
    {.name = "barrier_image",
     .summary = "An image barrier orders each conflict between work-items on a read-write image.",
     .rules = {"barrier.image-group"},
     .needs = {Feature::read_write_images}},
    choices<ImageUse>({{"write_read",
                        {R"(
    write_imageui(image, mine, value);
    $BARRIER;
    seen = read_imageui(image, partner);)",
                         true}},
                       {"read_write",
                        {R"(
    write_imageui(image, mine, value);
    $BARRIER;
    seen = read_imageui(image, partner);
    $BARRIER;
    write_imageui(image, mine, ~value);)",
                         true}},
                       {"write_write",
                        {R"(
    write_imageui(image, mine, ~value);
    $BARRIER;
    write_imageui(image, partner, value);
    $BARRIER;
    seen = read_imageui(image, mine);)",
                         true}}}),
    write_image_kernel,
    run_image_kernel};

const Test image_self{{.name = "barrier_own_image_write",
                       .summary = "After an image fence a work-item reads its own write, not what it read before.",
                       .rules = {"barrier.image-self"},
                       .needs = {Feature::read_write_images}},
                      choices<ImageUse>({{"",
                                          {R"(
    const uint4 before = read_imageui(image, mine);
    write_imageui(image, mine, value ^ before);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    seen = read_imageui(image, mine) ^ before;)",
                                           false}}}),
                      write_image_kernel,
                      run_image_kernel};

/// A group that finds no flag raised does not wait for one. It takes the input instead, so the result is the same.
void write_publication(KernelSource& out) {
  out << R"(
  kernel void $publish(global const uint* in, global uint* out, global uint* shared, global atomic_uint* flags, global uint* saw) {
    const uint size = get_local_size(0), group = get_group_id(0);
    shared[get_global_id(0)] = in[get_global_id(0)];
    // A barrier releases before it acquires. So item 0 gathers the group's writes in one, and releases them in the next.
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    if (get_local_id(0) == 0) atomic_store_explicit(&flags[group], 1, memory_order_relaxed, memory_scope_device);

    const uint other = (group + get_num_groups(0) - 1) % get_num_groups(0);
    const uint is_published = atomic_load_explicit(&flags[other], memory_order_relaxed, memory_scope_device);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    const uint index = other * size + get_local_id(0);
    out[index] = is_published ? shared[index] : in[index];
    saw[index] = is_published;
  })";
}

void publish(Fixture& fx) {
  constexpr size_t groups = 2000;
  const Kernel kernel = fx.kernel("publish");
  const Range range = Range::of_groups({groups}, fx.limits(kernel).fit({64}));
  const std::vector<uint32_t> data = fx.rng().words(range.items());
  const Buffer out = fx.poisoned_words(data.size());
  const Buffer shared = fx.poisoned_words(data.size());
  const Buffer saw = fx.poisoned_words(data.size());
  const Buffer flags = fx.writable(std::vector<uint32_t>(groups, 0));
  fx.launch(kernel, range, fx.upload(data), out, shared, flags, saw);
  fx.expect_equal("values seen behind a raised flag", out, data);

  const HostArray sightings = fx.download(saw).contents();
  size_t raised = 0;
  for (size_t i = 0; i < sightings.size(); ++i) raised += sightings.lane(i) == 1 ? 1 : 0;
  add_count(fx, "the other group's flag", "raised", raised);
  add_count(fx, "the other group's flag", "not raised", sightings.size() - raised);
  if (raised == 0) lack_evidence(fx, "no work-item found another group's flag raised");
}

const Test release{
    {.name = "barrier_publishes_to_other_groups",
     .summary = "A group that sees another's flag, raised after a device-scope barrier, sees its writes.",
     .rules = {"barrier.release-acquire"},
     .needs = {Feature::device_scope}},
    once(),
    write_publication,
    publish};

}  // namespace
}  // namespace clvet::barriers
