#pragma once

// One binary serves every version, so it sees all entry points. Calls checks each against the device.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>

#include <compare>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace clvet {

struct Version {
  int major = 1;
  int minor = 0;

  /// Reads "<prefix><major>.<minor>", as in "OpenCL 3.0 vendor text".
  static std::optional<Version> parse(std::string_view text, std::string_view prefix = "OpenCL ");

  auto operator<=>(const Version&) const = default;
};

std::ostream& operator<<(std::ostream& out, Version version);

template <class Function>
struct EntryPoint {
  Function* function;
  std::string_view name;
  Version since;
};

namespace internal {

/// A string literal as a template argument.
template <size_t size>
struct FixedText {
  // NOLINTNEXTLINE(google-explicit-constructor): the literal converts
  constexpr FixedText(const char (&literal)[size]) {
    for (size_t i = 0; i < size; ++i) text[i] = literal[i];
  }
  char text[size]{};
};

/// The loader's function of this name, or its KHR alias. Throws Unsupported if there is neither.
void* find_entry_point(const char* name);

template <FixedText name, class Function>
struct LateBound;

template <FixedText name, class Result, class... Params>
struct LateBound<name, Result(Params...)> {
  static Result call(Params... args) {
    return reinterpret_cast<Result (*)(Params...)>(find_entry_point(name.text))(args...);
  }
};

}  // namespace internal

