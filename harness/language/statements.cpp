#include <algorithm>
#include <cctype>
#include <utility>

#include "harness/clvet.hpp"
#include "harness/language/emitter.hpp"

namespace clvet::language {
namespace {

using Kind = Node::Kind;

bool is_case(const Node& node) {
  return node.kind == Kind::label &&
         (node.text == "default" || std::isdigit(static_cast<unsigned char>(node.text[0])) != 0);
}

uint64_t ordered_spaces(const std::string& flags) {
  const auto bit = [&](const char* flag, Space space) {
    return flags.find(flag) == std::string::npos ? 0 : uint64_t{1} << static_cast<int>(space);
  };
  return bit("CLK_LOCAL_MEM_FENCE", Space::local) | bit("CLK_GLOBAL_MEM_FENCE", Space::global);
}

class Compiler : Emitter {
 public:
  explicit Compiler(const Node& program) : program_(program) {}

  Code compile() {
    require(!program_.children.empty() && program_.children.back().type == "kernel void", "the kernel comes last");
    // A helper that nothing calls must still be valid C.
    for (const Node& function : program_.children) {
      code_ = {};
      Scope parameters;
      for (const Node& parameter : function.children[0].children)
        parameters.emplace(parameter.text, given_by_host(parameter, function));
      expand(function, parameters);
    }
    emit({Op::end});
    return code_;
  }

 private:
  struct Label {
    /// The block it stands in, by depth, and how many declarations come before it there.
    size_t depth;
    size_t declarations_before;
    std::optional<size_t> place{};
    std::vector<size_t> jumps{};
  };

  /// The jumps of the function being compiled that have yet to land.
  struct Exits {
    const Node* function = nullptr;
    std::vector<size_t> returns{};
    std::vector<std::vector<size_t>> breaks{};
    std::vector<std::vector<size_t>> continues{};
    std::map<std::string, Label> labels{};
  };

  Variable given_by_host(const Node& parameter, const Node& function) {
    const Variable made = allocate(parameter);
    if (&function != &program_.children.back()) return made;
    emit({Op::address, made.object});
    if (made.type.is_number()) {
      emit({Op::push, value_of_parameter(parameter)});
    } else {
      emit({Op::address, code_.objects.size()});
      code_.objects.push_back({parameter.text, made.type.target, 0});
    }
    emit({Op::store});
    return made;
  }

  void expand(const Node& function, const Scope& parameters) {
    std::vector<Scope> outer_scopes = std::exchange(scopes_, {parameters});
    Exits outer_exits = std::exchange(exits_, {&function});
    statements(function.children[1]);
    if (!function.type.ends_with("void")) emit({.op = Op::reject, .text = function.text + " ends without a value"});
    land_all(exits_.returns);
    scopes_ = std::move(outer_scopes);
    exits_ = std::move(outer_exits);
  }

  std::optional<ValueType> call_helper(const Node& node) override {
    const Node* const helper = std::find_if(program_.children.data(), exits_.function,
                                            [&](const Node& each) { return each.text == node.text; });
    require(helper != exits_.function && helper->children[0].children.size() == node.children.size(),
            node.text + " cannot be called so");
    Scope parameters;
    for (size_t i = 0; i < node.children.size(); ++i) {
      const Node& parameter = helper->children[0].children[i];
      initialise(parameters.emplace(parameter.text, allocate(parameter)).first->second, {node.children[i]});
    }
    expand(*helper, parameters);
    if (helper->type == "void") return {};
    return type_spelled(helper->type);
  }

  void land_all(const std::vector<size_t>& jumps) {
    for (const size_t jump : jumps) land(jump);
  }
  void land_innermost(std::vector<std::vector<size_t>>& levels) {
    land_all(levels.back());
    levels.pop_back();
  }

  void block(const Node& node) {
    scopes_.emplace_back();
    statements(node);
    scopes_.pop_back();
  }

  /// A label can be reached only from within its own block.
  void statements(const Node& node, const std::map<std::string, size_t>& cases = {}) {
    size_t declarations = scopes_.back().size();
    for (const Node& child : node.children) {
      declarations += child.kind == Kind::declaration ? 1 : 0;
      if (child.kind != Kind::label || is_case(child)) continue;
      require(exits_.labels.emplace(child.text, Label{scopes_.size() - 1, declarations}).second,
              "a label stands twice");
    }
    for (const Node& child : node.children) {
      require(!is_case(child) || cases.contains(child.text), "a case stands outside a switch");
      is_case(child) ? land(cases.at(child.text)) : statement(child);
    }
    std::erase_if(exits_.labels, [&](const auto& label) { return label.second.depth == scopes_.size() - 1; });
  }

