// One small module for each capability that a device's features oblige it to take.

#include <numeric>

#include "test_programs/module.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

/// The sum of `%x` with itself wraps around at the narrow type's width, and its top bit is then spread.
ModelledModule narrow_integer(unsigned bits) {
  return {declare_module(mapping_kernel(formatted(R"(
    OpCapability Int{0}
    %narrow = OpTypeInt {0} 0
    %cut = OpUConvert %narrow %x
    %twice = OpIAdd %narrow %cut %cut
    %result = OpSConvert %uint %twice)",
                                                  bits))),
          [bits](const Words& in, size_t id) {
            return static_cast<int32_t>(2 * in[id] << (32 - bits)) >> (32 - bits);
          }};
}

const ModelledModule wide_integer{declare_module(mapping_kernel(R"(
    OpCapability Int64
    %ulong = OpTypeInt 64 0
    %factor = OpConstant %ulong 0x9e3779b97f4a7c15
    %shift = OpConstant %ulong 32
    %wide = OpUConvert %ulong %x
    %product = OpIMul %ulong %wide %factor
    %high = OpShiftRightLogical %ulong %product %shift
    %result = OpUConvert %uint %high)")),
                                  [](const Words& in, size_t id) { return in[id] * 0x9e3779b97f4a7c15 >> 32; }};

/// Every uint is exact in double precision, and most are not in single.
const ModelledModule double_precision{declare_module(mapping_kernel(R"(
    OpCapability Float64
    %double = OpTypeFloat 64
    %one = OpConstant %double 0x3ff0000000000000
    %halved = OpShiftRightLogical %uint %x %uint_1
    %real = OpConvertUToF %double %halved
    %sum = OpFAdd %double %real %one
    %result = OpConvertFToU %uint %sum)")),
                                      [](const Words& in, size_t id) { return in[id] / 2 + 1; }};

const ModelledModule wide_vector{
    declare_module(mapping_kernel(R"(
    OpCapability Vector16
    %uint16 = OpTypeVector %uint 16
    %mask = OpConstant %uint 15
    %lanes = OpCompositeConstruct %uint16 %uint_0 %uint_1 %uint_2 %uint_3 %uint_4 %uint_5 %uint_6 %uint_7 %x %x %x %x %x %x %x %x
    %twice = OpIAdd %uint16 %lanes %lanes
    %lane = OpBitwiseAnd %uint %x %mask
    %result = OpVectorExtractDynamic %uint %twice %lane)")),
    [](const Words& in, size_t id) { return 2 * (in[id] % 16 < 8 ? in[id] % 16 : in[id]); }};

/// The half 0x6400 + n is 1024 + n, for n below 1024.
const ModelledModule half_buffer{declare_module(mapping_kernel(R"(
    OpCapability Float16Buffer
    %opencl = OpExtInstImport "OpenCL.std"
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %halves = OpTypePointer CrossWorkgroup %half
    %base = OpConstant %uint 0x6400
    %size_0 = OpConstant %size_t 0
    %n = OpBitwiseAnd %uint %x %uint_7
    %bits = OpIAdd %uint %base %n
    OpStore %target %bits
    %stored = OpBitcast %halves %target
    %real = OpExtInst %float %opencl vload_half %size_0 %stored
    %result = OpConvertFToU %uint %real)")),
                                 [](const Words& in, size_t id) { return 1024 + in[id] % 8; }};

/// Odd values are tripled through a pointer to private memory, and even ones through one to global memory.
const ModelledModule generic_pointer{declare_module(R"(
    OpCapability GenericPointer
    %generic_uint = OpTypePointer Generic %uint
    %private_uint = OpTypePointer Function %uint)" + mapping_kernel(R"(
    OpStore %own %x
    OpStore %target %x
    %to_own = OpPtrCastToGeneric %generic_uint %own
    %to_target = OpPtrCastToGeneric %generic_uint %target
    %parity = OpBitwiseAnd %uint %x %uint_1
    %is_odd = OpIEqual %bool %parity %uint_1
    %chosen = OpSelect %generic_uint %is_odd %to_own %to_target
    %old = OpLoad %uint %chosen
    %tripled = OpIMul %uint %old %uint_3
    OpStore %chosen %tripled
    %back = OpGenericCastToPtrExplicit %words %to_target CrossWorkgroup
    %in_global = OpLoad %uint %back
    %in_private = OpLoad %uint %own
    %result = OpISub %uint %in_private %in_global)",
                                                                    "%own = OpVariable %private_uint Function")),
                                     [](const Words& in, size_t id) {
                                       return in[id] % 2 == 1 ? 2 * in[id] : -2 * in[id];
                                     }};

// In the next three, scope 2 is the work-group and 3 the sub-group.
const ModelledModule work_group_scan{
    declare_module(mapping_kernel(R"(
    OpCapability Groups
    %result = OpGroupIAdd %uint %uint_2 InclusiveScan %x)")),
    [](const Words& in, size_t id) { return std::accumulate(in.begin(), in.begin() + id + 1, 0U); }};

constexpr const char* sub_group_place = R"(
    %input_uint = OpTypePointer Input %uint
    %lane_variable = OpVariable %input_uint Input
    %lanes_variable = OpVariable %input_uint Input
    OpDecorate %lane_variable BuiltIn SubgroupLocalInvocationId
    OpDecorate %lanes_variable BuiltIn SubgroupSize
    %lane = OpLoad %uint %lane_variable
    %lanes = OpLoad %uint %lanes_variable)";

/// However the driver forms sub-groups, a sum of threes is three times their size.
const ModelledModule sub_group_sum{declare_module(mapping_kernel(std::string(sub_group_place) + R"(
    OpCapability Groups
    %sum = OpGroupIAdd %uint %uint_3 Reduce %uint_3
    %product = OpIMul %uint %lanes %uint_3
    %error = OpISub %uint %sum %product
    %result = OpIAdd %uint %x %error)")),
                                   times(1)};

/// Each work-item fetches the number of the lane that mirrors its own.
const ModelledModule sub_group_shuffle{declare_module(mapping_kernel(std::string(sub_group_place) + R"(
    OpCapability Groups
    OpCapability GroupNonUniformShuffle
    %last = OpISub %uint %lanes %uint_1
    %mirror = OpISub %uint %last %lane
    %fetched = OpGroupNonUniformShuffle %uint %uint_3 %lane %mirror
    %error = OpISub %uint %fetched %mirror
    %result = OpIAdd %uint %x %error)"),
                                                      {1, 3}),
                                       times(1)};

TestInfo capability_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"program.il-capabilities"}, .needs = {spirv}};
}

