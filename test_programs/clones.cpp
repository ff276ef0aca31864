// clCloneKernel: what a clone starts with, what it shares, and how long it lasts.

#include "harness/suite/svm.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

TestInfo clone_test(const std::string& name, const std::string& summary, std::string_view rule = "kernel.clone") {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::opencl_2_1}};
}

Kernel clone_of(const Workbench& bench, const Kernel& source) {
  return bench.calls().create(api::clCloneKernel, source);
}

void set_arg(const Workbench& bench, const Kernel& kernel, size_t index, const KernelArg& arg) {
  internal::set_kernel_arg(bench.calls(), kernel, index, arg, std::nullopt);
}

const Range one_item{{1}, {1}};

/// The narrow values before and after show a clone that lays its arguments out anew.
void write_by_value(KernelSource& out, Type type) {
  out.bind("T", type) << R"(
  kernel void $store(uchar before, $T value, ushort after, global $T* out, global uint* others) {
    out[0] = value;
    others[0] = before;
    others[1] = after;
  })";
}

void clone_values(Fixture& fx, Type type) {
  const Kernel source = fx.kernel("store");
  const HostArray values = fx.random(type, 2);
  const Buffer out = fx.poisoned(type, 1);
  const Buffer others = fx.poisoned_words(2);
  fx.set_args(source, {201, values.slice(0, 1), 60001, out, others});
  const Kernel clone = clone_of(fx, source);
  fx.set_args(source, {1, values.slice(1, 1), 2});
  fx.launch(clone, one_item);
  fx.expect_equal("the value", out, values.slice(0, 1));
  fx.expect_equal("its neighbours", others, Words{201, 60001});
}

const Test values{clone_test("kernel_clone_value", "A clone has its own copy of an argument of each type."),
                  every_type_sampled() + padded_structs(), write_by_value, clone_values};

/// With the output's pointer, the numbers take half the room that the device has for arguments, up to a limit.
size_t argument_count(const Device& device) {
  return std::clamp<size_t>(device.max_parameter_bytes / 2 / sizeof(cl_uint), 3, 300) - 2;
}

void write_many(KernelSource& out) {
  const size_t count = argument_count(out.device());
  out << "kernel void $store(global uint* out";
  for (size_t i = 0; i < count; ++i) out << ", uint value" << i;
  out << ") {\n";
  for (size_t i = 0; i < count; ++i) out << "  out[" << i << "] = value" << i << ";\n";
  out << "}\n";
}

void clone_many(Fixture& fx) {
  const size_t count = argument_count(fx.device());
  const Kernel source = fx.kernel("store");
  const Words words = fx.rng().words(count);
  const Buffer out = fx.poisoned_words(count);
  std::vector<KernelArg> args{out};
  args.insert(args.end(), words.begin(), words.end());
  fx.set_args(source, args);
  fx.launch(clone_of(fx, source), one_item);
  fx.expect_equal("the arguments", out, words);
}

const Test many{clone_test("kernel_clone_many_arguments", "A clone has every one of a long list of arguments."),
                once(), write_many, clone_many};

/// A kind of argument. The kernel `run` starts with `global uint* out`.
struct Argument {
  const char* source;
  void (*check)(Fixture&);
};

/// Runs a clone of the kernel with these arguments after `out`. The source is first given the `later` ones.
void expect_clone_stores(Fixture& fx, const std::vector<KernelArg>& args, const std::vector<KernelArg>& later,
                         const Words& expected) {
  const Kernel source = fx.kernel("run");
  const Buffer out = fx.poisoned_words(expected.size());
  set_arg(fx, source, 0, out);
  for (size_t i = 0; i < args.size(); ++i) set_arg(fx, source, 1 + i, args[i]);
  const Kernel clone = clone_of(fx, source);
  for (size_t i = 0; i < later.size(); ++i) set_arg(fx, source, 1 + i, later[i]);
  fx.launch(clone, one_item);
  fx.expect_equal("the clone's output", out, expected);
}

