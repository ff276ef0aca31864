#include "selftest/layer/program_callbacks.hpp"

#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {
namespace {

struct Life {
  /// The application's references to the program and to its kernels.
  int references = 1;
  std::vector<std::function<void()>> callbacks;
};

ReleaseCallbacks chosen;
std::mutex mutex;
std::map<cl_program, Life> lives;
/// The kernel of each reference that keeps a program alive.
std::multiset<cl_kernel> holders;

void add_reference(cl_program program) {
  const std::scoped_lock lock(mutex);
  ++lives[program].references;
}

void drop_reference(cl_program program) {
  std::unique_lock lock(mutex);
  if (--lives[program].references != 0) return;
  std::vector<std::function<void()>> due = std::move(lives.extract(program).mapped().callbacks);
  lock.unlock();
  if (chosen.are_reversed) std::reverse(due.begin(), due.end());
  for (const auto& callback : due) callback();
}

cl_program program_of(cl_kernel kernel) {
  return answer_of<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
}

cl_kernel held_by(cl_kernel kernel) {
  if (kernel == nullptr || !chosen.wait_for_kernels) return kernel;
  add_reference(program_of(kernel));
  const std::scoped_lock lock(mutex);
  holders.insert(kernel);
  return kernel;
}

bool stops_holding(cl_kernel kernel) {
  const std::scoped_lock lock(mutex);
  return !holders.extract(kernel).empty();
}

void count_references() {
  editing_arguments<&Api::clRetainProgram>(add_reference)();
  editing_arguments<&Api::clReleaseProgram>(drop_reference)();
  editing_arguments<&Api::clRetainKernel>(held_by)();
  editing_arguments<&Api::clReleaseKernel>([](cl_kernel kernel) {
    if (stops_holding(kernel)) drop_reference(program_of(kernel));
  })();
  INTERCEPT(clCreateKernel, [](const auto& next, auto... args) { return held_by(next(args...)); });
  INTERCEPT(clCloneKernel, [](const auto& next, auto... args) {
    return chosen.wait_for_clones ? held_by(next(args...)) : next(args...);
  });
}

void answer_for_special_kernels() {
  INTERCEPT(clGetProgramInfo, [](const auto& next, cl_program program, cl_program_info query, size_t room,
                                 void* value, size_t* size) {
    if (query != CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT && query != CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT)
      return next(program, query, room, value, size);
    size_t kernels = 0;
    const cl_int code = next(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, nullptr);
    return code != CL_SUCCESS ? code : give(bytes_of<cl_bool>(CL_FALSE), room, value, size);
  });
}

const Behaviour behaviour{"release_callbacks", [](const std::string&) { supply_release_callbacks(chosen); }};

}  // namespace

void supply_release_callbacks(const ReleaseCallbacks& rules) {
  static bool is_supplied = false;
  chosen = rules;
  if (std::exchange(is_supplied, true)) return;
  count_references();
  answer_for_special_kernels();
  INTERCEPT(clSetProgramReleaseCallback, [](const auto&, cl_program program, auto callback, void* data) {
    if (callback == nullptr) return CL_INVALID_VALUE;
    const std::scoped_lock lock(mutex);
    lives[program].callbacks.emplace_back([=] { callback(program, data); });
    return CL_SUCCESS;
  });
}

}  // namespace clvet::layer
