#pragma once

// A kernel as instructions for a stack machine, so that each work-item can stop at a barrier and go on later.
// A vector takes a place on the stack for each lane. An array or a record is there as a pointer to it.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/language/data_types.hpp"

namespace clvet::language {

/// A variable or buffer. Each work-item has its own copy of an object in `Space::own`.
struct Object {
  std::string name;
  Space space;
  /// For the memory behind a kernel's parameter, the size of one element.
  size_t bytes;
  /// How many blocks are open where it is declared. No pointer to it may be kept further out.
  size_t depth = 0;
  bool is_argument = false;
};

struct Instruction {
  enum class Op {
    nothing,
    push,
    address,   // of object `value`
    offset,    // pointer, index; elements have `value` bytes
    member,    // pointer; the member has `bytes` from offset `value`
    named,     // pointer, which must lead to the Space `value`
    load,      // pointer; reads the lanes `picks` of something of `bytes`
    store,     // pointer, lanes
    assign,    // pointer, pointer; copies `bytes`
    clear,     // pointer; makes `bytes` zero
    atomic,    // pointer, operand; `value` is an AtomicUse
    exchange,  // pointer, expected value, operand
    duplicate,
    pop,
    forget,   // makes object `value` uninitialised
    convert,  // from `source` in the manner `text`; a scalar is then repeated `value` times
    apply,    // `operation`, to lanes of `source`
    pick,     // keeps `picks` of the lanes
    shuffle,  // `value` lanes, and a mask
    query,    // the work-item function `text`
    jump,
    jump_unless,
    enter_loop,
    repeat_loop,
    // A work-item waits for others at the rest.
    sub_group,   // the function `text`, with `value` arguments
    work_group,  // the same
    barrier,     // `value` has a bit for each Space that it orders
    copy,        // destination, source, count
    wait,
    reject,  // with the reason `text`
    end,
  };

  Op op;
  uint64_t value = 0;
  /// Of the outcome.
  const Scalar* scalar = nullptr;
  size_t lanes = 1;
  const Scalar* source = nullptr;
  const Operation* operation = nullptr;
  size_t bytes = 0;
  std::vector<size_t> picks{};
  std::string text{};
  /// A write may not reach an object before this one, since C leaves open when in an expression it would happen.
  size_t first_writable = 0;
  /// Where work-items meet: the loops around the place, whose rounds they must agree on.
  std::vector<size_t> loops{};
};

/// Atomics of several work-items may meet only if they commute and nobody looks at what they return.
enum class AtomicUse { alone, within_group, across_groups };

struct Code {
  Dialect dialect;
  std::vector<Object> objects{};
  /// Those before `start` give program-scope variables their first values.
  std::vector<Instruction> instructions{};
  size_t start = 0;
  /// Loop 0 counts backward gotos.
  size_t loops = 1;
  /// The type of each expression that is a number.
  std::map<const Node*, std::string> types{};
};

/// Checks names, types and jumps as a C compiler would, and inlines the helpers. Throws Rejected.
/// A kernel's `uint` parameter has the value in its name: `k16` is 16.
Code compile(const Node& program, Dialect dialect);

uint32_t value_of_parameter(const Node& parameter);

}  // namespace clvet::language
