#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {

void write_script(KernelSource& out, const Script& script) {
  write_helpers(out)
          .bind("PARENT", "kernel void $parent(global int* status, global uint* out, uint x)")
          .bind("GATED", "void $gated(global int* status, global uint* out, uint x, clk_event_t gate)")
      << script.source;
  if (script.source.find("$GATED") == std::string::npos) return;
  out << R"(
  $PARENT {
    const clk_event_t gate = create_user_event();
    if (x % 2 == 1) set_user_event_status(gate, CL_COMPLETE);
    $gated(status, out, x, gate);
    if (x % 2 == 0) {
      $linger();
      set_user_event_status(gate, CL_COMPLETE);
    }
    release_event(gate);
  })";
}

void run_without_queue(Fixture& fx, const Script& script) {
  for (const uint32_t low_bit : {0, 1}) {
    fx.subcase(low_bit == 0 ? "x is even" : "x is odd", [&] {
      const uint32_t x = fx.rng().word() << 1 | low_bit;
      const Words expected = script.expected(x);
      const Buffer out = fx.poisoned_words(expected.size());
      Parent(fx, script.demand).run({{1}}, out, x);
      fx.expect_equal("the output", out, expected);
    });
  }
}

void run_script(Fixture& fx, const Script& script) {
  new_default_queue(fx);
  run_without_queue(fx, script);
}

}  // namespace clvet::device_enqueue
