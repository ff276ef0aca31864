// Faults of SPIR-V readers and of specialisation constants.

#include <cstring>
#include <set>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/answering.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/program_modules.hpp"

namespace clvet::layer {
namespace {

const Host with_offsets{"intel", "mend_max_byte_offset"};

void refuse_newest_version() {
  INTERCEPT(clCreateProgramWithIL, [](const auto& next, auto context, const void* bytes, size_t size, auto code) {
    return next(context, bytes, minor_version_of(bytes, size) == 4 ? 0 : size, code);
  });
}

void reject_macros_for_modules() {
  answering<&Api::clBuildProgram>(
      CL_INVALID_BUILD_OPTIONS, [](cl_program program, auto, auto, const char* options, auto...) {
        return source_of(program).empty() && options != nullptr && contains(options, "-D");
      })();
}

void report_source_as_il() {
  editing_arguments<&Api::clGetProgramInfo>([](cl_program program, cl_program_info& query, auto...) {
    if (query == CL_PROGRAM_IL && !source_of(program).empty()) query = CL_PROGRAM_SOURCE;
  })();
}

/// `edit` gets the id, and the value as a number of the given size.
Plant editing_constants(void (*edit)(cl_uint& id, uint64_t& value, size_t size)) {
  return [=] {
    INTERCEPT(clSetProgramSpecializationConstant,
              [=](const auto& next, auto program, cl_uint id, size_t size, const void* bytes) {
                uint64_t value = 0;
                std::memcpy(&value, bytes, size);
                edit(id, value, size);
                return next(program, id, size, &value);
              });
  };
}

void keep_first_constant() {
  static std::set<std::pair<cl_program, cl_uint>> known;
  editing_arguments<&Api::clReleaseProgram>([](auto) { known.clear(); })();
  answering<&Api::clSetProgramSpecializationConstant>(
      CL_SUCCESS, [](cl_program program, cl_uint id, auto...) { return !known.emplace(program, id).second; })();
}

void read_constants_at_build() {
  static std::vector<std::function<void()>> pending;
  INTERCEPT(clSetProgramSpecializationConstant, [](const auto& next, auto... args) {
    pending.emplace_back([=] { next(args...); });
    return CL_SUCCESS;
  });
  editing_arguments<&Api::clBuildProgram>([](auto...) {
    for (const auto& set : std::exchange(pending, {})) set();
  })();
}

const Faults faults{
    "programs",
    {{"newest_listed_spirv_is_refused", intel, "spirv_version_1_4_built", refuse_newest_version},
     {"module_refuses_macros", intel, "spirv_program_ignores_macros", reject_macros_for_modules},
     {"il_query_gives_the_source", intel, "spirv_get_program_il_of_source", report_source_as_il},
     {"spirv_ctz_is_clz", intel, "spirv_runs_extended_instruction",
      editing_operands(op_ext_inst, [](Operands& operands) { --operands[3]; })},
     {"spirv_local_size_is_a_hint", intel, "spirv_local_size_literal",
      editing_operands(op_execution_mode, [](Operands& operands) { ++operands[1]; })},
     {"spirv_sign_extension_is_unsigned", intel, "spirv_computes_with_int8",
      reading_as(op_s_convert, op_u_convert)},
     {"spirv_inclusive_scan_is_exclusive", intel, "spirv_computes_with_groups_work_group",
      editing_operands(op_group_i_add, [](Operands& operands) { operands[3] *= 2; })},
     {"spirv_select_is_swapped", intel, "spirv_computes_with_generic_pointer spirv_device_enqueue_event",
      editing_operands(op_select, [](Operands& operands) { std::swap(operands[3], operands[4]); })},
     {"spirv_packets_lose_bytes", intel, "spirv_uses_pipes",
      editing_operands(op_constant, [](Operands& operands) { operands[2] = operands[2] == 4 ? 2 : operands[2]; })},

     {"constant_ids_have_16_bits", intel, "spirv_spec_constant_uint",
      editing_constants([](cl_uint& id, uint64_t&, size_t) { id &= 0xffff; })},
     {"constants_have_32_bits", intel, "spirv_spec_constant_ulong",
      editing_constants([](cl_uint&, uint64_t& value, size_t) { value &= 0xffffffff; })},
     {"boolean_is_its_lowest_bit", intel, "spirv_spec_boolean",
      editing_constants([](cl_uint&, uint64_t& value, size_t size) { value = size == 1 ? value & 1 : value; })},
     {"first_constant_value_wins", intel, "spirv_spec_value_last_wins", keep_first_constant},
     {"constants_are_read_at_the_build", intel, "spirv_spec_value_last_wins spirv_spec_in_operation",
      read_constants_at_build},
     {"junk_module_is_a_bad_binary", intel, "spirv_error_module",
      recoding<&Api::clCreateProgramWithIL>(CL_INVALID_VALUE, CL_INVALID_BINARY)},
     {"unknown_constant_is_ignored", intel, "spirv_error_constant_unknown_id",
      recoding<&Api::clSetProgramSpecializationConstant>(CL_INVALID_SPEC_ID, CL_SUCCESS)},
     {"max_byte_offset_is_not_read", with_offsets, "spirv_error_max_byte_offset",
      editing_operands(op_decorate, [](Operands& operands) {
        if (operands[1] == max_byte_offset_decoration) operands[2] = ~0U;
      })}}};

}  // namespace
}  // namespace clvet::layer
