// Drivers keep some objects apart from the rest of their space: a kernel's own local variables, its parameters,
// program-scope variables and the host's memory. Here such an object takes the place of one of the three arrays.

#include "test_address_spaces/constructs.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;
constexpr size_t slots = 4;

enum class Argument { none, by_value, host_buffer, svm };

struct Object {
  std::string space;
  /// Declares `object`, an array of four words or a named pointer to as many.
  std::string declaration;
  Argument argument = Argument::none;
  std::string parameter{};
  std::string helpers{};
};

void write_object(KernelSource& out, const Object& object) {
  const std::string constant = object.space == "global" ? "GLOBAL" : object.space == "local" ? "LOCAL" : "PRIVATE";
  out.bind("LOCALS", slots * usual_group).bind("GLOBALS", slots * usual_group * usual_group_count);
  out.bind("SPACE", constant).bind("REPLACED", "in_" + object.space);
  write_construct(out,
                  {object.declaration + R"(
    for (uint n = 0; n < 4; ++n) object[n] = $REPLACED[n];
    $work(p_space == $SPACE ? (uint*)object : p, q_space == $SPACE ? (uint*)object : q, $PASS);
    for (uint n = 0; n < 4; ++n) $REPLACED[n] = object[n];)",
                   object.helpers, object.parameter},
                  word(), Origin::per_item);
}

std::vector<KernelArg> arguments_for(Fixture& fx, Argument argument, size_t items) {
  if (argument == Argument::none) return {};
  if (argument == Argument::by_value) return {fx.random(type_named("uint4"), 1)};
  if (argument == Argument::svm) return {fx.new_svm(items * slots * sizeof(cl_uint))};
  const HostView host = fx.landing(word(), items * slots);
  return {
      fx.calls().create(api::clCreateBuffer, fx.context(), NAMED(CL_MEM_USE_HOST_PTR), host.bytes(), host.address)};
}

void run_object(Fixture& fx, const Object& object) {
  check_construct(fx, fx.kernel("access"), word(), Origin::per_item, {},
                  [&](size_t items) { return arguments_for(fx, object.argument, items); });
}

const Object local_variable{"local", R"(local uint declared[$LOCALS];
    local uint* const object = declared + 4 * get_local_id(0);)"};

/// Each work-item has a copy of its own, which it may change.
const Object kernel_parameter{"private", "private uint* const object = given.words;", Argument::by_value,
                              ", $four given", "\n  typedef struct { uint words[4]; } $four;\n"};

const Object member{"private", R"(struct { uchar tag; uint words[4]; } records[2];
    private uint* const object = records[j % 2].words;)"};

const Object program_variable{"global", "global uint* const object = $declared + 4 * id;", Argument::none, "",
                              "\n  global uint $declared[$GLOBALS];\n"};

Object in_argument(Argument argument) {
  return {"global", "global uint* const object = given + 4 * id;", argument, ", global uint* given"};
}

const Test objects{
    generic_test("generic_ptr_to", "A generic pointer reaches every kind of object.", "generic.default-pointee"),
    separate_concerns(
        choices<Object>({{"local_variable", local_variable},
                         {"kernel_parameter", kernel_parameter, {}, standard},
                         {"private_member", member, {}, standard},
                         {"program_variable", program_variable, {Feature::program_scope_variables}, standard},
                         {"host_mem", in_argument(Argument::host_buffer), {}, standard},
                         {"host_mem_svm", in_argument(Argument::svm), {Feature::svm}, standard}})) *
        (once() + unoptimised()),
    write_object, run_object};

}  // namespace
}  // namespace clvet::address_spaces
