// Blocks in units that are compiled apart. A compiler makes a hidden kernel of each launched block, and names it
// after the function around it.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

/// `UNIT` is 1 or 2. The harness first builds the source without it, and so gets only the second unit.
void write_units(KernelSource& out, bool share_name) {
  write_helpers(out).bind("SECOND", share_name ? "$launch" : "$launch_other") << R"(
  void $other(global int* status, global uint* out, uint x);
  #if UNIT == 1
  static void $launch(global int* status, global uint* out, uint x) {
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ out[0] = x + 1; }));
  }
  kernel void $parent(global int* status, global uint* out, uint x) {
    $launch(status, out, x);
    $other(status, out, x);
  }
  #else
  static void $SECOND(global int* status, global uint* out, uint x) {
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ out[1] = 3 * x; }));
  }
  void $other(global int* status, global uint* out, uint x) { $SECOND(status, out, x); }
  #endif
  )";
}

void run_units(Fixture& fx) {
  if (fx.device_info<cl_bool>(NAMED(CL_DEVICE_LINKER_AVAILABLE)).value == CL_FALSE) Fixture::skip("needs a linker");
  new_default_queue(fx);
  Calls& calls = fx.calls();
  std::vector<Program> units;
  for (const int number : {1, 2}) {
    units.push_back(calls.create(api::clCreateProgramWithSource, fx.context(), 1,
                                 calls.array<const char*>("const char*", {fx.source()}), nullptr));
    calls.call(api::clCompileProgram, units.back(), 0, nullptr,
               calls.string(formatted("{} -DUNIT={}", fx.build_options(), number)), 0, nullptr, nullptr, nullptr,
               nullptr);
  }
  const Program program = calls.create(api::clLinkProgram, fx.context(), 0, nullptr, nullptr, units.size(),
                                       calls.array("cl_program", units), nullptr, nullptr);
  const uint32_t x = fx.rng().word();
  const Buffer out = fx.poisoned_words(2);
  Parent(fx, fx, calls.create(api::clCreateKernel, program, calls.string("parent")), Demand::modest)
      .run({{1}}, out, x);
  fx.expect_equal("what the child of each unit wrote", out, Words{x + 1, 3 * x});
}

const Test linked{
    enqueue_test("enqueue_linked", "Each of two linked units launches its own block.", {"enqueue.linked-units"}),
    separate_concerns(choices<bool>({{"different_names", false}, {"same_static_name", true}})) *
        from_tier(Tier::standard),
    write_units, run_units};

}  // namespace
}  // namespace clvet::device_enqueue
