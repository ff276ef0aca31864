#include <cctype>

#include "harness/clvet.hpp"
#include "harness/language/data_types.hpp"

namespace clvet::language {
namespace {

using Kind = Node::Kind;

std::string phrase(const Node& node);

std::string operand(const Node& node) {
  return node.kind == Kind::binary || node.kind == Kind::choice ? '(' + phrase(node) + ')' : phrase(node);
}

/// Before a postfix operator, or after a minus sign.
std::string tight_operand(const Node& node) {
  return node.kind == Kind::unary || node.kind == Kind::cast ? '(' + phrase(node) + ')' : operand(node);
}

std::string list(const std::vector<Node>& nodes) {
  std::vector<std::string> phrases;
  for (const Node& node : nodes) phrases.push_back(phrase(node));
  return join(phrases, ", ");
}

std::string declaration(const Node& node) {
  std::string text = concat(node.type, ' ', node.text, node.length == 0 ? "" : concat('[', node.length, ']'));
  if (node.children.empty()) return text;
  const bool is_aggregate = node.length != 0 || node.children.size() > 1;
  return text + (is_aggregate ? " = {" + list(node.children) + '}' : " = " + list(node.children));
}

/// An expression, or a statement that has no block, without its semicolon.
std::string phrase(const Node& node) {
  const std::vector<Node>& parts = node.children;
  switch (node.kind) {
    case Kind::declaration: return declaration(node);
    case Kind::go_to: return "goto " + node.text;
    case Kind::jump: return parts.empty() ? node.text : node.text + ' ' + phrase(parts[0]);
    case Kind::barrier: return "barrier(" + node.text + ')';
    case Kind::assignment: return concat(phrase(parts[0]), ' ', node.text, ' ', phrase(parts[1]));
    case Kind::call: return node.text + '(' + list(parts) + ')';
    case Kind::index: return tight_operand(parts[0]) + '[' + phrase(parts[1]) + ']';
    case Kind::member: return tight_operand(parts[0]) + '.' + node.text;
    case Kind::unary: return node.text + (node.text == "-" ? tight_operand(parts[0]) : operand(parts[0]));
    case Kind::binary: return concat(operand(parts[0]), ' ', node.text, ' ', operand(parts[1]));
    case Kind::choice: return concat(operand(parts[0]), " ? ", operand(parts[1]), " : ", operand(parts[2]));
    case Kind::cast:
      return '(' + node.type + ')' + (is_vector_type(node.type) ? '(' + list(parts) + ')' : operand(parts[0]));
    case Kind::braces: return '{' + list(parts) + '}';
    case Kind::label:
      return (std::isdigit(static_cast<unsigned char>(node.text[0])) != 0 ? "case " : "") + node.text + ':';
    default: return node.text;
  }
}

std::string statement(const Node& node, const std::string& indent);

std::string braced(const Node& block, const std::string& indent) {
  if (block.children.empty()) return "{}";
  std::string text = "{\n";
  for (const Node& child : block.children) text += indent + "  " + statement(child, indent + "  ") + '\n';
  return text + indent + '}';
}

std::string body(const Node& block, const std::string& indent) {
  const bool fits_the_line = block.children.size() == 1 && block.children[0].kind >= Kind::go_to;
  return fits_the_line ? statement(block.children[0], indent) : braced(block, indent);
}

std::string statement(const Node& node, const std::string& indent) {
  const std::vector<Node>& parts = node.children;
  switch (node.kind) {
    case Kind::record: return concat("typedef ", node.type, ' ', braced(node, indent), ' ', node.text, ';');
    case Kind::function: {
      constexpr std::string_view noinline = "noinline";
      const std::string type = node.type.starts_with(noinline)
                                   ? "__attribute__((noinline))" + node.type.substr(noinline.size())
                                   : node.type;
      return concat(type, ' ', node.text, '(', list(parts[0].children), ") ", braced(parts[1], indent));
    }
    case Kind::block: return braced(node, indent);
    case Kind::if_else:
      return concat("if (", phrase(parts[0]), ") ",
                    parts.size() == 2 ? body(parts[1], indent)
                                      : braced(parts[1], indent) + " else " + braced(parts[2], indent));
    case Kind::for_loop:
      return concat("for (", phrase(parts[0]), "; ", phrase(parts[1]), "; ", phrase(parts[2]), ") ",
                    body(parts[3], indent));
    case Kind::while_loop: return concat("while (", phrase(parts[0]), ") ", body(parts[1], indent));
    case Kind::do_loop: return concat("do ", braced(parts[1], indent), " while (", phrase(parts[0]), ");");
    case Kind::selection: return concat("switch (", phrase(parts[0]), ") ", braced(parts[1], indent));
    default: return phrase(node) + ';';
  }
}

}  // namespace

const std::vector<RetryLoop>& retry_loops() {
  static const std::vector<RetryLoop> loops{
      {"$retry_add", "+", false,
       "uint seen = 0u, old; do { old = seen; seen = atomic_cmpxchg(p, old, old + (v)); } while (seen != old);"},
      {"$retry_max", "max", false,
       "for (uint old = 0u; old < (v);) { uint seen = atomic_cmpxchg(p, old, v); if (seen == old) break; old = "
       "seen; }"},
      {"$retry_xor", "^", false,
       "uint old = 0u, seen; while ((seen = atomic_cmpxchg(p, old, old ^ (v))) != old) old = seen;"},
      {"$retry_strong_mul", "*", true,
       "uint old = 0u; while (!atomic_compare_exchange_strong_explicit(p, &old, old * (v), memory_order_relaxed, "
       "memory_order_relaxed, memory_scope_work_group)) {}"},
      {"$retry_weak_add", "+", true,
       "uint old = 0u; for (bool done = false; !done;) done = atomic_compare_exchange_weak_explicit(p, &old, old + "
       "(v), memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);"}};
  return loops;
}

std::string print(const Node& program, const std::string& attribute) {
  std::string text;
  for (const Node& definition : program.children)
    text += (&definition == &program.children.back() ? attribute : "") + statement(definition, "") + '\n';
  for (const RetryLoop& loop : retry_loops()) {
    if (text.find(loop.name) != std::string::npos)
      text = concat("#define ", loop.name, "(p, v) do { ", loop.definition, " } while (0)\n", text);
  }
  return text.find(record_type) == std::string::npos ? text : concat(record_definition, '\n', text);
}

}  // namespace clvet::language
