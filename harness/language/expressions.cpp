#include <algorithm>
#include <cmath>

#include "harness/language/emitter.hpp"

namespace clvet::language {
namespace {

Node whole_number(const char* text) { return {Node::Kind::number, text}; }

/// The order of C's arithmetic conversions. Beside a `long`, a `size_t` has a type that depends on its width, so it
/// ranks higher and the values must suit both.
size_t rank(const Scalar& scalar) {
  if (&scalar == &size_scalar) return 25;
  return (is_floating(scalar) ? 100 : 0) + 3 * scalar.size + (is_signed(scalar) ? 0 : 2);
}

}  // namespace

const DataType& Emitter::value(const Node& node) {
  const DataType& type = untyped_value(node);
  require(type.size != 0, "a value is needed");
  require(has_whole_language() || (type.lanes == 1 && !type.is_aggregate()), "a single value is needed");
  if (type.is_number()) code_.types[&node] = type.spelling;
  return type;
}

const DataType& Emitter::scalar(const Node& node) {
  const DataType& type = value(node);
  require(type.is_scalar(), "a number is needed");
  return type;
}

const DataType& Emitter::integer(const Node& node) {
  const DataType& type = value(node);
  require(type.is_integer(), "a whole number is needed");
  return type;
}

Instruction Emitter::conversion(const DataType& from, const DataType& to) const {
  if (&from == &to || (from.kind == DataType::Kind::truth && to.scalar == &bool_scalar)) return {Op::nothing};
  if (from.kind == DataType::Kind::pointer && to.kind == from.kind) {
    require(from.element == to.element && (to.is_target_read_only || !from.is_target_read_only) &&
                (from.target == to.target || (to.target == Space::generic && from.target != Space::constant)),
            "the types do not match");
    return {Op::nothing};
  }
  // As a vector, `true` has all bits set.
  require(from.is_scalar() && to.is_number() && (to.lanes == 1 || from.scalar != &bool_scalar),
          "the types do not match");
  return {.op = Op::convert, .value = to.lanes, .scalar = to.scalar, .source = from.scalar};
}

void Emitter::value_as(const Node& node, const DataType& wanted) { emit(conversion(value(node), wanted)); }

void Emitter::whole_value_as(const Node& node, const DataType& wanted) {
  if (node.kind != Kind::call) return value_as(node, wanted);
  const DataType& type = call(node, Position::whole_value);
  if (type.is_number()) code_.types[&node] = type.spelling;
  emit(conversion(type, wanted));
}

void Emitter::apply(const std::string& name, const DataType& operands, const DataType& result) {
  const Operation* const operation = operation_named(name);
  require(operation != nullptr && operands.is_number(), name + " takes numbers");
  require(operation->domain !=
              (is_floating(*operands.scalar) ? Operation::Domain::integers : Operation::Domain::floats),
          name + " does not take " + operands.spelling);
  emit({.op = Op::apply,
        .scalar = result.scalar,
        .lanes = operands.lanes,
        .source = operands.scalar,
        .operation = operation});
}

const DataType& Emitter::common(const DataType& left, const DataType& right) {
  require(left.is_number() && right.is_number(), "a number is needed");
  if (left.lanes == 1 && right.lanes == 1) {
    return types_.number(*std::ranges::max({&integer_scalar(4, true), left.scalar, right.scalar}, {},
                                           [](const Scalar* each) { return rank(*each); }));
  }
  require(left.scalar == right.scalar && (left.lanes == right.lanes || left.lanes == 1 || right.lanes == 1),
          "a vector is combined with its own type");
  return left.lanes == 1 ? right : left;
}

const DataType& Emitter::operate(const std::string& op, const DataType& left, const Node& right_operand) {
  const size_t left_conversion = emit({Op::nothing});
  const DataType& right = value(right_operand);
  const bool shifts = op == "<<" || op == ">>";
  const bool shifts_scalar = shifts && left.lanes == 1;
  require(!shifts_scalar || right.is_integer(), "a scalar is shifted by a whole number");
  const DataType& operands = common(left, shifts_scalar ? left : right);
  code_.instructions[left_conversion] = conversion(left, operands);
  if (!shifts_scalar) emit(conversion(right, operands));
  const Operation* const operation = operation_named(op);
  const bool compares = operation != nullptr && operation->result == Operation::Result::truth;
  const DataType& result =
      compares
          ? types_.number(integer_scalar(operands.lanes == 1 ? 4 : operands.scalar->size, true), operands.lanes)
          : operands;
  apply(op, operands, result);
  return result;
}

const DataType& Emitter::choice(const Node& condition, const Node& if_true, const Node& if_false) {
  const DataType& chooser = value(condition);
  require(chooser.is_number() && !is_floating(*chooser.scalar), "a condition is whole");
  if (chooser.lanes > 1) {
    const DataType& type = value(if_true);
    require(&type == &value(if_false) && type.is_number() && type.lanes == chooser.lanes &&
                type.size == chooser.size && is_signed(*chooser.scalar),
            "the types do not match");
    apply("choose", type, type);
    return type;
  }
  const size_t to_false = emit({Op::jump_unless});
  const DataType& first = value(if_true);
  const size_t first_conversion = emit({Op::nothing});
  const size_t to_end = emit({Op::jump});
  land(to_false);
  const DataType& second = value(if_false);
  require(first.kind != DataType::Kind::event && first.lanes == second.lanes, "the types do not match");
  const bool first_is_wider = first.target == Space::generic || first.is_target_read_only;
  const DataType& type = first.is_number() ? common(first, second) : first_is_wider ? first : second;
  code_.instructions[first_conversion] = conversion(first, type);
  emit(conversion(second, type));
  land(to_end);
  return type;
}

const DataType& Emitter::unary(const Node& node) {
  if (node.text == "&") {
    const Place found = place(node.children[0]);
    require(found.has_address && found.type->kind != DataType::Kind::array &&
                (has_whole_language() || found.type->spelling == "uint"),
            "nothing may point there");
    return types_.pointer(*found.type, found.space, found.is_read_only);
  }
  const DataType& operand = value(node.children[0]);
  const DataType& promoted = common(operand, operand);
  const DataType& result =
      node.text == "!"
          ? types_.number(integer_scalar(operand.lanes == 1 ? 4 : operand.scalar->size, true), operand.lanes)
          : promoted;
  apply(node.text == "-" ? "negate" : node.text, promoted, result);
  return result;
}

const DataType& Emitter::cast(const Node& node) {
  const DataType& type = types_.of(node);
  if (node.children.size() == 1) {
    const DataType& from = value(node.children[0]);
    const bool names_space = from.kind == DataType::Kind::pointer && from.target == Space::generic &&
                             type.element == from.element && type.target != Space::generic;
    emit(names_space ? Instruction{Op::named, static_cast<uint64_t>(type.target)} : conversion(from, type));
    return type;
  }
  size_t lanes = 0;
  for (const Node& part : node.children) {
    const DataType& each = value(part);
    require(each.is_number() && each.scalar == type.scalar, "a vector's parts have its own type");
    lanes += each.lanes;
  }
  require(lanes == type.lanes, "the parts do not fill the vector");
  return type;
}

const DataType& Emitter::literal(const std::string& text) {
  if (text.find_first_of(".p") != std::string::npos) {
    const DataType& type = types_.named(text.ends_with('f') ? "float" : "double");
    const double scaled = std::ldexp(std::stod(text), fraction_bits);
    require(scaled == std::floor(scaled) && scaled < 0x1p62, text + " is inexact");
    emit({Op::push, static_cast<uint64_t>(fitted(static_cast<int64_t>(scaled), *type.scalar))});
    return type;
  }
  const Scalar& type = integer_scalar(text.ends_with('l') ? 8 : 4, text.find('u') == std::string::npos);
  const uint64_t constant = std::stoull(text, nullptr, 0);
  require(constant <= type.all_bits() >> (is_signed(type) ? 1 : 0), text + " is too large");
  emit({Op::push, constant});
  return types_.number(type);
}

const DataType& Emitter::untyped_value(const Node& node) {
  const std::vector<Node>& parts = node.children;
  if (is_place(node)) {
    const Place found = place(node);
    if (found.type->kind == DataType::Kind::array) {
      require(found.has_address, "nothing may point there");
      return types_.pointer(*found.type->element, found.space, found.is_read_only);
    }
    load(found);
    return *found.type;
  }
  switch (node.kind) {
    case Kind::number: return literal(node.text);
    case Kind::unary: return unary(node);
    case Kind::choice: return choice(parts[0], parts[1], parts[2]);
    case Kind::cast: return cast(node);
    case Kind::call: return call(node, Position::operand);
    case Kind::member: {
      const DataType& vector = value(parts[0]);
      const std::vector<size_t> picks = swizzle(vector, node.text);
      emit({.op = Op::pick, .lanes = vector.lanes, .picks = picks});
      return types_.number(*vector.scalar, picks.size());
    }
    default: require(node.kind == Kind::binary, "a value is needed");
  }
  if (node.text != "&&" && node.text != "||") return operate(node.text, value(parts[0]), parts[1]);
  const Node truth{Kind::binary, "!=", {parts[1], whole_number("0")}};
  return node.text == "&&" ? choice(parts[0], truth, whole_number("0"))
                           : choice(parts[0], whole_number("1"), truth);
}

}  // namespace clvet::language
