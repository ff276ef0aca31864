#include "harness/language/reductions.hpp"

#include <algorithm>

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
  void visit(const Node& node) {
    const bool is_list = node.kind == Kind::program || node.kind == Kind::block || node.kind == Kind::parameters;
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
    for (const Node* node : replacement) gain -= weight(*node);
    edits.push_back({gain, path_, first, count, replacement});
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

  void simplify(const Node& parent, size_t index) {
    static const Node zero{Kind::number, "0u"};
    static const Node one{Kind::number, "1u"};
    const Node& expression = parent.children[index];
    if (expression.kind == Kind::number) return;
    if (parent.kind != Kind::assignment || index != 0) {
      for (const Node* constant : {&zero, &one}) add(parent, index, 1, {constant});
    }
    for (const Node& operand : expression.children) add(parent, index, 1, {&operand});
  }

  std::vector<size_t> path_;
};

}  // namespace

std::optional<Node> reduced(const Node& program, size_t index) {
  Collector collector;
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
  return smaller;
}

}  // namespace clvet::language
