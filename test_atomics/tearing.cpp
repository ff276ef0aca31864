// Loads and stores move whole values.

#include "harness/clvet.hpp"
#include "test_atomics/contended_launch.hpp"

namespace clvet::atomics {
namespace {

using enum Operation;

/// Every value stored has all its bytes equal, and is an ordinary number in each floating-point type.
void write_stores_and_loads(KernelSource& out, const Overload& overload, SharedBy shared_by) {
  if (!overload.is_claimed_by(out.device())) {
    out << "kernel void $contend(global int* unused) {}\n";
    return;
  }
  const Form form{.scope = shared_by == SharedBy::device ? Scope::device : Scope::work_group};
  out.bind("U", type_named(overload.type).as_unsigned());
  open_contention_kernel(out, overload, shared_by, "global $U* torn, global uint* interruptions");
  out.bind("STORE", call_in(form, "atomic_store", "object, as_$T(own)"))
      .bind("LOAD", call_in(form, "atomic_load", "object"));
  out << R"(
    const $U ones = ($U)-1 / 255;
    $U mixed = 0;
    uint foreign = 0;
    for (uint step = 1; step < steps; ++step) {
      const $U own = ones * (16 + (id + 5 * step) % 64);
      $STORE;
      const $U seen = as_$U($LOAD);
      if (seen != ones * (seen & 255) || (seen & 255) < 16 || (seen & 255) >= 80) mixed = seen | (seen == 0);
      foreign += seen != own;
    }
    torn[id] = mixed;
    interruptions[id] = foreign;)";
  close_contention_kernel(out, overload);
}

void check_whole_values(Fixture& fx, const Overload& overload, SharedBy shared_by) {
  require_claimed(fx.device(), overload);
  const Type bits = type_named(overload.type).as_unsigned();
  const Kernel kernel = fx.kernel("contend");
  run_until_contended(fx, kernel, shared_by, [&](const ContendedLaunch& launch) {
    const size_t items = launch.range.items();
    const Buffer torn = fx.poisoned(bits, items);
    const Buffer interruptions = fx.poisoned_words(items);
    launch_contended(fx, kernel, launch, fx.poisoned(bits, 2 * launch.objects()), torn, interruptions);
    fx.expect_equal("a value that each work-item loaded and none stored, or 0", torn,
                    HostArray(bits, std::vector<uint8_t>(items * bits.size())));
    const HostArray counts = fx.download(interruptions).contents();
    size_t sum = 0;
    for (size_t i = 0; i < items; ++i) sum += std::min<size_t>(counts.lane(i), launch.steps - 1);
    return sum;
  });
}

Axis<Overload, SharedBy> loaded_types() {
  Axis<Overload, SharedBy> axis;
  for (const Point<Overload>& point : overloads_of(Family::c11, load)) {
    const Overload& overload = std::get<0>(point.values);
    if (overload.is_pointer_sized() || overload.type == "int" || overload.type == "long") continue;
    const bool is_wide = overload.type == "ulong";
    axis.push_back(
        {combine(point.traits, {.tier = is_wide ? Tier::standard : Tier::deep}), {overload, SharedBy::group}});
    if (overload.space != Space::global) continue;
    axis.push_back(
        {combine(point.traits, {"on_device", {Feature::device_scope}, is_wide ? Tier::quick : Tier::standard}),
         {overload, SharedBy::device}});
  }
  return axis;
}

const Test whole_values{{.name = "atomic_whole_values",
                         .summary = "A load that races with stores returns one of their values, never a mix.",
                         .rules = {"atomic.load-store"}},
                        loaded_types(),
                        write_stores_and_loads,
                        check_whole_values};

}  // namespace
}  // namespace clvet::atomics
