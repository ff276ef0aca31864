// Unloading the compiler, by the call of OpenCL 1.0 and by the one that replaced it.

#include "harness/clvet.hpp"

namespace clvet::programs {
namespace {

const Rules rules{{"program.unload-compiler", Strength::stated, "API: Unloading the OpenCL Compiler",
                   "Unloading the compiler is only a hint: kernels still run, and programs still build."}};

void write_kernel(KernelSource& out) {
  out << "kernel void $triple(global uint* out, uint value) { *out = 3 * value; }";
}

void expect_working(Fixture& fx, const std::string& what, const Kernel& kernel) {
  const Buffer out = fx.poisoned_words(1);
  const uint32_t value = fx.rng().word();
  fx.launch(kernel, {{1}}, out, value);
  fx.expect_equal(what, out, Words{3 * value});
}

void unload(Fixture& fx, bool is_deprecated) {
  const Kernel earlier = fx.kernel("triple");
  fx.expect_success(
      is_deprecated ? fx.calls().attempt(api::clUnloadCompiler)
                    : fx.calls().attempt(api::clUnloadPlatformCompiler, Traced(fx.device().platform, "platform")));
  expect_working(fx, "the result of a kernel made before", earlier);
  expect_working(fx, "the result of a kernel made after", fx.kernel("triple"));
  expect_working(fx, "the result of a program built after", with_fresh_program(fx).kernel("triple"));
}

const Test unloading{{.name = "program_unload_compiler",
                      .summary = "Kernels run and programs build after the compiler is unloaded.",
                      .rules = {"program.unload-compiler"},
                      .tier = Tier::standard},
                     choices<bool>({{"of_platform", false, {Feature::opencl_1_2}}, {"deprecated", true}}),
                     write_kernel,
                     unload};

}  // namespace
}  // namespace clvet::programs
