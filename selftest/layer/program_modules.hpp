#pragma once

// Reading and bending the SPIR-V modules that a driver is given.

#include <cstdint>
#include <vector>

#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {

enum Opcode : uint16_t {
  op_nop = 0,
  op_ext_inst = 12,
  op_execution_mode = 16,
  op_constant = 43,
  op_variable = 59,
  op_decorate = 71,
  op_u_convert = 113,
  op_s_convert = 114,
  op_select = 169,
  op_control_barrier = 224,
  op_atomic_compare_exchange = 230,
  op_atomic_s_min = 236,
  op_atomic_u_min = 237,
  op_group_async_copy = 259,
  op_group_all = 261,
  op_group_any = 262,
  op_group_i_add = 264,
};

inline constexpr uint32_t max_byte_offset_decoration = 45;

using Operands = std::vector<uint32_t>;

struct Instruction {
  Opcode opcode;
  Operands operands;
};

/// None for bytes that are no SPIR-V.
std::vector<Instruction> instructions_of(const void* bytes, size_t size);
uint32_t minor_version_of(const void* bytes, size_t size);

/// Reading an instruction as `op_nop` drops it.
Plant reading_as(Opcode from, Opcode to);
Plant editing_operands(Opcode of, void (*edit)(Operands& operands));

}  // namespace clvet::layer
