// The transfers whose shape is more than an offset and a size: fills and rectangles.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::pipelining {
namespace {

Type byte() { return type_named("uchar"); }

void fill(Fixture& fx, size_t pattern_bytes) {
  for (const auto& [first, count] : {std::pair<size_t, size_t>{0, 1}, {1, 3}, {3, 1001}}) {
    fx.subcase(formatted("{} patterns after {}", count, first), [&, first = first, count = count] {
      const HostArray pattern = fx.random(byte(), pattern_bytes);
      HostArray expected(byte(), (first + count + 1) * pattern_bytes);
      const Buffer buffer = fx.writable(expected);
      const HostView staged = fx.staged(pattern);
      const Event gate = fx.user_event();
      fx.calls().enqueue(api::clEnqueueFillBuffer, {gate}, fx.queue(), buffer.memory, staged.address, pattern_bytes,
                         first * pattern_bytes, count * pattern_bytes);
      // The pattern may be reused as soon as the call returns.
      fx.host_copy(staged, fx.staged(fx.random(byte(), pattern_bytes)));
      fx.complete(gate);
      for (size_t i = first; i < first + count; ++i) expected.assign(i * pattern_bytes, pattern, 0, pattern_bytes);
      fx.expect_equal("the buffer", buffer, expected);
    });
  }
}

Axis<size_t> pattern_sizes() {
  std::vector<Choice<size_t>> sizes;
  for (size_t bytes = 1; bytes <= sizeof(cl_long16); bytes *= 2) sizes.push_back({concat(bytes, "_bytes"), bytes});
  return choices(sizes);
}

const Test fills{{.name = "buffer_fill",
                  .summary = "A fill repeats a pattern of each allowed size over its range alone.",
                  .rules = {"buffer.fill"},
                  .needs = {Feature::opencl_1_2}},
                 pattern_sizes(),
                 no_kernel,
                 fill};

/// One end of a rectangular transfer, in bytes.
struct Side {
  Extent origin;
  size_t row_pitch;
  size_t slice_pitch;

  size_t at(size_t row, size_t slice) const {
    return origin[0] + (origin[1] + row) * row_pitch + (origin[2] + slice) * slice_pitch;
  }
};

enum class Way { read, write, copy };

void move_rectangle(Fixture& fx, Way way, const Extent& region, const Side& from, const Side& to) {
  const HostArray source = fx.random(byte(), from.at(0, region[2]));
  HostArray expected(byte(), to.at(0, region[2]));
  for (size_t i = 0; i < region[1] * region[2]; ++i)
    expected.assign(to.at(i % region[1], i / region[1]), source, from.at(i % region[1], i / region[1]), region[0]);

  Calls& calls = fx.calls();
  if (way == Way::read) {
    const HostView host = fx.landing(byte(), expected.size());
    calls.enqueue(api::clEnqueueReadBufferRect, {}, fx.queue(), fx.upload(source).memory, NAMED(CL_TRUE),
                  calls.sizes(from.origin), calls.sizes(to.origin), calls.sizes(region), from.row_pitch,
                  from.slice_pitch, to.row_pitch, to.slice_pitch, host.address);
    return fx.expect_equal("host memory", host, expected);
  }
  const Buffer target = fx.poisoned(byte(), expected.size());
  if (way == Way::write) {
    calls.enqueue(api::clEnqueueWriteBufferRect, {}, fx.queue(), target.memory, NAMED(CL_FALSE),
                  calls.sizes(to.origin), calls.sizes(from.origin), calls.sizes(region), to.row_pitch,
                  to.slice_pitch, from.row_pitch, from.slice_pitch, fx.staged(source).address);
  } else {
    calls.enqueue(api::clEnqueueCopyBufferRect, {}, fx.queue(), fx.upload(source).memory, target.memory,
                  calls.sizes(from.origin), calls.sizes(to.origin), calls.sizes(region), from.row_pitch,
                  from.slice_pitch, to.row_pitch, to.slice_pitch);
  }
  fx.expect_equal("the buffer", target, expected);
}

const Test rectangles{
    {.name = "buffer_rectangle",
     .summary = "A rectangle moves between any origins and pitches, and nothing around it changes.",
     .rules = {"buffer.rectangle"},
     .needs = {Feature::opencl_1_1}},
    choices<Way>({{"read", Way::read}, {"write", Way::write}, {"copy", Way::copy}}),
    no_kernel,
    [](Fixture& fx, Way way) {
      for (const Extent& region : {Extent{1, 1, 1}, Extent{13, 5, 1}, Extent{64, 3, 4}}) {
        fx.subcase("region " + join(region, "x"), [&] {
          move_rectangle(fx, way, region, {{3, 1, 2}, 80, 80 * 7}, {{5, 2, 1}, 71, 71 * 9});
        });
      }
    }};

}  // namespace
}  // namespace clvet::pipelining
