#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

template <class T>
Plant answering(cl_device_info query, T value) {
  return [=] { set_device_answer(query, value); };
}

Plant editing_list(cl_device_info query, Bytes (*edit)(Bytes)) {
  return [=] { edit_device_answer(query, edit); };
}

Bytes without_last_entry(Bytes list) {
  list.resize(list.size() - sizeof(cl_name_version));
  return list;
}

void share_clones() {
  INTERCEPT(clCloneKernel, [](const auto&, cl_kernel kernel, cl_int* code) {
    *code = driver().clRetainKernel(kernel);
    return kernel;
  });
}

const Faults faults{
    "versions",
    {{"denies_pipes", intel, "language_macro_pipes", answering<cl_bool>(CL_DEVICE_PIPE_SUPPORT, CL_FALSE)},
     {"version_string_ends_early", pocl, "version_strings",
      answering(CL_DEVICE_VERSION, std::string("OpenCL 3.0"))},
     {"numeric_version_lags", intel, "version_strings",
      answering<cl_version>(CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(2, 1, 0))},
     {"versioned_list_lacks_an_extension", intel, "version_strings",
      editing_list(CL_DEVICE_EXTENSIONS_WITH_VERSION, without_last_entry)},
     {"pipe_support_is_one_byte", intel, "version_answers", answering<cl_uchar>(CL_DEVICE_PIPE_SUPPORT, CL_TRUE)},
     {"local_memory_is_below_the_minimum", intel, "version_requires",
      answering<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE, 32768 - 8)},
     {"fences_lack_acquire_release", intel, "caps_implied",
      answering<cl_bitfield>(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
                             CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP)},
     {"info_of_absent_pipes_is_a_bad_operation", pocl, "caps_without_pipes",
      recoding<&Api::clGetPipeInfo>(CL_INVALID_MEM_OBJECT, CL_INVALID_OPERATION)},
     {"clone_is_the_same_kernel", intel, "version_clone_kernel", share_clones},
     {"empty_local_argument_is_a_bad_value", pocl, "version_empty_local_argument",
      recoding<&Api::clSetKernelArg>(CL_INVALID_ARG_SIZE, CL_INVALID_ARG_VALUE)},
     {"default_language_is_the_newest", intel, "language_default", building_with([](const std::string& options) {
        return contains(options, "-cl-std") ? options : options + " -cl-std=CL3.0";
      })},
     {"language_2_0_is_3_0", intel, "language_option",
      building_with([](const std::string& options) { return replaced(options, "CL2.0", "CL3.0"); })},
     {"compiler_lacks_a_listed_macro", intel, "language_macro_generic_address_space",
      with_prelude("#undef __opencl_c_generic_address_space")},
     {"exclusive_scan_is_inclusive", intel, "caps_works_in_kernel",
      miscompiling("work_group_scan_exclusive", "work_group_scan_inclusive")},
     {"program_scope_variable_starts_as_zero", intel, "caps_works_program_scope_variables",
      miscompiling("initialised = ", "initialised = 0 * ")},
     {"last_group_reports_the_enqueued_size", intel, "caps_works_non_uniform_groups",
      with_prelude("#define get_local_size get_enqueued_local_size")},
     {"svm_argument_is_rounded_down", intel, "caps_works_svm",
      editing_arguments<&Api::clSetKernelArgSVMPointer>([](auto, auto, const void*& pointer) {
        pointer = static_cast<const char*>(pointer) - reinterpret_cast<uintptr_t>(pointer) % 64;
      })},
     {"child_kernel_is_one_item_short", intel, "caps_works_device_enqueue",
      with_prelude("#define ndrange_1D(n) ndrange_1D((n) - 1)")}}};

}  // namespace
}  // namespace clvet::layer
