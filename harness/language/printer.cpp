#include <cctype>

#include "harness/clvet.hpp"
#include "harness/language/syntax.hpp"

namespace clvet::language {
namespace {

using Kind = Node::Kind;

std::string phrase(const Node& node);

std::string operand(const Node& node) {
  return node.kind == Kind::binary || node.kind == Kind::choice ? '(' + phrase(node) + ')' : phrase(node);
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
    case Kind::index: return operand(parts[0]) + '[' + phrase(parts[1]) + ']';
    case Kind::member: return operand(parts[0]) + '.' + node.text;
    case Kind::unary: return node.text + operand(parts[0]);
    case Kind::binary: return concat(operand(parts[0]), ' ', node.text, ' ', operand(parts[1]));
    case Kind::choice: return concat(operand(parts[0]), " ? ", operand(parts[1]), " : ", operand(parts[2]));
    case Kind::cast: return '(' + node.type + ')' + operand(parts[0]);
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

std::string print(const Node& program, const std::string& attribute) {
  std::string text;
  for (const Node& function : program.children) {
    if (&function == &program.children.back()) text += attribute;
    text += concat(function.type, ' ', function.text, '(', list(function.children[0].children), ") ",
                   braced(function.children[1], ""), '\n');
  }
  return text.find(record_type) == std::string::npos ? text : concat(record_definition, '\n', text);
}

}  // namespace clvet::language
