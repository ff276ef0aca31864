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

Plant limiting(cl_device_info query, cl_ulong value) {
  return [=] { set_device_number(query, value); };
}

Plant refusing(cl_device_info query) {
  return [=] { refuse_device_query(query); };
}

/// The entry point claims success and does nothing.
template <auto member>
void accept_anything() {
  Hooks<member>::add([](const auto&, auto...) { return CL_SUCCESS; });
}

Bytes without_opencl_c(const Bytes& list, cl_version version) {
  Bytes kept;
  for (auto entry = list.begin(); entry != list.end(); entry += sizeof(cl_name_version)) {
    if (Bytes(entry, entry + sizeof version) != bytes_of(version))
      kept.insert(kept.end(), entry, entry + sizeof(cl_name_version));
  }
  return kept;
}

void round_uneven_launches_up() {
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, auto queue, auto kernel, cl_uint dimensions, auto offset,
                                       const size_t* global, const size_t* local, auto... rest) {
    if (dimensions != 1 || global == nullptr || local == nullptr || *local == 0)
      return next(queue, kernel, dimensions, offset, global, local, rest...);
    const size_t rounded = (*global + *local - 1) / *local * *local;
    return next(queue, kernel, dimensions, offset, &rounded, local, rest...);
  });
}

/// The disguise is installed after the fault, so the fault waits for a kernel to get in front of it.
void accept_svm_arguments() {
  INTERCEPT(clCreateKernel, [](const auto& next, auto... args) {
    accept_anything<&Api::clSetKernelArgSVMPointer>();
    return next(args...);
  });
}

const Host intel_embedded{"intel", "disguise=embedded"};
const Host intel_2_0{"intel", "disguise=2.0"};
const Host intel_2_2{"intel", "disguise=2.2"};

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
     {"local_memory_is_below_the_minimum", intel, "version_limit", limiting(CL_DEVICE_LOCAL_MEM_SIZE, 32768 - 8)},
     {"largest_group_is_zero", intel, "version_limit", limiting(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0)},
     {"largest_allocation_is_under_a_quarter", intel, "version_limit",
      limiting(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 64 << 20)},
     {"alignment_is_in_bytes", intel, "version_limit", limiting(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 128)},
     {"images_have_the_width_of_1_2", intel, "version_limit", limiting(CL_DEVICE_IMAGE2D_MAX_WIDTH, 8192)},
     {"device_queue_has_the_embedded_size", intel, "version_limit",
      limiting(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 65536)},
     {"third_item_size_is_missing", intel, "version_limit",
      editing_list(CL_DEVICE_MAX_WORK_ITEM_SIZES,
                   [](Bytes sizes) {
                     sizes.resize(2 * sizeof(size_t));
                     return sizes;
                   })},
     {"largest_group_of_a_kernel_is_zero", intel, "version_kernel_limit",
      [] { set_kernel_number(CL_KERNEL_WORK_GROUP_SIZE, 0); }},
     {"kernel_uses_more_local_memory_than_exists", intel, "version_kernel_limit",
      [] { set_kernel_number(CL_KERNEL_LOCAL_MEM_SIZE, ~cl_uint{0}); }},
     {"driver_version_is_refused", intel, "version_answers", refusing(CL_DRIVER_VERSION)},
     {"full_profile_denies_its_compiler", intel, "version_requires", limiting(CL_DEVICE_COMPILER_AVAILABLE, 0)},
     {"version_2_0_denies_svm", intel_2_0, "version_requires_2_0", limiting(CL_DEVICE_SVM_CAPABILITIES, 0)},
     {"version_2_1_has_no_sub_groups", intel_2_2, "version_requires_2_1",
      limiting(CL_DEVICE_MAX_NUM_SUB_GROUPS, 0)},
     {"version_2_2_has_only_spir_v_1_0", intel_2_2, "version_requires_2_2",
      answering(CL_DEVICE_IL_VERSION, std::string("SPIR-V_1.0"))},
     {"buffer_with_properties_is_a_stub", intel, "version_requires_3_0",
      [] {
        INTERCEPT(clCreateBufferWithProperties,
                  [](const auto&, auto, auto, auto, auto, auto, cl_int* code) -> cl_mem {
                    *code = CL_INVALID_OPERATION;
                    return nullptr;
                  });
      }},
     {"lacks_opencl_c_1_1", intel, "version_requires_3_0",
      editing_list(CL_DEVICE_OPENCL_C_ALL_VERSIONS,
                   [](Bytes list) { return without_opencl_c(list, CL_MAKE_VERSION(1, 1, 0)); })},
     {"lacks_opencl_c_3_1", intel, "version_requires_3_1_core",
      editing_list(CL_DEVICE_OPENCL_C_ALL_VERSIONS,
                   [](Bytes list) { return without_opencl_c(list, CL_MAKE_VERSION(3, 1, 0)); })},
     {"replaceable_queue_without_queues", intel, "caps_implied",
      limiting(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)},
     {"absent_pipes_have_a_limit", pocl, "caps_without_pipes", limiting(CL_DEVICE_MAX_PIPE_ARGS, 16)},
     {"absent_device_queue_has_events", pocl, "caps_without_device_enqueue",
      limiting(CL_DEVICE_MAX_ON_DEVICE_EVENTS, 1024)},
     {"absent_device_queue_is_replaced", pocl, "caps_without_replaceable_queue",
      accept_anything<&Api::clSetDefaultDeviceCommandQueue>},
     {"absent_globals_have_a_preferred_size", pocl, "caps_without_program_scope_variables",
      limiting(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 65536)},
     {"uneven_launch_is_rounded_up", pocl, "caps_without_non_uniform_groups", round_uneven_launches_up},
     {"absent_sub_groups_answer_queries", pocl, "caps_without_sub_groups",
      accept_anything<&Api::clGetKernelSubGroupInfo>},
     {"absent_buffer_images_have_a_pitch", pocl, "caps_without_images_from_buffers",
      limiting(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 64)},
     {"absent_il_takes_constants", pocl, "caps_without_il",
      accept_anything<&Api::clSetProgramSpecializationConstant>},
     {"absent_timer_answers", pocl, "caps_without_timers", accept_anything<&Api::clGetHostTimer>},
     {"absent_svm_takes_pointers", intel_embedded, "caps_without_svm", accept_svm_arguments},
     {"release_callback_is_dropped", intel, "caps_without_constructors",
      accept_anything<&Api::clSetProgramReleaseCallback>},
     {"long_has_32_bits", intel, "caps_works_in_kernel_int64",
      miscompiling("(ulong)in[id] * in[id]", "in[id] * in[id]")},
     {"double_is_rounded_to_float", intel, "caps_works_in_kernel_fp64",
      miscompiling("(double)in[id]", "(double)(float)in[id]")},
     {"generic_pointer_loses_its_space", intel, "caps_works_in_kernel_generic_address_space",
      miscompiling("increment(chosen)", "increment(pointers[0])")},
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
