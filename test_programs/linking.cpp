// Units that are compiled apart, and the ways from their objects to an executable.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

/// Two units. The macro `UNIT` picks one, and without it they make a single program.
struct Units {
  const char* shared;
  /// The body of the kernel, which has `in`, `out` and `id`.
  const char* body;
  const char* second;
  Model model;
  /// What the first unit has before its kernel.
  const char* first = "";
};

const Units function{"uint $scale(uint x);", "out[id] = $scale(in[id]);", "uint $scale(uint x) { return 5 * x; }",
                     times(5)};

/// Only the second unit has arithmetic that may be assumed not to overflow.
const Units signed_function{"int $scale(int x);", "out[id] = $scale(in[id] % 1000);",
                            "int $scale(int x) { return 5 * x + 1; }",
                            [](const Words& in, size_t id) { return in[id] % 1000 * 5 + 1; }};

const Units constant_array{"extern constant uint $table[4];", "out[id] = $table[in[id] % 4];",
                           "constant uint $table[4] = {0x80000001, 77, 0, 0xfffffffe};",
                           [](const Words& in, size_t id) {
                             return Words{0x80000001, 77, 0, 0xfffffffe}[in[id] % 4];
                           }};

const Units static_functions{R"(
  #ifdef UNIT
  #define $other_own $own
  #endif
  uint $scale(uint x);)",
                             "out[id] = $own(in[id]) + $scale(in[id]);", R"(
  static uint $other_own(uint x) { return 16 * x; }
  uint $scale(uint x) { return $other_own(x); })",
                             times(19), "static uint $own(uint x) { return 3 * x; }"};

const Units static_constants{R"(
  #ifdef UNIT
  #define $other_own $own
  #endif
  uint $look_up(uint x);)",
                             "out[id] = $own[in[id] % 2] + $look_up(in[id] / 2 % 2);", R"(
  static constant uint $other_own[2] = {100, 200};
  uint $look_up(uint x) { return $other_own[x]; })",
                             [](const Words& in, size_t id) { return 101 + in[id] % 2 + in[id] / 2 % 2 * 100; },
                             "static constant uint $own[2] = {1, 2};"};

const Units calls_both_ways{"uint $there(uint x);\nuint $back(uint x);", "out[id] = $there(in[id]);",
                            "uint $there(uint x) { return 3 * $back(x); }", times(21),
                            "uint $back(uint x) { return 7 * x; }"};

const Units called_kernel{"kernel void $inner(global const uint* in, global uint* out);",
                          "$inner(in, out);\n  out[id] *= 3;", R"(
  kernel void $inner(global const uint* in, global uint* out) { out[get_global_id(0)] = 5 * in[get_global_id(0)]; })",
                          times(15)};

const Units struct_by_value{R"(
  typedef struct { uchar tag; uint4 wide; ushort last; } $record;
  $record $shuffled($record from, char sign);)",
                            R"(const $record mine = {3, (uint4)(0, 0, 0, in[id]), 5};
    const $record theirs = $shuffled(mine, -1);
    out[id] = theirs.wide.x * theirs.tag + mine.wide.w * theirs.last;)",
                            R"(
  $record $shuffled($record from, char sign) {
    from.wide = from.wide.wzyx * (uint)sign;
    from.last += 8;
    return from;
  })",
                            times(10)};

/// A driver that passes work-item ids as hidden parameters has to add them across the link.
const Units work_item_functions{"uint $mirror(void);", "out[id] = in[$mirror()];",
                                "uint $mirror(void) { return get_global_size(0) - 1 - get_local_id(0); }",
                                mirrored};

const Units barrier{"uint $exchange(local uint* tile, uint x);",
                    "local uint tile[$GROUP];\n  out[id] = $exchange(tile, in[id]);", R"(
  uint $exchange(local uint* tile, uint x) {
    tile[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return tile[get_local_size(0) - 1 - get_local_id(0)];
  })",
                    mirrored};

const Units generic_pointer{"void $triple(uint* word);", R"(uint own = out[id] = in[id];
    $triple(id % 2 ? &own : (uint*)&out[id]);
    out[id] += own;)",
                            "void $triple(uint* word) { *word *= 3; }", times(4)};

/// Both units draw on the driver's own library.
const Units built_ins{"uint $turn(uint x);", "out[id] = rotate($turn(in[id]), 19u) * 3;",
                      "uint $turn(uint x) { return rotate(x, 13u); }", times(3)};

Axis<Units> units() {
  return separate_concerns(
      choices<Units>({{"function", function},
                      {"signed_function", signed_function, {}, standard},
                      {"constant_array", constant_array},
                      {"static_functions", static_functions},
                      {"static_constants", static_constants, {}, standard},
                      {"calls_both_ways", calls_both_ways, {}, standard},
                      {"called_kernel", called_kernel, {}, standard},
                      {"struct_by_value", struct_by_value, {}, standard},
                      {"work_item_functions", work_item_functions, {}, standard},
                      {"barrier", barrier, {}, standard},
                      {"generic_pointer", generic_pointer, {Feature::generic_address_space}, standard},
                      {"built_ins", built_ins, {}, standard}}));
}

