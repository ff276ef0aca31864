// Invalid calls on kernels. The settings of a kernel that is no clone are refused in `test_svm`.

#include "harness/suite/loader.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

void clone_null(Fixture& fx) {
  require_no_loader(fx);
  fx.expect_code(fx.calls().attempt_create(api::clCloneKernel, nullptr), {NAMED(CL_INVALID_KERNEL)});
}

void set_pointer_of_null(Fixture& fx) {
  require_no_loader(fx);
  fx.expect_code(fx.calls().attempt(api::clSetKernelArgSVMPointer, nullptr, 0, fx.new_svm(4)),
                 {NAMED(CL_INVALID_KERNEL)});
}

Traced<void**> one_pointer(const Fixture& fx) { return fx.calls().array<void*>("void*", {fx.new_svm(4)}); }

void set_information_of_null(Fixture& fx) {
  require_no_loader(fx);
  fx.expect_code(fx.calls().attempt(api::clSetKernelExecInfo, nullptr, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS),
                                    sizeof(void*), one_pointer(fx)),
                 {NAMED(CL_INVALID_KERNEL)});
}

const Test null_kernels{
    {.name = "kernel_error_null", .summary = "A NULL kernel gives CL_INVALID_KERNEL.", .rules = {"kernel.errors"}},
    checks({{"clone", clone_null, {Feature::opencl_2_1}},
            {"svm_pointer", set_pointer_of_null, {Feature::svm}},
            {"exec_info", set_information_of_null, {Feature::svm}}}),
    no_kernel,
    run_check};

Kernel new_clone(const Fixture& fx) { return fx.calls().create(api::clCloneKernel, fx.kernel("run")); }

/// All but the first are valid in a field that is too narrow, or that is signed.
void pass_bad_indices(Fixture& fx) {
  const Kernel clone = new_clone(fx);
  for (const uint32_t index : {2U, 0x100U, 0x10001U, 0x80000000U, 0xffffffffU}) {
    fx.expect_code(fx.calls().attempt(api::clSetKernelArgSVMPointer, clone, index, fx.new_svm(4)),
                   {NAMED(CL_INVALID_ARG_INDEX)});
  }
}

void pass_unknown_setting(Fixture& fx) {
  fx.expect_code(fx.calls().attempt(api::clSetKernelExecInfo, new_clone(fx), 0, sizeof(void*), one_pointer(fx)),
                 {NAMED(CL_INVALID_VALUE)});
}

const Test clones{{.name = "kernel_error_clone",
                   .summary = "A clone refuses a bad argument index or an unknown setting.",
                   .rules = {"kernel.errors"},
                   .needs = {Feature::opencl_2_1, Feature::svm}},
                  checks({{"index", pass_bad_indices}, {"setting", pass_unknown_setting}}),
                  write_product,
                  run_check};

}  // namespace
}  // namespace clvet::programs