/// The entry points that Calls can make, with the version that introduced each.
namespace api {

#define CLVET_ENTRY_POINT(name, major, minor) \
  inline constexpr EntryPoint<decltype(::name)> name { &::name, #name, {major, minor}, }

// Linking to one of these would keep the executables from starting with an older libOpenCL.
#define CLVET_LATE_ENTRY_POINT(name, major, minor)                              \
  inline constexpr EntryPoint<decltype(::name)> name {                          \
    &internal::LateBound<#name, decltype(::name)>::call, #name, {major, minor}, \
  }

CLVET_ENTRY_POINT(clBuildProgram, 1, 0);
CLVET_ENTRY_POINT(clCreateBuffer, 1, 0);
CLVET_ENTRY_POINT(clCreateCommandQueue, 1, 0);
CLVET_ENTRY_POINT(clCreateContext, 1, 0);
CLVET_ENTRY_POINT(clCreateContextFromType, 1, 0);
CLVET_ENTRY_POINT(clCreateImage2D, 1, 0);
CLVET_ENTRY_POINT(clCreateImage3D, 1, 0);
CLVET_ENTRY_POINT(clCreateKernel, 1, 0);
CLVET_ENTRY_POINT(clCreateKernelsInProgram, 1, 0);
CLVET_ENTRY_POINT(clCreateProgramWithBinary, 1, 0);
CLVET_ENTRY_POINT(clCreateProgramWithSource, 1, 0);
CLVET_ENTRY_POINT(clCreateSampler, 1, 0);
CLVET_ENTRY_POINT(clEnqueueBarrier, 1, 0);
CLVET_ENTRY_POINT(clEnqueueCopyBuffer, 1, 0);
CLVET_ENTRY_POINT(clEnqueueCopyBufferToImage, 1, 0);
CLVET_ENTRY_POINT(clEnqueueCopyImage, 1, 0);
CLVET_ENTRY_POINT(clEnqueueCopyImageToBuffer, 1, 0);
CLVET_ENTRY_POINT(clEnqueueMapBuffer, 1, 0);
CLVET_ENTRY_POINT(clEnqueueMapImage, 1, 0);
CLVET_ENTRY_POINT(clEnqueueMarker, 1, 0);
CLVET_ENTRY_POINT(clEnqueueNativeKernel, 1, 0);
CLVET_ENTRY_POINT(clEnqueueNDRangeKernel, 1, 0);
CLVET_ENTRY_POINT(clEnqueueReadBuffer, 1, 0);
CLVET_ENTRY_POINT(clEnqueueReadImage, 1, 0);
CLVET_ENTRY_POINT(clEnqueueTask, 1, 0);
CLVET_ENTRY_POINT(clEnqueueUnmapMemObject, 1, 0);
CLVET_ENTRY_POINT(clEnqueueWaitForEvents, 1, 0);
CLVET_ENTRY_POINT(clEnqueueWriteBuffer, 1, 0);
CLVET_ENTRY_POINT(clEnqueueWriteImage, 1, 0);
CLVET_ENTRY_POINT(clFinish, 1, 0);
CLVET_ENTRY_POINT(clFlush, 1, 0);
CLVET_ENTRY_POINT(clGetCommandQueueInfo, 1, 0);
CLVET_ENTRY_POINT(clGetContextInfo, 1, 0);
CLVET_ENTRY_POINT(clGetDeviceIDs, 1, 0);
CLVET_ENTRY_POINT(clGetDeviceInfo, 1, 0);
CLVET_ENTRY_POINT(clGetEventInfo, 1, 0);
CLVET_ENTRY_POINT(clGetEventProfilingInfo, 1, 0);
CLVET_ENTRY_POINT(clGetImageInfo, 1, 0);
CLVET_ENTRY_POINT(clGetKernelInfo, 1, 0);
CLVET_ENTRY_POINT(clGetKernelWorkGroupInfo, 1, 0);
CLVET_ENTRY_POINT(clGetMemObjectInfo, 1, 0);
CLVET_ENTRY_POINT(clGetPlatformIDs, 1, 0);
CLVET_ENTRY_POINT(clGetPlatformInfo, 1, 0);
CLVET_ENTRY_POINT(clGetProgramBuildInfo, 1, 0);
CLVET_ENTRY_POINT(clGetProgramInfo, 1, 0);
CLVET_ENTRY_POINT(clGetSamplerInfo, 1, 0);
CLVET_ENTRY_POINT(clGetSupportedImageFormats, 1, 0);
CLVET_ENTRY_POINT(clReleaseCommandQueue, 1, 0);
CLVET_ENTRY_POINT(clReleaseContext, 1, 0);
CLVET_ENTRY_POINT(clReleaseEvent, 1, 0);
CLVET_ENTRY_POINT(clReleaseKernel, 1, 0);
CLVET_ENTRY_POINT(clReleaseMemObject, 1, 0);
CLVET_ENTRY_POINT(clReleaseProgram, 1, 0);
CLVET_ENTRY_POINT(clReleaseSampler, 1, 0);
CLVET_ENTRY_POINT(clRetainCommandQueue, 1, 0);
CLVET_ENTRY_POINT(clRetainContext, 1, 0);
CLVET_ENTRY_POINT(clRetainEvent, 1, 0);
CLVET_ENTRY_POINT(clRetainKernel, 1, 0);
CLVET_ENTRY_POINT(clRetainMemObject, 1, 0);
CLVET_ENTRY_POINT(clRetainProgram, 1, 0);
CLVET_ENTRY_POINT(clRetainSampler, 1, 0);
CLVET_ENTRY_POINT(clSetKernelArg, 1, 0);
CLVET_ENTRY_POINT(clUnloadCompiler, 1, 0);
CLVET_ENTRY_POINT(clWaitForEvents, 1, 0);
CLVET_ENTRY_POINT(clCreateSubBuffer, 1, 1);
CLVET_ENTRY_POINT(clCreateUserEvent, 1, 1);
CLVET_ENTRY_POINT(clEnqueueCopyBufferRect, 1, 1);
CLVET_ENTRY_POINT(clEnqueueReadBufferRect, 1, 1);
CLVET_ENTRY_POINT(clEnqueueWriteBufferRect, 1, 1);
CLVET_ENTRY_POINT(clSetEventCallback, 1, 1);
CLVET_ENTRY_POINT(clSetMemObjectDestructorCallback, 1, 1);
CLVET_ENTRY_POINT(clSetUserEventStatus, 1, 1);
CLVET_ENTRY_POINT(clCompileProgram, 1, 2);
CLVET_ENTRY_POINT(clCreateImage, 1, 2);
CLVET_ENTRY_POINT(clCreateSubDevices, 1, 2);
CLVET_ENTRY_POINT(clEnqueueBarrierWithWaitList, 1, 2);
CLVET_ENTRY_POINT(clEnqueueFillBuffer, 1, 2);
CLVET_ENTRY_POINT(clEnqueueFillImage, 1, 2);
CLVET_ENTRY_POINT(clEnqueueMarkerWithWaitList, 1, 2);
CLVET_ENTRY_POINT(clEnqueueMigrateMemObjects, 1, 2);
CLVET_ENTRY_POINT(clGetKernelArgInfo, 1, 2);
CLVET_ENTRY_POINT(clLinkProgram, 1, 2);
CLVET_ENTRY_POINT(clReleaseDevice, 1, 2);
CLVET_ENTRY_POINT(clRetainDevice, 1, 2);
CLVET_ENTRY_POINT(clUnloadPlatformCompiler, 1, 2);
CLVET_LATE_ENTRY_POINT(clCreateCommandQueueWithProperties, 2, 0);
CLVET_LATE_ENTRY_POINT(clCreatePipe, 2, 0);
CLVET_LATE_ENTRY_POINT(clCreateSamplerWithProperties, 2, 0);
CLVET_LATE_ENTRY_POINT(clEnqueueSVMFree, 2, 0);
CLVET_LATE_ENTRY_POINT(clEnqueueSVMMap, 2, 0);
CLVET_LATE_ENTRY_POINT(clEnqueueSVMMemcpy, 2, 0);
CLVET_LATE_ENTRY_POINT(clEnqueueSVMMemFill, 2, 0);
CLVET_LATE_ENTRY_POINT(clEnqueueSVMUnmap, 2, 0);
CLVET_LATE_ENTRY_POINT(clGetPipeInfo, 2, 0);
CLVET_LATE_ENTRY_POINT(clSetKernelArgSVMPointer, 2, 0);
CLVET_LATE_ENTRY_POINT(clSetKernelExecInfo, 2, 0);
CLVET_LATE_ENTRY_POINT(clSVMAlloc, 2, 0);
CLVET_LATE_ENTRY_POINT(clSVMFree, 2, 0);
CLVET_LATE_ENTRY_POINT(clCloneKernel, 2, 1);
CLVET_LATE_ENTRY_POINT(clCreateProgramWithIL, 2, 1);
CLVET_LATE_ENTRY_POINT(clEnqueueSVMMigrateMem, 2, 1);
CLVET_LATE_ENTRY_POINT(clGetDeviceAndHostTimer, 2, 1);
CLVET_LATE_ENTRY_POINT(clGetHostTimer, 2, 1);
CLVET_LATE_ENTRY_POINT(clGetKernelSubGroupInfo, 2, 1);
CLVET_LATE_ENTRY_POINT(clSetDefaultDeviceCommandQueue, 2, 1);
CLVET_LATE_ENTRY_POINT(clSetProgramReleaseCallback, 2, 2);
CLVET_LATE_ENTRY_POINT(clSetProgramSpecializationConstant, 2, 2);
CLVET_LATE_ENTRY_POINT(clCreateBufferWithProperties, 3, 0);
CLVET_LATE_ENTRY_POINT(clCreateImageWithProperties, 3, 0);
CLVET_LATE_ENTRY_POINT(clSetContextDestructorCallback, 3, 0);

#undef CLVET_ENTRY_POINT
#undef CLVET_LATE_ENTRY_POINT

}  // namespace api
}  // namespace clvet
