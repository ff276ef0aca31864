#include "test_atomics/functions.hpp"

#include <array>

#include "harness/data/format.hpp"
#include "harness/suite/fixture.hpp"
#include "test_atomics/features.hpp"

namespace clvet::atomics {
namespace {

using enum Operation;

bool has_64_bits(const std::string& type) { return type.ends_with("long") || type == "double"; }

bool needs_float_extension(const Overload& overload) {
  return overload.type == "half" || overload.is_float_arithmetic();
}

std::vector<std::string> types_of(Family family, Operation operation) {
  std::vector<std::string> types{"int", "uint"};
  if (family == Family::legacy) {
    if (operation == exchange) types.emplace_back("float");
    return types;
  }
  types.insert(types.end(), {"long", "ulong"});
  if (family == Family::atom) return types;
  types.insert(types.end(), {"intptr_t", "uintptr_t", "size_t", "ptrdiff_t"});
  if (operation >= bit_and) return types;
  types.insert(types.end(), {"float", "double"});
  if (operation != init && operation != compare_strong && operation != compare_weak) types.emplace_back("half");
  return types;
}

Features needs_of(const Overload& overload) {
  if (overload.family == Family::legacy) return {Feature::opencl_1_1};
  if (overload.family == Family::atom) {
    const char* const width = has_64_bits(overload.type)       ? "int64"
                              : overload.space == Space::local ? "local_int32"
                                                               : "global_int32";
    return {
        needs_extension(formatted("cl_khr_{}_{}_atomics", width, overload.operation >= min ? "extended" : "base"))};
  }
  Features needs{Feature::opencl_2_0};
  if (overload.space == Space::generic) needs.insert(Feature::generic_address_space);
  if (overload.is_pointer_sized()) needs.insert(pointer_sized_atomics);
  if (needs_float_extension(overload)) needs.insert(needs_extension("cl_ext_float_atomics"));
  if (overload.type == "half") needs.insert(Feature::fp16);
  if (overload.type == "double") needs.insert(Feature::fp64);
  if (has_64_bits(overload.type))
    needs.insert({needs_extension("cl_khr_int64_base_atomics"), needs_extension("cl_khr_int64_extended_atomics")});
  return needs;
}

void add_overloads(Axis<Overload>& axis, Family family, Operation operation) {
  constexpr std::array space_names{"global", "local", "generic"};
  for (const std::string& type : types_of(family, operation)) {
    for (const Space space : {Space::global, Space::local, Space::generic}) {
      if (space == Space::generic && family != Family::c11) continue;
      const Overload overload{family, operation, type, space};
      const std::string prefix = family == Family::atom ? "atom_" : "";
      axis.push_back({{.suffix = formatted("{}{}_{}", prefix, type, space_names.at(static_cast<size_t>(space))),
                       .needs = needs_of(overload),
                       .concern = prefix + (overload.is_floating() ? "floating" : "integer")},
                      {overload}});
    }
  }
}

}  // namespace

std::string Overload::function() const {
  constexpr std::array names{"init",
                             "load",
                             "store",
                             "exchange",
                             "compare_exchange_strong",
                             "compare_exchange_weak",
                             "cmpxchg",
                             "add",
                             "sub",
                             "inc",
                             "dec",
                             "min",
                             "max",
                             "and",
                             "or",
                             "xor"};
  const std::string name = names.at(static_cast<size_t>(operation));
  if (family == Family::c11) return (operation >= add ? "atomic_fetch_" : "atomic_") + name;
  return (family == Family::atom ? "atom_" : "atomic_") + (operation == exchange ? "xchg" : name);
}

Effect Overload::effect() const {
  if (operation == load) return Effect::load;
  if (operation == init || operation == store) return Effect::store;
  return operation == compare_strong || operation == compare_weak ? Effect::compare : Effect::update;
}

bool Overload::is_claimed_by(const Device& device) const {
  if (family != Family::c11 || !needs_float_extension(*this)) return true;
  if (!device.extensions.contains("cl_ext_float_atomics")) return false;
  const auto claims = [&](Space each) {
    const FloatCapability capability{type, each,
                                     operation >= min   ? "min_max"
                                     : operation >= add ? "add"
                                                        : "load_store"};
    return device.claims(capability.query(), capability.bit());
  };
  return space == Space::generic ? claims(Space::global) && claims(Space::local) : claims(space);
}

Type Overload::host_type(const Device& device) const {
  if (!is_pointer_sized()) return type_named(type);
  const Type with_sign = type_named(has_64_bit_addresses(device) ? "long" : "int");
  return type == "intptr_t" || type == "ptrdiff_t" ? with_sign : with_sign.as_unsigned();
}

std::string_view Overload::rule() const {
  if (family != Family::c11) return has_64_bits(type) ? "atomic.legacy-64" : "atomic.legacy-32";
  if (is_float_arithmetic()) return operation >= min ? "atomic.float-min-max" : "atomic.float-add";
  if (is_pointer_sized()) return "atomic.pointer-sized";
  if (space == Space::generic) return "atomic.address-spaces";
  if (operation == init) return "atomic.flag-and-init";
  if (operation == exchange) return "atomic.exchange";
  if (operation >= add) return "atomic.fetch";
  return effect() == Effect::compare ? "atomic.compare-exchange" : "atomic.load-store";
}

std::string Overload::call(const Form& form, const std::string& arguments) const {
  Form complete = family == Family::c11 && operation != init ? form : short_form;
  if (effect() == Effect::compare && !complete.failure) complete.failure = Order::relaxed;
  return call_in(complete, function(), arguments);
}

std::vector<Operation> operations_of(Family family) {
  std::vector<Operation> operations{exchange, add, sub, min, max, bit_and, bit_or, bit_xor};
  if (family == Family::c11) {
    operations.insert(operations.end(), {init, load, store, compare_strong, compare_weak});
  } else {
    operations.insert(operations.end(), {cmpxchg, inc, dec});
  }
  return operations;
}

Axis<Overload> overloads_of(Family family, Operation operation) {
  Axis<Overload> axis;
  add_overloads(axis, family, operation);
  if (family == Family::legacy) add_overloads(axis, Family::atom, operation);
  return axis;
}

void declare_types(KernelSource& out, const Overload& overload) {
  const bool is_c11 = overload.family == Family::c11;
  const std::string& type = overload.type;
  if (is_c11) enable_extensions(out);
  out.bind("T", type == "size_t" ? "uintptr_t" : type == "ptrdiff_t" ? "intptr_t" : type);
  out.bind("A", is_c11 ? "atomic_" + type : type);
  // A device may add halves atomically without being able to load or store them so.
  if (is_c11 && type != "half") {
    out << "\n#define $put(object, value) atomic_init(object, value)\n#define $get(object) "
        << call_in({}, "atomic_load", "object") << '\n';
  } else {
    out << "\n#define $put(object, value) (*(local $T*)(object) = (value))\n"
        << "#define $get(object) (*(local $T*)(object))\n";
  }
}

void require_claimed(const Device& device, const Overload& overload) {
  if (!overload.is_claimed_by(device))
    Fixture::skip(formatted("needs the capability bit for {} on {}", overload.function(), overload.type));
}

cl_device_info FloatCapability::query() const {
  // The headers of older systems lack CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT and its two siblings.
  return type == "float" ? 0x4231 : type == "double" ? 0x4232 : 0x4233;
}

cl_bitfield FloatCapability::bit() const {
  const cl_bitfield in_global = functions == "load_store" ? 1 : functions == "add" ? 2 : 4;
  return space == Space::local ? in_global << 16 : in_global;
}

std::string FloatCapability::macro() const {
  return formatted("__opencl_c_ext_fp{}_{}_atomic_{}", 8 * type_named(type).size(),
                   space == Space::local ? "local" : "global", functions);
}

}  // namespace clvet::atomics
