#include "test_programs/probe.hpp"

namespace clvet::programs {

Model times(uint32_t factor) {
  return [factor](const Words& in, size_t id) { return in[id] * factor; };
}

uint32_t mirrored(const Words& in, size_t id) { return in[in.size() - 1 - id]; }

void expect_output(Fixture& fx, const Workbench& bench, const Kernel& kernel, const Model& model,
                   const Extent& group) {
  const Words in = fx.rng().words(group[0]);
  const Buffer out = bench.poisoned_words(in.size());
  bench.launch(kernel, {group, group}, bench.upload(in), out);
  Words expected;
  for (size_t id = 0; id < in.size(); ++id) expected.push_back(model(in, id));
  fx.expect_equal("the kernel's output", out, expected);
}

void expect_output(Fixture& fx, const Kernel& kernel, const Model& model) {
  expect_output(fx, fx, kernel, model, fx.limits(kernel).largest({largest_group}));
}

void expect_output(Fixture& fx, const Program& program, const Model& model, const std::string& kernel) {
  fx.scope([&] { expect_output(fx, kernel_of(fx, program, kernel), model); });
}

void write_product(KernelSource& out) {
  out.bind("DEFAULT", default_factor) << R"(
  #ifndef FACTOR
  #define FACTOR $DEFAULTu
  #endif
  uint $defined_nowhere(uint x);
  kernel void $run(global const uint* in, global uint* out) {
    const uint id = get_global_id(0);
    out[id] = in[id] * FACTOR;
  #ifdef BROKEN
    out[id] = BROKEN;
  #endif
  #ifdef UNRESOLVED
    out[id] = $defined_nowhere(in[id]);
  #endif
  }
  #ifdef SECOND
  kernel void $second(global const uint* in, global uint* out) { out[get_global_id(0)] = in[get_global_id(0)]; }
  #endif
  )";
}

std::string factor_option(uint32_t factor) { return formatted("-D FACTOR={}u", factor); }

void expect_remainder_group(Fixture& fx, const Program& program) {
  const Kernel kernel = kernel_of(fx, program);
  fx.limits(kernel).require({2});
  const Buffer out = fx.poisoned_words(3);
  fx.launch(kernel, {{3}, {2}}, out);
  fx.expect_equal("the local sizes", out, Words{2, 2, 1});
}

void make_default_device_queue(const Workbench& bench) {
  const auto properties =
      NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
  bench.calls().create(
      api::clCreateCommandQueueWithProperties, bench.context(), bench.device_id(),
      bench.calls().array<cl_queue_properties>("cl_queue_properties", {NAMED(CL_QUEUE_PROPERTIES), properties, 0}));
}

void expect_pipe_carries_words(Fixture& fx, const Program& program) {
  const Words in = fx.rng().words(19);
  const Memory pipe = fx.new_pipe(sizeof(cl_uint), in.size());
  const Buffer out = fx.poisoned_words(in.size());
  fx.launch(kernel_of(fx, program, "send"), {{in.size()}}, fx.upload(in), pipe);
  fx.launch(kernel_of(fx, program, "receive"), {{in.size()}}, out, pipe);
  fx.expect_same_multiset("the packets", out, in);
}

void require_failing_link(Fixture& fx) {
  if (try_link(fx, {compiled(fx, unresolved_option)}).code.value == CL_SUCCESS)
    Fixture::skip("needs a linker that refuses an unresolved call");
}

}  // namespace clvet::programs
