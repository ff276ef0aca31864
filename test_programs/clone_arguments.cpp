// clCloneKernel: a clone starts with the arguments of its source.

#include "harness/suite/svm.hpp"
#include "test_programs/clones.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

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