using Path = Program (*)(Fixture&, const Program& first, const Program& second);

Program link_and_release(Fixture& fx, const Program& first, const Program& second) {
  Program program = linked(fx, {first, second});
  fx.calls().release(first);
  fx.calls().release(second);
  return program;
}

Program link_for_listed_device(Fixture& fx, const Program& first, const Program& second) {
  Calls& calls = fx.calls();
  return calls.create(api::clLinkProgram, fx.context(), 1,
                      calls.array<cl_device_id>("cl_device_id", {fx.device_id()}), text(fx, ""), 2,
                      calls.array<cl_program>("cl_program", {first, second}), nullptr, nullptr);
}

Program link_objects(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {first, second});
}

Program link_reversed(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {second, first});
}

Program link_reloaded_objects(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {reloaded(fx, first), reloaded(fx, second)});
}

Program link_library(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {first, library_of(fx, {second})});
}

Program link_library_first(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {library_of(fx, {second}), first});
}

Program link_kernel_in_library(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {library_of(fx, {first}), second});
}

Program link_all_in_library(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {library_of(fx, {first, second})});
}

Program link_nested_libraries(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {library_of(fx, {first, library_of(fx, {second})})});
}

Program link_reloaded_library(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {first, reloaded(fx, library_of(fx, {second}))});
}

Program link_adaptable_library(Fixture& fx, const Program& first, const Program& second) {
  return linked(fx, {first, library_of(fx, {second}, "-enable-link-options")});
}

Axis<Path> paths() {
  return separate_concerns(choices<Path>({{"objects", link_objects},
                                          {"reversed", link_reversed, {}, standard},
                                          {"released_objects", link_and_release, {}, standard},
                                          {"listed_device", link_for_listed_device, {}, standard},
                                          {"reloaded_objects", link_reloaded_objects, {}, standard},
                                          {"library", link_library},
                                          {"library_first", link_library_first, {}, standard},
                                          {"kernel_in_library", link_kernel_in_library, {}, standard},
                                          {"all_in_library", link_all_in_library, {}, standard},
                                          {"nested_libraries", link_nested_libraries, {}, standard},
                                          {"reloaded_library", link_reloaded_library, {}, standard},
                                          {"adaptable_library", link_adaptable_library, {}, standard}}));
}

void write_units(KernelSource& out, const Units& pair, Path /*path*/) {
  out.bind("GROUP", largest_group) << pair.shared << "\n#if UNIT != 2\n"
                                   << pair.first << R"(
  kernel void $run(global const uint* in, global uint* out) {
    const uint id = get_global_id(0);
    )" << pair.body << "\n  }\n#endif\n#if UNIT != 1\n"
                                   << pair.second << "\n#endif\n";
}

void link_units(Fixture& fx, const Units& pair, Path path) {
  const Program first = compiled(fx, "-D UNIT=1");
  const Program second = compiled(fx, "-D UNIT=2");
  expect_output(fx, path(fx, first, second), pair.model);
}

TestInfo link_test(const std::string& name, const std::string& summary, Tier tier = quick) {
  return {.name = name, .summary = summary, .rules = {"program.compile-link"}, .needs = {linker}, .tier = tier};
}

const Test two_units{
    link_test("program_link", "Two units that use each other's definitions link, by every path, and run."),
    only(units(), {"function"}) * paths() + without(units(), {"function"}) * only(paths(), {"objects"}) +
        from_tier(standard, without(units(), {"function"}) * only(paths(), {"library"})) +
        from_tier(deep, without(units(), {"function"}) *
                            only(paths(), {"reversed", "reloaded_objects", "reloaded_library"})) +
        only(units(), {"static_functions", "struct_by_value", "barrier"}) * only(paths(), {"objects"}) *
            unoptimised(),
    write_units, link_units};

const Test link_options{
    link_test("program_link_option", "The linker takes each of its standard options.", standard),
    separate_concerns(choices<const char*>(
        {{"denorms_are_zero", "-cl-denorms-are-zero"},
         {"no_signed_zeros", "-cl-no-signed-zeros"},
         {"unsafe_math", "-cl-unsafe-math-optimizations"},
         {"finite_math", "-cl-finite-math-only"},
         {"fast_relaxed_math", "-cl-fast-relaxed-math"},
         {"no_subgroup_ifp", "-cl-no-subgroup-ifp", {Feature::opencl_2_1, Feature::sub_groups}}})),
    write_product, [](Fixture& fx, const char* option) {
      expect_output(fx, succeeded(fx, try_link(fx, {compiled(fx)}, text(fx, option))), times(default_factor));
    }};

/// Each unit but the last calls the next, and has a kernel of its own.
void write_chain(KernelSource& out, size_t count) {
  for (size_t unit = count; unit > 0; --unit) {
    out.bind("N", unit).bind("NEXT", unit + 1).bind("REST", unit == count ? "x" : "$step$NEXT(x)") << R"(
    #if !defined(UNIT) || UNIT == $N
    uint $step$NEXT(uint x);
    uint $step$N(uint x) { return $REST + $N * x; }
    kernel void $run$N(global const uint* in, global uint* out) { out[get_global_id(0)] = $step$N(in[get_global_id(0)]); }
    #endif
    )";
  }
}

