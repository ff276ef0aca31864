// Specialisation constants: each type, what is made from them, and when a value takes effect.

#include "test_programs/module.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

TestInfo constant_test(const std::string& name, const std::string& summary) {
  return {
      .name = name, .summary = summary, .rules = {"program.spec-constant"}, .needs = {specialisation_constants}};
}

void specialise(Fixture& fx, const Program& program, uint32_t id, uint64_t bits, size_t size = sizeof(cl_uint)) {
  fx.expect_success(try_specialise(fx, program, id, bits, size));
}

/// The entry point `run(out)` stores `%value0`, `%value1` and so on, which `definitions` make of type `%type`.
Module storing_module(const std::string& types, const std::string& definitions, size_t count) {
  std::string assembly = formatted(R"(
    OpEntryPoint Kernel %run "run"
    {}
    %elements = OpTypePointer CrossWorkgroup %type
    %storing = OpTypeFunction %void %elements
    %run = OpFunction %void None %storing
    %out = OpFunctionParameter %elements
    %entry = OpLabel
    {})",
                                   types, definitions);
  for (size_t i = 0; i < count; ++i) {
    assembly += formatted(R"(
    %index{0} = OpConstant %uint {0}
    %target{0} = OpInBoundsPtrAccessChain %elements %out %index{0}
    OpStore %target{0} %value{0})",
                          i);
  }
  return declare_module(assembly + "\nOpReturn\nOpFunctionEnd");
}

void expect_stored(Fixture& fx, const Program& program, const HostArray& expected) {
  const Buffer out = fx.poisoned(expected.type(), expected.size());
  fx.launch(kernel_of(fx, built_module(fx, program)), {{1}}, out);
  fx.expect_equal("the constants", out, expected);
}

/// Constants of one type, with defaults of 1, 2, 3 and so on.
struct Constants {
  Type type;
  Words ids;
  Module module;
};

Constants constants_of(const char* spelling, const Words& ids) {
  const Type type = type_named(spelling);
  const Scalar& scalar = *type.lanes()[0].scalar;
  const size_t bits = 8 * scalar.size;
  const bool is_floating = scalar.kind == Scalar::Kind::floating;
  std::string types =
      is_floating ? formatted("%type = OpTypeFloat {}\n", bits) : formatted("%type = OpTypeInt {} 0\n", bits);
  if (bits != 32) types += formatted("OpCapability {}{}\n", is_floating ? "Float" : "Int", bits);
  std::string definitions;
  for (size_t i = 0; i < ids.size(); ++i) {
    definitions += formatted("%value{0} = OpSpecConstant %type {1}\nOpDecorate %value{0} SpecId {2}\n", i,
                             scalar.bits_of(i + 1), ids[i]);
  }
  return {type, ids, storing_module(types, definitions, ids.size())};
}

/// Out of order, and such that some are equal in their low 8 or 16 bits.
const Words scattered_ids{7, 0, 256, 1, 0x10007, 255, 0x10000, 0x7fffffff, 0xffffffff, 2, 0x80000000, 40};

Words many_ids() {
  Words ids(300);
  for (size_t i = 0; i < ids.size(); ++i) ids[i] = 3 * (ids.size() - i);
  return ids;
}

/// Every third constant keeps its default, and the others get 0, all ones or random bits.
void set_constants(Fixture& fx, const Constants& constants) {
  const Scalar& scalar = *constants.type.lanes()[0].scalar;
  const Program program = from_module(fx, constants.module);
  HostArray values = fx.random(constants.type, constants.ids.size());
  values.set_lane(0, 0, 0);
  values.set_lane(1, 0, scalar.all_bits());
  for (const uint32_t i : fx.rng().permutation(values.size())) {
    values.set_lane(i, 0, i % 3 == 2 ? scalar.bits_of(i + 1) : scalar.quieted(values.lane(i)));
    if (i % 3 != 2) specialise(fx, program, constants.ids[i], values.lane(i), scalar.size);
  }
  expect_stored(fx, program, values);
}

