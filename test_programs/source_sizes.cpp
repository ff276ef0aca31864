// Sources, lists of strings, options and names that are longer than a narrow field or a fixed buffer holds.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

constexpr uint32_t factor = 11;

/// The kernel comes last, and uses a macro from the first line.
std::string source_of_length(size_t length) {
  std::string source = concat("#define FACTOR ", factor, "u\n");
  const std::string kernel =
      "kernel void run(global const uint* in, global uint* out) {\n"
      "  out[get_global_id(0)] = in[get_global_id(0)] * FACTOR;\n}\n";
  while (source.size() + kernel.size() < length) source += source.size() % 64 == 0 ? '\n' : ' ';
  return source + kernel;
}

/// Host memory with the text, and then bytes that are no OpenCL C.
Text staged_text(const Fixture& fx, const std::string& contents) {
  const Traced<uint8_t*> memory = fx.calls().host_memory(
      contents.size() + 64, {reinterpret_cast<const uint8_t*>(contents.data()), contents.size()});
  return {reinterpret_cast<const char*>(memory.value), memory.text};
}

void build_and_run(Fixture& fx, const Program& program, const Text& options, const std::string& kernel = "run") {
  expect_output(fx, succeeded(fx, try_build(fx, program, options)), times(factor), kernel);
}

void expect_source_size(Fixture& fx, const Program& program, size_t length) {
  fx.expect_value("the size of CL_PROGRAM_SOURCE",
                  fx.calls().query_size(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_SOURCE)), length + 1);
}

void pass_long_source(Fixture& fx, size_t length, bool has_length) {
  const std::string source = source_of_length(length + 4096);
  Calls& calls = fx.calls();
  const Program program =
      calls.create(api::clCreateProgramWithSource, fx.context(), 1,
                   calls.array<const char*>("const char*", {staged_text(fx, has_length ? source : source + '\0')}),
                   has_length ? calls.sizes({source.size()}) : nullptr);
  expect_source_size(fx, program, source.size());
  build_and_run(fx, program, options_with(fx));
}

/// The strings have one to three bytes, split every token, and have no terminators.
void pass_many_strings(Fixture& fx, size_t count) {
  const std::string source = source_of_length(2 * count);
  const Text all = staged_text(fx, source);
  std::vector<Text> strings;
  std::vector<size_t> lengths;
  for (size_t at = 0; at < source.size(); at += lengths.back()) {
    strings.emplace_back(all.value + at, formatted("{} + {}", all.text, at));
    lengths.push_back(std::min(1 + lengths.size() % 3, source.size() - at));
  }
  Calls& calls = fx.calls();
  const Program program = calls.create(api::clCreateProgramWithSource, fx.context(), strings.size(),
                                       calls.array("const char*", strings), calls.sizes(lengths));
  expect_source_size(fx, program, source.size());
  build_and_run(fx, program, options_with(fx));
}

/// The option that counts comes last.
void pass_long_options(Fixture& fx) {
  std::string options = fx.build_options();
  for (size_t i = 0; i < 300; ++i) options += formatted(" -D A_MACRO_THAT_NOTHING_USES_{}=1", i);
  build_and_run(fx, from_source(fx), text(fx, options + ' ' + factor_option(factor)));
}

/// The two names differ only at their ends.
void use_long_names(Fixture& fx) {
  const std::string stem = "run_" + std::string(296, 'n');
  std::string source;
  for (const uint32_t each : {factor + 1, factor}) {
    source += formatted(
        "kernel void {}{}(global const uint* in, global uint* out) {{\n"
        "  out[get_global_id(0)] = in[get_global_id(0)] * {}u;\n}}\n",
        stem, each, each);
  }
  build_and_run(fx, from_source(fx, text(fx, source)), options_with(fx), concat(stem, factor));
}

const Test long_texts{
    {.name = "program_long",
     .summary = "A source, its list of strings and its options may be of any length.",
     .rules = {"program.source"},
     .needs = {Feature::compiler},
     .tier = Tier::standard},
    checks({{"source_with_length", [](Fixture& fx) { pass_long_source(fx, 1 << 20, true); }},
            {"source_with_terminator", [](Fixture& fx) { pass_long_source(fx, 1 << 20, false); }},
            {"source_past_24_bits", [](Fixture& fx) { pass_long_source(fx, 1 << 24, true); }, {}, Tier::deep},
            {"list_of_strings", [](Fixture& fx) { pass_many_strings(fx, 65600); }},
            {"options", pass_long_options}}),
    write_product,
    run_check};

const Test long_names{{.name = "kernel_long_name",
                       .summary = "Two kernels whose names agree in 300 characters are told apart.",
                       .rules = {"kernel.long-names"},
                       .needs = {Feature::compiler},
                       .tier = Tier::standard},
                      once(),
                      no_kernel,
                      use_long_names};

}  // namespace
}  // namespace clvet::programs
