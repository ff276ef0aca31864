// Which atomic types exist, what a device says of them, and what must not compile.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "test_atomics/functions.hpp"

namespace clvet::atomics {
namespace {

Axis<Overload> atomic_types() {
  Axis<Overload> axis{{{"flag", {Feature::opencl_2_0}}, {{Family::c11, Operation::load, "flag", Space::global}}}};
  for (Point<Overload> point : overloads_of(Family::c11, Operation::load)) {
    const Overload& overload = std::get<0>(point.values);
    if (overload.space != Space::global) continue;
    point.traits.suffix = overload.type;
    point.traits.tier = Tier::standard;
    axis.push_back(point);
  }
  return axis;
}

const Test sizes{
    {.name = "atomic_sizeof",
     .summary = "An atomic type has the size of its plain type, alone and in an array that a kernel is given.",
     .rules = {"atomic.types", "atomic.pointer-sized"}},
    atomic_types(),
    [](KernelSource& out, const Overload& overload) {
      enable_extensions(out);
      out.bind("A", "atomic_" + (overload.is_claimed_by(out.device()) ? overload.type : "int")) << R"(
  kernel void $measure(global $A* objects, global uint* out) {
    out[0] = sizeof($A);
    out[1] = (global char*)(objects + 3) - (global char*)objects;
  })";
    },
    [](Fixture& fx, const Overload& overload) {
      require_claimed(fx.device(), overload);
      if (overload.is_pointer_sized()) fx.checking("atomic.pointer-sized");
      const auto size = static_cast<uint32_t>(overload.type == "flag" ? 4 : overload.host_type(fx.device()).size());
      const Buffer out = fx.poisoned_words(2);
      fx.launch(fx.kernel("measure"), {{1}, {1}}, fx.poisoned_words(8), out);
      fx.expect_equal("the sizes of one and of three", out, Words{size, 3 * size});
    }};

const Test alignments{
    {.name = "atomic_preferred_alignment",
     .summary = "The three queries for preferred alignment are answered. Their values are only hints.",
     .rules = {"atomic.preferred-alignment"},
     .needs = {Feature::opencl_2_0}},
    once(),
    no_kernel,
    [](Fixture& fx) {
      for (const Traced<cl_device_info> query : {NAMED(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT),
                                                 NAMED(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT),
                                                 NAMED(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT)}) {
        const HostView answer = fx.landing(type_named("uint"), 2);
        fx.expect_success(fx.calls().attempt(api::clGetDeviceInfo, fx.device_id(), query, answer.bytes(),
                                             answer.address, nullptr));
        fx.expect_equal(formatted("what follows {}", query.text), answer.slice(1, 1), Words{poison_word});
      }
    }};

std::vector<FloatCapability> capabilities_of(const std::string& type) {
  std::vector<FloatCapability> capabilities;
  for (const char* functions : {"load_store", "add", "min_max"}) {
    // Wider types can be loaded and stored without the extension, so they have no macro for it.
    if (type != "half" && functions == std::string("load_store")) continue;
    for (const Space space : {Space::global, Space::local}) capabilities.push_back({type, space, functions});
  }
  return capabilities;
}

void write_macros(KernelSource& out, const char* type) {
  out << "kernel void $macros(global uint* defined) {\n";
  for (const FloatCapability& capability : capabilities_of(type))
    out << "#ifdef " << capability.macro() << "\n  *defined++ = 1;\n#else\n  *defined++ = 0;\n#endif\n";
  out << "}\n";
}

void check_macros(Fixture& fx, const char* type) {
  const std::vector<FloatCapability> capabilities = capabilities_of(type);
  const Buffer defined = fx.poisoned_words(capabilities.size());
  fx.launch(fx.kernel("macros"), {{1}, {1}}, defined);
  const cl_bitfield bits = fx.device_info<cl_bitfield>(capabilities[0].query()).value;
  const HostView view = fx.download(defined);
  for (size_t i = 0; i < capabilities.size(); ++i) {
    fx.expect_equal(formatted("whether {} is defined, with capabilities {:#x}", capabilities[i].macro(), bits),
                    view.slice(i, 1), Words{(bits & capabilities[i].bit()) != 0 ? 1U : 0U});
  }
}

const Test float_macros{
    {.name = "atomic_float_macros",
     .summary = "The macros of floating-point atomics agree with the capability bits.",
     .rules = {"atomic.float-capabilities"},
     .needs = {Feature::opencl_2_0, needs_extension("cl_ext_float_atomics")},
     .build = {.tests_front_end = true}},
    choices<const char*>(
        {{"fp32", "float"}, {"fp64", "double", {}, Tier::standard}, {"fp16", "half", {}, Tier::standard}}),
    write_macros,
    check_macros};

Misuse in_place_of(const std::string& wrong, const std::string& right) {
  return {"kernel void $k(global atomic_int* object, global int* out) {\n$PART\n}", wrong, right};
}

Choice<Misuse> with_operator(const std::string& name, const std::string& statement, Tier tier = Tier::standard) {
  return {name, in_place_of(statement, "*out = " + call_in({}, "atomic_load", "object") + ';'), {}, tier};
}

Choice<Misuse> with_type(const std::string& name, const std::string& type) {
  return {name, in_place_of("*out = sizeof(" + type + ");", "*out = sizeof(atomic_int);"), {}, Tier::standard};
}

const Test rejected{
    {.name = "atomic_reject",
     .summary = "Operators on atomic objects, and atomic types that OpenCL C lacks, do not compile.",
     .rules = {"atomic.reject"},
     .needs = {Feature::opencl_2_0}},
    separate_concerns(choices<Misuse>(
        {with_operator("addition", "*out = *object + 1;", Tier::quick), with_operator("assignment", "*object = 1;"),
         with_operator("increment", "++*object;"), with_operator("compound_assignment", "*object |= 1;"),
         with_type("bool", "atomic_bool"), with_type("char", "atomic_char"), with_type("ushort", "atomic_ushort"),
         with_type("intmax", "atomic_intmax_t"), with_type("specifier", "_Atomic(int)")})),
    write_misuse,
    expect_rejected};

}  // namespace
}  // namespace clvet::atomics
