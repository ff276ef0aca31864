// The SVM suite's reproducers work with the addresses of their own run, and its kernels use only what they declare.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class SharedVirtualMemory : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }

  void expect_reproducer_tells_apart(const std::string& name, const std::string& fault) const {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1) << name;
    const std::string enter = concat("cd out/repro/", name, " && ");
    const std::string start = concat(enter, "OCL_ICD_VENDORS=", in_source_tree(".drivers/intel.icd"), ' ');
    expect_outcome(enter + "cc -Werror repro.c -lOpenCL", 0);
    expect_outcome(start + layered(fault) + "./a.out", 1, "expected");
    expect_outcome(start + "./a.out", 0, "behaved correctly");
  }
};

TEST_F(SharedVirtualMemory, ReproducerRebuildsPointersInData) {
  const std::string name = "svm_cross_buffer_pointers_coarse_grain_list";
  expect_reproducer_tells_apart(name, "svm_null_is_stored_in_32_bits");
  // Another run has other addresses, and none of them is in the data.
  ASSERT_EQ(shell(concat("mv out/repro/", name, "/data.bin first.bin && rm -r out")).exit_code, 0);
  run(name, "svm_null_is_stored_in_32_bits", "intel");
  expect_outcome(concat("cmp first.bin out/repro/", name, "/data.bin"), 0);
}

TEST_F(SharedVirtualMemory, ReproducerHasTheCallbackOfAFree) {
  expect_reproducer_tells_apart("svm_free_callback_array_reused_coarse", "svm_free_reads_its_array_late");
}

TEST_F(SharedVirtualMemory, ReproducerTakesTheHostsPartBesideAKernel) {
  // The kernel is wrong whether or not it meets the host.
  expect_reproducer_tells_apart("svm_fine_grain_memory_consistency_add_atomics",
                                "replace=explicit(shared, 1,=>explicit(shared, 2,");
}

// A CPU driver lets a kernel use any allocation, and so would hide a test's own omission.
TEST_F(SharedVirtualMemory, KernelsUseOnlyDeclaredAllocations) {
  const Recorded outcome =
      run("svm_set_kernel_exec_info_svm_ptrs 'svm_cross_buffer_*' --tier quick", "svm_needs_residency", "intel");
  EXPECT_THAT(outcome.troubles(), ::testing::IsEmpty()) << outcome.output;
  EXPECT_EQ(outcome.results.at("svm_cross_buffer_pointers_coarse_grain_list").status, Status::pass);
}

TEST_F(SharedVirtualMemory, FullReproducersOfGraphsAndSystemMemory) {
  expect_reproducer_tells_apart("svm_wait_coarse_across_queues_fill", "svm_fill_ignores_its_waits");
  for (const char* origin : {"heap", "stack", "static", "fresh_pages"})
    expect_reproducer_tells_apart(concat("svm_system_argument_", origin), "svm_system_argument_is_rounded_down");
}

}  // namespace
}  // namespace clvet::internal
