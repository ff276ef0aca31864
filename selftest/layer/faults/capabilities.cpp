// Devices that lack what their version requires, or answer wrongly for what they lack.

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

Plant without_spir_v(const std::string& version) {
  return [=] {
    edit_device_answer(CL_DEVICE_IL_VERSION, [=](const Bytes& listed) {
      return bytes_of(replaced(listed.data(), "SPIR-V_" + version, ""));
    });
  };
}

/// Drops the entries of a list of names and versions for which `is_dropped` holds.
Plant without_entries(cl_device_info query, bool (*is_dropped)(const cl_name_version&)) {
  return [=] {
    edit_device_answer(query, [=](const Bytes& list) {
      Bytes kept;
      for (const char* at = list.data(); at < list.data() + list.size(); at += sizeof(cl_name_version)) {
        if (!is_dropped(*reinterpret_cast<const cl_name_version*>(at)))
          kept.insert(kept.end(), at, at + sizeof(cl_name_version));
      }
      return kept;
    });
  };
}

void refuse_buffers_with_properties() {
  INTERCEPT(clCreateBufferWithProperties, [](const auto&, auto, auto, auto, auto, auto, cl_int* code) -> cl_mem {
    *code = CL_INVALID_OPERATION;
    return nullptr;
  });
}

const Faults faults{
    "versions",
    {{"version_2_0_has_no_device_queue",
      {"intel", "disguise=2.0"},
      "version_limit_max_on_device_queues",
      [] { set_device_answer<cl_uint>(CL_DEVICE_MAX_ON_DEVICE_QUEUES, 0); }},
     {"version_2_2_lacks_spir_v_1_2", {"intel", "disguise=2.2"}, "version_requires_2_2", without_spir_v("1.2")},
     {"version_3_0_lacks_buffer_properties", intel, "version_requires_3_0", refuse_buffers_with_properties},
     {"version_3_1_lacks_spir_v_1_4", intel, "version_requires_3_1_core", without_spir_v("1.4")},
     {"language_1_1_is_not_listed", intel, "version_requires_3_0",
      without_entries(CL_DEVICE_OPENCL_C_ALL_VERSIONS,
                      [](const cl_name_version& entry) { return entry.version == CL_MAKE_VERSION(1, 1, 0); })},
     {"pipes_come_without_generic_pointers", intel, "caps_implied_features",
      without_entries(CL_DEVICE_OPENCL_C_FEATURES,
                      [](const cl_name_version& entry) { return contains(entry.name, "generic_address_space"); })},
     {"buffer_uses_absent_svm",
      {"intel", "disguise=embedded"},
      "caps_without_svm",
      editing_answer<&Api::clGetMemObjectInfo, cl_bool>(CL_MEM_USES_SVM_POINTER,
                                                        [](cl_mem, cl_bool& uses) { uses = CL_TRUE; })},
     {"size_of_a_host_queue_is_a_bad_value", pocl, "caps_without_device_enqueue",
      recoding<&Api::clGetCommandQueueInfo>(CL_INVALID_COMMAND_QUEUE, CL_INVALID_VALUE)},
     {"absent_device_queue_can_be_replaced", pocl, "caps_without_replaceable_queue",
      [] { INTERCEPT(clSetDefaultDeviceCommandQueue, [](const auto&, auto...) { return CL_SUCCESS; }); }},
     {"absent_globals_have_a_size", pocl, "caps_without_program_scope_variables",
      editing_answer<&Api::clGetProgramBuildInfo, size_t>(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                                          [](cl_program, size_t& size) { size = 16; })},
     {"absent_remainder_group_is_a_bad_global_size", pocl, "caps_without_non_uniform_groups",
      recoding<&Api::clEnqueueNDRangeKernel>(CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_GLOBAL_WORK_SIZE)},
     {"absent_sub_groups_are_a_bad_value", pocl, "caps_without_sub_groups",
      recoding<&Api::clGetKernelSubGroupInfo>(CL_INVALID_OPERATION, CL_INVALID_VALUE)},
     {"absent_images_from_buffers_have_a_pitch", pocl, "caps_without_images_from_buffers",
      [] { set_device_answer<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 1); }},
     {"absent_il_takes_constants", pocl, "caps_without_il",
      [] { INTERCEPT(clSetProgramSpecializationConstant, [](const auto&, auto...) { return CL_SUCCESS; }); }},
     {"absent_timer_is_a_bad_value", pocl, "caps_without_timers",
      recoding<&Api::clGetHostTimer>(CL_INVALID_OPERATION, CL_INVALID_VALUE)},
     {"plain_program_has_destructors", intel, "caps_without_constructors",
      editing_answer<&Api::clGetProgramInfo, cl_bool>(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT,
                                                      [](cl_program, cl_bool& has) { has = CL_TRUE; })}}};

}  // namespace
}  // namespace clvet::layer
