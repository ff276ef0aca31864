// clCloneKernel: what a clone shares with its source, and how long it lasts.

#include "test_programs/clones.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

void write_adder(KernelSource& out) {
  out << "kernel void $add(global uint* total, uint step) { total[0] += step; }";
}

Kernel adder(const Workbench& bench, const Buffer& total, uint32_t step) {
  Kernel kernel = bench.kernel("add");
  bench.set_args(kernel, {total, step});
  return kernel;
}

void expect_total(Fixture& fx, const Buffer& total, uint32_t expected) {
  fx.expect_equal("the total", total, Words{expected});
}

void change_clone(Fixture& fx) {
  const Buffer first = fx.writable(Words{0});
  const Buffer second = fx.writable(Words{0});
  const Kernel source = adder(fx, first, 1);
  fx.launch(clone_of(fx, source), one_item, second, 10);
  fx.launch(source, one_item);
  expect_total(fx, first, 1);
  expect_total(fx, second, 10);
}

void change_one_argument(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Kernel clone = clone_of(fx, adder(fx, total, 1));
  set_arg(fx, clone, 1, 10);
  fx.launch(clone, one_item);
  expect_total(fx, total, 10);
}

void share_buffer(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Kernel source = adder(fx, total, 1);
  const Kernel clone = clone_of(fx, source);
  fx.write({fx.queue()}, total, fx.staged(Words{100}));
  for (const Kernel& kernel : {clone, source, clone}) fx.launch(kernel, one_item);
  expect_total(fx, total, 103);
}

/// The launch leaves the first step wherever the driver prepares arguments.
void clone_latest(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Kernel source = adder(fx, total, 1);
  fx.launch(source, one_item);
  set_arg(fx, source, 1, 10);
  fx.launch(clone_of(fx, source), one_item);
  expect_total(fx, total, 11);
}

void clone_clones(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Words steps = fx.rng().words(70);
  std::vector<Kernel> line{adder(fx, total, 1)};
  uint32_t sum = 1;
  for (const uint32_t step : steps) {
    line.push_back(clone_of(fx, line.back()));
    set_arg(fx, line.back(), 1, step);
    sum += step;
  }
  for (const Kernel& kernel : line) fx.launch(kernel, one_item);
  expect_total(fx, total, sum);
}

void clone_while_held(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Kernel source = adder(fx, total, 1);
  const Event gate = fx.user_event();
  fx.enqueue_kernel({fx.queue(), {gate}}, source, one_item);
  const Kernel clone = clone_of(fx, source);
  set_arg(fx, clone, 1, 10);
  fx.launch(clone, one_item);
  fx.release({gate}, {fx.queue()});
  expect_total(fx, total, 11);
}

void answer_alike(Fixture& fx) {
  const Kernel source = fx.kernel("add");
  const Kernel clone = clone_of(fx, source);
  fx.expect_info<cl_uint>(api::clGetKernelInfo, clone, NAMED(CL_KERNEL_NUM_ARGS), 2);
  fx.expect_info(api::clGetKernelInfo, clone, NAMED(CL_KERNEL_CONTEXT), fx.context());
  fx.expect_info(api::clGetKernelInfo, clone, NAMED(CL_KERNEL_PROGRAM), fx.program());
}

void count_references(Fixture& fx) {
  const auto count_of = [&](const Kernel& kernel) {
    return fx.calls().query<cl_uint>(api::clGetKernelInfo, kernel, NAMED(CL_KERNEL_REFERENCE_COUNT));
  };
  const Kernel source = fx.kernel("add");
  const Traced<cl_uint> when_new = count_of(source);
  retain(fx, api::clRetainKernel, source);
  const Traced<cl_uint> when_retained = count_of(source);
  fx.expect_value("the clone's reference count", count_of(clone_of(fx, source)), when_new);
  fx.expect_value("the source's reference count", count_of(source), when_retained);
}

const Test independence{clone_test("kernel_clone_apart", "A clone and its source share memory, and nothing else."),
                        checks({{"changed", change_clone},
                                {"partly_changed", change_one_argument},
                                {"shared_buffer", share_buffer},
                                {"after_launch", clone_latest},
                                {"generations", clone_clones},
                                {"while_held", clone_while_held},
                                {"queries", answer_alike},
                                {"references", count_references}}),
                        write_adder, run_check};

/// A new kernel is likely to take over the memory of the one that is released.
void outlive(Fixture& fx, bool keeps_clone) {
  const Buffer total = fx.writable(Words{0});
  const Kernel source = adder(fx, total, 1);
  const Kernel clone = clone_of(fx, source);
  fx.calls().release(keeps_clone ? source : clone);
  adder(fx, fx.writable(Words{0}), 10);
  fx.launch(keeps_clone ? clone : source, one_item);
  expect_total(fx, total, 1);
}

void outlive_program(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Program program = built(fx);
  const Kernel source = kernel_of(fx, program, "add");
  fx.set_args(source, {total, 1});
  const Kernel clone = clone_of(fx, source);
  fx.calls().release(source);
  fx.calls().release(program);
  fx.launch(clone, one_item);
  fx.launch(clone_of(fx, clone), one_item);
  expect_total(fx, total, 2);
}

void expect_not_ready(Fixture& fx, const Kernel& kernel) {
  fx.expect_code(fx.attempt_launch(kernel, one_item), {NAMED(CL_INVALID_KERNEL_ARGS)});
}

/// Only the number is missing, so a launch that is let through does no harm.
void leave_unset(Fixture& fx) {
  const Buffer total = fx.writable(Words{0});
  const Kernel source = fx.kernel("add");
  set_arg(fx, source, 0, total);
  const Kernel clone = clone_of(fx, source);
  set_arg(fx, source, 1, 1);
  expect_not_ready(fx, clone);
  set_arg(fx, clone, 1, 10);
  fx.launch(clone, one_item);
  expect_total(fx, total, 10);
}

void leave_source_unset(Fixture& fx) {
  const Kernel source = fx.kernel("add");
  set_arg(fx, source, 0, fx.writable(Words{0}));
  set_arg(fx, clone_of(fx, source), 1, 1);
  expect_not_ready(fx, source);
}

const Test lifetimes{clone_test("kernel_clone_lifetime", "A clone outlives its source, and lacks what that lacked.",
                                "kernel.clone-lifetime"),
                     checks({{"source_released", [](Fixture& fx) { outlive(fx, true); }},
                             {"clone_released", [](Fixture& fx) { outlive(fx, false); }},
                             {"program_released", outlive_program},
                             {"unset_argument", leave_unset},
                             {"unset_in_source", leave_source_unset}}),
                     write_adder, run_check};

}  // namespace
}  // namespace clvet::programs
