// Faults on one path into a compiler, which kernels built from source never meet.

#include <cstring>
#include <span>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

const Host by_spir_v{.driver = "intel", .route = "spir-v"};
const Host by_link{.driver = "intel", .route = "link"};
const Host by_binary{.driver = "intel", .route = "binary"};

enum Opcode : uint32_t {
  op_variable = 59,
  op_control_barrier = 224,
  op_atomic_compare_exchange = 230,
  op_atomic_s_min = 236,
  op_atomic_u_min = 237,
  op_group_async_copy = 259,
  op_group_all = 261,
  op_group_any = 262,
  op_group_i_add = 264,
};

using Operands = std::vector<uint32_t>;

/// `edit` gets each instruction of every module. It drops one by setting its opcode to 0.
Plant editing_modules(const std::function<void(uint32_t& opcode, Operands& operands)>& edit) {
  return editing_arguments<&Api::clCreateProgramWithIL>([edit](auto, const void*& module, size_t& size, auto) {
    constexpr size_t header_words = 5;
    std::vector<uint32_t> words(size / sizeof(uint32_t));
    if (module == nullptr || words.size() <= header_words) return;
    std::memcpy(words.data(), module, words.size() * sizeof(uint32_t));
    thread_local std::vector<uint32_t> edited;
    edited.assign(words.begin(), words.begin() + header_words);
    for (std::span rest = std::span(words).subspan(header_words); !rest.empty();) {
      const std::span instruction = rest.first(std::clamp<size_t>(rest[0] >> 16, 1, rest.size()));
      rest = rest.subspan(instruction.size());
      uint32_t opcode = instruction[0] & 0xffff;
      Operands operands(instruction.begin() + 1, instruction.end());
      edit(opcode, operands);
      if (opcode == 0) continue;
      edited.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | opcode);
      edited.insert(edited.end(), operands.begin(), operands.end());
    }
    module = edited.data();
    size = edited.size() * sizeof(uint32_t);
  });
}

Plant reading_as(Opcode from, uint32_t to) {
  return editing_modules([=](uint32_t& opcode, Operands&) { opcode = opcode == from ? to : opcode; });
}

Plant editing_operands(Opcode of, void (*edit)(Operands& operands)) {
  return editing_modules([=](uint32_t& opcode, Operands& operands) {
    if (opcode == of) edit(operands);
  });
}

void drop_initialiser(Operands& variable) {
  constexpr uint32_t cross_workgroup = 5;
  if (variable[2] == cross_workgroup) variable.resize(3);
}

void make_exclusive_scan_inclusive(Operands& sum) { sum[3] = std::min(sum[3], 1U); }
void swap_value_and_comparator(Operands& exchange) { std::swap(exchange[6], exchange[7]); }
/// The count of elements becomes the stride, which is smaller.
void copy_stride_as_count(Operands& copy) { copy[5] = copy[6]; }

void ignore_uniform_option_when_compiling() {
  INTERCEPT(clCompileProgram, [](const auto& next, auto program, auto count, auto devices, const char* options,
                                 auto... rest) {
    const std::string kept = replaced(options == nullptr ? "" : options, "-cl-uniform-work-group-size", "");
    return next(program, count, devices, kept.c_str(), rest...);
  });
}

void cut_binaries_short() {
  editing_arguments<&Api::clCreateProgramWithBinary>([](auto, auto, auto, const size_t*& sizes, auto...) {
    static constexpr size_t too_short = 4;
    sizes = &too_short;
  })();
}

const Faults faults{"routes",
                    {{"spirv_barrier_is_dropped", by_spir_v, "barrier", reading_as(op_control_barrier, 0)},
                     {"spirv_signed_minimum_is_unsigned", by_spir_v, "atomic_fetch_min",
                      reading_as(op_atomic_s_min, op_atomic_u_min)},
                     {"spirv_all_is_any", by_spir_v, "work_group_all", reading_as(op_group_all, op_group_any)},
                     {"spirv_initialiser_is_dropped", by_spir_v, "globals_initialised",
                      editing_operands(op_variable, drop_initialiser)},
                     {"spirv_exclusive_scan_is_inclusive", by_spir_v, "work_group_scan_exclusive_add",
                      editing_operands(op_group_i_add, make_exclusive_scan_inclusive)},
                     {"spirv_compare_exchange_swaps_operands", by_spir_v, "atomic_compare_exchange_strong",
                      editing_operands(op_atomic_compare_exchange, swap_value_and_comparator)},
                     {"spirv_copy_takes_stride_for_count", by_spir_v, "async_copy_global_to_local",
                      editing_operands(op_group_async_copy, copy_stride_as_count)},
                     {"compile_ignores_uniform_option", by_link, "ndrange_uniform_required_by_option",
                      ignore_uniform_option_when_compiling},
                     {"own_binary_is_refused", by_binary, "prefetch", cut_binaries_short}}};

}  // namespace
}  // namespace clvet::layer
