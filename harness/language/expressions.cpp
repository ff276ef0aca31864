#include <algorithm>
#include <set>

#include "harness/clvet.hpp"
#include "harness/language/emitter.hpp"

namespace clvet::language {
namespace {

using Kind = Node::Kind;
using Shape = Variable::Shape;

const std::vector<std::pair<std::string, Number>> record_members{
    {"a", Number::uchar}, {"b", Number::uint}, {"c", Number::ushort}};
const std::vector<std::pair<std::string, Number>> vector_lanes{
    {"s0", Number::uint}, {"s1", Number::uint}, {"s2", Number::uint}, {"s3", Number::uint}};

Number common(Number left, Number right) { return std::max({left, right, Number::integer}); }

Node literal(const char* text) { return {Kind::number, text}; }

Node truth_of(const Node& node) { return {Kind::binary, "!=", {node, literal("0")}}; }

Space space_spelled(const std::string& spelling) {
  if (spelling.starts_with("local ")) return Space::local;
  return spelling.starts_with("global ") ? Space::global : Space::own;
}

}  // namespace

void require(bool holds, const std::string& complaint) {
  if (!holds) throw Rejected(complaint);
}

ValueType type_spelled(const std::string& spelling) {
  static const std::map<std::string, Number> numbers{{"bool", Number::boolean},  {"uchar", Number::uchar},
                                                     {"ushort", Number::ushort}, {"ulong", Number::ulong},
                                                     {"float", Number::real},    {"double", Number::real}};
  const std::string last_word = split(spelling, ' ').back();
  const auto number = numbers.find(last_word);
  return {number == numbers.end() ? Number::uint : number->second,
          spelling.ends_with('*') ? space_spelled(spelling) : Space::none,
          spelling.find("const") != std::string::npos, last_word == "event_t"};
}

size_t Emitter::emit(Instruction instruction) {
  code_.instructions.push_back(std::move(instruction));
  return code_.instructions.size() - 1;
}

Variable Emitter::allocate(const Node& declaration) {
  const ValueType type = type_spelled(declaration.type);
  Variable made{code_.objects.size(), type.is_number() ? space_spelled(declaration.type) : Space::own,
                Shape::single, type};
  size_t length = 1;
  if (declaration.length != 0) std::tie(made.shape, length) = std::pair(Shape::array, declaration.length);
  if (declaration.type == "uint4") std::tie(made.shape, length) = std::pair(Shape::vector, vector_lanes.size());
  if (declaration.type == record_type)
    std::tie(made.shape, length) = std::pair(Shape::record, record_members.size());
  code_.objects.push_back({declaration.text, made.space, length});
  if (made.space == Space::own) emit({Op::forget, made.object});
  return made;
}

void Emitter::bring_into_scope(const std::string& name, const Variable& variable) {
  require(scopes_.back().emplace(name, variable).second, name + " is declared twice");
}

void Emitter::initialise(const Variable& variable, const std::vector<Node>& values) {
  require(
      values.empty() || (variable.space == Space::own && values.size() == code_.objects[variable.object].length),
      "the initial values do not fit");
  for (size_t i = 0; i < values.size(); ++i) {
    point_to(variable, i);
    value_as(values[i], variable.shape == Shape::record ? ValueType{record_members[i].second} : variable.type);
    emit({Op::store});
  }
}

const Variable& Emitter::variable(const Node& name) const {
  for (auto scope = scopes_.rbegin(); name.kind == Kind::name && scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->find(name.text); found != scope->end()) return found->second;
  }
  throw Rejected(name.text + " is not a variable");
}

void Emitter::point_to(const Variable& variable, size_t index) {
  emit({Op::address, variable.object});
  if (index == 0) return;
  emit({Op::push, index});
  emit({Op::offset});
}

Emitter::Place Emitter::place(const Node& node) {
  if (node.kind == Kind::index || (node.kind == Kind::unary && node.text == "*")) {
    const ValueType pointer = value(node.children[0]);
    require(pointer.target != Space::none, "only a pointer can be followed");
    if (node.kind == Kind::index) {
      require(number(node.children[1]) != Number::real, "an index is whole");
      emit({Op::offset});
    }
    return {{.read_only = pointer.read_only}, pointer.target};
  }
  if (node.kind == Kind::member) {
    const Variable whole = variable(node.children[0]);
    const auto& members = whole.shape == Shape::record ? record_members : vector_lanes;
    const auto member =
        std::find_if(members.begin(), members.end(), [&](const auto& each) { return each.first == node.text; });
    require(whole.shape >= Shape::vector && member != members.end(), "there is no member " + node.text);
    point_to(whole, static_cast<size_t>(member - members.begin()));
    // Nothing may point to a vector's lane.
    return {{member->second}, whole.shape == Shape::record ? whole.space : Space::none};
  }
  const Variable single = variable(node);
  require(single.shape == Shape::single, node.text + " is not a single value");
  point_to(single, 0);
  return {single.type, single.space};
}

Number Emitter::operate(const std::string& op, Number left, Number right) {
  static const std::set<std::string> comparisons{"<", ">", "<=", ">=", "==", "!="};
  const bool compares = comparisons.contains(op);
  require(common(left, right) != Number::real || compares || op == "+" || op == "-" || op == "*",
          op + " takes whole numbers");
  const Number operands = common(left, op == "<<" || op == ">>" ? left : right);
  emit({.op = Op::binary, .number = operands, .text = op});
  return compares ? Number::integer : operands;
}