const Axis<ModelledModule> computations = separate_concerns(
    choices<ModelledModule>({{"int8", narrow_integer(8)},
                             {"int16", narrow_integer(16), {}, standard},
                             {"int64", wide_integer, {Feature::int64}, standard},
                             {"float64", double_precision, {Feature::fp64}, standard},
                             {"vector16", wide_vector, {}, standard},
                             {"float16_buffer", half_buffer, {}, standard},
                             {"generic_pointer", generic_pointer, {Feature::generic_address_space}},
                             {"groups_work_group", work_group_scan, {Feature::collectives}},
                             {"groups_sub_group", sub_group_sum, {Feature::sub_groups}, standard}}));

const Test computing{
    capability_test("spirv_computes_with", "A module computes with each capability of the device."),
    computations + only(computations, {"generic_pointer", "groups_work_group"}) * unoptimised(), no_kernel,
    run_module};

void shuffle(Fixture& fx) {
  require_version(fx, {3, 1});
  run_module(fx, sub_group_shuffle);
}

/// Each work-item moves one word. Without a parameter, the pipe is made from `%storage`.
std::string pipe_kernel(const std::string& name, const std::string& access, const std::string& operation,
                        bool has_parameter) {
  return formatted(
      R"(
    OpEntryPoint Kernel %{0} "{0}"
    %{0}_end = OpTypePipe {1}
    %{0}_type = OpTypeFunction %void %words {3}
    %{0} = OpFunction %void None %{0}_type
    %{0}_words = OpFunctionParameter %words
    {4}
    %{0}_entry = OpLabel
    {5}
    %{0}_ids = OpLoad %size3 %global_ids
    %{0}_id = OpCompositeExtract %size_t %{0}_ids 0
    %{0}_word = OpInBoundsPtrAccessChain %words %{0}_words %{0}_id
    %{0}_packet = OpPtrCastToGeneric %generic_uint %{0}_word
    %{0}_status = {2} %uint %{0}_pipe %{0}_packet %uint_4 %uint_4
    OpReturn
    OpFunctionEnd)",
      name, access, operation, has_parameter ? formatted("%{}_end", name) : "",
      has_parameter ? formatted("%{0}_pipe = OpFunctionParameter %{0}_end", name) : "",
      has_parameter ? "" : formatted("%{0}_pipe = OpCreatePipeFromPipeStorage %{0}_end %storage", name));
}