const Test typed{constant_test("spirv_spec_constant", "Constants of each type take their values or keep defaults."),
                 choices<Constants>({{"uchar", constants_of("uchar", scattered_ids), {}, standard},
                                     {"ushort", constants_of("ushort", scattered_ids), {}, standard},
                                     {"uint", constants_of("uint", scattered_ids)},
                                     {"ulong", constants_of("ulong", scattered_ids), {Feature::int64}},
                                     {"half", constants_of("half", scattered_ids), {Feature::fp16}, standard},
                                     {"float", constants_of("float", scattered_ids), {}, standard},
                                     {"double", constants_of("double", scattered_ids), {Feature::fp64}, standard},
                                     {"many", constants_of("uint", many_ids()), {}, standard}}),
                 no_kernel, set_constants};

/// Each byte is given to a constant that is false by default and to one that is true. The last two stay unset.
const Words truth_bytes{0, 1, 2, 0x80, 0xfe, 0xff};
const size_t boolean_count = 2 * truth_bytes.size() + 2;

Module boolean_module() {
  std::string definitions;
  for (size_t i = 0; i < boolean_count; ++i) {
    definitions += formatted(R"(
    %flag{0} = OpSpecConstant{1} %bool
    OpDecorate %flag{0} SpecId {0}
    %value{0} = OpSelect %uint %flag{0} %uint_1 %uint_0)",
                             i, i % 2 == 0 ? "False" : "True");
  }
  return storing_module("%type = OpTypeInt 32 0", definitions, boolean_count);
}

/// The bytes after the one that counts have the opposite meaning.
void set_booleans(Fixture& fx, const Module& module) {
  const Program program = from_module(fx, module);
  Words expected;
  for (uint32_t id = 0; id < 2 * truth_bytes.size(); ++id) {
    const uint32_t byte = truth_bytes[id / 2];
    specialise(fx, program, id, byte == 0 ? ~uint64_t{0xff} : byte, 1);
    expected.push_back(byte == 0 ? 0 : 1);
  }
  expected.insert(expected.end(), {0, 1});
  expect_stored(fx, program, expected);
}

const Test booleans{constant_test("spirv_spec_boolean", "A boolean is one byte, and true unless that is 0."),
                    choices<Module>({{"", boolean_module()}}), no_kernel, set_booleans};

constexpr uint32_t factor_id = 9;

/// `%factor` is 3 unless it is set.
Module with_factor(const std::string& body, const std::string& declarations = "",
                   const std::string& variables = "") {
  return declare_module(formatted("%factor = OpSpecConstant %uint 3\nOpDecorate %factor SpecId {}\n", factor_id) +
                        declarations + mapping_kernel(body, variables));
}

const Module product = with_factor("%result = OpIMul %uint %x %factor");

Program with_value(Fixture& fx, uint32_t factor) {
  Program program = from_module(fx, product);
  specialise(fx, program, factor_id, factor);
  return program;
}

void keep_last(Fixture& fx) {
  const Program program = with_value(fx, 5);
  specialise(fx, program, factor_id, 11);
  specialise(fx, program, factor_id, 7);
  expect_output(fx, built_module(fx, program), times(7));
}

void stay_for_next_build(Fixture& fx) {
  const Program program = built_module(fx, with_value(fx, 5));
  expect_output(fx, succeeded(fx, try_build(fx, program, module_options(fx, "-cl-mad-enable"))), times(5));
}

void change_between_builds(Fixture& fx, const std::string& more_options) {
  const Program program = built_module(fx, with_value(fx, 5));
  specialise(fx, program, factor_id, 7);
  expect_output(fx, succeeded(fx, try_build(fx, program, module_options(fx, more_options))), times(7));
}

void set_after_first_build(Fixture& fx) {
  const Program program = built_module(fx, product);
  specialise(fx, program, factor_id, 7);
  expect_output(fx, built_module(fx, program), times(7));
}

void wait_for_build(Fixture& fx) {
  const Program program = built_module(fx, with_value(fx, 5));
  specialise(fx, program, factor_id, 7);
  expect_output(fx, program, times(5));
}

