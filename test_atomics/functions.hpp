#pragma once

// The atomic built-ins: which exist for which types, what they need, and how a kernel calls them.

#include <string>
#include <vector>

#include "harness/suite/axes.hpp"
#include "test_atomics/forms.hpp"

namespace clvet::atomics {

enum class Operation {
  init,
  load,
  store,
  exchange,
  compare_strong,
  compare_weak,
  /// The compare-exchange of OpenCL 1.x, which returns the old value.
  cmpxchg,
  add,
  sub,
  inc,
  dec,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
};

/// The functions of OpenCL C 2.0, those of 1.1 that start with `atomic_`, and the extensions' `atom_` ones.
enum class Family { c11, legacy, atom };
enum class Space { global, local, generic };

/// One function at one type in one address space.
struct Overload {
  Family family;
  Operation operation;
  /// As in a kernel, without `atomic_`.
  std::string type;
  Space space;

  /// "atomic_fetch_add", "atom_add".
  std::string function() const;
  Effect effect() const;
  bool is_floating() const { return type == "half" || type == "float" || type == "double"; }
  bool is_pointer_sized() const { return type.ends_with("_t"); }
  /// Whether it computes with floating-point values, and does not just move them.
  bool is_float_arithmetic() const { return is_floating() && operation >= Operation::add; }

  /// False if it is one of cl_ext_float_atomics whose capability bit is clear.
  bool is_claimed_by(const Device& device) const;
  Type host_type(const Device& device) const;
  /// The rule that says what it does.
  std::string_view rule() const;
  /// The form is ignored by a function that takes none.
  std::string call(const Form& form, const std::string& arguments) const;
};

/// Those that have tests of their own. The `atom_` functions go with the legacy ones.
std::vector<Operation> operations_of(Family family);
/// Every overload of a function, all in the quick tier. A legacy function has those of its `atom_` twin too.
Axis<Overload> overloads_of(Family family, Operation operation);

/// Binds `$T` and `$A` to the plain and the atomic type, and defines `$put(object, value)` and `$get(object)` for
/// a local object that no other work-item is using.
void declare_types(KernelSource& out, const Overload& overload);
/// Ends the case as a skip unless the device claims the overload.
void require_claimed(const Device& device, const Overload& overload);

/// A bit of a capability query of cl_ext_float_atomics.
struct FloatCapability {
  std::string type;
  Space space;
  /// "load_store", "add" or "min_max".
  std::string functions;

  cl_device_info query() const;
  cl_bitfield bit() const;
  std::string macro() const;
};

}  // namespace clvet::atomics
