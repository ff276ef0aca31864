// Variables, their parts, and what is stored in them.

#include <algorithm>
#include <numeric>
#include <set>

#include "harness/language/emitter.hpp"

namespace clvet::language {

std::vector<size_t> first_lanes(size_t count) {
  std::vector<size_t> lanes(count);
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}

size_t Emitter::emit(Instruction instruction) {
  instruction.first_writable = first_writable_;
  code_.instructions.push_back(std::move(instruction));
  return code_.instructions.size() - 1;
}

Variable Emitter::allocate(const Node& declaration) {
  const bool holds_pointers = declaration.type.ends_with('*');
  const Space space = holds_pointers ? Space::own : space_spelled(declaration.type);
  const Variable made{code_.objects.size(), &types_.of(declaration),
                      !holds_pointers && declaration.type.find("const") != std::string::npos};
  require(made.type->size != 0, "a variable is void");
  code_.objects.push_back(
      {declaration.text, space, made.type->size, space == Space::own ? outer_depth_ + scopes_.size() : 0});
  if (space == Space::own) emit({Op::forget, made.object});
  return made;
}

void Emitter::bring_into_scope(const std::string& name, const Variable& variable) {
  require((scopes_.empty() ? program_scope_ : scopes_.back()).emplace(name, variable).second,
          name + " is declared twice");
}

void Emitter::point_to(size_t object, size_t offset, size_t bytes) {
  emit({Op::address, object});
  emit({.op = Op::member, .value = offset, .bytes = bytes});
}

void Emitter::initialise(const Variable& variable, const Node& declaration) {
  const std::vector<Node>& values = declaration.children;
  if (values.empty()) {
    if (!scopes_.empty()) return;
    emit({Op::address, variable.object});
    emit({.op = Op::clear, .bytes = variable.type->size});
  } else if (values.size() > 1 || declaration.length != 0) {
    fill(variable.object, 0, *variable.type, values);
  } else if (values[0].kind == Kind::braces) {
    fill(variable.object, 0, *variable.type, values[0].children);
  } else {
    emit({Op::address, variable.object});
    whole_value_as(values[0], *variable.type);
    store({variable.type});
  }
}

void Emitter::fill(size_t object, size_t offset, const DataType& type, const std::vector<Node>& values) {
  std::vector<DataType::Member> parts = type.members;
  if (type.is_union) parts.resize(1);
  if (type.kind == DataType::Kind::array || type.lanes > 1) {
    const DataType& each = type.lanes > 1 ? types_.number(*type.scalar) : *type.element;
    while (parts.size() < (type.lanes > 1 ? type.lanes : type.size / each.size))
      parts.push_back({"", &each, parts.size() * each.size});
  }
  const bool may_be_short =
      type.is_aggregate() && !values.empty() && parts[0].type->kind != DataType::Kind::pointer;
  require(values.size() == parts.size() || (may_be_short && values.size() < parts.size()),
          "the initial values do not fit");
  for (size_t i = 0; i < parts.size(); ++i) {
    const DataType& part = *parts[i].type;
    if (i < values.size() && values[i].kind == Kind::braces) {
      fill(object, offset + parts[i].offset, part, values[i].children);
      continue;
    }
    point_to(object, offset + parts[i].offset, part.size);
    if (i < values.size()) {
      // A compiler would give a scalar to just the first lane of a vector here.
      require(part.lanes == 1 || &value(values[i]) == &part, "a vector starts as a vector");
      if (part.lanes == 1) value_as(values[i], part);
      store({&part});
    } else {
      emit({.op = Op::clear, .bytes = part.size});
    }
  }
}

const Variable& Emitter::variable(const Node& name) const {
  require(name.kind == Kind::name && !scopes_.empty(), "a variable is needed, in a function");
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->find(name.text); found != scope->end()) return found->second;
  }
  require(program_scope_.contains(name.text), name.text + " is not a variable");
  return program_scope_.at(name.text);
}

bool Emitter::is_place(const Node& node) const {
  if (node.kind == Kind::member) return is_place(node.children[0]);
  return node.kind == Kind::name || node.kind == Kind::index || (node.kind == Kind::unary && node.text == "*");
}

Emitter::Place Emitter::place(const Node& node) {
  require(is_place(node), "a place is needed");
  if (node.kind == Kind::member) return member(node);
  if (node.kind != Kind::name) return element(node);
  const Variable& found = variable(node);
  emit({Op::address, found.object});
  return {found.type, code_.objects[found.object].space, found.is_read_only};
}

