#include <algorithm>
#include <cctype>
#include <utility>

#include "harness/clvet.hpp"
#include "harness/language/emitter.hpp"

namespace clvet::language {
namespace {

bool is_case(const Node& node) {
  return node.kind == Node::Kind::label &&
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
  Compiler(const Node& program, Dialect dialect) : Emitter(dialect), program_(program) {}

  Code compile() {
    require(!program_.children.empty() && program_.children.back().type == "kernel void", "the kernel comes last");
    for (const Node& definition : program_.children) {
      if (definition.kind == Kind::record) types_.define(definition);
      if (definition.kind == Kind::declaration) declare(definition);
      if (definition.kind != Kind::function) continue;
      code_.start = code_.instructions.size();
      const size_t objects = code_.objects.size();
      const Variable result = result_of(definition);
      Scope parameters;
      for (const Node& parameter : definition.children[0].children)
        parameters.emplace(parameter.text, given_by_host(parameter, definition));
      expand(definition, parameters, result);
      if (&definition == &program_.children.back()) break;
      // A helper that nothing calls must still be valid C, but only its calls have code.
      code_.instructions.resize(code_.start);
      code_.objects.resize(objects);
    }
    emit({Op::end});
    return std::move(code_);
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
    Variable result{};
    std::vector<size_t> returns{};
    std::vector<std::vector<size_t>> breaks{};
    std::vector<std::vector<size_t>> continues{};
    std::map<std::string, Label> labels{};
  };

  Variable given_by_host(const Node& parameter, const Node& function) {
    const Variable made = allocate(parameter);
    if (&function != &program_.children.back()) return made;
    emit({Op::address, made.object});
    if (made.type->is_number()) {
      emit({Op::push, value_of_parameter(parameter)});
    } else {
      emit({Op::address, code_.objects.size()});
      code_.objects.push_back({parameter.text, made.type->target, made.type->element->size, 0, true});
    }
    store({made.type});
    return made;
  }

  Variable result_of(const Node& function) {
    return function.type.ends_with("void")
               ? Variable{0, &types_.named("void")}
               : allocate({.kind = Kind::declaration,
                           .text = "the result of " + function.text,
                           .type = function.type.substr(function.type.starts_with("noinline ") ? 9 : 0)});
  }

  void expand(const Node& function, const Scope& parameters, const Variable& result) {
    outer_depth_ += scopes_.size();
    std::vector<Scope> outer_scopes = std::exchange(scopes_, {parameters});
    Exits outer_exits = std::exchange(exits_, {&function, result});
    statements(function.children[1]);
    if (result.type->size != 0) emit({.op = Op::reject, .text = function.text + " ends without a value"});
    land_all(exits_.returns);
    scopes_ = std::move(outer_scopes);
    outer_depth_ -= scopes_.size();
    exits_ = std::move(outer_exits);
  }

  const DataType& call_helper(const Node& node) override {
    const Node* const last = scopes_.empty() ? program_.children.data() : exits_.function;
    const Node* const helper = std::find_if(program_.children.data(), last, [&](const Node& each) {
      return each.kind == Kind::function && each.text == node.text;
    });
    require(helper != last && helper->children[0].children.size() == node.children.size(),
            node.text + " cannot be called so");
    const Variable result = result_of(*helper);
    Scope parameters;
    for (size_t i = 0; i < node.children.size(); ++i) {
      const Node& parameter = helper->children[0].children[i];
      const Variable made = parameters.emplace(parameter.text, allocate(parameter)).first->second;
      ++code_.objects[made.object].depth;
      emit({Op::address, made.object});
      value_as(node.children[i], *made.type);
      store({made.type});
    }
    expand(*helper, parameters, result);
    if (result.type->size == 0) return *result.type;
    emit({Op::address, result.object});
    load({result.type});
    return *result.type;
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
        emit({.op = Op::pop, .lanes = call(node, Position::statement).lanes});
    }
  }

  void declare(const Node& node) {
    const Variable made = allocate(node);
    const Space space = code_.objects[made.object].space;
    if (scopes_.empty()) {
      require(space == Space::global || (space == Space::constant && !node.children.empty()),
              "a variable at program scope is global, or constant with a value");
    } else {
      require(space == Space::own || (space == Space::local && node.children.empty() && scopes_.size() == 1 &&
                                      exits_.function->type == "kernel void"),
              "local variables belong to a kernel's outermost block");
    }
    bring_into_scope(node.text, made);
    initialise(made, node);
  }

  void if_else(const Node& node) {
    scalar(node.children[0]);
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
      scalar(node.children[is_for ? 1 : 0]);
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
    integer(node.children[0]);
    std::map<std::string, size_t> cases;
    bool has_default = false;
    for (const Node& child : node.children[1].children) {
      require(child.kind != Kind::declaration, "a case would skip a declaration");
      has_default |= is_case(child) && child.text == "default";
      if (!is_case(child) || child.text == "default") continue;
      emit({Op::duplicate});
      emit({Op::push, std::stoull(child.text)});
      apply("==", types_.named("ulong"), types_.named("int"));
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
      if (!node.children.empty()) {
        emit({Op::address, exits_.result.object});
        whole_value_as(node.children[0], *exits_.result.type);
        store({exits_.result.type});
      }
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

Code compile(const Node& program, Dialect dialect) { return Compiler(program, dialect).compile(); }

}  // namespace clvet::language
