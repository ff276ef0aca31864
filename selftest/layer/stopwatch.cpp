// "stopwatch=FILE" adds the nanoseconds that main threads spend inside OpenCL calls to the 64-bit number in FILE.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>

#include "selftest/layer/calls.hpp"

namespace clvet::layer {
namespace {

/// Shared by all workers, so that one which crashes loses only the call at hand.
std::atomic<int64_t>* total = nullptr;

struct Lap {
  ~Lap() {
    if (gettid() == getpid()) *total += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  }
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

template <auto... members>
void time_calls() {
  (Hooks<members>::add([](const auto& next, auto... args) {
     const Lap lap;
     return next(args...);
   }),
   ...);
}

void start_stopwatch(const std::string& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (ftruncate(descriptor, sizeof *total) != 0) std::abort();
  total = static_cast<std::atomic<int64_t>*>(
      mmap(nullptr, sizeof *total, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0));
  // The calls that are left out take next to no time, and count as clvet's.
  time_calls<&Api::clGetDeviceIDs, &Api::clCreateContext, &Api::clReleaseContext, &Api::clBuildProgram,
             &Api::clReleaseProgram, &Api::clCreateKernel, &Api::clCreateBuffer, &Api::clCreatePipe,
             &Api::clReleaseMemObject, &Api::clCreateCommandQueueWithProperties, &Api::clReleaseCommandQueue,
             &Api::clEnqueueNDRangeKernel, &Api::clEnqueueReadBuffer, &Api::clEnqueueWriteBuffer,
             &Api::clEnqueueMapBuffer, &Api::clEnqueueMarkerWithWaitList, &Api::clFlush, &Api::clFinish,
             &Api::clWaitForEvents>();
  time_calls<&Api::clCompileProgram, &Api::clLinkProgram, &Api::clCreateProgramWithBinary, &Api::clGetProgramInfo,
             &Api::clCreateProgramWithIL, &Api::clCreateKernelsInProgram, &Api::clCreateSubDevices,
             &Api::clCreateCommandQueue, &Api::clCreateImage, &Api::clEnqueueReadImage, &Api::clEnqueueWriteImage,
             &Api::clEnqueueMapImage, &Api::clEnqueueReadBufferRect, &Api::clEnqueueWriteBufferRect,
             &Api::clSVMAlloc, &Api::clSVMFree, &Api::clEnqueueSVMMap, &Api::clEnqueueSVMMemcpy,
             &Api::clReleaseKernel, &Api::clGetKernelSubGroupInfo>();
  time_calls<&Api::clEnqueueCopyBuffer, &Api::clEnqueueCopyBufferRect, &Api::clEnqueueFillBuffer,
             &Api::clEnqueueCopyImage, &Api::clEnqueueFillImage, &Api::clEnqueueCopyImageToBuffer,
             &Api::clEnqueueCopyBufferToImage, &Api::clEnqueueUnmapMemObject, &Api::clEnqueueMigrateMemObjects,
             &Api::clEnqueueBarrierWithWaitList, &Api::clEnqueueSVMMemFill, &Api::clEnqueueSVMUnmap,
             &Api::clSetUserEventStatus, &Api::clReleaseEvent, &Api::clCreateContextFromType,
             &Api::clCreateProgramWithSource, &Api::clGetSupportedImageFormats, &Api::clGetKernelWorkGroupInfo,
             &Api::clSetKernelArg, &Api::clCloneKernel>();
}

const Behaviour behaviour{"stopwatch", start_stopwatch};

}  // namespace
}  // namespace clvet::layer
