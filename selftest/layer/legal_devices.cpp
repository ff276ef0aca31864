#include "selftest/layer/legal_devices.hpp"

#include <cstdio>
#include <cstdlib>

#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {

void drop_opencl_c() {
  set_device_answer(CL_DEVICE_OPENCL_C_VERSION, std::string());
  for (const cl_device_info list : {CL_DEVICE_OPENCL_C_ALL_VERSIONS, CL_DEVICE_OPENCL_C_FEATURES})
    edit_device_answer(list, [](const Bytes&) { return Bytes(); });
  edit_source([](const std::string&) -> std::string {
    std::fputs("disguise: this device has no compiler of OpenCL C\n", stderr);
    std::abort();
  });
}

void drop_compiler() {
  drop_opencl_c();
  set_device_answer<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE);
  set_device_answer<cl_bool>(CL_DEVICE_LINKER_AVAILABLE, CL_FALSE);
}

void become_custom() {
  constexpr cl_int own_code = -9999;
  constexpr cl_ulong allocation_bytes = 1 << 19;
  set_device_answer<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM);
  set_device_answer<cl_device_local_mem_type>(CL_DEVICE_LOCAL_MEM_TYPE, CL_NONE);
  set_device_answer<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation_bytes);
  for (const cl_device_info query :
       {CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_MAX_PARAMETER_SIZE, CL_DEVICE_MAX_CONSTANT_ARGS,
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_PRINTF_BUFFER_SIZE, CL_DEVICE_QUEUE_PROPERTIES,
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES}) {
    edit_device_answer(query, [](const Bytes& answer) { return Bytes(answer.size()); });
  }
  const auto refuse = [](cl_int* code, cl_int error) {
    if (code != nullptr) *code = error;
    return nullptr;
  };
  INTERCEPT(clCreatePipe, [=](const auto&, auto, auto, auto, auto, auto, cl_int* code) -> cl_mem {
    return refuse(code, own_code);
  });
  INTERCEPT(clCreateBuffer, [=](const auto& next, auto context, auto flags, size_t size, auto host, cl_int* code) {
    return size > allocation_bytes ? refuse(code, CL_INVALID_BUFFER_SIZE) : next(context, flags, size, host, code);
  });
  INTERCEPT(clCreateCommandQueueWithProperties, [=](const auto& next, auto context, auto device,
                                                    const cl_queue_properties* list, cl_int* code) {
    const bool is_unsupported = list != nullptr && list[0] == CL_QUEUE_PROPERTIES && list[1] != 0 &&
                                list[1] <= (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return is_unsupported ? refuse(code, CL_INVALID_QUEUE_PROPERTIES) : next(context, device, list, code);
  });
}

}  // namespace clvet::layer
