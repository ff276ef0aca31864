#include "test_programs/module.hpp"

#include "test_programs/assembler.hpp"

namespace clvet::programs {
namespace {

std::vector<Module>& modules() {
  static std::vector<Module> all;
  return all;
}

std::string prelude(unsigned address_bits) {
  std::string assembly = formatted(R"(
    OpCapability Addresses
    OpCapability Kernel
    {1}
    OpMemoryModel Physical{0} OpenCL
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %size_t = OpTypeInt {0} 0
    %size3 = OpTypeVector %size_t 3
    %input_size3 = OpTypePointer Input %size3
    %words = OpTypePointer CrossWorkgroup %uint
    %global_ids = OpVariable %input_size3 Input
    OpDecorate %global_ids BuiltIn GlobalInvocationId
    OpDecorate %global_ids Constant
    )",
                                   address_bits, address_bits == 64 ? "OpCapability Int64" : "");
  for (int value = 0; value < 8; ++value) assembly += formatted("%uint_{0} = OpConstant %uint {0}\n", value);
  return assembly;
}

bool is_listed(const Device& device, Version version) {
  return (' ' + device.intermediate_languages + ' ').find(formatted(" SPIR-V_{} ", version)) != std::string::npos;
}

Version first_listed(const Device& device, Version since) {
  constexpr Version newest{1, 6};
  for (Version version = since; version <= newest; ++version.minor) {
    if (is_listed(device, version)) return version;
  }
  Fixture::skip(formatted("needs SPIR-V {} or later", since));
}

}  // namespace

Words Module::assembled(Version version, unsigned address_bits) const {
  return assemble(prelude(address_bits) + assembly, version);
}

Module declare_module(const std::string& assembly, Version since) {
  return modules().emplace_back(Module{assembly, since});
}

const std::vector<Module>& declared_modules() { return modules(); }

std::string mapping_kernel(const std::string& body, const std::string& variables) {
  return formatted(R"(
    OpEntryPoint Kernel %run "run"
    %mapping = OpTypeFunction %void %words %words
    %run = OpFunction %void None %mapping
    %in = OpFunctionParameter %words
    %out = OpFunctionParameter %words
    %entry = OpLabel
    {}
    %ids = OpLoad %size3 %global_ids
    %id = OpCompositeExtract %size_t %ids 0
    %source = OpInBoundsPtrAccessChain %words %in %id
    %target = OpInBoundsPtrAccessChain %words %out %id
    %x = OpLoad %uint %source
    {}
    OpStore %target %result
    OpReturn
    OpFunctionEnd
    )",
                   variables, body);
}

Binary bytes_of(Fixture& fx, const Module& module, std::optional<Version> version, size_t misalignment) {
  if (version && !is_listed(fx.device(), *version)) Fixture::skip(formatted("needs SPIR-V {}", *version));
  const HostArray words = module.assembled(version ? *version : first_listed(fx.device(), module.since),
                                           fx.device_info<cl_uint>(NAMED(CL_DEVICE_ADDRESS_BITS)).value);
  HostArray bytes(type_named("uchar"), misalignment);
  bytes.append(words.as(bytes.type()));
  const HostView view = fx.staged(bytes).slice(misalignment, words.bytes().size());
  return {view.address, view.bytes()};
}

Program from_module(const Workbench& bench, const Binary& bytes) {
  return bench.calls().create(api::clCreateProgramWithIL, bench.context(), bytes.bytes, bytes.size);
}

Text module_options(const Workbench& bench, const std::string& more) {
  std::vector<std::string> options = split(bench.build_options() + ' ' + more, ' ');
  std::erase_if(options, [](const std::string& option) { return option.starts_with("-cl-std="); });
  return text(bench, trimmed(join(options, " ")));
}

Program built_module(Fixture& fx, const Program& program) {
  return succeeded(fx, try_build(fx, program, module_options(fx)));
}

void expect_module(Fixture& fx, const Program& program, const HostArray& bytes) {
  fx.expect_value("the size of CL_PROGRAM_IL",
                  fx.calls().query_size(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_IL)), bytes.size());
  const HostView answer = fx.landing(bytes.type(), bytes.size());
  fx.calls().call(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_IL), answer.bytes(), answer.address, nullptr);
  fx.expect_equal("CL_PROGRAM_IL", answer, bytes);
}

ReturnCode try_specialise(const Workbench& bench, const Program& program, uint32_t id, uint64_t bits, size_t size) {
  const Binary value{bench.calls().host_memory(sizeof bits, {reinterpret_cast<const uint8_t*>(&bits), sizeof bits}),
                     sizeof bits};
  ReturnCode code = bench.calls().attempt(api::clSetProgramSpecializationConstant, program, id, size, value.bytes);
  overwrite(bench, value);
  return code;
}

}  // namespace clvet::programs