void link_chain(Fixture& fx, size_t count) {
  std::vector<Program> objects;
  for (const uint32_t index : fx.rng().permutation(count))
    objects.push_back(compiled(fx, formatted("-D UNIT={}", index + 1)));
  const Program program = linked(fx, objects);
  fx.expect_info<size_t>(api::clGetProgramInfo, program, NAMED(CL_PROGRAM_NUM_KERNELS), count);
  expect_output(fx, program, times(1 + count * (count + 1) / 2), "run1");
  expect_output(fx, program, times(1 + count), formatted("run{}", count));
}

const Test chains{
    link_test("program_link_chain", "Many units link in any order, and keep all their kernels.", standard),
    choices<size_t>({{"of_1", 1}, {"of_9", 9}, {"of_17", 17, {}, deep}}), write_chain, link_chain};

void write_replaceable(KernelSource& out) {
  out << R"(
  uint $scale(uint x);
  #ifndef SCALE
  kernel void $run(global const uint* in, global uint* out) { out[get_global_id(0)] = $scale(in[get_global_id(0)]); }
  #endif
  #ifdef SCALE
  uint $scale(uint x) { return SCALE * x; }
  #elif !defined(CALLER)
  uint $scale(uint x) { return x; }
  #endif
  )";
}

void link_with_two_partners(Fixture& fx) {
  const Program caller = compiled(fx, "-D CALLER");
  const Program first = linked(fx, {caller, compiled(fx, "-D SCALE=5")});
  const Program second = linked(fx, {caller, compiled(fx, "-D SCALE=7")});
  expect_output(fx, first, times(5));
  expect_output(fx, second, times(7));
}

void compile_again(Fixture& fx) {
  const Program caller = compiled(fx, "-D CALLER");
  const Program callee = compiled(fx, "-D SCALE=5");
  const Program first = linked(fx, {caller, callee});
  succeeded(fx, try_compile(fx, callee, options_with(fx, "-D SCALE=7")));
  expect_output(fx, linked(fx, {caller, callee}), times(7));
  expect_output(fx, first, times(5));
}

const Test reuse{link_test("program_link_again", "A link uses its inputs as they are, and leaves them so."),
                 checks({{"other_partner", link_with_two_partners}, {"recompiled", compile_again, {}, standard}}),
                 write_replaceable, run_check};

const Test remainder{link_test("program_link_keeps_remainder_groups",
                               "A link keeps the non-uniform groups that its object was compiled for.", standard),
                     variants({{.needs = {Feature::non_uniform_groups}}}),
                     [](KernelSource& out) { out << local_size_source; },
                     [](Fixture& fx) { expect_remainder_group(fx, linked(fx, {compiled(fx)})); }};

struct Kind {
  Program (*make)(Fixture&);
  Traced<cl_program_binary_type> type;
};

const Traced<cl_program_binary_type> object = NAMED(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
const Traced<cl_program_binary_type> library = NAMED(CL_PROGRAM_BINARY_TYPE_LIBRARY);
const Traced<cl_program_binary_type> executable = NAMED(CL_PROGRAM_BINARY_TYPE_EXECUTABLE);

const Test binary_types{
    link_test("program_binary_type", "A program says whether it is an object, a library or an executable."),
    separate_concerns(choices<Kind>(
        {{"none", {[](Fixture& fx) { return from_source(fx); }, NAMED(CL_PROGRAM_BINARY_TYPE_NONE)}},
         {"object", {[](Fixture& fx) { return compiled(fx); }, object}, {}, standard},
         {"library", {[](Fixture& fx) { return library_of(fx, {compiled(fx)}); }, library}},
         {"linked", {[](Fixture& fx) { return linked(fx, {compiled(fx)}); }, executable}, {}, standard},
         {"built", {[](Fixture& fx) { return built(fx); }, executable}, {}, standard},
         {"compiled_then_built",
          {[](Fixture& fx) { return succeeded(fx, try_build(fx, compiled(fx), options_with(fx))); }, executable},
          {},
          standard},
         {"built_then_compiled",
          {[](Fixture& fx) { return succeeded(fx, try_compile(fx, built(fx), options_with(fx))); }, object},
          {},
          standard},
         {"reloaded_object", {[](Fixture& fx) { return reloaded(fx, compiled(fx)); }, object}, {}, standard},
         {"reloaded_library",
          {[](Fixture& fx) { return reloaded(fx, library_of(fx, {compiled(fx)})); }, library},
          {},
          standard},
         {"reloaded_executable",
          {[](Fixture& fx) { return succeeded(fx, try_build(fx, reloaded(fx, built(fx)), nullptr)); }, executable},
          {},
          standard}})),
    write_product, [](Fixture& fx, const Kind& kind) {
      fx.expect_value("CL_PROGRAM_BINARY_TYPE",
                      build_info<cl_program_binary_type>(fx, kind.make(fx), NAMED(CL_PROGRAM_BINARY_TYPE)),
                      kind.type);
    }};

}  // namespace
}  // namespace clvet::programs
