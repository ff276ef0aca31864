// Offsets, origins and pitches beyond each width of field, in buffers up to the largest that the device allows.

#include "test_pipelining/sizes/transfer.hpp"

namespace clvet::pipelining::sizes {
namespace {

constexpr size_t room = 512;

void transfer_far(Fixture& fx, const Transfer& transfer, bool is_through_sub_buffer, size_t size) {
  fx.checking(is_through_sub_buffer ? "subbuffer.aliases-parent" : transfer.rule());
  SparseBuffer sparse(fx, size);
  const auto transfer_at = [&](size_t first, size_t count) {
    const HostArray bytes =
        transfer.stores ? transfer.storable(noise(fx, count), first) : sparse.load(first, count);
    sparse.store(first, bytes);
    fx.scope([&] {
      Route route{{fx.queue()}, sparse.buffer(), first, first % 3, first % 2 == 0};
      if (is_through_sub_buffer) {
        route.first = first % std::max(fx.device().sub_buffer_alignment_bytes, sizeof(cl_long16));
        route.buffer = fx.sub_buffer(sparse.buffer(), first - route.first, route.first + count);
      }
      transfer.perform(fx, route, bytes);
    });
  };
  for (const size_t edge : edges_below(size, room)) {
    transfer_at(edge - 13, 61);
    transfer_at(edge + room - 192, 192);
  }
  sparse.expect_model("the buffer");
}

std::vector<std::string_view> far_rules() {
  std::vector<std::string_view> rules = transfer_rules;
  rules.emplace_back("subbuffer.aliases-parent");
  return rules;
}

const Test offsets{
    {.name = "buffer_far_offset",
     .summary = "Each command reaches bytes beyond 16, 24, 31 and 32 bits, up to the last of the largest buffer.",
     .rules = far_rules(),
     .tier = Tier::standard},
    every_transfer() * choices<bool>({{"", false}}) +
        transfers_where([](const Transfer& transfer) { return !transfer.is_rectangle; }) *
            separate_concerns(choices<bool>({{"sub_buffer", true, {Feature::opencl_1_1}}})),
    [](KernelSource& out, const Transfer& transfer, bool) { write_transfer(out, transfer); },
    [](Fixture& fx, const Transfer& transfer, bool is_through_sub_buffer) {
      for_each_far_size(fx, [&](size_t size) { transfer_far(fx, transfer, is_through_sub_buffer, size); });
    }};

void report_sizes(Fixture& fx, size_t size) {
  const Buffer parent = SparseBuffer(fx, size).buffer();
  fx.expect_info<size_t>(api::clGetMemObjectInfo, parent.memory, NAMED(CL_MEM_SIZE), size);
  const size_t alignment = std::max(fx.device().sub_buffer_alignment_bytes, sizeof(cl_long16));
  for (const size_t origin : {alignment, (size - 1) / alignment * alignment}) {
    const Memory part = fx.sub_buffer(parent, origin, size - origin).memory;
    fx.expect_info<size_t>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_OFFSET), origin);
    fx.expect_info<size_t>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_SIZE), size - origin);
  }
}

const Test queries{{.name = "subbuffer_far_info",
                    .summary = "The largest buffers and their sub-buffers report their whole sizes and origins.",
                    .rules = {"subbuffer.info"},
                    .needs = {Feature::opencl_1_1},
                    .tier = Tier::standard},
                   once(),
                   no_kernel,
                   [](Fixture& fx) { for_each_far_size(fx, [&](size_t size) { report_sizes(fx, size); }); }};

/// Only a device with memory of its own gets past the first size.
void fill_and_copy(Fixture& fx, size_t size) {
  SparseBuffer sparse(fx, size);
  const HostArray pattern = noise(fx, sizeof(cl_int16));
  const size_t half = size / 2 / room * room;
  fx.calls().enqueue(api::clEnqueueFillBuffer, {}, fx.queue(), sparse.buffer().memory, fx.staged(pattern).address,
                     pattern.size(), 0, 2 * half);
  for (const size_t edge : edges_below(2 * half, pattern.size()))
    Transfer{Transfer::Means::host, false}.perform(fx, {{fx.queue()}, sparse.buffer(), edge}, pattern);

  fx.checking("buffer.copy");
  // Naming bytes puts noise in them, in place of the pattern.
  for (const size_t edge : edges_below(half, room)) sparse.load(edge, room);
  fx.copy({fx.queue()}, sparse.buffer(), 0, sparse.buffer(), half, half);
  for (const size_t edge : edges_below(half, room))
    Transfer{Transfer::Means::host, false}.perform(fx, {{fx.queue()}, sparse.buffer(), half + edge},
                                                   sparse.load(edge, room));
}

const Test whole{{.name = "buffer_far_length",
                  .summary = "One fill covers a huge buffer, and one copy half of it.",
                  .rules = {"buffer.fill", "buffer.copy"},
                  .needs = {Feature::opencl_1_2},
                  .tier = Tier::standard},
                 once(),
                 no_kernel,
                 [](Fixture& fx) { for_each_far_size(fx, [&](size_t size) { fill_and_copy(fx, size); }); }};

/// A region and its place in the sparse buffer.
struct Rectangle {
  Extent region;
  Extent origin;
  size_t row_pitch;
  size_t slice_pitch;
  /// The same at the other end, where the origin is (1, 0, 0) and slices are packed.
  size_t other_row_pitch;
};

