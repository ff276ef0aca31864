// Cases that use each part of the fixture which no bundled suite's failure would show to be wrong.

#include <cmath>
#include <filesystem>

#include "harness/clvet.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::fixture_suite {
namespace {

const Rules rules{{"fixture.works", Strength::stated, "API: Setting Kernel Arguments", "The case's kernel works."}};

TestInfo info(const char* name, Features needs = {}, Build build = {}) {
  return {
      .name = name, .summary = "Part of the fixture.", .rules = {"fixture.works"}, .needs = needs, .build = build};
}

const Range one_item{{1}};

const Test by_value{info("fixture_by_value"), every_type() + padded_structs(),
                    [](KernelSource& out, Type type) {
                      out.bind("T", type) << "kernel void $k(global $T* out, $T value) { *out = value; }";
                    },
                    [](Fixture& fx, Type type) {
                      const HostArray value = fx.random(type, 1);
                      const Buffer out = fx.poisoned(type, 1);
                      fx.launch(fx.kernel("k"), one_item, out, value);
                      fx.expect_equal("the value", out, value);
                    }};

const Test numbers{
    info("fixture_numbers", {needs_extension("cl_khr_fp64")}), once(),
    [](KernelSource& out) {
      out << R"(
  kernel void $k(global uint* out, const ulong wide, long negative, unsigned char narrow, float single, double twice,
                 int2 pair, uint word) {
    vstore8((uint8)(wide >> 32, negative >> 32, narrow, single * 4, twice * 4, as_uint2(pair), word), 0, out);
  })";
    },
    [](Fixture& fx) {
      const Buffer out = fx.poisoned_words(8);
      fx.launch(fx.kernel("k"), one_item, out, size_t{7} << 32, -2, 200, 0.25, 0.5F, cl_int2{{3, 4}}, size_t{5});
      fx.expect_equal("the numbers", out, Words{7, ~0U, 200, 1, 2, 3, 4, 5});
    }};

// The first expects what no uint holds. The second cuts its number on purpose.
const Test cut{
    info("fixture_cut"), choices<uint32_t>({{"by_mistake", 1}, {"on_purpose", 0}}),
    [](KernelSource& out) { out << "kernel void $k(global uint* out, uint n) { *out = n >> 16 >> 16; }"; },
    [](Fixture& fx, uint32_t expected) {
      const Buffer out = fx.poisoned_words(1);
      fx.launch(fx.kernel("k"), one_item, out, uint64_t{1} << 32);
      fx.expect_equal("the high half", out, Words{expected});
    }};

const Test handles{info("fixture_handles", {Feature::svm, Feature::images}), once(),
                   [](KernelSource& out) {
                     out << R"(
  kernel void $store(global uint* svm, sampler_t sampler) { *svm = 41; }
  kernel void $load(global uint* svm, global uint* out) { *out = *svm; })";
                   },
                   [](Fixture& fx) {
                     const Traced<void*> svm = fx.new_svm(4);
                     const Buffer out = fx.poisoned_words(1);
                     fx.launch(fx.kernel("store"), one_item, svm,
                               fx.calls().create(api::clCreateSamplerWithProperties, fx.context(), nullptr));
                     fx.launch(fx.kernel("load"), one_item, svm, out);
                     fx.expect_equal("the word", out, Words{41});
                   }};

const Test device_queue{
    info("fixture_device_queue", {Feature::device_enqueue}), once(),
    [](KernelSource& out) {
      out << R"(
  kernel void $k(global uint* out, queue_t queue) {
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = 41; });
  })";
    },
    [](Fixture& fx) {
      const auto properties = fx.calls().array<cl_queue_properties>(
          "cl_queue_properties",
          {NAMED(CL_QUEUE_PROPERTIES), NAMED(CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), 0});
      const Queue queue =
          fx.calls().create(api::clCreateCommandQueueWithProperties, fx.context(), fx.device_id(), properties);
      const Buffer out = fx.poisoned_words(1);
      fx.launch(fx.kernel("k"), one_item, out, queue);
      fx.expect_equal("the child's word", out, Words{41});
    }};

const Test one_of{
    info("fixture_one_of"), once(),
    [](KernelSource& out) { out << "kernel void $k(global uint4* out) { *out = (uint4)(1, 2, 7, 8); }"; },
    [](Fixture& fx) {
      const Buffer out = fx.poisoned_words(4);
      fx.launch(fx.kernel("k"), one_item, out);
      expect_one_of(fx, "the pairs", out, {Words{1, 2, 3, 4}, Words{5, 6, 7, 8}}, 2);
    }};

const Test close{info("fixture_close"),
                 choices<ErrorBound>({{"ulp", {.ulp = 2}}, {"absolute", {.absolute = 0x1p-22}}}),
                 [](KernelSource& out) {
                   out << R"(
  kernel void $k(global float3* out, global half* small) {
    *out = (float3)(1 + 2 * 0x1p-23f, NAN, -INFINITY);
    vstore_half(3 * 0x1p-24f, 0, small);
  })";
                 },
                 [](Fixture& fx, ErrorBound bound) {
                   const Buffer out = fx.poisoned(type_named("float3"), 1);
                   const Buffer small = fx.poisoned(type_named("half"), 1);
                   fx.launch(fx.kernel("k"), one_item, out, small);
                   expect_close(fx, "the floats", out, {1, NAN, -INFINITY}, bound);
                   expect_close(fx, "the half", small, {0x1p-24}, bound);
                 }};

// Only the third run in a process has evidence.
const Test counts{info("fixture_counts"), once(), no_kernel, [](Fixture& fx) {
                    static int runs = 0;
                    fx.expect_success(fx.calls().attempt(api::clFinish, fx.queue()));
                    add_count(fx, "outcomes", ++runs == 3 ? "met" : "apart", 10);
                    if (runs != 3) lack_evidence(fx, "they never met");
                  }};

// Only the first try in a folder lacks overlap.
const Test crowded{info("fixture_crowded"), once(), no_kernel, [](Fixture& fx) {
                     fx.expect_success(fx.calls().attempt(api::clFinish, fx.queue()));
                     if (std::filesystem::create_directory("tried")) lack_overlap(fx, "they never met");
                   }};

const Test fresh{
    info("fixture_fresh", {needs_extension("__opencl_c_program_scope_global_variables")}, {.fresh = true}), once(),
    [](KernelSource& out) {
      out << "global uint $launches = 0;\nkernel void $k(global uint* out) { *out = ++$launches; }";
    },
    [](Fixture& fx) {
      const Buffer out = fx.poisoned_words(1);
      const Workbench other = with_fresh_program(fx);
      for (const Workbench* bench : {static_cast<const Workbench*>(&fx), &other}) {
        bench->launch(bench->kernel("k"), one_item, out);
        fx.expect_equal("the launches", out, Words{1});
      }
    }};

const Test lacking{info("fixture_lacking", {needs_extension("cl_acme_rockets")}), once(), no_kernel,
                   [](Fixture&) {}};

}  // namespace
}  // namespace clvet::fixture_suite
