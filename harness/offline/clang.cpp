#include "harness/offline/clang.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

/// For SPIR-V 1.4, llvm-spirv 15 leaves variables out of a kernel's interface. Nothing in OpenCL C needs it.
constexpr Version newest_asked_for{1, 3};

/// The SPIR-V extensions that a device with an OpenCL extension must accept.
const std::vector<std::pair<std::string, std::string>> spir_v_extensions{
    {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
    {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
    {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
    {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
    {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
    {"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions"}};

/// Clang has the sub-group functions only under the extension's name.
std::set<std::string> macros_for_clang(const Target& target) {
  std::set<std::string> macros = target.macros;
  if (target.device.has(Feature::sub_groups)) macros.emplace("cl_khr_subgroups");
  return macros;
}

}  // namespace

std::string clang_prelude(const Target& target, const std::string& source) {
  static const Regex no_name(R"(\W+)");
  const std::vector<std::string> words = split(no_name.with_matches_as(source, " "), ' ');
  const std::set<std::string> macros = macros_for_clang(target);
  std::string prelude;
  for (const std::string& word : std::set(words.begin(), words.end())) {
    const bool is_optional = word.starts_with("cl_khr_") || word.starts_with("cl_ext_") ||
                             word.starts_with("cl_intel_") || word.starts_with("__opencl_c_");
    if (is_optional && !macros.contains(word)) prelude += formatted("#undef {}\n", word);
  }
  for (const std::string& macro : macros) {
    if (macro.starts_with("cl") || macro.starts_with("__opencl_c_"))
      prelude += formatted("#ifndef {0}\n#define {0} 1\n#endif\n", macro);
  }
  const Device& device = target.device;
  prelude += formatted("#define __OPENCL_VERSION__ {}{}0\n", device.version.major, device.version.minor);
  prelude += device.has(Feature::images) ? "#define __IMAGE_SUPPORT__ 1\n" : "#undef __IMAGE_SUPPORT__\n";
  if (device.embedded_profile) prelude += "#define __EMBEDDED_PROFILE__ 1\n";
  return prelude + "#line 1 \"kernel.cl\"\n";
}

std::vector<std::string> clang_arguments(const Target& target) {
  // Unoptimised, since llvm-spirv cannot translate all that LLVM's optimiser makes, and optimising is the driver's
  // work.
  return {"-c",         "-x",
          "cl",         target.address_bits == 32 ? "--target=spir" : "--target=spir64",
          "-O0",        "-w",
          "-emit-llvm", "-fno-crash-diagnostics",
          "-Xclang",    "-cl-ext=-all,+" + join(macros_for_clang(target), ",+")};
}

std::string clang_options(const std::string& options) {
  // Most versions of clang do not know 3.1, which only makes optional features of 3.0 mandatory.
  static const Regex language_3_1(R"(-cl-std=CL3\.1\b)");
  // Clang refuses the first, and for the second it would add instructions that a device need not accept.
  static const Regex for_the_driver(R"((?-i)(?<!\S)(-cl-no-subgroup-ifp|-g)(?!\S))");
  return for_the_driver.without_matches(language_3_1.with_matches_as(options, "-cl-std=CL3.0"));
}

std::vector<std::string> llvm_spirv_arguments(const Target& target) {
  const Version newest = target.spir_v_versions.empty() ? Version{} : *target.spir_v_versions.rbegin();
  std::vector<std::string> arguments{formatted("--spirv-max-version={}", std::min(newest, newest_asked_for))};
  std::vector<std::string> allowed{"-all"};
  for (const auto& [extension, of_spir_v] : spir_v_extensions) {
    if (target.defines(extension)) allowed.push_back('+' + of_spir_v);
  }
  arguments.push_back("--spirv-ext=" + join(allowed, ","));
  return arguments;
}

}  // namespace clvet::internal
