#pragma once

#include "harness/clvet.hpp"

namespace clvet::programs {

inline TestInfo clone_test(const std::string& name, const std::string& summary,
                           std::string_view rule = "kernel.clone") {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::opencl_2_1}};
}

inline Kernel clone_of(const Workbench& bench, const Kernel& source) {
  return bench.calls().create(api::clCloneKernel, source);
}

inline void set_arg(const Workbench& bench, const Kernel& kernel, size_t index, const KernelArg& arg) {
  internal::set_kernel_arg(bench.calls(), kernel, index, arg, std::nullopt);
}

inline const Range one_item{{1}, {1}};

}  // namespace clvet::programs
