#include "harness/language/reductions.hpp"

#include <algorithm>
#include <deque>

#include "harness/language/code.hpp"
#include "harness/language/unused.hpp"

namespace clvet::language {
namespace {

using Kind = Node::Kind;

/// Replaces `count` children of the node at `path`, from `first` on.
struct Edit {
  size_t gain;
  std::vector<size_t> path;
  size_t first;
  size_t count;
  std::vector<const Node*> replacement{};
};

/// A statement outweighs any expression, since it takes a line.
size_t weight(const Node& node) {
  size_t total = node.is_expression() ? 1 : 100;
  for (const Node& child : node.children) total += weight(child);
  return total;
}

class Collector {
 public:
  Collector(const Node& program, Dialect dialect) : is_typed_(dialect == Dialect::whole) {
    if (is_typed_) types_ = compile(program, dialect).types;
  }

  void visit(const Node& node) {
    const bool is_list = node.kind == Kind::program || node.kind == Kind::block || node.kind == Kind::parameters ||
                         node.kind == Kind::record;
    const bool has_initial_values = is_typed_ && (node.kind == Kind::braces || node.kind == Kind::declaration);
    if (has_initial_values && node.children.size() > 2) add(node, 2, node.children.size() - 2);
    if (node.kind == Kind::block) remove_runs(node);
    if (node.kind == Kind::if_else && node.children.size() == 3) add(node, 2, 1);
    for (size_t i = 0; i < node.children.size(); ++i) {
      const Node& child = node.children[i];
      if (is_list) add(node, i, 1);
      if (node.kind == Kind::block) unwrap(node, i);
      if (node.kind != Kind::block && child.is_expression()) simplify(node, i);
      path_.push_back(i);
      visit(child);
      path_.pop_back();
    }
  }

  std::vector<Edit> edits;

 private:
  void add(const Node& parent, size_t first, size_t count, const std::vector<const Node*>& replacement = {}) {
    size_t gain = 0;
    for (size_t i = first; i < first + count; ++i) gain += weight(parent.children[i]);
    size_t cost = 0;
    for (const Node* node : replacement) cost += weight(*node);
    edits.push_back({gain - std::min(gain, cost), path_, first, count, replacement});
  }

  /// Some statements can go only together, such as a copy and its wait.
  void remove_runs(const Node& block) {
    const size_t size = block.children.size();
    for (size_t count = 2; count < size; count *= 2) {
      for (size_t first = 0; first + count <= size; first += count / 2) add(block, first, count);
    }
  }

  void unwrap(const Node& block, size_t index) {
    const Node& statement = block.children[index];
    const auto replace_with_contents = [&](const Node& inner) {
      std::vector<const Node*> contents;
      if (statement.kind == Kind::for_loop) contents.push_back(statement.children.data());
      for (const Node& child : inner.children) {
        const bool belongs_to_switch =
            statement.kind == Kind::selection && (child.kind == Kind::label || child.text == "break");
        if (!belongs_to_switch) contents.push_back(&child);
      }
      add(block, index, 1, contents);
    };
    if (statement.kind == Kind::block) return replace_with_contents(statement);
    for (const Node& part : statement.children) {
      if (part.kind == Kind::block) replace_with_contents(part);
    }
  }

  /// The constant keeps the type, which built-ins and vectors depend on.
  void simplify_typed(const Node& parent, size_t index) {
    const Node& expression = parent.children[index];
    const auto type = types_.find(&expression);
    const bool is_constant = expression.kind == Kind::cast && expression.children.size() == 1 &&
                             expression.children[0].kind == Kind::number;
    if (type != types_.end() && !is_constant) {
      for (const char* digit : {"1", "0"}) {
        const Node number{Kind::number, digit + std::string(type->second == "uint" ? "u" : "")};
        const bool is_plain = type->second == "uint" || type->second == "int";
        add(parent, index, 1,
            {&constants_.emplace_back(is_plain ? number : Node{Kind::cast, "", {number}, type->second})});
      }
    }
    for (const Node& operand : expression.children) {
      if (!is_constant && operand.kind != Kind::number) add(parent, index, 1, {&operand});
      for (const Node& inner : operand.children) {
        const auto inner_type = types_.find(&inner);
        if (type != types_.end() && inner_type != types_.end() && inner_type->second == type->second &&
            inner.kind != Kind::number)
          add(parent, index, 1, {&inner});
      }
    }
  }

  void simplify(const Node& parent, size_t index) {
    static const Node zero{Kind::number, "0u"};
    static const Node one{Kind::number, "1u"};
    const Node& expression = parent.children[index];
    if (expression.kind == Kind::number) return;
    if (is_typed_) return simplify_typed(parent, index);
    if (parent.kind != Kind::assignment || index != 0) {
      for (const Node* constant : {&zero, &one}) add(parent, index, 1, {constant});
    }
    for (const Node& operand : expression.children) add(parent, index, 1, {&operand});
  }

  bool is_typed_;
  std::map<const Node*, std::string> types_;
  std::deque<Node> constants_;
  std::vector<size_t> path_;
};

bool is_output(const Node& statement) {
  if (statement.kind == Kind::name) return statement.text == "out";
  return (statement.is_expression() || statement.kind == Kind::assignment) &&
         std::ranges::any_of(statement.children, is_output);
}

/// The program with only one of the kernel's last statements, which store its results, and what that one depends
/// on.
Node with_one_output(const Node& program, size_t kept) {
  Node smaller = program;
  size_t seen = 0;
  std::erase_if(smaller.children.back().children[1].children,
                [&](const Node& statement) { return is_output(statement) && seen++ != kept; });
  remove_newly_unused(smaller, program);
  return smaller;
}

}  // namespace

std::optional<Node> reduced(const Node& program, size_t index, Dialect dialect) {
  if (dialect == Dialect::whole) {
    const auto outputs =
        static_cast<size_t>(std::ranges::count_if(program.children.back().children[1].children, is_output));
    if (outputs > 1 && index < outputs) return with_one_output(program, index);
    index -= outputs > 1 ? outputs : 0;
  }
  Collector collector(program, dialect);
  collector.visit(program);
  std::vector<Edit>& edits = collector.edits;
  if (index >= edits.size()) return {};
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) { return a.gain > b.gain; });

  const Edit& edit = edits[index];
  Node smaller = program;
  Node* parent = &smaller;
  for (const size_t step : edit.path) parent = &parent->children[step];
  const auto first = parent->children.begin() + static_cast<std::ptrdiff_t>(edit.first);
  auto place = parent->children.erase(first, first + static_cast<std::ptrdiff_t>(edit.count));
  for (const Node* node : edit.replacement) place = parent->children.insert(place, *node) + 1;
  if (dialect == Dialect::whole) remove_newly_unused(smaller, program);
  return smaller;
}

}  // namespace clvet::language