void spare_other_programs(Fixture& fx) {
  const Program first = with_value(fx, 5);
  const Program second = with_value(fx, 7);
  const Program unset = from_module(fx, product);
  expect_output(fx, built_module(fx, first), times(5));
  expect_output(fx, built_module(fx, unset), times(3));
  expect_output(fx, built_module(fx, second), times(7));
}

void stay_in_binary(Fixture& fx) {
  const Program program = reloaded(fx, built_module(fx, with_value(fx, 5)));
  expect_output(fx, succeeded(fx, try_build(fx, program, nullptr)), times(5));
}

/// A driver that writes values into its copy of the module has to keep the original too.
void spare_module(Fixture& fx) {
  const Binary bytes = bytes_of(fx, product);
  const HostArray original(type_named("uchar"), {bytes.bytes.value, bytes.size.value});
  const Program program = from_module(fx, bytes);
  specialise(fx, program, factor_id, 5);
  fx.expect_equal("the application's module", HostView{bytes.bytes, original.type(), original.size()}, original);
  fx.checking("program.il");
  expect_module(fx, built_module(fx, program), original);
}

const Test timing{
    constant_test("spirv_spec_value", "A build uses the last value that was set on its own program."),
    checks(
        {{"default", [](Fixture& fx) { expect_output(fx, built_module(fx, product), times(3)); }, {}, standard},
         {"last_wins", keep_last},
         {"stays", stay_for_next_build, {}, standard},
         {"changes", [](Fixture& fx) { change_between_builds(fx, ""); }},
         {"changes_with_options", [](Fixture& fx) { change_between_builds(fx, "-cl-mad-enable"); }, {}, standard},
         {"set_late", set_after_first_build, {}, standard},
         {"waits_for_build", wait_for_build, {}, standard},
         {"spares_others", spare_other_programs, {}, standard},
         {"spares_module", spare_module, {}, standard},
         {"in_binary", stay_in_binary, {}, standard}}),
    no_kernel, run_check};

/// Each multiplies by 5 if the constant is 5.
const Axis<Module> uses = separate_concerns(
    choices<Module>({{"operation", with_factor(R"(
    %square = OpSpecConstantOp %uint IMul %factor %factor
    %minus_20 = OpConstant %uint 0xffffffec
    %folded = OpSpecConstantOp %uint IAdd %square %minus_20
    %result = OpIMul %uint %x %folded)")},
                     {"composite", with_factor(R"(
    %uint2 = OpTypeVector %uint 2
    %pair = OpSpecConstantComposite %uint2 %uint_1 %factor
    %second = OpCompositeExtract %uint %pair 1
    %result = OpIMul %uint %x %second)")},
                     {"initialiser", with_factor(R"(
    %constant_uint = OpTypePointer UniformConstant %uint
    %variable = OpVariable %constant_uint UniformConstant %factor
    OpDecorate %variable Constant
    %loaded = OpLoad %uint %variable
    %result = OpIMul %uint %x %loaded)")},
                     // Row 1 of the table starts as many words after row 0 as a row has.
                     {"array_length", with_factor(R"(
    %start = OpBitcast %private_uint %table
    %after_five = OpInBoundsPtrAccessChain %private_uint %start %uint_5
    OpStore %after_five %uint_0
    %second_row = OpInBoundsPtrAccessChain %private_uint %table %uint_0 %uint_1 %uint_0
    OpStore %second_row %uint_5
    %loaded = OpLoad %uint %after_five
    %result = OpIMul %uint %x %loaded)",
                                                  R"(
    %row = OpTypeArray %uint %factor
    %rows = OpTypeArray %row %uint_2
    %private_rows = OpTypePointer Function %rows
    %private_uint = OpTypePointer Function %uint)",
                                                  "%table = OpVariable %private_rows Function")}}));

const Test derived{constant_test("spirv_spec_in", "What is made from a constant follows its value."),
                   from_tier(standard, uses) + only(uses, {"operation"}) * unoptimised(), no_kernel,
                   [](Fixture& fx, const Module& module) {
                     const Program program = from_module(fx, module);
                     specialise(fx, program, factor_id, 5);
                     expect_output(fx, built_module(fx, program), times(5));
                   }};

}  // namespace
}  // namespace clvet::programs
