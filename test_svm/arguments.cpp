// SVM pointers as kernel arguments.

#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

void write_passing(KernelSource& out, Sharing /*sharing*/, bool is_constant, Type type) {
  out.bind("T", type).bind("SPACE", is_constant ? "constant" : "global const") << R"(
  kernel void $reverse($SPACE $T* from, global $T* to, uint count) {
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) to[i] = from[count - 1 - i];
  })";
}

void pass_interior_pointers(Fixture& fx, Sharing sharing, bool is_constant, Type type) {
  size_t bytes = (1 << 16) + 1024;
  // The whole allocation may count against the limit on a constant argument.
  if (is_constant)
    bytes = std::min<cl_ulong>(bytes, fx.device_info<cl_ulong>(NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)).value);
  const size_t count = std::max<size_t>(bytes / type.size(), 8);
  const HostArray input = fx.random(type, count);
  HostArray expected(type, count);
  const Svm from = allocate_svm(fx, sharing, type, count);
  const Svm to = allocate_svm(fx, sharing, type, count);
  store_svm(fx, from, fx.staged(input));
  store_svm(fx, to, fx.staged(expected));

  std::vector<size_t> firsts{0, 1, 3, count - 1};
  for (const size_t edge : {256, 4096, 1 << 16}) {
    for (const size_t first : {edge / type.size() - 1, edge / type.size() + 1}) {
      if (first < count) firsts.push_back(first);
    }
  }
  const Kernel reverse = fx.kernel("reverse");
  for (size_t i = 0; i < firsts.size(); ++i) {
    const size_t source = firsts[i];
    const size_t target = firsts[(i + 1) % firsts.size()];
    const size_t length = std::min<size_t>(count - std::max(source, target), 67);
    fx.launch(reverse, fixed_range, from.at(source), to.at(target), length);
    for (size_t k = 0; k < length; ++k) expected.assign(target + k, input, source + length - 1 - k);
    fx.expect_equal(formatted("the target after a launch from element {} to element {}", source, target),
                    load_svm(fx, to), expected);
  }
  fx.expect_equal("the source", load_svm(fx, from), input);
}

Axis<bool> parameter_spaces() { return separate_concerns(choices<bool>({{"global", false}, {"constant", true}})); }

const Test passing{
    svm_test("svm_pointer_passing", "A parameter of any type takes a pointer to any element of an allocation.",
             {"svm.pointer-argument"}),
    sharings({Sharing::coarse_grain}) * parameter_spaces() *
            (every_type_sampled() + padded_structs() * default_tier()) +
        sharings({Sharing::fine_grain, Sharing::system}) * parameter_spaces() * some_types() * default_tier() +
        every_sharing() * parameter_spaces() * choices<Type>({{"short_x3", type_named("short3")}}) * unoptimised(),
    write_passing, pass_interior_pointers};

size_t pointer_parameters(const Device& device) {
  return std::clamp<size_t>(device.max_parameter_bytes / sizeof(void*), 2, 128) - 1;
}

void write_reporting(KernelSource& out, bool is_pointer_to_pointer, Sharing /*sharing*/) {
  const size_t count = pointer_parameters(out.device());
  out << "kernel void $report(" << (is_pointer_to_pointer ? "global uchar* global*" : "global void*") << " table";
  for (size_t i = 0; i < count; ++i) out << ", global uchar* p" << i;
  out << ") {\n  global uchar* global* out = table;\n";
  for (size_t i = 0; i < count; ++i) out << "  out[" << i << "] = p" << i << ";\n";
  out << "}\n";
}

void report_addresses(Fixture& fx, bool /*is_pointer_to_pointer*/, Sharing sharing) {
  constexpr size_t bytes = 5000;
  const size_t count = pointer_parameters(fx.device());
  const Svm out = allocate_svm(fx, sharing, pointer_sized_type(), count);
  const HostArray poison(out.view.type, count);
  store_svm(fx, out, fx.staged(poison));
  std::vector<Svm> targets;
  while (targets.size() < count / 3 + 1) targets.push_back(allocate_svm(fx, sharing, type_named("uchar"), bytes));

  LinkedArray expected(poison);
  std::vector<KernelArg> args{KernelArg(out.at(0))};
  for (size_t i = 0; i < count; ++i) {
    const Svm& target = fx.rng().pick(targets);
    const size_t offset = fx.rng().pick<size_t>({0, bytes - 1, fx.rng().below(bytes)});
    args.emplace_back(target.at(offset));
    expected.set_pointer(i * sizeof(void*), target.at(0), offset);
  }
  const Kernel report = fx.kernel("report");
  fx.set_args(report, args);
  fx.enqueue_kernel({fx.queue()}, report, {{1}});
  expect_equal(fx, "the pointers that the kernel got", load_svm(fx, out), expected);
}

