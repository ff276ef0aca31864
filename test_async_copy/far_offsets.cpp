// Copies whose starts, strides and line lengths span the largest buffer.

#include "harness/suite/scale.hpp"
#include "test_async_copy/tile_kernel.hpp"

namespace clvet::async_copy {
namespace {

struct Form {
  /// Each moves `count` elements from `first` on, `stride` apart in global memory.
  const char* to_local;
  const char* to_global;
  std::string_view rule_to_local;
  std::string_view rule_to_global;
  bool has_stride = true;
};

void write_copy(KernelSource& out, Direction direction, const Form& form, Type type) {
  out.bind("T", type).bind("COPY", direction == Direction::to_local ? form.to_local : form.to_global)
      << define_whole << R"(
  kernel void $copy(global $T* memory, global $T* staged, local $T* tile, uint2 first_halves, uint2 stride_halves,
                    uint count) {
    const size_t first = $whole(first_halves), stride = $whole(stride_halves);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) tile[i] = staged[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    prefetch(memory + first, 1);
    event_t copied = $COPY;
    wait_group_events(1, &copied);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) staged[i] = tile[i];
  })";
}

void copy_far(Fixture& fx, Direction direction, const Form& form, Type type, size_t bytes) {
  fx.checking(direction == Direction::to_local ? form.rule_to_local : form.rule_to_global);
  SparseBuffer sparse(fx, bytes);
  const Kernel kernel = fx.kernel("copy");
  const Extent group = fx.limits(kernel).largest({5}, 8 * type.size());
  const auto copy = [&](size_t first, size_t stride, size_t count) {
    HostArray tile = fx.random(type, count);
    const Buffer staged = fx.writable(tile);
    for (size_t i = 0; i < count; ++i) {
      const size_t at = (first + i * stride) * type.size();
      direction == Direction::to_local ? tile.assign(i, sparse.load(at, type.size()).as(type), 0)
                                       : sparse.store(at, tile.slice(i, 1));
    }
    fx.launch(kernel, {group, group}, sparse.buffer(), staged, local_array(type, count), halves_of(first),
              halves_of(stride), count);
    fx.expect_equal(concat(count, " elements, ", stride, " apart from element ", first, " on"), staged, tile);
  };
  const size_t elements = bytes / type.size();
  for (const size_t edge : edges_below(elements, 32)) {
    copy(edge - 3, form.has_stride ? 3 : 1, 8);
    if (form.has_stride) copy(7, edge + 5, 2);
  }
  // The stride fits where its multiples may not.
  if (form.has_stride) copy(1, elements / 7 - 1, 8);
  sparse.expect_model("global memory");
}

Axis<Form> forms() {
  const Features extended{Feature::extended_async_copies};
  return separate_concerns(choices<Form>(
      {{"plain",
        {"async_work_group_copy(tile, memory + first, count, 0)",
         "async_work_group_copy(memory + first, tile, count, 0)", "async.global-to-local", "async.local-to-global",
         false}},
       {"strided",
        {"async_work_group_strided_copy(tile, memory + first, count, stride, 0)",
         "async_work_group_strided_copy(memory + first, tile, count, stride, 0)", "async.strided-gather",
         "async.strided-scatter"}},
       {"2d",
        {"async_work_group_copy_2D2D(tile, 0, memory, first, sizeof(*tile), 1, count, stride, 1, 0)",
         "async_work_group_copy_2D2D(memory, first, tile, 0, sizeof(*tile), 1, count, 1, stride, 0)",
         "async.copy-2d", "async.copy-2d"},
        extended},
       {"3d",
        {"async_work_group_copy_3D3D(tile, 0, memory, first, sizeof(*tile), 1, 1, count, 1, stride, 1, 1, 0)",
         "async_work_group_copy_3D3D(memory, first, tile, 0, sizeof(*tile), 1, 1, count, 1, 1, 1, stride, 0)",
         "async.copy-3d", "async.copy-3d"},
        extended}}));
}

const Test far{
    {.name = "async_far_offset",
     .summary = "A copy's start and stride may pass 20, 24 and 32 bits, in elements or in bytes.",
     .rules = {"async.global-to-local", "async.local-to-global", "async.strided-gather", "async.strided-scatter",
               "async.copy-2d", "async.copy-3d"},
     .tier = Tier::standard},
    directions() * forms() * choices<Type>({{"uchar_x1", byte_type()}, {"uint_x4", type_named("uint4")}}),
    write_copy,
    [](Fixture& fx, Direction direction, const Form& form, Type type) {
      for_each_far_size(fx, [&](size_t bytes) { copy_far(fx, direction, form, type, bytes); });
    }};

}  // namespace
}  // namespace clvet::async_copy