  void statement(const Node& node) {
    switch (node.kind) {
      case Kind::declaration: return declare(node);
      case Kind::block: return block(node);
      case Kind::if_else: return if_else(node);
      case Kind::for_loop:
      case Kind::while_loop:
      case Kind::do_loop: return loop(node);
      case Kind::selection: return selection(node);
      case Kind::label: {
        Label& label = exits_.labels.at(node.text);
        label.place = code_.instructions.size();
        return land_all(label.jumps);
      }
      case Kind::go_to: return go_to(node);
      case Kind::jump: return jump(node);
      case Kind::barrier:
        emit({.op = Op::barrier, .value = ordered_spaces(node.text), .loops = open_loops_});
        return;
      case Kind::assignment: return assign(node);
      default:
        require(node.kind == Kind::call, "a statement is needed");
        if (call(node)) emit({Op::pop});
    }
  }

  void declare(const Node& node) {
    const Variable made = allocate(node);
    require(made.space == Space::own || (scopes_.size() == 1 && exits_.function->type == "kernel void"),
            "local variables belong to a kernel's outermost block");
    bring_into_scope(node.text, made);
    initialise(made, node.children);
  }

  void if_else(const Node& node) {
    number(node.children[0]);
    const size_t to_else = emit({Op::jump_unless});
    block(node.children[1]);
    const size_t to_end = emit({Op::jump});
    land(to_else);
    if (node.children.size() == 3) block(node.children[2]);
    land(to_end);
  }

  void loop(const Node& node) {
    const bool is_for = node.kind == Kind::for_loop;
    scopes_.emplace_back();
    if (is_for) declare(node.children[0]);
    open_loops_.push_back(code_.loops++);
    emit({Op::enter_loop, open_loops_.back()});
    exits_.breaks.emplace_back();
    exits_.continues.emplace_back();
    const auto leave_unless_true = [&] {
      number(node.children[is_for ? 1 : 0]);
      exits_.breaks.back().push_back(emit({Op::jump_unless}));
    };

    const size_t top = emit({Op::repeat_loop, open_loops_.back()});
    if (node.kind != Kind::do_loop) leave_unless_true();
    block(node.children.back());
    land_innermost(exits_.continues);
    if (is_for) statement(node.children[2]);
    if (node.kind == Kind::do_loop) leave_unless_true();
    emit({Op::jump, top});
    land_innermost(exits_.breaks);
    open_loops_.pop_back();
    scopes_.pop_back();
  }

  void selection(const Node& node) {
    require(number(node.children[0]) != Number::real, "a switch takes a whole number");
    std::map<std::string, size_t> cases;
    bool has_default = false;
    for (const Node& child : node.children[1].children) {
      require(child.kind != Kind::declaration, "a case would skip a declaration");
      has_default |= is_case(child) && child.text == "default";
      if (!is_case(child) || child.text == "default") continue;
      emit({Op::duplicate});
      emit({Op::push, std::stoull(child.text)});
      emit({.op = Op::binary, .number = Number::ulong, .text = "=="});
      const size_t to_next = emit({Op::jump_unless});
      emit({Op::pop});
      require(cases.emplace(child.text, emit({Op::jump})).second, "a case stands twice");
      land(to_next);
    }
    emit({Op::pop});
    exits_.breaks.emplace_back();
    (has_default ? cases["default"] : exits_.breaks.back().emplace_back()) = emit({Op::jump});
    scopes_.emplace_back();
    statements(node.children[1], cases);
    scopes_.pop_back();
    land_innermost(exits_.breaks);
  }

  void go_to(const Node& node) {
    const auto found = exits_.labels.find(node.text);
    require(found != exits_.labels.end(), "the label " + node.text + " is out of reach");
    Label& label = found->second;
    if (label.place) {
      emit({Op::repeat_loop, 0});
      emit({Op::jump, *label.place});
      return;
    }
    require(scopes_[label.depth].size() == label.declarations_before, "a goto would skip a declaration");
    label.jumps.push_back(emit({Op::jump}));
  }

  void jump(const Node& node) {
    if (node.text == "return") {
      require(node.children.empty() == exits_.function->type.ends_with("void"), "the returned value does not fit");
      if (!node.children.empty()) value_as(node.children[0], type_spelled(exits_.function->type));
      return exits_.returns.push_back(emit({Op::jump}));
    }
    auto& levels = node.text == "break" ? exits_.breaks : exits_.continues;
    require(!levels.empty(), node.text + " stands outside a loop");
    levels.back().push_back(emit({Op::jump}));
  }

  const Node& program_;
  Exits exits_;
};

}  // namespace

uint32_t value_of_parameter(const Node& parameter) {
  return static_cast<uint32_t>(std::stoul(parameter.text.substr(1)));
}

Code compile(const Node& program) { return Compiler(program).compile(); }

}  // namespace clvet::language
