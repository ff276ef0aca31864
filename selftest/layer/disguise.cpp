// "disguise=VERSION" makes a capable 3.x device present itself as 1.1, 1.2, 2.0, 2.2 or "embedded", the least that
// 3.0 allows. Four more cannot compile OpenCL C: "no_compiler", "il_only", "custom" and "custom_2.0". A disguise
// aborts on any call, query or launch that such a device could not take.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/legal_devices.hpp"
#include "selftest/layer/program_callbacks.hpp"

namespace clvet::layer {
namespace {

using D = cl_icd_dispatch;

void forbid_if(bool is_forbidden, const std::string& what) {
  if (!is_forbidden) return;
  std::fprintf(stderr, "disguise: this device has no %s\n", what.c_str());
  std::abort();
}

template <auto... members>
void forbid_calls(const char* version) {
  (Hooks<members>::add([version](const auto& next, auto... args) {
     forbid_if(true, std::string("entry point of ") + version);
     return next(args...);
   }),
   ...);
}

template <auto... members>
void refuse_calls(cl_int code) {
  (Hooks<members>::add([code](const auto&, auto...) { return code; }), ...);
}

/// Queries are numbered in the order of the versions that brought them.
template <auto member>
void forbid_queries(cl_uint first, cl_uint last) {
  Hooks<member>::add([first, last](const auto& next, auto object, cl_uint query, auto... rest) {
    forbid_if(query >= first && query <= last, "query " + std::to_string(query));
    return next(object, query, rest...);
  });
}

void forbid_newer_than(int version) {
  cl_uint first_query = CL_DEVICE_NUMERIC_VERSION;
  forbid_calls<&D::clCreateBufferWithProperties, &D::clCreateImageWithProperties,
               &D::clSetContextDestructorCallback>("3.0");
  forbid_queries<&D::clGetPipeInfo>(CL_PIPE_PROPERTIES, CL_PIPE_PROPERTIES);
  if (version < 22) forbid_calls<&D::clSetProgramReleaseCallback, &D::clSetProgramSpecializationConstant>("2.2");
  if (version < 21) {
    first_query = CL_DEVICE_IL_VERSION;
    forbid_calls<&D::clCloneKernel, &D::clCreateProgramWithIL, &D::clEnqueueSVMMigrateMem,
                 &D::clGetDeviceAndHostTimer, &D::clGetHostTimer, &D::clGetKernelSubGroupInfo,
                 &D::clSetDefaultDeviceCommandQueue>("2.1");
    INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, auto queue, auto kernel, cl_uint dimensions, auto offset,
                                         const size_t* global, auto... rest) {
      const bool is_empty = global == nullptr || std::count(global, global + dimensions, 0) != 0;
      return is_empty ? CL_INVALID_GLOBAL_WORK_SIZE : next(queue, kernel, dimensions, offset, global, rest...);
    });
  }
  if (version < 20) {
    first_query = CL_DEVICE_IMAGE_PITCH_ALIGNMENT;
    forbid_calls<&D::clCreateCommandQueueWithProperties, &D::clCreatePipe, &D::clGetPipeInfo, &D::clSVMAlloc,
                 &D::clSVMFree, &D::clEnqueueSVMMap, &D::clEnqueueSVMUnmap, &D::clEnqueueSVMMemcpy,
                 &D::clEnqueueSVMMemFill, &D::clEnqueueSVMFree, &D::clSetKernelArgSVMPointer,
                 &D::clSetKernelExecInfo>("2.0");
    forbid_queries<&D::clGetEventProfilingInfo>(CL_PROFILING_COMMAND_COMPLETE, CL_PROFILING_COMMAND_COMPLETE);
  }
  if (version < 12) {
    first_query = CL_DEVICE_LINKER_AVAILABLE;
    forbid_calls<&D::clCreateImage, &D::clCreateSubDevices, &D::clReleaseDevice, &D::clEnqueueBarrierWithWaitList,
                 &D::clEnqueueMarkerWithWaitList, &D::clEnqueueFillBuffer, &D::clEnqueueMigrateMemObjects,
                 &D::clGetKernelArgInfo, &D::clUnloadPlatformCompiler>("1.2");
    INTERCEPT(clCreateBuffer, [](const auto& next, auto context, cl_mem_flags flags, auto... rest) {
      forbid_if(flags >= CL_MEM_HOST_WRITE_ONLY, "host-access flags");
      return next(context, flags, rest...);
    });
  }
  forbid_queries<&D::clGetDeviceInfo>(first_query, 0x107f);
}