const Test addresses{svm_test("svm_argument_addresses",
                              "Each of a kernel's many pointer arguments has the address that the host gave it.",
                              {"svm.same-address", "svm.pointer-argument"}),
                     choices<bool>({{"", false}}) *
                             (mostly_coarse(every_sharing()) + sharings({Sharing::coarse_grain}) * unoptimised()) +
                         // OpenCL C 2.0 first allowed such a parameter, and a compiler that still refuses it must
                         // not fail the other cases.
                         choices<bool>({{"pointer_to_pointer", true}}) * sharings({Sharing::coarse_grain}),
                     write_reporting, report_addresses};

/// Two allocations, and launches that each should scramble a known part of one.
class Launches {
 public:
  static constexpr size_t count = 200;

  Launches(Fixture& fx, Sharing sharing) : fx_(fx), allocations_{{fx, sharing, 1000}, {fx, sharing, 1000}} {}

  Fixture& fx() const { return fx_; }
  Kernel kernel_on(size_t allocation, size_t first) const {
    Kernel kernel = fx_.kernel("scramble");
    fx_.set_args(kernel, {KernelArg(allocations_[allocation].svm.at(first)), count, key});
    return kernel;
  }
  void point(const Kernel& kernel, size_t allocation, size_t first) const {
    fx_.calls().call(api::clSetKernelArgSVMPointer, kernel, 0, allocations_[allocation].svm.at(first));
  }
  void launch(const Kernel& kernel, size_t allocation, size_t first, const Events& after = {}) {
    fx_.enqueue_kernel({fx_.queue(), after}, kernel, fixed_range);
    scramble_model(allocations_[allocation].model_of(first, count), key);
  }
  void expect_models() const {
    for (const Allocation& each : allocations_) each.expect_model(fx_);
  }

  static constexpr uint32_t key = 77;

 private:
  Fixture& fx_;
  std::vector<Allocation> allocations_;
};

void stays_set(Launches& launches) {
  const Kernel kernel = launches.kernel_on(0, 301);
  for (int round = 0; round < 3; ++round) {
    launches.launch(kernel, 0, 301);
    launches.expect_models();
  }
}

void is_set_again(Launches& launches, bool are_held) {
  Fixture& fx = launches.fx();
  const Kernel kernel = launches.kernel_on(0, 5);
  const Events gates = are_held ? Events{fx.user_event()} : Events{};
  for (const auto& [allocation, first] : {std::pair<size_t, size_t>{0, 301}, {0, 602}, {1, 602}, {1, 0}, {0, 7}}) {
    launches.point(kernel, allocation, first);
    launches.launch(kernel, allocation, first, gates);
    if (!are_held) launches.expect_models();
  }
  launches.point(kernel, 1, 777);
  force_order(fx, gates, {fx.queue()});
}

void alternates_with_buffer(Launches& launches) {
  Fixture& fx = launches.fx();
  Bytes model = random_bytes(fx, 1000);
  const Buffer buffer = fx.writable(as_array(model));
  const Kernel kernel = launches.kernel_on(0, 301);
  launches.launch(kernel, 0, 301);
  fx.launch(kernel, fixed_range, buffer);
  scramble_model(std::span(model).first(Launches::count), Launches::key);
  launches.point(kernel, 1, 17);
  launches.launch(kernel, 1, 17);
  fx.expect_equal("the buffer", buffer, as_array(model));
}

void belongs_to_one_kernel(Launches& launches) {
  const Kernel first = launches.kernel_on(0, 301);
  const Kernel second = launches.kernel_on(1, 17);
  launches.launch(first, 0, 301);
  launches.launch(second, 1, 17);
}

void is_cloned(Launches& launches) {
  const Kernel original = launches.kernel_on(0, 301);
  const Kernel clone = launches.fx().calls().create(api::clCloneKernel, original);
  launches.point(original, 1, 17);
  launches.launch(clone, 0, 301);
  launches.launch(original, 1, 17);
}

using Sequence = void (*)(Launches&);

const Test lifetimes{
    svm_test("svm_argument", "A launch uses the pointer that its kernel had when it was enqueued.",
             {"svm.pointer-argument"}),
    separate_concerns(choices<Sequence>({{"stays_set", stays_set},
                                         {"is_set_again", [](Launches& each) { is_set_again(each, false); }},
                                         {"is_captured", [](Launches& each) { is_set_again(each, true); }},
                                         {"alternates_with_buffer", alternates_with_buffer},
                                         {"belongs_to_one_kernel", belongs_to_one_kernel},
                                         {"is_cloned", is_cloned, {Feature::opencl_2_1}}})) *
        mostly_coarse(every_sharing()),
    write_scramble, [](Fixture& fx, Sequence sequence, Sharing sharing) {
      Launches launches(fx, sharing);
      sequence(launches);
      launches.expect_models();
    }};

}  // namespace
}  // namespace clvet::svm