constexpr const char* global_reader =
    "kernel void $run(global uint* out, global const uint* in) { out[0] = in ? in[0] : 7; }";

void clone_buffer(Fixture& fx) { expect_clone_stores(fx, {fx.upload(Words{5})}, {fx.upload(Words{6})}, {5}); }

void clone_null(Fixture& fx) { expect_clone_stores(fx, {nullptr}, {fx.upload(Words{6})}, {7}); }

void clone_sub_buffer(Fixture& fx) {
  const size_t first = std::max<size_t>(fx.device().sub_buffer_alignment_bytes / sizeof(cl_uint), 1);
  const Words words = fx.rng().words(first + 1);
  const Buffer parent = fx.upload(words);
  expect_clone_stores(fx, {fx.sub_buffer(parent, first, 1)}, {parent}, {words[first]});
}

Svm svm_holding(Fixture& fx, const Words& words) {
  Svm svm = allocate_svm(fx, Sharing::coarse_grain, type_named("uint"), words.size());
  store_svm(fx, svm, fx.staged(words));
  return svm;
}

void clone_svm_pointer(Fixture& fx) {
  const Words words = fx.rng().words(100);
  const Svm svm = svm_holding(fx, words);
  expect_clone_stores(fx, {Traced<void*>(svm.at(37))}, {Traced<void*>(svm.at(0))}, {words[37]});
}

/// A driver that keeps SVM pointers apart from other arguments has to know which came last.
void clone_latest_kind(Fixture& fx, bool is_svm_last) {
  const KernelArg pointer = Traced<void*>(svm_holding(fx, {5}).at(0));
  const KernelArg buffer = fx.upload(Words{6});
  const Kernel source = fx.kernel("run");
  const Buffer out = fx.poisoned_words(1);
  fx.set_args(source, {out, is_svm_last ? buffer : pointer});
  set_arg(fx, source, 1, is_svm_last ? pointer : buffer);
  fx.launch(clone_of(fx, source), one_item);
  fx.expect_equal("the clone's output", out, Words{is_svm_last ? 5U : 6U});
}

void clone_declared_svm(Fixture& fx) {
  const Svm target = svm_holding(fx, {5});
  const Svm table = allocate_svm(fx, Sharing::coarse_grain, pointer_sized_type(), 1);
  LinkedArray pointers(HostArray(pointer_sized_type(), 1));
  pointers.set_pointer(0, target.at(0));
  store_svm(fx, table, pointers.staged(fx));
  const Kernel source = fx.kernel("run");
  fx.set_args(source, {Traced<void*>(table.at(0))});
  declare_svm(fx, source, {target.at(0)});
  const Kernel clone = clone_of(fx, source);
  declare_svm(fx, source, {table.at(0)});
  fx.launch(clone, one_item);
  fx.expect_equal("the declared allocation", load_svm(fx, target), Words{15});
}

/// Outside the image, one sampler gives the edge's pixel and the other the border's zero.
void clone_image_and_sampler(Fixture& fx) {
  const auto sampler = [&](const Traced<cl_addressing_mode>& mode) {
    return fx.calls().create(api::clCreateSampler, fx.context(), NAMED(CL_FALSE), mode, NAMED(CL_FILTER_NEAREST));
  };
  expect_clone_stores(fx, {fx.new_image(NAMED(CL_UNSIGNED_INT16), 3, 1), sampler(NAMED(CL_ADDRESS_CLAMP_TO_EDGE))},
                      {fx.new_image(NAMED(CL_UNSIGNED_INT8), 2, 1), sampler(NAMED(CL_ADDRESS_CLAMP))},
                      {poison_word & 0xffff, 3});
}

void clone_pipe(Fixture& fx) {
  const Memory full = fx.new_pipe(sizeof(cl_uint), 1);
  fx.launch(fx.kernel("send"), one_item, full, 5);
  expect_clone_stores(fx, {full}, {fx.new_pipe(sizeof(cl_uint), 1)}, {5});
}