std::string pipe_kernels(bool have_parameter) {
  return R"(
    OpCapability Pipes
    OpCapability GenericPointer
    %generic_uint = OpTypePointer Generic %uint)" +
         pipe_kernel("send", "WriteOnly", "OpWritePipe", have_parameter) +
         pipe_kernel("receive", "ReadOnly", "OpReadPipe", have_parameter);
}

const Module pipes = declare_module(pipe_kernels(true));

constexpr size_t stored_packets = 16;
const Module pipe_storage = declare_module(formatted(R"(
    OpCapability PipeStorage
    %storage_type = OpTypePipeStorage
    %storage = OpConstantPipeStorage %storage_type 4 4 {})",
                                                     stored_packets) +
                                               pipe_kernels(false),
                                           {1, 1});

void use_pipe_storage(Fixture& fx) {
  if (fx.device().version != Version{2, 2}) Fixture::skip("needs OpenCL 2.2, the only version with pipe storage");
  const Program program = built_module(fx, pipe_storage);
  const Words in = fx.rng().words(stored_packets);
  const Buffer out = fx.poisoned_words(in.size());
  fx.launch(kernel_of(fx, program, "send"), {{in.size()}}, fx.upload(in));
  fx.launch(kernel_of(fx, program, "receive"), {{in.size()}}, out);
  fx.expect_same_multiset("the packets", out, in);
}

const std::string user_event = mapping_kernel(R"(
    OpCapability DeviceEnqueue
    %event_type = OpTypeDeviceEvent
    %event = OpCreateUserEvent %event_type
    %is_valid = OpIsValidEvent %bool %event
    OpSetUserEventStatus %event %uint_0
    OpReleaseEvent %event
    %product = OpIMul %uint %x %uint_5
    %result = OpSelect %uint %is_valid %product %uint_0)");

/// The parent stores the status of the enqueue, which is 0. Its child waits for it, and adds 5 times the input. The
/// child's parameter starts as a block of OpenCL C does, with its size and alignment.
const std::string parent_and_child = R"(
    OpCapability DeviceEnqueue
    OpCapability GenericPointer
    OpCapability Int8
    %uchar = OpTypeInt 8 0
    %generic_bytes = OpTypePointer Generic %uchar
    %captures = OpTypeStruct %uint %uint %words %uint
    %generic_captures = OpTypePointer Generic %captures
    %private_captures = OpTypePointer Function %captures
    %event_type = OpTypeDeviceEvent
    %generic_events = OpTypePointer Generic %event_type
    %no_events = OpConstantNull %generic_events
    %queue_type = OpTypeQueue
    %extent = OpTypeArray %size_t %uint_3
    %range_type = OpTypeStruct %uint %extent %extent %extent
    %size_0 = OpConstant %size_t 0
    %size_1 = OpConstant %size_t 1
    %captures_size = OpConstant %uint 24
    %captures_alignment = OpConstant %uint 8
    %room = OpTypeArray %captures %uint_2
    %private_room = OpTypePointer Function %room
    %child_type = OpTypeFunction %void %generic_bytes
    %child = OpFunction %void None %child_type
    %child_bytes = OpFunctionParameter %generic_bytes
    %child_entry = OpLabel
    %child_captures = OpBitcast %generic_captures %child_bytes
    %captured = OpLoad %captures %child_captures
    %child_target = OpCompositeExtract %words %captured 2
    %child_x = OpCompositeExtract %uint %captured 3
    %status = OpLoad %uint %child_target
    %product = OpIMul %uint %child_x %uint_5
    %sum = OpIAdd %uint %status %product
    OpStore %child_target %sum
    OpReturn
    OpFunctionEnd)" + mapping_kernel(R"(
    %values = OpCompositeConstruct %captures %captures_size %captures_alignment %target %x
    %block = OpInBoundsPtrAccessChain %private_captures %blocks %uint_0 %uint_0
    OpStore %block %values
    %generic_block = OpPtrCastToGeneric %generic_captures %block
    %parameter = OpBitcast %generic_bytes %generic_block
    %queue = OpGetDefaultQueue %queue_type
    %range = OpBuildNDRange %range_type %size_1 %size_1 %size_0
    %result = OpEnqueueKernel %uint %queue %uint_1 %range %uint_0 %no_events %no_events %child %parameter %captures_size %captures_alignment)",
                                     // With narrow pointers, the 24 bytes reach into a second element.
                                     "%blocks = OpVariable %private_room Function");

