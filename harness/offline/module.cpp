#include "harness/offline/module.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

// The numbers are those of the SPIR-V specification.
constexpr uint32_t magic_number = 0x07230203;
constexpr size_t header_words = 5;
constexpr size_t minor_version_byte = 5;
constexpr size_t major_version_byte = 6;
constexpr uint32_t op_capability = 17;
constexpr uint32_t op_constant = 43;
constexpr uint32_t op_function = 54;
constexpr uint32_t op_decorate = 71;
constexpr uint32_t op_memory_barrier = 225;
constexpr uint32_t invocation_scope = 4;
constexpr uint32_t linkage_attributes = 41;
constexpr uint32_t linkage_import = 1;

struct OptionalCapability {
  uint32_t number;
  std::string_view name;
  /// A device that defines any of these must accept it.
  std::vector<std::string> macros;
};

const std::vector<OptionalCapability> optional_capabilities{
    {9, "Float16", {"cl_khr_fp16"}},
    {10, "Float64", {"__opencl_c_fp64"}},
    {11, "Int64", {"__opencl_c_int64"}},
    {12, "Int64Atomics", {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}},
    {13, "ImageBasic", {"__opencl_c_images"}},
    {14, "ImageReadWrite", {"__opencl_c_read_write_images"}},
    {15, "ImageMipmap", {"cl_khr_mipmap_image"}},
    {17, "Pipes", {"__opencl_c_pipes"}},
    {18, "Groups", {"__opencl_c_subgroups", "__opencl_c_work_group_collective_functions"}},
    {19, "DeviceEnqueue", {"__opencl_c_device_enqueue"}},
    {38, "GenericPointer", {"__opencl_c_generic_address_space"}},
    {58, "SubgroupDispatch", {"__opencl_c_subgroups"}},
    {62, "GroupNonUniformVote", {"cl_khr_subgroup_non_uniform_vote"}},
    {63, "GroupNonUniformArithmetic", {"cl_khr_subgroup_non_uniform_arithmetic"}},
    {64, "GroupNonUniformBallot", {"cl_khr_subgroup_ballot"}},
    {65, "GroupNonUniformShuffle", {"cl_khr_subgroup_shuffle"}},
    {66, "GroupNonUniformShuffleRelative", {"cl_khr_subgroup_shuffle_relative"}},
    {67, "GroupNonUniformClustered", {"cl_khr_subgroup_clustered_reduce"}}};

Version version_of(const std::string& module) {
  return {static_cast<uint8_t>(module[major_version_byte]), static_cast<uint8_t>(module[minor_version_byte])};
}

std::string objection_to_capability(uint32_t number, const Target& target) {
  for (const OptionalCapability& capability : optional_capabilities) {
    const auto is_defined = [&](const std::string& macro) { return target.defines(macro); };
    if (capability.number == number && std::none_of(capability.macros.begin(), capability.macros.end(), is_defined))
      return formatted("it declares the capability {}, which the device need not have", capability.name);
  }
  return {};
}

}  // namespace

std::string objection_to(const std::string& module, const Target& target) {
  std::vector<uint32_t> words(module.size() / sizeof(uint32_t));
  if (words.size() <= header_words || module.size() % sizeof(uint32_t) != 0) return "it is not SPIR-V";
  std::memcpy(words.data(), module.data(), module.size());
  if (words[0] != magic_number) return "it is not SPIR-V";
  if (!target.spir_v_versions.contains(version_of(module)))
    return formatted("it is SPIR-V {}, which the device does not list", version_of(module));

  std::map<uint32_t, std::string> imports;
  std::map<uint32_t, uint32_t> constants;
  for (std::span rest = std::span(words).subspan(header_words); !rest.empty();) {
    const size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size()) return "it is cut short";
    const uint32_t opcode = rest[0] & 0xffff;
    const std::span operands = rest.subspan(1, length - 1);
    rest = rest.subspan(length);
    if (opcode == op_capability && !operands.empty()) {
      if (std::string objection = objection_to_capability(operands[0], target); !objection.empty())
        return objection;
    } else if (opcode == op_decorate && operands.size() > 3 && operands[1] == linkage_attributes &&
               operands.back() == linkage_import) {
      const char* const name = reinterpret_cast<const char*>(&operands[2]);
      imports[operands[0]].assign(name, strnlen(name, (operands.size() - 3) * sizeof(uint32_t)));
    } else if (opcode == op_constant && operands.size() > 2) {
      constants[operands[1]] = operands[2];
    } else if (opcode == op_memory_barrier && !operands.empty() && constants[operands[0]] == invocation_scope) {
      if (!target.has_work_item_scope) return "it has a fence of work-item scope, which the device need not have";
    } else if (opcode == op_function && operands.size() > 1 && imports.contains(operands[1])) {
      // A built-in that the translator does not know stays a call, which no driver has to resolve.
      return formatted("it leaves {} untranslated", imports[operands[1]]);
    }
  }
  return {};
}

void raise_to_listed_version(std::string& module, const Target& target) {
  if (module.size() <= major_version_byte) return;
  const auto listed = target.spir_v_versions.lower_bound(version_of(module));
  if (listed != target.spir_v_versions.end() && *listed <= Version{1, 3})
    module[minor_version_byte] = static_cast<char>(listed->minor);
}

}  // namespace clvet::internal