void present_as(const std::string& version, const std::string& language, const std::string& extensions) {
  set_device_answer(CL_DEVICE_VERSION, "OpenCL " + version + " disguised");
  set_device_answer(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C " + language + ' ');
  set_device_answer(CL_DEVICE_EXTENSIONS, extensions);
  INTERCEPT(clGetPlatformInfo, [version](const auto& next, auto platform, cl_platform_info query, size_t room,
                                         void* value, size_t* size) {
    return query == CL_PLATFORM_VERSION ? give(bytes_of("OpenCL " + version + " disguised"), room, value, size)
                                        : next(platform, query, room, value, size);
  });
  INTERCEPT(clBuildProgram,
            [version](const auto& next, auto program, auto count, auto devices, const char* options, auto... rest) {
              const std::string text = options == nullptr ? "" : options;
              const size_t at = text.find("-cl-std=CL");
              const std::string asked = at == std::string::npos ? "" : text.substr(at + 10, 3);
              const bool is_missing = asked > version || (asked == "2.0" && version == "3.0");
              return is_missing ? CL_INVALID_BUILD_OPTIONS : next(program, count, devices, options, rest...);
            });
  INTERCEPT(clSetKernelArg, [](const auto& next, auto kernel, auto index, size_t size, auto value) {
    return size == 0 ? CL_INVALID_ARG_SIZE : next(kernel, index, size, value);
  });
}

Bytes named_versions(const std::vector<std::pair<std::string, cl_version>>& entries) {
  Bytes bytes;
  for (const auto& [name, version] : entries) {
    cl_name_version entry{version, {}};
    name.copy(entry.name, sizeof entry.name - 1);
    const Bytes part = bytes_of(entry);
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return bytes;
}

void drop_optional_features() {
  for (const cl_device_info query : {CL_DEVICE_PIPE_SUPPORT,
                                     CL_DEVICE_MAX_PIPE_ARGS,
                                     CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
                                     CL_DEVICE_PIPE_MAX_PACKET_SIZE,
                                     CL_DEVICE_SVM_CAPABILITIES,
                                     CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
                                     CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
                                     CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
                                     CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
                                     CL_DEVICE_MAX_ON_DEVICE_QUEUES,
                                     CL_DEVICE_MAX_ON_DEVICE_EVENTS,
                                     CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
                                     CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
                                     CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                                     CL_DEVICE_MAX_NUM_SUB_GROUPS,
                                     CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
                                     CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
                                     CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
                                     CL_DEVICE_IMAGE_SUPPORT,
                                     CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
                                     CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
                                     CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,
                                     CL_DEVICE_DOUBLE_FP_CONFIG,
                                     CL_DEVICE_IL_VERSION,
                                     CL_DEVICE_PARTITION_MAX_SUB_DEVICES}) {
    edit_device_answer(query, [](const Bytes& answer) { return Bytes(answer.size()); });
  }
  for (const cl_device_info list :
       {CL_DEVICE_OPENCL_C_FEATURES, CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_ILS_WITH_VERSION}) {
    edit_device_answer(list, [](const Bytes&) { return Bytes(); });
  }
  set_device_answer<cl_bitfield>(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
                                 CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);

  refuse_calls<&D::clEnqueueSVMMap, &D::clEnqueueSVMUnmap, &D::clEnqueueSVMMemcpy, &D::clEnqueueSVMMemFill,
               &D::clEnqueueSVMFree, &D::clEnqueueSVMMigrateMem, &D::clSetKernelArgSVMPointer,
               &D::clSetKernelExecInfo, &D::clGetKernelSubGroupInfo, &D::clSetDefaultDeviceCommandQueue,
               &D::clSetProgramSpecializationConstant>(CL_INVALID_OPERATION);
  refuse_calls<&D::clGetPipeInfo>(CL_INVALID_MEM_OBJECT);
  INTERCEPT(clSVMAlloc, [](const auto&, auto...) -> void* { return nullptr; });
  INTERCEPT(clCreatePipe, [](const auto&, auto, auto, auto, auto, auto, cl_int* code) -> cl_mem {
    *code = CL_INVALID_OPERATION;
    return nullptr;
  });
  INTERCEPT(clGetCommandQueueInfo,
            [](const auto& next, auto queue, cl_command_queue_info query, size_t room, void* value, size_t* size) {
              return query == CL_QUEUE_DEVICE_DEFAULT ? give(bytes_of(cl_command_queue{}), room, value, size)
                                                      : next(queue, query, room, value, size);
            });
  INTERCEPT(clGetEventProfilingInfo, [](const auto& next, auto event, cl_profiling_info query, auto... rest) {
    return next(event, query == CL_PROFILING_COMMAND_COMPLETE ? CL_PROFILING_COMMAND_END : query, rest...);
  });
  INTERCEPT(clGetSupportedImageFormats, [](const auto&, auto, auto, auto, auto, auto, cl_uint* count) {
    *count = 0;
    return CL_SUCCESS;
  });

  std::string prelude;
  for (const char* macro : {"pipes", "device_enqueue", "generic_address_space", "work_group_collective_functions",
                            "program_scope_global_variables", "subgroups", "images", "read_write_images",
                            "3d_image_writes", "fp64", "int64", "atomic_order_acq_rel", "atomic_order_seq_cst",
                            "atomic_scope_device", "atomic_scope_all_devices"}) {
    prelude += std::string("#undef __opencl_c_") + macro + '\n';
  }
  add_prelude(prelude +
              "#undef cl_khr_fp16\n#undef cl_khr_fp64\n#undef cl_khr_int64_base_atomics\n#undef cl_khr_subgroups");
}

void shrink_to_embedded() {
  constexpr size_t local_bytes = 1024;
  set_device_answer(CL_DEVICE_PROFILE, std::string("EMBEDDED_PROFILE"));
  set_device_answer<cl_version>(CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0));
  set_device_answer<cl_uint>(CL_DEVICE_ADDRESS_BITS, 32);
  add_prelude(
      "#define intptr_t int\n#define atomic_intptr_t atomic_int\n#define atomic_ptrdiff_t atomic_int\n"
      "#define uintptr_t uint\n#define atomic_uintptr_t atomic_uint\n#define atomic_size_t atomic_uint");
  set_device_answer<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
  set_device_answer<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE, 1);
  set_kernel_number(CL_KERNEL_WORK_GROUP_SIZE, 1);
  set_device_answer(CL_DEVICE_MAX_WORK_ITEM_SIZES, std::array<size_t, 3>{1, 1, 1});
  edit_device_answer(CL_DEVICE_OPENCL_C_ALL_VERSIONS, [](const Bytes&) {
    return named_versions({{"OpenCL C", CL_MAKE_VERSION(1, 0, 0)},
                           {"OpenCL C", CL_MAKE_VERSION(1, 1, 0)},
                           {"OpenCL C", CL_MAKE_VERSION(1, 2, 0)},
                           {"OpenCL C", CL_MAKE_VERSION(3, 0, 0)}});
  });
  edit_source([](const std::string& source) {
    for (const char* type : {"long ", "long2", "long16", "double", "half ", "half4", " pipe ", "sub_group_"}) {
      forbid_if(contains(source, type), std::string("support for ") + type);
    }
    return source;
  });
  INTERCEPT(clSetKernelArg, [](const auto& next, auto kernel, auto index, size_t size, auto value) {
    forbid_if(size > local_bytes, "room for " + std::to_string(size) + " bytes of local memory");
    return next(kernel, index, size, value);
  });
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, auto queue, auto kernel, cl_uint dimensions, auto offset,
                                       auto global, const size_t* local, auto... rest) {
    const std::array<size_t, 3> ones{1, 1, 1};
    forbid_if(local != nullptr && !std::equal(local, local + dimensions, ones.begin()),
              "work-groups of more than one item");
    return next(queue, kernel, dimensions, offset, global, ones.data(), rest...);
  });
}

void disguise(const std::string& name) {
  if (name == "il_only") return drop_opencl_c();
  if (name == "no_compiler") {
    disguise("embedded");
    return drop_compiler();
  }
  if (name.starts_with("custom")) {
    const bool is_2_0 = name == "custom_2.0";
    present_as(is_2_0 ? "2.0" : "3.0", "", "");
    set_device_answer<cl_version>(CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0));
    drop_optional_features();
    drop_compiler();
    become_custom();
    if (is_2_0) forbid_newer_than(20);
    return;
  }
  if (name == "embedded") {
    present_as("3.0", "1.2", "");
    drop_optional_features();
    return shrink_to_embedded();
  }
  present_as(name, std::min<std::string>(name, "2.0"), "cl_khr_fp16 cl_khr_fp64 cl_khr_int64_base_atomics");
  add_prelude("#undef cl_khr_subgroups");
  if (name == "2.2") supply_release_callbacks();
  forbid_newer_than(10 * std::stoi(name) + std::stoi(name.substr(2)));
}

const Behaviour behaviour{"disguise", disguise};

}  // namespace
}  // namespace clvet::layer
