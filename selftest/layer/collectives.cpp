// Supplies and mends what the tests of collectives need and no driver at hand gets right.

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {
namespace {

/// Each work-item in turn broadcasts its value. A half travels as a float, since one compiler cannot broadcast it.
constexpr const char* fold_function = R"(
__attribute__((overloadable)) TYPE layer_NAME(TYPE value, size_t end) {
  const size_t width = get_local_size(0), height = get_local_size(1);
  TYPE a = LAYER_IDENTITY(IDENTITY);
  for (size_t i = 0; i < LAYER_ITEMS; ++i) {
    const TYPE b = work_group_broadcast((CARRIER)value, i % width, i / width % height, i / width / height);
    a = i < end ? (TYPE)(RESULT) : a;
  }
  return a;
}
)";

constexpr const char* fold_macros = R"(
#define work_group_reduce_NAME(x) layer_NAME(x, LAYER_ITEMS)
#define work_group_scan_inclusive_NAME(x) layer_NAME(x, get_local_linear_id() + 1)
#define work_group_scan_exclusive_NAME(x) layer_NAME(x, get_local_linear_id())
)";

void supply_uniform_arithmetic(const std::string& /*argument*/) {
  std::string prelude = std::string(type_test) + R"(
#ifndef LAYER_IDENTITY
#define LAYER_IDENTITY(identity) (identity)
#endif
#define LAYER_ITEMS (get_local_size(0) * get_local_size(1) * get_local_size(2))
)";
  const auto add = [&](const char* name, const char* identity, const char* result,
                       const std::vector<std::string>& types) {
    std::string text;
    for (const std::string& type : types)
      text += replaced(replaced(fold_function, "TYPE", type), "CARRIER", type == "half" ? "float" : type);
    text = replaced(replaced(text, "(IDENTITY)", '(' + std::string(identity) + ')'), "RESULT", result);
    prelude += replaced(text + fold_macros, "NAME", name);
  };
  const std::vector<std::string> integers{"int", "uint", "long", "ulong"};
  add("mul", "1", "a * b", {"int", "uint", "long", "ulong", "half", "float", "double"});
  add("and", "-1", "a & b", integers);
  add("or", "0", "a | b", integers);
  add("xor", "0", "a ^ b", integers);
  add("logical_and", "1", "a && b", {"int"});
  add("logical_or", "0", "a || b", {"int"});
  add("logical_xor", "0", "!a != !b", {"int"});
  add_prelude(prelude);
  edit_device_answer(CL_DEVICE_EXTENSIONS, [](const Bytes& listed) {
    return bytes_of(std::string(listed.data()) + " cl_khr_work_group_uniform_arithmetic");
  });
}

const Behaviour arithmetic{"supply_uniform_arithmetic", supply_uniform_arithmetic};

/// A driver that runs sub-groups in order keeps this promise as long as later ones wait for earlier ones.
const Behaviour progress{"claim_sub_group_progress", [](const std::string&) {
                           set_device_answer<cl_bool>(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_TRUE);
                         }};

const Behaviour predicates{"mend_predicates", [](const std::string&) {
                             add_prelude(R"(
#define work_group_all(x) work_group_all((x) != 0)
#define sub_group_non_uniform_reduce_logical_xor(x) sub_group_non_uniform_reduce_xor((x) != 0)
#define sub_group_non_uniform_scan_inclusive_logical_xor(x) sub_group_non_uniform_scan_inclusive_xor((x) != 0)
#define sub_group_non_uniform_scan_exclusive_logical_xor(x) sub_group_non_uniform_scan_exclusive_xor((x) != 0))");
                           }};

void check_query_arguments(const std::string& /*argument*/) {
  INTERCEPT(
      clGetKernelSubGroupInfo, [](const auto& next, auto kernel, auto device, cl_uint query, size_t input_bytes,
                                  const void* input, size_t room, void* value, size_t* size) {
        const bool takes_input = query != CL_KERNEL_MAX_NUM_SUB_GROUPS && query != CL_KERNEL_COMPILE_NUM_SUB_GROUPS;
        if ((takes_input && (input == nullptr || input_bytes == 0 || input_bytes % sizeof(size_t) != 0)) ||
            (value != nullptr && room < sizeof(size_t)))
          return CL_INVALID_VALUE;
        return next(kernel, device, query, input_bytes, input, room, value, size);
      });
}

const Behaviour query_arguments{"mend_sub_group_query_arguments", check_query_arguments};

const Behaviour count_limit{
    "mend_sub_group_count_limit", [](const std::string&) {
      constexpr cl_uint most = 1 << 16;
      set_device_answer(CL_DEVICE_MAX_NUM_SUB_GROUPS, most);
      INTERCEPT(clGetKernelSubGroupInfo, [](const auto& next, auto kernel, auto device, cl_uint query,
                                            size_t input_bytes, const void* input, auto... answer) {
        return query == CL_KERNEL_MAX_NUM_SUB_GROUPS ? give(bytes_of(size_t{most}), answer...)
                                                     : next(kernel, device, query, input_bytes, input, answer...);
      });
    }};

/// The operand of the module's SubgroupsPerWorkgroup execution mode, or 0.
size_t demand_in(const uint32_t* words, size_t count) {
  constexpr size_t header_words = 5;
  constexpr uint32_t execution_mode = 4 << 16 | 16;
  constexpr uint32_t sub_groups_per_work_group = 36;
  for (size_t i = header_words; i + 3 < count; i += std::max(1U, words[i] >> 16)) {
    if (words[i] == execution_mode && words[i + 2] == sub_groups_per_work_group) return words[i + 3];
  }
  return 0;
}

size_t demand_of(cl_kernel kernel) {
  const auto program = answer_of<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  size_t bytes = 0;
  driver().clGetProgramInfo(program, CL_PROGRAM_IL, 0, nullptr, &bytes);
  std::vector<uint32_t> words(bytes / sizeof(uint32_t) + 1);
  if (bytes != 0) driver().clGetProgramInfo(program, CL_PROGRAM_IL, bytes, words.data(), nullptr);
  return demand_in(words.data(), words.size());
}

void honour_demanded_count(const std::string& /*argument*/) {
  INTERCEPT(clGetKernelSubGroupInfo, [](const auto& next, auto kernel, auto device, cl_uint query,
                                        size_t input_bytes, const void* input, auto... answer) {
    return query == CL_KERNEL_COMPILE_NUM_SUB_GROUPS ? give(bytes_of(demand_of(kernel)), answer...)
                                                     : next(kernel, device, query, input_bytes, input, answer...);
  });
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, auto queue, cl_kernel kernel, cl_uint dimensions,
                                       auto offset, auto global, const size_t* local, auto... rest) {
    const size_t demand = local == nullptr ? 0 : demand_of(kernel);
    size_t count = 0;
    if (demand != 0) {
      driver().clGetKernelSubGroupInfo(kernel, nullptr, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                       dimensions * sizeof(size_t), local, sizeof count, &count, nullptr);
    }
    return count != demand ? CL_INVALID_WORK_GROUP_SIZE
                           : next(queue, kernel, dimensions, offset, global, local, rest...);
  });
}

const Behaviour demanded_count{"mend_demanded_sub_group_count", honour_demanded_count};

}  // namespace
}  // namespace clvet::layer