Emitter::Place Emitter::element(const Node& node) {
  const Node& base = node.children[0];
  Place found = is_place(base) ? place(base) : Place{&value(base)};
  if (found.type->kind == DataType::Kind::pointer) {
    if (is_place(base)) load(found);
    found = {found.type, found.type->target, found.type->is_target_read_only};
  }
  require(found.type->element != nullptr, "only a pointer can be followed");
  found.type = found.type->element;
  if (node.kind == Kind::index) {
    integer(node.children[1]);
    emit({Op::offset, found.type->size});
  }
  return found;
}

Emitter::Place Emitter::member(const Node& node) {
  Place found = place(node.children[0]);
  const DataType& whole = *found.type;
  if (whole.is_number()) {
    std::vector<size_t> picks = swizzle(whole, node.text);
    for (size_t& pick : picks) pick = found.picks.empty() ? pick : found.picks[pick];
    const bool repeats = std::set(picks.begin(), picks.end()).size() != picks.size();
    return {&types_.number(*whole.scalar, picks.size()),
            found.space,
            found.is_read_only || repeats,
            false,
            found.picks.empty() ? whole.size : found.vector_bytes,
            picks,
            found.is_in_union};
  }
  const auto named = std::ranges::find(whole.members, node.text, &DataType::Member::name);
  require(named != whole.members.end(), "there is no member " + node.text);
  emit({.op = Op::member, .value = named->offset, .bytes = named->type->size});
  // A store to a short member would leave the union's other bytes unspecified.
  return {.type = named->type,
          .space = found.space,
          .is_read_only = found.is_read_only || (whole.is_union && named->type->size < whole.size),
          .has_address = found.has_address && !whole.is_union,
          .is_in_union = found.is_in_union || whole.is_union};
}

std::vector<size_t> Emitter::swizzle(const DataType& vector, const std::string& name) const {
  std::vector<size_t> picks;
  if (name == "lo" || name == "hi" || name == "even" || name == "odd") {
    require(vector.lanes != 3, "half of a 3-vector is undefined");
    for (const size_t i : first_lanes(vector.lanes / 2))
      picks.push_back(name == "lo" ? i : name == "hi" ? vector.lanes / 2 + i : 2 * i + (name == "odd" ? 1 : 0));
  } else {
    const bool is_numeric = name.starts_with('s');
    const std::string_view letters = is_numeric ? "0123456789abcdef" : vector.lanes <= 4 ? "xyzw" : "";
    for (const char letter : name.substr(is_numeric ? 1 : 0)) picks.push_back(letters.find(letter));
  }
  require(vector.lanes > 1 && !picks.empty() && std::ranges::max(picks) < vector.lanes,
          "there is no member " + name);
  return picks;
}

void Emitter::load(const Place& place) {
  const DataType& type = *place.type;
  require(type.kind != DataType::Kind::atomic, "an atomic is read by its functions");
  if (type.is_aggregate()) return;
  emit({.op = Op::load,
        .scalar = type.scalar,
        .bytes = place.picks.empty() ? type.size : place.vector_bytes,
        .picks = place.picks.empty() ? first_lanes(type.lanes) : place.picks});
}

void Emitter::store(const Place& place) {
  const DataType& type = *place.type;
  require(type.kind != DataType::Kind::atomic && type.kind != DataType::Kind::array,
          "the place cannot be assigned");
  emit({.op = type.is_aggregate() ? Op::assign : Op::store,
        .scalar = type.scalar,
        .bytes = place.picks.empty() ? type.size : place.vector_bytes,
        .picks = place.picks.empty() ? first_lanes(type.lanes) : place.picks});
}

void Emitter::assign(const Node& assignment) {
  const Node& source = assignment.children[1];
  const Place target = place(assignment.children[0]);
  const DataType& type = *target.type;
  require(!target.is_read_only, "a constant is assigned");
  if (assignment.text != "=") {
    require(type.is_number(), "only a number can be updated");
    emit({Op::duplicate});
    load(target);
    emit(conversion(operate(assignment.text.substr(0, assignment.text.size() - 1), type, source), type));
  } else if (target.is_in_union && is_place(source)) {
    // C lets the two sides of an assignment overlap only if they are of one type.
    const Place from = place(source);
    require(!from.is_in_union || from.type == &type, "the two sides of an assignment may overlap");
    load(from);
    code_.types[&source] = from.type->spelling;
    emit(conversion(*from.type, type));
  } else if (assignment.children[0].kind == Kind::name) {
    whole_value_as(source, type);
  } else {
    value_as(source, type);
  }
  store(target);
}

}  // namespace clvet::language