void Emitter::assign(const Node& assignment) {
  const Node& target = assignment.children[0];
  const Node& source = assignment.children[1];
  if (target.kind == Kind::name && variable(target).shape == Shape::vector) {
    scopes_.emplace_back();
    const Variable scalar = allocate({.kind = Kind::declaration, .text = "a vector's operand", .type = "uint"});
    point_to(scalar, 0);
    require(number(source) == Number::uint, "a uint4 is combined with a uint");
    emit({Op::store});
    bring_into_scope("", scalar);
    for (const auto& lane : vector_lanes) {
      assign({Kind::assignment, assignment.text, {{Kind::member, lane.first, {target}}, {Kind::name, ""}}});
    }
    return scopes_.pop_back();
  }

  const ValueType type = place(target).type;
  require(!type.read_only || type.target != Space::none, "a constant is assigned");
  if (assignment.text == "=") {
    value_as(source, type);
  } else {
    require(type.is_number(), "only a number can be updated");
    emit({Op::duplicate});
    emit({Op::load});
    operate(assignment.text.substr(0, 1), type.number, number(source));
    emit({.op = Op::convert, .number = type.number});
  }
  emit({Op::store});
}

Number Emitter::number(const Node& node) {
  const ValueType type = value(node);
  require(type.is_number(), "a number is needed");
  return type.number;
}

void Emitter::value_as(const Node& node, const ValueType& wanted) {
  const ValueType type = value(node);
  require(type.target == wanted.target && type.is_event == wanted.is_event &&
              (type.target == Space::none || wanted.read_only || !type.read_only),
          "the types do not match");
  if (wanted.is_number()) emit({.op = Op::convert, .number = wanted.number});
}

ValueType Emitter::branching(const Node& condition, const Node& if_true, const Node& if_false) {
  require(number(condition) != Number::real, "a condition is whole");
  const size_t to_false = emit({Op::jump_unless});
  ValueType type = value(if_true);
  const size_t to_end = emit({Op::jump});
  land(to_false);
  const ValueType other = value(if_false);
  land(to_end);
  require(type.target == other.target && !type.is_event && !other.is_event, "the types do not match");
  type.number = common(type.number, other.number);
  type.read_only |= other.read_only;
  if (type.is_number()) emit({.op = Op::convert, .number = type.number});
  return type;
}

ValueType Emitter::unary(const Node& node) {
  const Node& operand = node.children[0];
  if (node.text == "!") return value({Kind::binary, "==", {operand, literal("0")}});
  if (node.text == "~") {
    require(number(operand) == Number::uint, "~ takes a uint");
    emit({Op::push, UINT32_MAX});
    return {operate("^", Number::uint, Number::uint)};
  }
  const Place found = place(operand);
  require(found.type.is_number() && found.type.number == Number::uint && found.space != Space::none,
          "a pointer points to a uint");
  return {.target = found.space, .read_only = found.type.read_only};
}

ValueType Emitter::value(const Node& node) {
  const std::vector<Node>& parts = node.children;
  if (node.kind == Kind::number) {
    const uint64_t constant = std::stoull(node.text);
    emit({Op::push, constant});
    require(constant <= (node.text.ends_with('u') ? UINT32_MAX : INT32_MAX), node.text + " is too large");
    return {node.text.ends_with('u') ? Number::uint : Number::integer};
  }
  if (node.kind == Kind::name && variable(node).shape == Shape::array) {
    point_to(variable(node), 0);
    return {.target = variable(node).space};
  }
  if (node.kind == Kind::unary && node.text != "*") return unary(node);
  if (node.kind == Kind::choice) return branching(parts[0], parts[1], parts[2]);
  if (node.kind == Kind::binary) {
    if (node.text == "&&") return branching(parts[0], truth_of(parts[1]), literal("0"));
    if (node.text == "||") return branching(parts[0], literal("1"), truth_of(parts[1]));
    const Number left = number(parts[0]);
    return {operate(node.text, left, number(parts[1]))};
  }
  if (node.kind == Kind::cast) {
    value_as(parts[0], type_spelled(node.type));
    return type_spelled(node.type);
  }
  if (node.kind == Kind::call) {
    const std::optional<ValueType> result = call(node);
    require(result.has_value(), node.text + " has no value");
    return *result;
  }
  const ValueType type = place(node).type;
  emit({Op::load});
  return type;
}

std::optional<ValueType> Emitter::call(const Node& node) {
  const std::vector<Node>& args = node.children;
  if (node.text.starts_with("get_")) {
    require(args.size() == 1 && number(args[0]) != Number::real, node.text + " takes a dimension");
    emit({.op = Op::query, .text = node.text});
    return ValueType{Number::size};
  }
  if (node.text == "async_work_group_copy") {
    require(args.size() == 4 && args[3].text == "0", "a copy asks for a new event");
    const ValueType to = value(args[0]);
    const ValueType from = value(args[1]);
    require(std::set{to.target, from.target} == std::set{Space::local, Space::global} && !to.read_only,
            "a copy is between local and global memory");
    value_as(args[2], {Number::size});
    emit({.op = Op::copy, .loops = open_loops_});
    return ValueType{.is_event = true};
  }
  if (node.text == "wait_group_events") {
    require(args.size() == 2 && args[0].text == "1" && args[1].text == "&" && value(args[1].children[0]).is_event,
            "a wait takes one event");
    emit({.op = Op::wait, .loops = open_loops_});
    return {};
  }
  return call_helper(node);
}

}  // namespace clvet::language
