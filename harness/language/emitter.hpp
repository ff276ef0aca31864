#pragma once

// What the two halves of the compiler share: names in scope, and the code so far.

#include <map>
#include <optional>

#include "harness/language/code.hpp"

namespace clvet::language {

struct ValueType {
  Number number = Number::uint;
  /// Where a pointer points. All pointers point to `uint`.
  Space target = Space::none;
  /// A place that cannot be assigned, or a pointer to such places.
  bool read_only = false;
  bool is_event = false;

  bool is_number() const { return target == Space::none && !is_event; }
};

struct Variable {
  enum class Shape { single, array, vector, record };

  size_t object;
  Space space;
  Shape shape;
  ValueType type;
};

class Emitter {
 public:
  using Op = Instruction::Op;
  using Scope = std::map<std::string, Variable>;

  virtual ~Emitter() = default;

 protected:
  size_t emit(Instruction instruction);
  /// Makes an earlier jump lead to the next instruction.
  void land(size_t jump) { code_.instructions[jump].value = code_.instructions.size(); }

  /// Makes the variable, which is in scope only after bring_into_scope().
  Variable allocate(const Node& declaration);
  void bring_into_scope(const std::string& name, const Variable& variable);
  void initialise(const Variable& variable, const std::vector<Node>& values);
  void assign(const Node& assignment);

  /// Each leaves one value on the stack.
  ValueType value(const Node& node);
  Number number(const Node& node);
  void value_as(const Node& node, const ValueType& wanted);
  /// Leaves a value only if the function has one, and gives its type.
  std::optional<ValueType> call(const Node& node);

  virtual std::optional<ValueType> call_helper(const Node& node) = 0;

  Code code_;
  std::vector<Scope> scopes_;
  std::vector<size_t> open_loops_{0};

 private:
  struct Place {
    ValueType type;
    Space space;
  };

  const Variable& variable(const Node& name) const;
  /// Leaves a pointer on the stack.
  Place place(const Node& node);
  void point_to(const Variable& variable, size_t index);
  ValueType unary(const Node& node);
  ValueType branching(const Node& condition, const Node& if_true, const Node& if_false);
  Number operate(const std::string& op, Number left, Number right);
};

void require(bool holds, const std::string& complaint);
ValueType type_spelled(const std::string& spelling);

}  // namespace clvet::language
