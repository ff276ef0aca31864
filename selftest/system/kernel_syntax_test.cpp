// Every kernel is valid OpenCL C at each language version it is meant for, whatever the drivers at hand can run.

#include <algorithm>

#include "harness/suite/kernel_source.hpp"
#include "harness/suite/registry.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

/// What the extensions' texts declare, and clang's header does not.
constexpr const char* extension_declarations = R"(
#define DECLARE(TO, FROM) \
  __attribute__((overloadable)) event_t async_work_group_copy_2D2D(TO void*, size_t, const FROM void*, size_t, \
      size_t, size_t, size_t, size_t, size_t, event_t); \
  __attribute__((overloadable)) event_t async_work_group_copy_3D3D(TO void*, size_t, const FROM void*, size_t, \
      size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, event_t);
DECLARE(local, global)
DECLARE(global, local)
void async_work_group_copy_fence(cl_mem_fence_flags);
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FOLDS(T, OP) __attribute__((overloadable)) T work_group_reduce_##OP(T), \
    __attribute__((overloadable)) work_group_scan_inclusive_##OP(T), \
    __attribute__((overloadable)) work_group_scan_exclusive_##OP(T);
#define ROTATES(T) __attribute__((overloadable)) T sub_group_rotate(T, int); \
  __attribute__((overloadable)) T sub_group_clustered_rotate(T, int, uint);
#define FOR_FLOAT(T) FOLDS(T, mul) ROTATES(T)
#define FOR_INTEGER(T) FOR_FLOAT(T) FOLDS(T, and) FOLDS(T, or) FOLDS(T, xor)
FOR_INTEGER(int) FOR_INTEGER(uint) FOR_INTEGER(long) FOR_INTEGER(ulong) FOR_FLOAT(half) FOR_FLOAT(float)
FOR_FLOAT(double) ROTATES(char) ROTATES(uchar) ROTATES(short) ROTATES(ushort)
FOLDS(int, logical_and) FOLDS(int, logical_or) FOLDS(int, logical_xor)
#undef FOLDS
#undef ROTATES
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#pragma OPENCL EXTENSION cl_khr_fp64 : disable
)";

Version first_language_for(const Case& test_case) {
  using enum Feature;
  const Features in_1_1{compiler,        opencl_1_1, int64, fp16, fp64, images, out_of_order, extended_async_copies,
                        async_copy_fence};
  Version first{1, 1};
  for (const Feature feature : test_case.traits.needs) {
    if (in_1_1.contains(feature)) continue;
    first = std::max(first, feature == opencl_1_2   ? Version{1, 2}
                            : feature == opencl_3_0 ? Version{3, 0}
                                                    : Version{2, 0});
  }
  return first;
}

class KernelSyntax : public CommandTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(KernelSyntax, ClangAcceptsEveryKernel) {
  Device device{};
  device.version = *Version::parse(GetParam(), "CL");
  device.extensions = {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_subgroups"};
  device.max_group_size = device.max_parameter_bytes = device.max_pipe_packet_bytes = 1024;
  device.max_item_sizes = {1024, 1024, 64};
  device.max_pipe_args = 16;
  device.local_memory_bytes = 32768;

  std::string all = extension_declarations;
  for (const Case& each : all_cases()) {
    if (device.version < first_language_for(each)) continue;
    all += concat("#line 1 \"", each.name, "\"\n", source_of(each, device, each.name + '_'));
  }
  save("all.cl", all);
  const Finished finished =
      shell(concat("clang -x cl -target spir64 -fsyntax-only -D__opencl_c_work_group_collective_functions "
                   "-Wno-everything -Werror=implicit-function-declaration "
                   "-Werror=uninitialized -Werror=unsequenced -cl-std=",
                   GetParam(), " all.cl"));
  EXPECT_EQ(finished.exit_code, 0) << abridged(finished.output, 4000);
  EXPECT_THAT(all, HasSubstr("async_work_group_copy_3D3D(tile"));
}

INSTANTIATE_TEST_SUITE_P(Languages, KernelSyntax, ::testing::Values("CL1.1", "CL3.0"));
INSTANTIATE_TEST_SUITE_P(Full, KernelSyntax, ::testing::Values("CL1.2", "CL2.0"));

}  // namespace
}  // namespace clvet::internal
