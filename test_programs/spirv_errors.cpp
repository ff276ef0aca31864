// Invalid modules, specialisations and arguments. Each has one thing wrong with it.

#include "test_programs/module.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

TestInfo error_test(const std::string& name, const std::string& summary, Features needs) {
  return {.name = name, .summary = summary, .rules = {"program.il-errors"}, .needs = std::move(needs)};
}

constexpr uint32_t word_id = 1;
constexpr uint32_t boolean_id = 4;

const Module two_constants = declare_module(mapping_kernel(formatted(R"(
    %word = OpSpecConstant %uint 3
    %flag = OpSpecConstantTrue %bool
    OpDecorate %word SpecId {}
    OpDecorate %flag SpecId {}
    %result = OpSelect %uint %flag %word %x)",
                                                                     word_id, boolean_id)));

void expect_no_program(Fixture& fx, const Traced<const void*>& bytes, size_t size) {
  fx.expect_code(fx.calls().attempt_create(api::clCreateProgramWithIL, fx.context(), bytes, size),
                 {NAMED(CL_INVALID_VALUE)});
}

void pass_text(Fixture& fx) {
  const std::string sentence = "These words are in no intermediate language at all..";
  expect_no_program(fx, text(fx, sentence), sentence.size());
}

const Test modules{
    error_test("spirv_error_module", "What is no module at all gives CL_INVALID_VALUE.", {spirv}),
    checks({{"null", [](Fixture& fx) { expect_no_program(fx, nullptr, 64); }},
            {"empty", [](Fixture& fx) { expect_no_program(fx, bytes_of(fx, two_constants).bytes, 0); }},
            {"text", pass_text},
            {"zeros", [](Fixture& fx) { expect_no_program(fx, fx.staged(Words(64)).address, 256); }},
            {"one_byte", [](Fixture& fx) { expect_no_program(fx, bytes_of(fx, two_constants).bytes, 1); }}}),
    no_kernel, run_check};

void set_unknown_ids(Fixture& fx) {
  const Program program = from_module(fx, two_constants);
  for (const uint32_t id : {0U, word_id + 1, boolean_id + 1, word_id + 0x100, word_id + 0x10000, 0xffffffff})
    fx.expect_code(try_specialise(fx, program, id, 1), {NAMED(CL_INVALID_SPEC_ID)});
}

void set_with_sizes(Fixture& fx, uint32_t id, const std::vector<size_t>& sizes) {
  const Program program = from_module(fx, two_constants);
  for (const size_t size : sizes)
    fx.expect_code(try_specialise(fx, program, id, 1, size), {NAMED(CL_INVALID_VALUE)});
}

void set_null_value(Fixture& fx) {
  fx.expect_code(fx.calls().attempt(api::clSetProgramSpecializationConstant, from_module(fx, two_constants),
                                    word_id, sizeof(cl_uint), nullptr),
                 {NAMED(CL_INVALID_VALUE)});
}

/// Such a program has no constant of any id either, so that listed code applies too.
void expect_wrong_program(Fixture& fx, const Program& program) {
  fx.expect_code(try_specialise(fx, program, word_id, 1), {NAMED(CL_INVALID_PROGRAM), NAMED(CL_INVALID_SPEC_ID)});
}

const Test constants{
    error_test("spirv_error_constant", "A bad specialisation gives its listed code.", {specialisation_constants}),
    checks({{"unknown_id", set_unknown_ids},
            {"too_small",
             [](Fixture& fx) {
               set_with_sizes(fx, word_id, {2, 1, 0});
             }},
            {"too_large",
             [](Fixture& fx) {
               set_with_sizes(fx, word_id, {8, 5});
             }},
            {"null_value", set_null_value},
            {"of_source",
             [](Fixture& fx) { expect_wrong_program(fx, from_source(fx, text(fx, "kernel void run() {}"))); },
             {Feature::compiler}},
            {"of_binary",
             [](Fixture& fx) { expect_wrong_program(fx, reloaded(fx, built_module(fx, two_constants))); },
             {},
             standard}}),
    no_kernel, run_check};

constexpr size_t largest_offset = 64;

const Module restricted = declare_module(formatted(R"(
    OpEntryPoint Kernel %run "run"
    OpDecorate %buffer MaxByteOffset {0}
    OpDecorate %tile MaxByteOffset {0}
    %local_words = OpTypePointer Workgroup %uint
    %signature = OpTypeFunction %void %words %local_words
    %run = OpFunction %void None %signature
    %buffer = OpFunctionParameter %words
    %tile = OpFunctionParameter %local_words
    %entry = OpLabel
    OpStore %tile %uint_1
    OpStore %buffer %uint_1
    OpReturn
    OpFunctionEnd)",
                                                   largest_offset),
                                         {1, 1});

/// Whether the last element may start at the offset is open, so the sizes keep clear of that.
void exceed_offset(Fixture& fx, bool is_local) {
  require_version(fx, {2, 2});
  const Kernel kernel = kernel_of(fx, built_module(fx, restricted));
  const auto set_size = [&](size_t bytes) {
    if (is_local) return fx.calls().attempt(api::clSetKernelArg, kernel, 1, bytes, nullptr);
    const Memory buffer = fx.calls().create(api::clCreateBuffer, fx.context(), 0, bytes, nullptr);
    return fx.calls().attempt(api::clSetKernelArg, kernel, 0, NAMED(sizeof(cl_mem)),
                              Traced(&buffer.value, '&' + buffer.text));
  };
  fx.expect_success(set_size(largest_offset));
  fx.expect_code(set_size(4 * largest_offset), {NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED)});
}

const Test offsets{
    error_test("spirv_error_max_byte_offset", "An argument beyond its MaxByteOffset is refused.", {spirv}),
    choices<bool>({{"buffer", false, {}, standard}, {"local", true, {}, standard}}), no_kernel, exceed_offset};

}  // namespace
}  // namespace clvet::programs
