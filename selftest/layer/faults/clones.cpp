// Faults of clCloneKernel.

#include <map>
#include <optional>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/svm_model.hpp"

namespace clvet::layer {
namespace {

const Host pocl7{"pocl7"};
const Host without_loader{"intel", "hide_loader"};

struct Argument {
  size_t size;
  /// Empty for local memory.
  Bytes value;
  std::optional<const void*> svm{};
};
using Arguments = std::map<cl_uint, Argument>;

std::map<cl_kernel, Arguments>& arguments_by_kernel() {
  static std::map<cl_kernel, Arguments> all;
  return all;
}

/// A clone is a new kernel that is given its source's arguments, after `edit` has seen them.
Plant cloning(void (*edit)(Arguments&)) {
  return [=] {
    editing_arguments<&Api::clSetKernelArg>([](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
      const char* const bytes = static_cast<const char*>(value);
      arguments_by_kernel()[kernel][index] = {size, bytes == nullptr ? Bytes() : Bytes(bytes, bytes + size)};
    })();
    editing_arguments<&Api::clSetKernelArgSVMPointer>([](cl_kernel kernel, cl_uint index, const void* pointer) {
      arguments_by_kernel()[kernel][index] = {0, {}, pointer};
    })();
    editing_arguments<&Api::clReleaseKernel>([](cl_kernel kernel) { arguments_by_kernel().erase(kernel); })();
    INTERCEPT(clCloneKernel, [=](const auto&, cl_kernel source, cl_int* code) {
      char name[256] = "";
      driver().clGetKernelInfo(source, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
      cl_kernel clone = driver().clCreateKernel(
          answer_of<cl_program>(driver().clGetKernelInfo, source, CL_KERNEL_PROGRAM), name, code);
      Arguments arguments = arguments_by_kernel()[source];
      edit(arguments);
      for (const auto& [index, each] : arguments) {
        each.svm
            ? dispatch().clSetKernelArgSVMPointer(clone, index, *each.svm)
            : dispatch().clSetKernelArg(clone, index, each.size, each.value.empty() ? nullptr : each.value.data());
      }
      return clone;
    });
  };
}

void cut_values_at_64_bytes(Arguments& arguments) {
  for (auto& [index, each] : arguments) {
    if (each.value.size() > 64) std::fill(each.value.begin() + 64, each.value.end(), 0);
  }
}

void shrink_local_arguments(Arguments& arguments) {
  for (auto& [index, each] : arguments) {
    if (each.value.empty()) each.size = sizeof(void*);
  }
}

void move_pointers_to_start(Arguments& arguments) {
  for (auto& [index, each] : arguments) {
    if (each.svm) each.svm = svm_allocation_at(*each.svm)->start;
  }
}

void alias_source() {
  INTERCEPT(clCloneKernel, [](const auto&, cl_kernel source, cl_int* code) {
    *code = driver().clRetainKernel(source);
    return source;
  });
}

/// The layer gets each call before the loader, so it can stand for a driver that gives this code for a NULL kernel.
void refuse_null_kernel_as_value() {
  INTERCEPT(clCloneKernel, [](const auto& next, cl_kernel source, cl_int* code) {
    cl_kernel clone = next(source, code);
    if (source == nullptr) *code = CL_INVALID_VALUE;
    return clone;
  });
}

const Faults faults{
    "programs",
    {{"clone_is_its_source", intel, "kernel_clone_apart kernel_clone_lifetime kernel_clone_with_buffer",
      alias_source},
     {"clone_copies_64_bytes_of_a_value", intel, "kernel_clone_value_double_x16", cloning(cut_values_at_64_bytes)},
     {"clone_copies_32_arguments", intel, "kernel_clone_many_arguments",
      cloning([](Arguments& arguments) { arguments.erase(arguments.lower_bound(32), arguments.end()); })},
     {"clone_loses_local_sizes", intel, "kernel_clone_local_size", cloning(shrink_local_arguments)},
     {"clone_loses_svm_offsets", intel, "kernel_clone_with_svm_pointer",
      [] {
        track_svm_allocations();
        cloning(move_pointers_to_start)();
      }},
     {"clone_zeroes_unset_arguments", intel, "kernel_clone_lifetime_unset_argument",
      cloning([](Arguments& arguments) {
        arguments.try_emplace(1, Argument{4, Bytes(4)});
      })},
     {"clone_loses_exec_info", intel, "kernel_clone_with_exec_info",
      [] { require_residency({.clones_declarations = false}); }},
     {"null_kernel_is_a_bad_value", without_loader, "kernel_error_null_clone", refuse_null_kernel_as_value},
     {"svm_argument_index_has_8_bits", pocl7, "kernel_error_clone_index",
      editing_arguments<&Api::clSetKernelArgSVMPointer>([](auto, cl_uint& index, auto) { index &= 0xff; })}}};

}  // namespace
}  // namespace clvet::layer