template <class Entry>
void move_with_host(Fixture& fx, const Entry& entry, const Memory& memory, const Rectangle& shape,
                    const HostView& host) {
  Calls& calls = fx.calls();
  calls.enqueue(entry, {}, fx.queue(), memory, NAMED(CL_TRUE), calls.sizes(shape.origin), calls.sizes({1, 0, 0}),
                calls.sizes(shape.region), shape.row_pitch, shape.slice_pitch, shape.other_row_pitch, 0,
                host.address);
}

void move_rectangle(Fixture& fx, const Transfer& transfer, SparseBuffer& sparse, const Rectangle& shape) {
  const auto& [region, origin, row_pitch, slice_pitch, other_row_pitch] = shape;
  const size_t rows = region[1] * region[2];
  HostArray other =
      transfer.stores ? noise(fx, rows * other_row_pitch + 1) : HostArray(byte_type(), rows * other_row_pitch + 1);
  for (size_t row = 0; row < rows; ++row) {
    const size_t first =
        origin[0] + (origin[1] + row % region[1]) * row_pitch + (origin[2] + row / region[1]) * slice_pitch;
    const size_t other_first = 1 + row * other_row_pitch;
    transfer.stores ? sparse.store(first, other.slice(other_first, region[0]))
                    : other.assign(other_first, sparse.load(first, region[0]), 0, region[0]);
  }
  Calls& calls = fx.calls();
  const Memory& memory = sparse.buffer().memory;
  if (transfer.means == Transfer::Means::host && transfer.stores) {
    move_with_host(fx, api::clEnqueueWriteBufferRect, memory, shape, fx.staged(other));
  } else if (transfer.means == Transfer::Means::host) {
    const HostView host = fx.landing(byte_type(), other.size());
    move_with_host(fx, api::clEnqueueReadBufferRect, memory, shape, host);
    fx.expect_equal("the host's memory", host, other);
  } else if (transfer.stores) {
    calls.enqueue(api::clEnqueueCopyBufferRect, {}, fx.queue(), fx.upload(other).memory, memory,
                  calls.sizes({1, 0, 0}), calls.sizes(origin), calls.sizes(region), other_row_pitch, 0, row_pitch,
                  slice_pitch);
  } else {
    const Buffer target = fx.poisoned(byte_type(), other.size());
    calls.enqueue(api::clEnqueueCopyBufferRect, {}, fx.queue(), memory, target.memory, calls.sizes(origin),
                  calls.sizes({1, 0, 0}), calls.sizes(region), row_pitch, slice_pitch, other_row_pitch, 0);
    fx.expect_equal("the target of the copy", target, other);
  }
  sparse.expect_model("the buffer");
}

void move_long_rectangles(Fixture& fx, const Transfer& transfer) {
  for (const Rectangle& shape : std::vector<Rectangle>{{{2, 257, 3}, {1, 2, 0}, 5, 5 * 260, 3},
                                                       {{2, 65537, 1}, {1, 0, 0}, 3, 3 * 65537, 2},
                                                       {{2, 1, 65537}, {1, 0, 1}, 3, 3, 2},
                                                       {{65537, 2, 1}, {5, 1, 0}, 65600, 3 * 65600, 65551},
                                                       {{3, 2, 2}, {1, 65537, 0}, 4, 4 * 65540, 257},
                                                       {{3, 2, 2}, {1, 0, 65537}, 4, 8, 1048583},
                                                       {{3, 2, 1}, {0, 0, 0}, 4, 8, 16777259}}) {
    fx.subcase(formatted("{} from {}, with the other end's rows {} apart", join(shape.region, "x"),
                         join(shape.origin, ","), shape.other_row_pitch),
               [&] {
                 SparseBuffer sparse(fx, size_t{1} << 20);
                 move_rectangle(fx, transfer, sparse, shape);
               });
  }
}

void move_scattered_rectangles(Fixture& fx, const Transfer& transfer, size_t size) {
  SparseBuffer sparse(fx, size);
  const auto move = [&](const Rectangle& shape) { move_rectangle(fx, transfer, sparse, shape); };
  // Some drivers want room for the whole pitch of the last row or slice.
  const size_t half = size / 2 / room * room - 3 * room;
  move({{19, 2, 1}, {3, 0, 0}, half, 2 * half, 20});
  move({{19, 3, 2}, {3, 1, 0}, room, half, 20});
  move({{19, 2, 2}, {3, 1, size / (4 * room) - 3}, room, 4 * room, 20});
  move({{19, 2, 1}, {3, size / room - 3, 0}, room, size / room * room, 20});
}

const Axis<Transfer> rectangles = transfers_where([](const Transfer& transfer) { return transfer.is_rectangle; });

const Test long_rectangles{
    {.name = "buffer_long_rectangle",
     .summary = "A rectangle's width, rows, slices, origin and pitches may each pass 16 bits.",
     .rules = {"buffer.rectangle"},
     .tier = Tier::standard},
    rectangles,
    no_kernel,
    move_long_rectangles};

const Test far_rectangles{
    {.name = "buffer_far_rectangle",
     .summary = "A rectangle's pitches, and its origin times its pitches, may span the largest buffer.",
     .rules = {"buffer.rectangle"},
     .tier = Tier::standard},
    rectangles,
    no_kernel,
    [](Fixture& fx, const Transfer& transfer) {
      for_each_far_size(fx, [&](size_t size) { move_scattered_rectangles(fx, transfer, size); });
    }};

}  // namespace
}  // namespace clvet::pipelining::sizes
