// CL_VERSION_2_0, NULL, and kernel parameters that point to pointers.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

TestInfo addition_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"language.small-additions"}, .needs = {Feature::opencl_2_0}};
}

void write_version(KernelSource& out) {
  out << R"(
  kernel void $run(global uint* out) {
  #if CL_VERSION_2_0 == 200 && __OPENCL_C_VERSION__ >= CL_VERSION_2_0
    out[0] = CL_VERSION_2_0;
  #else
    out[0] = 0;
  #endif
  })";
}

const Test version{addition_test("kernel_version_macro", "CL_VERSION_2_0 is 200, for the preprocessor too."),
                   variants({{.build = {.tests_front_end = true}}}), write_version, [](Fixture& fx) {
                     const Buffer out = fx.poisoned_words(1);
                     fx.launch(fx.kernel("run"), {{1}}, out);
                     fx.expect_equal("CL_VERSION_2_0", out, Words{200});
                   }};

/// An address space, and an object in it. The first local or private object may well have the address 0.
struct Space {
  const char* qualifier;
  const char* object;
};

void write_null(KernelSource& out, const Space& space) {
  out.bind("SPACE", space.qualifier).bind("OBJECT", space.object) << R"(
  kernel void $run(global uint* out, constant uint* in, local uint* tile, global uint* none, uint yes) {
    uint own = yes;
    $SPACE uint* const null = NULL;
    $SPACE uint* const zero = 0;
    $SPACE uint* const chosen[2] = {NULL, $OBJECT};
    out[0] = null == zero;
    out[1] = !null;
    out[2] = chosen[1 - yes] == NULL;
    out[3] = chosen[yes] != NULL;
    out[4] = chosen[1 - yes] ? 0 : 1;
    out[5] = (yes ? NULL : chosen[1]) == zero;
    out[6] = none == NULL;
  })";
}

void compare_with_null(Fixture& fx) {
  const Words truths(7, 1);
  const Buffer out = fx.poisoned_words(truths.size());
  fx.launch(fx.kernel("run"), {{1}, {1}}, out, fx.upload(Words{0}), local_array(out.type, 1), nullptr, 1);
  fx.expect_equal("the comparisons", out, truths);
}

const Axis<Space> spaces =
    choices<Space>({{"global", {"global", "out"}},
                    {"constant", {"constant", "in"}},
                    {"local", {"local", "tile"}},
                    {"private", {"private", "&own"}},
                    {"generic", {"", "tile"}, {Feature::generic_address_space}, Tier::standard}});

const Test null{addition_test("kernel_null", "NULL is a null pointer of every address space, and no object's."),
                spaces + without(spaces, {"generic"}) * unoptimised(), write_null, compare_with_null};

/// A buffer's address holds for one launch only, so the kernel fills the table itself.
void write_table(KernelSource& out, const char* table_space) {
  out.bind("TABLE", table_space) << R"(
  kernel void $run(global const uint* in, global uint* out, global const uint* $TABLE* table) {
    const uint id = get_local_id(0);
    table[id] = &in[id];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[id] = *table[get_local_size(0) - 1 - id];
  })";
}

void follow_table(Fixture& fx, const char* table_space) {
  const Kernel kernel = fx.kernel("run");
  const Extent group = fx.limits(kernel).largest({largest_group}, sizeof(cl_ulong));
  const Type pointer = type_named("uint2");
  const KernelArg table = std::string_view(table_space) == "local" ? KernelArg(local_array(pointer, group[0]))
                                                                   : KernelArg(fx.poisoned(pointer, group[0]));
  const Words in = fx.rng().words(group[0]);
  const Buffer out = fx.poisoned_words(in.size());
  fx.launch(kernel, {group, group}, fx.upload(in), out, table);
  fx.expect_equal("what the pointers led to", out, Words(in.rbegin(), in.rend()));
}

const Test tables{addition_test("kernel_pointer_to_pointer", "A kernel's parameter may point to pointers."),
                  choices<const char*>({{"global", "global"}, {"local", "local"}}), write_table, follow_table};

const Test forbidden{
    {.name = "kernel_rejects_pointer_to_pointer",
     .summary = "OpenCL C 1.2 has no such parameter.",
     .rules = {"program.diagnostics"},
     .needs = {Feature::opencl_2_0}},
    choices<const char*>({{"in_1_2", "global"}}),
    write_table,
    [](Fixture& fx) { fx.expect_code(fx.attempt_build("-cl-std=CL1.2").code, {NAMED(CL_BUILD_PROGRAM_FAILURE)}); }};

}  // namespace
}  // namespace clvet::programs
