#include "harness/language/unused.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clvet::language {
namespace {

using Kind = Node::Kind;
using Names = std::set<std::string>;

/// The variable that an assignment changes, or the pointer that it follows.
const Node& root_of(const Node& target) {
  return target.kind == Kind::index || target.kind == Kind::member ? root_of(target.children[0]) : target;
}

class Uses {
 public:
  explicit Uses(const Node& program) { visit(program); }

  Names names;

 private:
  void visit(const Node& node) {
    if (node.kind == Kind::declaration && node.type.ends_with('*')) pointers_.insert(node.text);
    if (node.kind == Kind::assignment && !pointers_.contains(root_of(node.children[0]).text))
      assigned_ = &root_of(node.children[0]);
    if ((node.kind == Kind::name && &node != assigned_) || node.kind == Kind::call || node.kind == Kind::go_to)
      names.insert(node.text);
    if (const size_t dollar = node.type.find('$'); dollar != std::string::npos)
      names.insert(node.type.substr(dollar, node.type.find('*') - dollar));
    for (const Node& child : node.children) visit(child);
  }

  Names pointers_;
  const Node* assigned_ = nullptr;
};

class Remover {
 public:
  explicit Remover(Names unused) : unused_(std::move(unused)) {}

  void visit(Node& node) {
    if (node.kind == Kind::function) note_parameters(node);
    if (const auto dropped = dropped_parameters_.find(node.text);
        node.kind == Kind::call && dropped != dropped_parameters_.end()) {
      for (const size_t index : dropped->second) {
        if (index < node.children.size())
          node.children.erase(node.children.begin() + static_cast<std::ptrdiff_t>(index));
      }
    }
    if (node.kind == Kind::block || node.kind == Kind::program || node.kind == Kind::parameters) {
      for (Node& child : node.children) {
        // A call may have effects besides its value.
        if (node.kind == Kind::block && is_unused(child) && !child.children.empty() &&
            has_effects(child.children.back()))
          child = Node(child.children.back());
      }
      std::erase_if(node.children, [&](const Node& child) { return is_unused(child); });
    }
    for (Node& child : node.children) visit(child);
  }

 private:
  bool is_unused(const Node& node) const {
    if (node.kind == Kind::assignment) return unused_.contains(root_of(node.children[0]).text);
    const bool defines = node.kind == Kind::declaration || node.kind == Kind::function ||
                         node.kind == Kind::record || node.kind == Kind::label;
    return defines && unused_.contains(node.text);
  }

  bool has_effects(const Node& value) const {
    return value.kind == Kind::call && (value.text.starts_with("atomic_") || takes_pointers_.contains(value.text));
  }

  void note_parameters(const Node& function) {
    const std::vector<Node>& parameters = function.children[0].children;
    for (size_t index = parameters.size(); index-- > 0;) {
      if (is_unused(parameters[index])) dropped_parameters_[function.text].push_back(index);
      if (parameters[index].type.ends_with('*')) takes_pointers_.insert(function.text);
    }
  }

  Names unused_;
  Names takes_pointers_;
  /// For each helper, from the last to the first.
  std::map<std::string, std::vector<size_t>> dropped_parameters_;
};

}  // namespace

void remove_newly_unused(Node& program, const Node& original) {
  for (Names before = Uses(original).names;;) {
    Names now = Uses(program).names;
    std::erase_if(before, [&](const std::string& name) { return now.contains(name); });
    if (before.empty()) return;
    Remover(before).visit(program);
    before = std::move(now);
  }
}

}  // namespace clvet::language
