#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "harness/language/data_types.hpp"

namespace clvet::language {
namespace {

using Kind = Node::Kind;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$'; }

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

/// A number may have a point, and a negative binary exponent.
bool continues_word(std::string_view word, char next) {
  if (is_digit(word[0]) && (next == '.' || (next == '-' && word.back() == 'p'))) return true;
  return is_word_character(word[0]) && is_word_character(next);
}

std::vector<std::string> tokenize(std::string_view source) {
  static const std::set<std::string_view> pairs{
      "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "^=", "|=", "&=", "/=", "++", "--"};
  std::vector<std::string> tokens;
  while (!source.empty()) {
    size_t length = pairs.contains(source.substr(0, 2)) ? 2 : 1;
    while (length < source.size() && continues_word(source.substr(0, length), source[length])) ++length;
    if (std::isspace(static_cast<unsigned char>(source[0])) == 0) tokens.emplace_back(source.substr(0, length));
    source.remove_prefix(length);
  }
  return tokens;
}

bool is_built_in_type_word(const std::string& token) {
  static const std::set<std::string_view> words{"kernel",   "noinline", "const", "volatile", "global",
                                                "constant", "private",  "local", record_type};
  return words.contains(token) || is_built_in_type(token);
}

int precedence(const std::string& token) {
  static const std::map<std::string, int> levels{{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                                                 {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                                                 {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  const auto level = levels.find(token);
  return level == levels.end() ? 0 : level->second;
}

class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

  Node program() {
    Node all{Kind::program};
    while (next_ < tokens_.size()) all.children.push_back(accept("typedef") ? record() : definition());
    return all;
  }

 private:
  const std::string& peek(size_t ahead = 0) const {
    if (next_ + ahead >= tokens_.size()) throw Rejected("the source ends too early");
    return tokens_[next_ + ahead];
  }
  std::string take() {
    peek();
    return tokens_[next_++];
  }
  bool accept(std::string_view token) {
    const bool found = next_ < tokens_.size() && peek() == token;
    next_ += found ? 1 : 0;
    return found;
  }
  void expect(const std::string& token) {
    if (!accept(token)) throw Rejected("expected " + token + " before " + peek());
  }
  Node ended_by(const std::string& token, Node node) {
    expect(token);
    return node;
  }

  std::vector<Node> list(const std::string& end, Node (Parser::*item)()) {
    std::vector<Node> items;
    while (!accept(end)) {
      if (!items.empty()) expect(",");
      items.push_back((this->*item)());
    }
    return items;
  }

  bool is_type_word(const std::string& token) const {
    return is_built_in_type_word(token) || record_names_.contains(token);
  }

  Node record() {
    Node node{.kind = Kind::record, .type = take()};
    node.children = body().children;
    node.text = *record_names_.insert(take()).first;
    return ended_by(";", node);
  }

  Node definition() {
    Node node = declaration();
    if (!accept("(")) return ended_by(";", node);
    node.kind = Kind::function;
    node.children = {{Kind::parameters, "", list(")", &Parser::declaration)}, body()};
    return node;
  }

  std::string type() {
    std::string spelling = take();
    while (is_type_word(peek())) spelling += ' ' + take();
    return accept("*") ? spelling + '*' : spelling;
  }

  Node declaration() {
    Node node{.kind = Kind::declaration, .type = type()};
    node.text = take();
    if (accept("[")) node.length = std::stoul(ended_by("]", primary()).text);
    if (!accept("=")) return node;
    const Node value = initial_value();
    const bool implies_braces = value.kind == Kind::braces && (node.length != 0 || value.children.size() > 1);
    node.children = implies_braces ? value.children : std::vector{value};
    return node;
  }

  Node initial_value() {
    return accept("{") ? Node{Kind::braces, "", list("}", &Parser::initial_value)} : expression();
  }

  Node body() {
    if (!accept("{")) return {Kind::block, "", {statement()}};
    Node block{Kind::block};
    while (!accept("}")) {
      if (!accept(";")) block.children.push_back(statement());
    }
    return block;
  }

  Node condition() {
    expect("(");
    return ended_by(")", expression());
  }

  Node statement() {
    if (peek() == "{") return body();
    if (is_type_word(peek())) return ended_by(";", declaration());
    if (accept("if")) {
      Node node{Kind::if_else, "", {condition(), body()}};
      if (accept("else")) node.children.push_back(body());
      return node;
    }
    if (accept("for")) {
      expect("(");
      return {Kind::for_loop,
              "",
              {ended_by(";", declaration()), ended_by(";", expression()), ended_by(")", simple()), body()}};
    }
    if (accept("while")) return {Kind::while_loop, "", {condition(), body()}};
    if (accept("do")) {
      Node block = ended_by("while", body());
      return ended_by(";", {Kind::do_loop, "", {condition(), std::move(block)}});
    }
    if (accept("switch")) return {Kind::selection, "", {condition(), body()}};
    if (accept("case") || peek(1) == ":") return ended_by(":", {Kind::label, take()});
    if (accept("goto")) return ended_by(";", {Kind::go_to, take()});
    if (peek() == "break" || peek() == "continue" || peek() == "return") {
      Node node{Kind::jump, take()};
      if (peek() != ";") node.children = {expression()};
      return ended_by(";", node);
    }
    if (accept("barrier")) {
      expect("(");
      Node node{Kind::barrier, take()};
      while (accept("|")) node.text += " | " + take();
      return ended_by(";", ended_by(")", node));
    }
    return ended_by(";", simple());
  }

  Node simple() {
    if (peek() == "++" || peek() == "--")
      return {Kind::assignment, take().substr(1) + '=', {unary(), {Kind::number, "1"}}};
    Node target = unary();
    if (target.kind == Kind::call) return target;
    if (!peek().ends_with('=') || precedence(peek()) != 0)
      throw Rejected("expected an assignment before " + peek());
    return {Kind::assignment, take(), {std::move(target), expression()}};
  }

  Node expression() {
    Node value = binary(1);
    if (!accept("?")) return value;
    return {Kind::choice, "", {std::move(value), ended_by(":", expression()), expression()}};
  }

  Node binary(int lowest) {
    Node left = unary();
    for (int level = precedence(peek()); level >= lowest; level = precedence(peek())) {
      left = {Kind::binary, take(), {left, binary(level + 1)}};
    }
    return left;
  }

  Node unary() {
    if (peek().size() == 1 && peek().find_first_of("!~*&-") == 0) return {Kind::unary, take(), {unary()}};
    if (peek() == "(" && is_type_word(peek(1))) {
      take();
      Node cast = ended_by(")", {.kind = Kind::cast, .type = type()});
      cast.children =
          is_vector_type(cast.type) && accept("(") ? list(")", &Parser::expression) : std::vector{unary()};
      return cast;
    }
    Node value = primary();
    for (;;) {
      if (accept("[")) {
        value = ended_by("]", {Kind::index, "", {value, expression()}});
      } else if (accept(".")) {
        value = {Kind::member, take(), {value}};
      } else {
        return value;
      }
    }
  }

  Node primary() {
    if (peek() == "(") return condition();
    const std::string word = take();
    if (!is_word_character(word[0])) throw Rejected("expected a value before " + word);
    if (is_digit(word[0])) return {Kind::number, word};
    return accept("(") ? Node{Kind::call, word, list(")", &Parser::expression)} : Node{Kind::name, word};
  }

  std::vector<std::string> tokens_;
  std::set<std::string> record_names_;
  size_t next_ = 0;
};

}  // namespace

std::string filled(std::string_view pattern, std::initializer_list<std::string> values) {
  std::string text;
  const std::string* next = values.begin();
  for (const char c : pattern) text += c == '@' && next != values.end() ? *next++ : std::string(1, c);
  return text;
}

Node parse(std::string_view source) { return Parser(source).program(); }

}  // namespace clvet::language
