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
    $gated(status, out, x, gate);
    $linger();
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
  })";
}

void run_without_queue(Fixture& fx, const Script& script) {
  const Parent parent(fx, script.demand);
  const uint32_t x = fx.rng().word();
  const Words expected = script.expected(x);
  const Buffer out = fx.poisoned_words(expected.size());
  parent.run({{1}}, out, x);
  fx.expect_equal("the output", out, expected);
}

void run_script(Fixture& fx, const Script& script) {
  new_default_queue(fx);
  run_without_queue(fx, script);
}

}  // namespace clvet::device_enqueue
