// Programs from SPIR-V: each version, each way to an executable, and the module that a program gives back.

#include <bit>

#include "test_programs/module.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

TestInfo spirv_test(const std::string& name, const std::string& summary, Tier tier = quick) {
  return {.name = name, .summary = summary, .rules = {"program.il"}, .needs = {spirv}, .tier = tier};
}

const Module tripling = declare_module(mapping_kernel("%result = OpIMul %uint %x %uint_3"));
const Module quintupling = declare_module(mapping_kernel("%result = OpIMul %uint %x %uint_5"));

/// From SPIR-V 1.4 on, its entry point lists the table too.
const Module looking_up = declare_module(mapping_kernel(R"(
    %pair = OpTypeArray %uint %uint_2
    %constant_pair = OpTypePointer UniformConstant %pair
    %constant_uint = OpTypePointer UniformConstant %uint
    %factors = OpConstantComposite %pair %uint_3 %uint_7
    %table = OpVariable %constant_pair UniformConstant %factors
    OpDecorate %table Constant
    %index = OpBitwiseAnd %uint %x %uint_1
    %entry_of_table = OpInBoundsPtrAccessChain %constant_uint %table %uint_0 %index
    %factor = OpLoad %uint %entry_of_table
    %result = OpIMul %uint %x %factor)"));

uint32_t looked_up(const Words& in, size_t id) { return in[id] * (in[id] % 2 == 0 ? 3 : 7); }

Axis<Version> versions() {
  std::vector<Choice<Version>> list;
  for (int minor = 0; minor <= 6; ++minor) list.push_back({formatted("1_{}", minor), {1, minor}});
  return separate_concerns(choices(list));
}

Program compiled_module(Fixture& fx, const Program& program) {
  return succeeded(fx, try_compile(fx, program, module_options(fx)));
}

Program compiled_module(Fixture& fx, const Module& module) { return compiled_module(fx, from_module(fx, module)); }

void load_version(Fixture& fx, Version version, bool is_linked) {
  const Program program = from_module(fx, bytes_of(fx, looking_up, version));
  expect_output(fx, is_linked ? linked(fx, {compiled_module(fx, program)}) : built_module(fx, program), looked_up);
}

const Test each_version{spirv_test("spirv_version", "A module of each listed version builds or links, and runs."),
                        versions() * choices<bool>({{"built", false}, {"linked", true, {linker}, standard}}),
                        no_kernel, load_version};

const ModelledModule loop{declare_module(mapping_kernel(R"(
    %trips = OpBitwiseAnd %uint %x %uint_7
    OpBranch %head
    %head = OpLabel
    %done = OpPhi %uint %uint_0 %entry %more_done %step
    %result = OpPhi %uint %x %entry %product %step
    %goes_on = OpULessThan %bool %done %trips
    OpLoopMerge %after %step Unroll
    OpBranchConditional %goes_on %step %after
    %step = OpLabel
    %product = OpIMul %uint %result %uint_3
    %more_done = OpIAdd %uint %done %uint_1
    OpBranch %head
    %after = OpLabel)")),
                          [](const Words& in, size_t id) {
                            uint32_t product = in[id];
                            for (uint32_t trip = 0; trip < in[id] % 8; ++trip) product *= 3;
                            return product;
                          }};

/// Two cases share a block, and one goes straight to the end.
const ModelledModule selection{declare_module(mapping_kernel(R"(
    %key = OpBitwiseAnd %uint %x %uint_3
    OpSwitch %key %other 0 %after 1 %odd 3 %odd
    %odd = OpLabel
    OpBranch %after
    %other = OpLabel
    OpBranch %after
    %after = OpLabel
    %result = OpPhi %uint %x %entry %uint_5 %odd %uint_7 %other)")),
                               [](const Words& in, size_t id) {
                                 return Words{in[id], 5, 7, 5}[in[id] % 4];
                               }};

/// The barrier's semantics are AcquireRelease, which a module may use from OpenCL 2.0, and WorkgroupMemory, and
/// scope 2 is the work-group.
const ModelledModule exchange{declare_module(mapping_kernel(formatted(R"(
    %length = OpConstant %uint {}
    %semantics = OpConstant %uint 0x108
    %size_1 = OpConstant %size_t 1
    %array = OpTypeArray %uint %length
    %local_array = OpTypePointer Workgroup %array
    %local_uint = OpTypePointer Workgroup %uint
    %tile = OpVariable %local_array Workgroup
    %global_sizes = OpVariable %input_size3 Input
    OpDecorate %global_sizes BuiltIn GlobalSize
    %own = OpInBoundsPtrAccessChain %local_uint %tile %uint_0 %id
    OpStore %own %x
    OpControlBarrier %uint_2 %uint_2 %semantics
    %sizes = OpLoad %size3 %global_sizes
    %size = OpCompositeExtract %size_t %sizes 0
    %last = OpISub %size_t %size %size_1
    %mirror = OpISub %size_t %last %id
    %other = OpInBoundsPtrAccessChain %local_uint %tile %uint_0 %mirror
    %result = OpLoad %uint %other)",
                                                                      largest_group))),
                              mirrored};

const ModelledModule extended_instruction{declare_module(mapping_kernel(R"(
    %opencl = OpExtInstImport "OpenCL.std"
    %few_bits = OpBitwiseAnd %uint %x %uint_6
    %result = OpExtInst %uint %opencl ctz %few_bits)")),
                                          [](const Words& in, size_t id) { return std::countr_zero(in[id] & 6); }};

const ModelledModule processed{declare_module(mapping_kernel(R"(
    OpModuleProcessed "clvet"
    %result = OpIMul %uint %x %uint_3)"),
                                              {1, 1}),
                               times(3)};

const ModelledModule no_wrap{declare_module(mapping_kernel(R"(
    %small = OpShiftRightLogical %uint %x %uint_2
    %result = OpIMul %uint %small %uint_3
    OpDecorate %result NoUnsignedWrap)"),
                                            {1, 4}),
                             [](const Words& in, size_t id) { return in[id] / 4 * 3; }};

const ModelledModule pointer_equality{declare_module(mapping_kernel(R"(
    %is_first = OpPtrEqual %bool %source %in
    %result = OpSelect %uint %is_first %uint_7 %x)"),
                                                     {1, 4}),
                                      [](const Words& in, size_t id) { return id == 0 ? 7 : in[id]; }};

const ModelledModule pointer_difference{declare_module(mapping_kernel(R"(
    %elements = OpPtrDiff %size_t %source %in
    %is_id = OpIEqual %bool %elements %id
    %result = OpSelect %uint %is_id %x %uint_0)"),
                                                       {1, 4}),
                                        times(1)};

/// The result may be narrower than a pointer.
const ModelledModule narrow_difference{declare_module(mapping_kernel(R"(
    %elements = OpPtrDiff %uint %in %source
    %result = OpIAdd %uint %x %elements)"),
                                                      {1, 4}),
                                       [](const Words& in, size_t id) { return in[id] - id; }};

const Axis<ModelledModule> constructs =
    separate_concerns(choices<ModelledModule>({{"loop", loop, {}, standard},
                                               {"switch", selection, {}, standard},
                                               {"barrier", exchange, {Feature::opencl_2_0}, standard},
                                               {"extended_instruction", extended_instruction},
                                               {"module_processed", processed, {}, standard},
                                               {"no_wrap", no_wrap, {}, standard},
                                               {"pointer_equality", pointer_equality, {}, standard},
                                               {"pointer_difference", pointer_difference, {}, standard},
                                               {"narrow_pointer_difference", narrow_difference, {}, standard}}));

const Test instructions{
    spirv_test("spirv_runs", "Control flow, local memory, and instructions of the later versions work."),
    constructs + only(constructs, {"loop", "barrier"}) * unoptimised(), no_kernel, run_module};

void expect_required_size(Fixture& fx, const Module& module) {
  const Kernel kernel = kernel_of(fx, built_module(fx, module));
  const Traced<uint8_t*> answer = fx.calls().host_memory(3 * sizeof(size_t));
  fx.calls().call(api::clGetKernelWorkGroupInfo, kernel, fx.device_id(), NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
                  3 * sizeof(size_t), answer, nullptr);
  fx.expect_value("the required work-group size",
                  Traced(*reinterpret_cast<size_t*>(answer.value), "*(size_t*)" + answer.text), 1);
  expect_output(fx, fx, kernel, times(3), {1});
}

const Test required_sizes{
    spirv_test("spirv_local_size", "An entry point's execution mode gives its required work-group size.", standard),
    separate_concerns(choices<Module>(
        {{"literal", declare_module(tripling.assembly + "OpExecutionMode %run LocalSize 1 1 1")},
         {"id", declare_module(tripling.assembly + "OpExecutionModeId %run LocalSizeId %uint_1 %uint_1 %uint_1",
                               {1, 2})}})),
    no_kernel, expect_required_size};

void ignore_macros(Fixture& fx) {
  const Text options = module_options(fx, "-D run=renamed -D uint=float -I no_such_folder");
  expect_output(fx, succeeded(fx, try_build(fx, from_module(fx, tripling), options)), times(3));
}

void ignore_language(Fixture& fx) {
  expect_output(fx, succeeded(fx, try_build(fx, from_module(fx, tripling), options_with(fx))), times(3));
}

void ignore_headers(Fixture& fx) {
  const BuildAttempt attempt = try_compile(fx, from_module(fx, tripling), module_options(fx, "-D run=renamed"),
                                           {{"broken.h", "#error This header must be ignored.\n"}});
  expect_output(fx, linked(fx, {succeeded(fx, attempt)}), times(3));
}

void copy_bytes(Fixture& fx) {
  const Binary bytes = bytes_of(fx, tripling);
  const Program program = from_module(fx, bytes);
  overwrite(fx, bytes);
  expect_output(fx, built_module(fx, program), times(3));
}

void load_unaligned(Fixture& fx) {
  expect_output(fx, built_module(fx, from_module(fx, bytes_of(fx, tripling, {}, 1))), times(3));
}

/// The two differ in one word, which a cache has to see.
void load_twins(Fixture& fx) {
  const Program first = built_module(fx, tripling);
  expect_output(fx, built_module(fx, quintupling), times(5));
  expect_output(fx, first, times(3));
}

void build_twice(Fixture& fx) { expect_output(fx, built_module(fx, built_module(fx, tripling)), times(3)); }

void reload_binary(Fixture& fx) {
  expect_output(fx, succeeded(fx, try_build(fx, reloaded(fx, built_module(fx, looking_up)), nullptr)), looked_up);
}

const Test programs{
    spirv_test("spirv_program", "A program from a module is its own copy, and has no preprocessor."),
    checks({{"ignores_macros", ignore_macros},
            {"ignores_language", ignore_language, {}, standard},
            {"ignores_headers", ignore_headers, {linker, Feature::compiler}, standard},
            {"copies_module", copy_bytes},
            {"unaligned", load_unaligned, {}, standard},
            {"twins", load_twins, {}, standard},
            {"built_twice", build_twice, {}, standard},
            {"from_binary", reload_binary, {}, standard}}),
    no_kernel, run_check};

std::string scaling_function(const std::string& linkage, const std::string& body) {
  return formatted(R"(
    OpCapability Linkage
    OpDecorate %scale LinkageAttributes "scale" {}
    %scaling = OpTypeFunction %uint %uint
    %scale = OpFunction %uint None %scaling
    %value = OpFunctionParameter %uint
    {}
    OpFunctionEnd)",
                   linkage, body);
}

std::string factor_variable(const std::string& linkage, const std::string& initialiser) {
  return formatted(R"(
    OpCapability Linkage
    OpDecorate %factor LinkageAttributes "factor" {}
    OpDecorate %factor Constant
    %constant_uint = OpTypePointer UniformConstant %uint
    %factor = OpVariable %constant_uint UniformConstant {})",
                   linkage, initialiser);
}

/// The kernel of the first multiplies by 7, with the help of the second.
using ModulePair = std::pair<Module, Module>;

const Axis<ModulePair> pairs = separate_concerns(choices<ModulePair>(
    {{"function",
      {declare_module(scaling_function("Import", "") + mapping_kernel("%result = OpFunctionCall %uint %scale %x")),
       declare_module(scaling_function("Export", R"(
    %start = OpLabel
    %scaled = OpIMul %uint %value %uint_7
    OpReturnValue %scaled)"))}},
     {"variable",
      {declare_module(factor_variable("Import", "") + mapping_kernel(R"(
    %loaded = OpLoad %uint %factor
    %result = OpIMul %uint %x %loaded)")),
       declare_module(factor_variable("Export", "%uint_7"))},
      {},
      standard}}));

void link_modules(Fixture& fx, const ModulePair& pair, bool uses_library) {
  const Program importer = compiled_module(fx, pair.first);
  const Program exporter = compiled_module(fx, pair.second);
  expect_output(fx, linked(fx, {importer, uses_library ? library_of(fx, {exporter}) : exporter}), times(7));
}

const Test linkage{spirv_test("spirv_linkage", "One module imports what another exports."),
                   pairs* choices<bool>({{"objects", false, {linker}}, {"library", true, {linker}, standard}}),
                   no_kernel, link_modules};

void give_module_back(Fixture& fx, bool is_built) {
  const Binary bytes = bytes_of(fx, looking_up);
  const HostArray original(type_named("uchar"), {bytes.bytes.value, bytes.size.value});
  const Program program = from_module(fx, bytes);
  overwrite(fx, bytes);
  expect_module(fx, is_built ? built_module(fx, program) : program, original);
}

void expect_no_module(Fixture& fx, const Program& program) {
  const HostView answer = fx.landing(type_named("uchar"), 1 << 16);
  const Traced<size_t*> size = fx.calls().variable<size_t>("size");
  fx.calls().call(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_IL), answer.bytes(), answer.address, size);
  fx.expect_value("the size of CL_PROGRAM_IL", read(size), 0);
  fx.expect_equal("the memory given for CL_PROGRAM_IL", answer, HostArray(answer.type, answer.count));
}

const Test queries{
    spirv_test("spirv_get_program_il", "CL_PROGRAM_IL is the module, or nothing for a program made otherwise."),
    checks({{"unbuilt", [](Fixture& fx) { give_module_back(fx, false); }},
            {"built", [](Fixture& fx) { give_module_back(fx, true); }, {}, standard},
            {"of_source",
             [](Fixture& fx) { expect_no_module(fx, from_source(fx, text(fx, "kernel void run() {}"))); },
             {Feature::compiler}},
            {"of_binary",
             [](Fixture& fx) { expect_no_module(fx, reloaded(fx, built_module(fx, tripling))); },
             {},
             standard}}),
    no_kernel, run_check};

}  // namespace
}  // namespace clvet::programs
