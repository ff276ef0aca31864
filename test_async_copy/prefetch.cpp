#include "harness/clvet.hpp"

namespace clvet::async_copy {
namespace {

constexpr size_t per_item = 5;

void write_kernel(KernelSource& out, Type type) {
  out.bind("T", type).bind("EACH", per_item) << R"(
  kernel void $move(global const $T* in, global $T* out, global $T* again) {
    const uint first = get_global_id(0) * $EACH;
    // No two neighbours ask for the same, and some ask for nothing.
    if (get_global_id(0) % 3 != 0) prefetch(in + first, 1 + get_global_id(0) % $EACH);
    if (get_global_id(0) == 1) prefetch(in, get_global_size(0) * $EACH);
    prefetch(out + first, $EACH);
    for (uint i = 0; i < $EACH; ++i) out[first + i] = in[first + $EACH - 1 - i];
    // What was fetched before the stores must not be served now.
    prefetch(out + first, $EACH);
    for (uint i = 0; i < $EACH; ++i) again[first + i] = out[first + $EACH - 1 - i];
  })";
}

void run(Fixture& fx, Type type) {
  const Kernel kernel = fx.kernel("move");
  const Range range = Range::of_groups({7}, fx.limits(kernel).largest({21}));
  const HostArray data = fx.random(type, range.items() * per_item);
  const Buffer reversed = fx.poisoned(type, data.size());
  const Buffer restored = fx.poisoned(type, data.size());
  fx.launch(kernel, range, fx.upload(data), reversed, restored);

  HostArray expected(type, data.size());
  for (size_t i = 0; i < data.size(); ++i)
    expected.assign(i, data, i / per_item * per_item + per_item - 1 - i % per_item);
  fx.expect_equal("elements moved once", reversed, expected);
  fx.expect_equal("elements moved twice", restored, data);
}

const Test prefetch{{.name = "prefetch",
                     .summary = "Prefetches that differ from item to item change no result.",
                     .rules = {"async.prefetch"}},
                    every_type(),
                    write_kernel,
                    run};

}  // namespace
}  // namespace clvet::async_copy
