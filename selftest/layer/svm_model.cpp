#include "selftest/layer/svm_model.hpp"

#include <mutex>

#include "selftest/layer/calls.hpp"

namespace clvet::layer {
namespace {

std::mutex mutex;
std::vector<SvmAllocation> live;

void forget(const void* start) {
  const std::scoped_lock lock(mutex);
  std::erase_if(live, [&](const SvmAllocation& each) { return each.start == start; });
}

bool holds(const SvmAllocation& allocation, const void* pointer) {
  return pointer >= allocation.start && pointer < allocation.start + allocation.size;
}

const Behaviour residency{"svm_needs_residency", [](const std::string&) { require_residency({}); }};

}  // namespace

void track_svm_allocations() {
  INTERCEPT(clSVMAlloc, [](const auto& next, auto context, cl_svm_mem_flags flags, size_t size, auto alignment) {
    void* const start = next(context, flags, size, alignment);
    const std::scoped_lock lock(mutex);
    if (start != nullptr) live.push_back({static_cast<char*>(start), size, flags});
    return start;
  });
  editing_arguments<&Api::clSVMFree>([](auto, void* start) { forget(start); })();
  editing_arguments<&Api::clEnqueueSVMFree>([](auto, cl_uint count, void** starts, auto callback, auto...) {
    if (starts != nullptr && callback == nullptr) std::for_each(starts, starts + count, forget);
  })();
}

std::vector<SvmAllocation> svm_allocations() {
  const std::scoped_lock lock(mutex);
  return live;
}

std::optional<SvmAllocation> svm_allocation_at(const void* pointer) {
  for (const SvmAllocation& each : svm_allocations()) {
    if (holds(each, pointer)) return each;
  }
  return {};
}

void require_residency(const Residency& residency) {
  struct KernelState {
    std::map<cl_uint, const void*> arguments;
    SvmPointers declared;
  };
  static std::map<cl_kernel, KernelState> kernels;
  track_svm_allocations();
  editing_arguments<&Api::clReleaseKernel>([](cl_kernel kernel) { kernels.erase(kernel); })();
  editing_arguments<&Api::clSetKernelArgSVMPointer>(
      [](cl_kernel kernel, cl_uint index, const void* pointer) { kernels[kernel].arguments[index] = pointer; })();
  editing_arguments<&Api::clSetKernelExecInfo>([=](cl_kernel kernel, auto name, size_t size, const void* value) {
    const auto* const first = static_cast<const void* const*>(value);
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS && (first != nullptr || size == 0))
      residency.declare(kernels[kernel].declared, SvmPointers(first, first + size / sizeof(void*)));
  })();
  INTERCEPT(clCloneKernel, [=](const auto& next, cl_kernel original, cl_int* code) {
    cl_kernel clone = next(original, code);
    kernels[clone] = kernels[original];
    if (!residency.clones_declarations) kernels[clone].declared.clear();
    return clone;
  });
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    SvmPointers resident = kernels[kernel].declared;
    for (const auto& [index, pointer] : kernels[kernel].arguments) resident.push_back(pointer);
    driver().clFinish(queue);
    std::vector<Snapshot> absent;
    for (const SvmAllocation& each : svm_allocations()) {
      if (std::none_of(resident.begin(), resident.end(), [&](const void* pointer) { return holds(each, pointer); }))
        absent.emplace_back(each.start, each.size);
    }
    const cl_int code = next(queue, kernel, rest...);
    driver().clFinish(queue);
    for (const Snapshot& each : absent) each.restore();
    return code;
  });
}

}  // namespace clvet::layer
