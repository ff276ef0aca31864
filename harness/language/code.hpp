#pragma once

// A kernel as instructions for a stack machine, so that each work-item can stop at a barrier and go on later.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/language/syntax.hpp"

namespace clvet::language {

/// In the order of C's arithmetic conversions. `uint` and `ulong` wrap. An `integer` (C's int), a `size` (size_t,
/// whose width varies) and a `real` (float or double) must stay whole, positive and small enough to be exact.
enum class Number { boolean, uchar, ushort, integer, uint, size, ulong, real };

enum class Space { none, own, local, global };

/// A variable or buffer. Each work-item has its own copy of an object in `Space::own`.
struct Object {
  std::string name;
  Space space;
  /// 0 for the memory behind a kernel's parameter, whose size the launch decides.
  size_t length;
};

struct Instruction {
  enum class Op {
    push,
    address,  // of object `value`
    offset,   // pointer, index
    load,
    store,  // pointer, value
    duplicate,
    pop,
    forget,   // makes object `value` uninitialised
    convert,  // to `number`
    binary,   // the operator `text`, giving a `number`
    query,    // the work-item function `text`
    jump,
    jump_unless,
    enter_loop,
    repeat_loop,
    barrier,  // `value` has a bit for each Space that it orders
    copy,     // destination, source, count
    wait,
    reject,  // with the reason `text`
    end,
  };

  Op op;
  uint64_t value = 0;
  Number number = Number::uint;
  std::string text{};
  /// For a barrier, copy or wait: the loops around it, whose rounds all work-items must agree on.
  std::vector<size_t> loops{};
};

struct Code {
  std::vector<Object> objects;
  std::vector<Instruction> instructions;
  /// Loop 0 counts backward gotos.
  size_t loops = 1;
};

/// Checks names, types and jumps as a C compiler would, and inlines the helpers. Throws Rejected.
/// A kernel's `uint` parameter has the value in its name: `k16` is 16.
Code compile(const Node& program);

uint32_t value_of_parameter(const Node& parameter);

}  // namespace clvet::language