void clone_without_arguments(Fixture& fx) {
  fx.expect_success(fx.attempt_launch(clone_of(fx, fx.kernel("run")), one_item));
}

const Axis<Argument> kinds = separate_concerns(choices<Argument>(
    {{"buffer", {global_reader, clone_buffer}},
     {"null", {global_reader, clone_null}},
     {"sub_buffer", {global_reader, clone_sub_buffer}},
     {"constant", {"kernel void $run(global uint* out, constant uint* in) { out[0] = in[0]; }", clone_buffer}},
     {"no_arguments", {"kernel void $run() {}", clone_without_arguments}},
     {"svm_pointer", {global_reader, clone_svm_pointer}, {Feature::svm}},
     {"svm_after_buffer", {global_reader, [](Fixture& fx) { clone_latest_kind(fx, true); }}, {Feature::svm}},
     {"buffer_after_svm", {global_reader, [](Fixture& fx) { clone_latest_kind(fx, false); }}, {Feature::svm}},
     {"exec_info",
      {R"(
  typedef struct { global uint* word; } $link;
  kernel void $run(global $link* table) { *table->word *= 3; })",
       clone_declared_svm},
      {Feature::svm}},
     {"image_and_sampler",
      {R"(
  kernel void $run(global uint* out, read_only image2d_t image, sampler_t sampler) {
    out[0] = read_imageui(image, sampler, (int2)(9, 0)).x;
    out[1] = get_image_width(image);
  })",
       clone_image_and_sampler},
      {Feature::images},
      standard},
     {"pipe",
      {R"(
  kernel void $send(write_only pipe uint packets, uint word) { write_pipe(packets, &word); }
  kernel void $run(global uint* out, read_only pipe uint packets) { read_pipe(packets, out); })",
       clone_pipe},
      {Feature::pipes},
      standard}}));

const Test arguments{clone_test("kernel_clone_with", "A clone keeps each kind of argument that its source had."),
                     kinds + only(kinds, {"buffer", "constant"}) * unoptimised(),
                     [](KernelSource& out, const Argument& argument) { out << argument.source; },
                     [](Fixture& fx, const Argument& argument) { argument.check(fx); }};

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

/// Arrays that have lost their sizes overlap.
void write_local_arrays(KernelSource& out) {
  out << R"(
  kernel void $run(global uint* out, local uint* first, local uint* second, uint count) {
    for (uint i = 0; i < count; ++i) first[i] = i;
    for (uint i = 0; i < count; ++i) second[i] = 1000 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < count; ++i) out[i] = first[i] + second[i];
  })";
}

/// Two such arrays fit the least local memory of any device.
constexpr size_t local_words = 96;
constexpr LocalArray local_array_size{local_words * sizeof(cl_uint)};
constexpr LocalArray one_word{sizeof(cl_uint)};

void keep_local_arrays(Fixture& fx) {
  Words expected;
  for (uint32_t i = 0; i < local_words; ++i) expected.push_back(1001 * i);
  expect_clone_stores(fx, {local_array_size, local_array_size, local_words}, {one_word, one_word, 1}, expected);
}

void report_local_size(Fixture& fx) {
  const auto local_bytes = [&](const Kernel& kernel) {
    return fx.calls().query<cl_ulong>(api::clGetKernelWorkGroupInfo, kernel, fx.device_id(),
                                      NAMED(CL_KERNEL_LOCAL_MEM_SIZE));
  };
  const Kernel source = fx.kernel("run");
  fx.set_args(source, {fx.poisoned_words(1), local_array_size, one_word, 1});
  fx.expect_value("the clone's CL_KERNEL_LOCAL_MEM_SIZE", local_bytes(clone_of(fx, source)), local_bytes(source));
}

const Test local_sizes{
    clone_test("kernel_clone_local", "A clone keeps the sizes of local arguments.", "kernel.clone-lifetime"),
    checks({{"arrays", keep_local_arrays}, {"size", report_local_size}}), write_local_arrays, run_check};

}  // namespace
}  // namespace clvet::programs