/// It means nothing to the module, but a driver may choose its libraries by it.
constexpr const char* source_language = "OpSource OpenCL_C 200000\n";

const Test enqueuing{
    capability_test("spirv_device_enqueue", "A module makes events and launches a child."),
    separate_concerns(choices<Module>({{"event", declare_module(source_language + user_event)},
                                       {"child", declare_module(source_language + parent_and_child), {}, deep},
                                       {"without_source_language", declare_module(user_event), {}, standard}})) *
        variants({{.needs = {Feature::device_enqueue}}}),
    no_kernel, [](Fixture& fx, const Module& module) {
      make_default_device_queue(fx);
      expect_output(fx, fx, kernel_of(fx, built_module(fx, module)), times(5), {1});
    }};

const Module image_update = declare_module(R"(
    OpCapability ImageBasic
    OpCapability ImageReadWrite
    OpEntryPoint Kernel %run "run"
    %uint2 = OpTypeVector %uint 2
    %uint4 = OpTypeVector %uint 4
    %image_type = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
    %updating = OpTypeFunction %void %image_type
    %place = OpConstantComposite %uint2 %uint_1 %uint_0
    %steps = OpConstantComposite %uint4 %uint_1 %uint_3 %uint_5 %uint_7
    %run = OpFunction %void None %updating
    %image = OpFunctionParameter %image_type
    %entry = OpLabel
    %old = OpImageRead %uint4 %image %place
    %new = OpIAdd %uint4 %old %steps
    OpImageWrite %image %place %new
    OpReturn
    OpFunctionEnd)");

void update_image(Fixture& fx) {
  const Memory image = fx.new_image(NAMED(CL_UNSIGNED_INT32), 2, 1);
  fx.launch(kernel_of(fx, built_module(fx, image_update)), {{1}}, image);
  Words expected(8, poison_word);
  for (uint32_t channel = 0; channel < 4; ++channel) expected[4 + channel] += 2 * channel + 1;
  const HostView pixels = fx.landing(type_named("uint"), expected.size());
  fx.calls().call(api::clEnqueueReadImage, fx.queue(), image, NAMED(CL_TRUE), fx.calls().sizes({0, 0, 0}),
                  fx.calls().sizes({2, 1, 1}), 0, 0, pixels.address, 0, nullptr, nullptr);
  fx.expect_equal("the pixels", pixels, expected);
}

const Module one_sub_group = declare_module(mapping_kernel(R"(
    OpCapability SubgroupDispatch
    OpExecutionMode %run SubgroupsPerWorkgroup 1
    %result = OpIMul %uint %x %uint_3)"),
                                            {1, 1});

Kernel kernel_with_one_sub_group(Fixture& fx) {
  require_version(fx, {2, 2});
  return kernel_of(fx, built_module(fx, one_sub_group));
}

void launch_one_sub_group(Fixture& fx) { expect_output(fx, fx, kernel_with_one_sub_group(fx), times(3), {1}); }

void ask_for_sub_group_count(Fixture& fx) {
  fx.expect_value("CL_KERNEL_COMPILE_NUM_SUB_GROUPS",
                  fx.calls().query<size_t>(api::clGetKernelSubGroupInfo, kernel_with_one_sub_group(fx),
                                           fx.device_id(), NAMED(CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 0, nullptr),
                  1);
}

const Test objects{
    capability_test("spirv_uses", "A module uses each kind of object and of launch that the device has."),
    checks(
        {{"pipes", [](Fixture& fx) { expect_pipe_carries_words(fx, built_module(fx, pipes)); }, {Feature::pipes}},
         {"pipe_storage", use_pipe_storage, {Feature::pipes}, standard},

         {"read_write_image", update_image, {Feature::read_write_images}, standard},
         {"sub_group_shuffle", shuffle, {Feature::sub_groups}, standard},
         {"sub_group_dispatch", launch_one_sub_group, {Feature::sub_groups}, standard},
         {"sub_group_count", ask_for_sub_group_count, {Feature::sub_groups}, standard}}),
    no_kernel, run_check};

}  // namespace
}  // namespace clvet::programs
