// Clang compiles for the device at hand, and a module that the device need not take never reaches it.

#include "harness/offline/clang.hpp"
#include "harness/offline/module.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Offline : public CommandTest {
 protected:
  Offline() { device_.version = {3, 0}; }

  Target target(const std::set<std::string>& macros, const std::set<Version>& versions = {{1, 0}}) const {
    return {device_, 64, versions, macros};
  }

  Finished compiled(const Target& target, const std::string& source) const {
    save("k.cl", clang_prelude(target, source) + source);
    std::string command = "clang-15 -cl-std=CL3.0 k.cl -o k.bc";
    for (const std::string& argument : clang_arguments(target)) command += ' ' + shell_word(argument);
    return shell(concat(command, " && llvm-spirv-15 k.bc -o k.spv ", join(llvm_spirv_arguments(target), " ")));
  }

 private:
  Device device_{};
};

TEST_F(Offline, ClangHasTheMacrosOfTheDeviceAndNoOthers) {
  // Clang knows the first itself, its header defines the next two, and it has never heard of the last.
  for (const std::string macro :
       {"cl_khr_fp16", "cl_khr_subgroup_ballot", "__opencl_c_atomic_scope_device", "cl_khr_yet_to_come"}) {
    const std::string source = concat("#ifndef ", macro, "\n#error absent\n#endif\nkernel void k(void) {}\n");
    EXPECT_EQ(compiled(target({macro}), source).exit_code, 0) << macro;
    EXPECT_THAT(compiled(target({}), source).output, HasSubstr("kernel.cl:2:2: error: absent")) << macro;
  }
}

TEST_F(Offline, ModuleMayDeclareOnlyWhatTheDeviceHas) {
  const Target with_doubles = target({"cl_khr_fp64", "__opencl_c_fp64", "__opencl_c_int64"});
  ASSERT_EQ(compiled(with_doubles, "kernel void k(global double* x) { *x += 1; }").exit_code, 0);
  EXPECT_EQ(objection_to(contents("k.spv"), with_doubles), "");
  EXPECT_THAT(objection_to(contents("k.spv"), target({"__opencl_c_int64"})), HasSubstr("Float64"));
}

TEST_F(Offline, ModuleGetsAVersionThatTheDeviceLists) {
  const Target only_1_2 = target({}, {{1, 2}});
  ASSERT_EQ(compiled(only_1_2, "kernel void k(global int* x) { *x = 1; }").exit_code, 0);
  std::string module = contents("k.spv");
  EXPECT_THAT(objection_to(module, only_1_2), HasSubstr("SPIR-V 1.0"));
  raise_to_listed_version(module, only_1_2);
  EXPECT_EQ(objection_to(module, only_1_2), "");
  save("k.spv", module);
  expect_outcome("spirv-val k.spv", 0);
}

TEST_F(Offline, ModuleThatIsCutAnywhereIsReadInBounds) {
  const Target plain = target({"__opencl_c_int64"});
  ASSERT_EQ(compiled(plain, "void absent(void); kernel void k(void) { absent(); }").exit_code, 0);
  const std::string module = contents("k.spv");
  EXPECT_THAT(objection_to(module, plain), HasSubstr("absent"));
  for (size_t size = 0; size < module.size(); ++size) {
    const std::string objection = objection_to(module.substr(0, size), plain);
    if (size % 4 != 0 || size <= 20) {
      EXPECT_EQ(objection, "it is not SPIR-V");
    }
  }
}

}  // namespace
}  // namespace clvet::internal
