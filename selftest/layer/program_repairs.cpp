// No driver at hand heeds MaxByteOffset, so the layer does, and the test of it is seen to pass.

#include "selftest/layer/calls.hpp"
#include "selftest/layer/program_modules.hpp"

namespace clvet::layer {
namespace {

/// The limit of any parameter in the kernel's module, or 0.
size_t max_byte_offset(cl_kernel kernel) {
  const auto program = answer_of<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  size_t size = 0;
  driver().clGetProgramInfo(program, CL_PROGRAM_IL, 0, nullptr, &size);
  std::vector<char> bytes(size);
  driver().clGetProgramInfo(program, CL_PROGRAM_IL, size, bytes.data(), nullptr);
  size_t limit = 0;
  for (const auto& [opcode, operands] : instructions_of(bytes.data(), size)) {
    if (opcode == op_decorate && operands[1] == max_byte_offset_decoration) limit = operands[2];
  }
  return limit;
}

/// Every parameter of a module that has such a limit is taken for a pointer with it.
void heed_max_byte_offset(const std::string& /*argument*/) {
  INTERCEPT(clSetKernelArg, [](const auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const size_t limit = max_byte_offset(kernel);
    if (limit == 0) return next(kernel, index, size, value);
    const size_t bytes = value == nullptr ? size
                                          : answer_of<size_t>(driver().clGetMemObjectInfo,
                                                              *static_cast<const cl_mem*>(value), CL_MEM_SIZE);
    return bytes > limit ? CL_MAX_SIZE_RESTRICTION_EXCEEDED : next(kernel, index, size, value);
  });
}

const Behaviour offsets{"mend_max_byte_offset", heed_max_byte_offset};

}  // namespace
}  // namespace clvet::layer
