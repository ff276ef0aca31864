// Programs that must not build.

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

Misuse in_kernel(const std::string& wrong, const std::string& right) {
  return {
      "kernel void $k(global int* in_global, local int* in_local, constant int* in_constant) {\n"
      "  int own = 1;\n  private int* in_private = &own;\n  int* in_generic = in_private;\n$PART\n"
      "  *in_global = *in_generic;\n}",
      wrong, right};
}

Misuse beside_kernel(const std::string& wrong, const std::string& right) {
  return {"$PART\nkernel void $k(global int* data) { *data = 1; }", wrong, right};
}

/// A refused build costs as much as a batch of kernels, so the quick tier has only the first.
Axis<Misuse> misuses(std::vector<Choice<Misuse>> list) {
  for (size_t n = 1; n < list.size(); ++n) list[n].tier = std::max(list[n].tier, standard);
  return separate_concerns(choices(list));
}

std::string pointer_to(const std::string& space) { return space == "generic" ? "int*" : space + " int*"; }

/// The twin converts a pointer of the same space.
Choice<Misuse> converting(const std::string& from, const std::string& to, bool with_cast) {
  const std::string lead =
      concat(pointer_to(to), " converted = ", with_cast ? '(' + pointer_to(to) + ')' : "", "in_");
  return {concat(from, "_to_", to),
          in_kernel(lead + from + "; own = *converted;", lead + to + "; own = *converted;")};
}

Axis<Misuse> conversions(bool with_cast) {
  std::vector<Choice<Misuse>> list;
  for (const std::string from : {"generic", "global", "local", "private", "constant"}) {
    for (const std::string to : {"global", "local", "private", "constant", "generic"}) {
      const bool overlap = (from == "generic" || to == "generic") && from != "constant" && to != "constant";
      if (from != to && !(overlap && (with_cast || to == "generic")))
        list.push_back(converting(from, to, with_cast));
    }
  }
  return misuses(list);
}

const Test implicit{
    generic_test("generic_reject_implicit", "A pointer converts implicitly only to a space that encloses its own.",
                 "generic.reject"),
    conversions(false), write_misuse, expect_rejected};

const Test cast{generic_test("generic_reject_cast", "No cast leads between disjoint spaces.", "generic.reject"),
                conversions(true), write_misuse, expect_rejected};

const Test mixing{
    generic_test("generic_reject_mixed", "Operators and calls do not mix disjoint spaces.", "generic.reject"),
    misuses({{"comparison", in_kernel("own = in_global == in_local;", "own = in_global == in_generic;")},
             {"conditional", in_kernel("in_generic = *in_global ? in_global : in_local;",
                                       "in_generic = *in_global ? in_global : in_generic;")},
             {"nested_pointer", in_kernel("int** nested = &in_private;", "int** nested = &in_generic;")},
             {"argument", beside_kernel("void $f(global int* p) {} void $g(int* p) { $f(p); }",
                                        "void $f(int* p) {} void $g(global int* p) { $f(p); }")},
             {"return_value",
              beside_kernel("local int* $f(int* p) { return p; }", "int* $f(local int* p) { return p; }")}}),
    write_misuse, expect_rejected};

Misuse as_parameter(const std::string& wrong, const std::string& right) {
  return {"kernel void $k(\n$PART\n, global int* out) { *out = p[0]; }", wrong, right};
}

const Test parameter{{.name = "generic_reject_kernel_parameter",
                      .summary = "A kernel takes no unqualified or private pointer.",
                      .rules = {"generic.kernel-parameter"}},
                     misuses({{"unqualified", as_parameter("int* p", "global int* p")},
                              {"private", as_parameter("private int* p", "local int* p")},
                              {"array", as_parameter("int p[4]", "global int p[4]")}}),
                     write_misuse,
                     expect_rejected};

/// A feature is absent from OpenCL C 1.2 on any device, and from the newest language of a device that lacks it.
Axis<bool> ways_to_lack() {
  return choices<bool>(
      {{"in_1_2", false, {Feature::opencl_1_2}, Tier::quick, {"-cl-std=CL1.2"}}, {"on_device", true}});
}

void expect_rejected_without(Fixture& fx, Feature feature, bool is_up_to_device) {
  if (is_up_to_device && fx.device().has(feature))
    Fixture::skip(concat("needs a device without ", feature_info(feature).description));
  expect_rejected(fx);
}

void write_lacking(KernelSource& out, const Misuse& misuse, bool /*is_up_to_device*/) { write_misuse(out, misuse); }

const Test no_generic{{.name = "generic_absent",
                       .summary = "Without the feature, an unqualified pointer takes only private memory.",
                       .rules = {"generic.private-without-feature"}},
                      misuses({{"global", in_kernel("in_generic = in_global;", "in_generic = in_private;")},
                               {"local", in_kernel("in_generic = in_local;", "in_generic = in_private;")}}) *
                          ways_to_lack(),
                      write_lacking,
                      [](Fixture& fx, const Misuse&, bool is_up_to_device) {
                        expect_rejected_without(fx, Feature::generic_address_space, is_up_to_device);
                      }};

const Test no_globals{
    {.name = "globals_absent",
     .summary = "Without the feature, a variable that outlasts a kernel must be constant.",
     .rules = {"global.reject-without-feature"}},
    misuses({{"global", beside_kernel("global int $v = 1;", "constant int $v = 1;")},
             {"unqualified", beside_kernel("int $v = 1;", "constant int $v = 1;")},
             {"static_in_function", in_kernel("static int kept; own = kept;", "int kept = 0;")}}) *
        ways_to_lack(),
    write_lacking,
    [](Fixture& fx, const Misuse&, bool is_up_to_device) {
      expect_rejected_without(fx, Feature::program_scope_variables, is_up_to_device);
    }};

const Test variables{
    reading_test("globals_reject", "A variable's space, type and initialiser must suit its scope.",
                 "global.reject"),
    misuses({{"initialiser_from_variable",
              beside_kernel("global int $a = 1; global int $b = $a;", "global int $a = 1; global int $b = 1;")},
             {"initialiser_from_call", beside_kernel("global uint $v = get_work_dim();", "global uint $v = 1;")},
             {"initialiser_from_argument",
              in_kernel("static global int kept = *in_global;", "static global int kept = 1;")},
             {"initialiser_from_private_address",
              in_kernel("static private int* global kept = &own;", "static global int* global kept = 0;")},
             {"initialiser_of_other_space", beside_kernel("global int $v; constant int* global $p = &$v;",
                                                          "global int $v; global int* global $p = &$v;")},
             {"constant_without_initialiser", beside_kernel("constant int $v;", "constant int $v = 1;")},
             {"automatic_global", in_kernel("global int kept;", "static global int kept;")},
             {"local_at_program_scope", beside_kernel("local int $v;", "global int $v;")},
             {"private_at_program_scope", beside_kernel("private int $v;", "global int $v;")},
             {"static_local_memory", in_kernel("static local int kept;", "static global int kept;")},
             {"event", beside_kernel("global event_t $v;", "global int $v;")},
             {"image", beside_kernel("image2d_t $v;", "int $v;"), {Feature::images}},
             {"global_sampler",
              beside_kernel("global sampler_t $v = CLK_FILTER_NEAREST;", "global int $v = 1;"),
              {Feature::images}},
             {"device_event", beside_kernel("global clk_event_t $v;", "global int $v;"), {Feature::device_enqueue}},
             {"reserve_id", beside_kernel("reserve_id_t $v;", "int $v;"), {Feature::pipes}}}),
    write_misuse, expect_rejected};

}  // namespace
}  // namespace clvet::address_spaces
