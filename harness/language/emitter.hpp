#pragma once

// What the parts of the compiler share: names in scope, and the code so far.

#include <map>
#include <optional>

#include "harness/language/code.hpp"

namespace clvet::language {

struct Variable {
  size_t object;
  const DataType* type;
  bool is_read_only = false;
};

class Emitter {
 public:
  using Op = Instruction::Op;
  using Kind = Node::Kind;
  using Scope = std::map<std::string, Variable>;

  virtual ~Emitter() = default;

 protected:
  explicit Emitter(Dialect dialect) : code_{dialect}, types_(dialect) {}

  struct Place {
    const DataType* type;
    Space space = Space::own;
    bool is_read_only = false;
    /// Nothing may point to a vector's lanes, or into a union.
    bool has_address = true;
    /// For lanes of a vector: the vector's size, and which they are.
    size_t vector_bytes = 0;
    std::vector<size_t> picks{};
    bool is_in_union = false;
  };

  size_t emit(Instruction instruction);
  /// Makes an earlier jump lead to the next instruction.
  void land(size_t jump) { code_.instructions[jump].value = code_.instructions.size(); }
  bool has_whole_language() const { return code_.dialect == Dialect::whole; }

  // In places.cpp.
  /// Makes the variable, which is in scope only after bring_into_scope().
  Variable allocate(const Node& declaration);
  void bring_into_scope(const std::string& name, const Variable& variable);
  void initialise(const Variable& variable, const Node& declaration);
  void assign(const Node& assignment);
  /// Each takes the pointer that is on the stack, and a store the value above it.
  void load(const Place& place);
  void store(const Place& place);

  // In expressions.cpp. Each leaves a value on the stack.
  const DataType& value(const Node& node);
  const DataType& scalar(const Node& node);
  const DataType& integer(const Node& node);
  void value_as(const Node& node, const DataType& wanted);
  /// For a value that nothing else is evaluated beside, so that it may be a call with effects.
  void whole_value_as(const Node& node, const DataType& wanted);
  void apply(const std::string& name, const DataType& operands, const DataType& result);

  // In calls.cpp.
  enum class Position { operand, whole_value, statement };
  const DataType& call(const Node& node, Position position);
  virtual const DataType& call_helper(const Node& node) = 0;

  Code code_;
  DataTypes types_;
  Scope program_scope_;
  std::vector<Scope> scopes_;
  /// The blocks that are open in the callers of the function being compiled.
  size_t outer_depth_ = 0;
  std::vector<size_t> open_loops_{0};

 private:
  const Variable& variable(const Node& name) const;
  bool is_place(const Node& node) const;
  /// Leaves a pointer on the stack.
  Place place(const Node& node);
  Place element(const Node& node);
  Place member(const Node& node);
  void point_to(size_t object, size_t offset, size_t bytes);
  void fill(size_t object, size_t offset, const DataType& type, const std::vector<Node>& values);
  std::vector<size_t> swizzle(const DataType& vector, const std::string& name) const;

  const DataType& untyped_value(const Node& node);
  const DataType& literal(const std::string& text);
  const DataType& unary(const Node& node);
  const DataType& cast(const Node& node);
  const DataType& choice(const Node& condition, const Node& if_true, const Node& if_false);
  /// The left operand is on the stack.
  const DataType& operate(const std::string& op, const DataType& left, const Node& right_operand);
  const DataType& common(const DataType& left, const DataType& right);
  Instruction conversion(const DataType& from, const DataType& to) const;

  const DataType& pointer(const Node& node);
  const DataType& lane_function(const Node& node);
  const DataType& explicit_conversion(const Node& node);
  const DataType& vector_access(const Node& node);
  const DataType& shuffle(const Node& node);
  const DataType& select(const Node& node);
  const DataType& any_or_all(const Node& node);
  const DataType& query(const Node& node);
  const DataType& async_copy(const Node& node);
  const DataType& atomic(const Node& node, Position position);
  const DataType& collective(const Node& node);

  size_t first_writable_ = 0;
};

std::vector<size_t> first_lanes(size_t count);

}  // namespace clvet::language
