#include "harness/language/data_types.hpp"

#include <algorithm>

#include "harness/data/text.hpp"
#include "harness/suite/range.hpp"

namespace clvet::language {
namespace {

using Kind = DataType::Kind;

const std::map<std::string, DataType>& built_in_types() {
  static const auto types = [] {
    std::map<std::string, DataType> all;
    const auto add = [&](Kind kind, const std::string& name, const Scalar& scalar, size_t lanes = 1) {
      const size_t size = scalar.size * (lanes == 3 ? 4 : lanes);
      all.emplace(name, DataType{kind, name, size, size, &scalar, lanes});
    };
    for (const Type& type : vector_types())
      add(Kind::number, type.spelling(), *type.lanes()[0].scalar, type.lanes().size());
    add(Kind::number, "bool", bool_scalar);
    add(Kind::number, "size_t", size_scalar);
    add(Kind::truth, "(vote)", bool_scalar);
    add(Kind::atomic, "atomic_int", integer_scalar(4, true));
    add(Kind::atomic, "atomic_uint", integer_scalar(4, false));
    add(Kind::event, "event_t", integer_scalar(8, false));
    all.emplace("void", DataType{.kind = Kind::nothing, .spelling = "void", .lanes = 0});
    return all;
  }();
  return types;
}

/// Whether the type is integers without padding, so that it gives a value to all its bytes and any bytes are a
/// value.
bool holds_any_bytes(const DataType& type) {
  if (type.kind == Kind::array) return holds_any_bytes(*type.element);
  if (type.kind != Kind::record)
    return type.is_number() && type.lanes != 3 && !is_floating(*type.scalar) && type.scalar != &bool_scalar;
  size_t covered = 0;
  for (const DataType::Member& member : type.members)
    covered += holds_any_bytes(*member.type) ? member.type->size : 0;
  return type.is_union || covered == type.size;
}

}  // namespace

void require(bool holds, std::string_view complaint) {
  if (!holds) throw Rejected(std::string(complaint));
}

bool is_built_in_type(const std::string& word) { return built_in_types().contains(word); }
bool is_vector_type(const std::string& word) {
  return is_built_in_type(word) && built_in_types().at(word).lanes > 1;
}

Space space_spelled(const std::string& spelling, Space otherwise) {
  if (spelling.starts_with("private ")) return Space::own;
  if (spelling.starts_with("local ")) return Space::local;
  if (spelling.starts_with("constant ")) return Space::constant;
  return spelling.starts_with("global ") ? Space::global : otherwise;
}

DataTypes::DataTypes(Dialect dialect) : dialect_(dialect) {
  static const Node record = parse(record_definition).children[0];
  define(record);
}

const DataType& DataTypes::named(const std::string& spelling) {
  const std::string name = spelling.substr(spelling.rfind(' ') + 1);
  if (name.ends_with('*')) {
    return pointer(named(name.substr(0, name.size() - 1)),
                   space_spelled(spelling, dialect_ == Dialect::whole ? Space::generic : Space::own),
                   spelling.find("const") != std::string::npos);
  }
  if (is_built_in_type(name)) return built_in_types().at(name);
  require(types_.contains(name), name + " is not a type");
  return types_.at(name);
}

const DataType& DataTypes::of(const Node& node) {
  const DataType& type = named(node.type);
  if (node.length == 0) return type;
  return keep({.kind = Kind::array,
               .spelling = concat(type.spelling, '[', node.length, ']'),
               .size = type.size * node.length,
               .alignment = type.alignment,
               .element = &type});
}

const DataType& DataTypes::number(const Scalar& scalar, size_t lanes) {
  return named(std::string(scalar.name) + (lanes == 1 ? "" : std::to_string(lanes)));
}

const DataType& DataTypes::pointer(const DataType& element, Space target, bool is_read_only) {
  return keep({.kind = Kind::pointer,
               .spelling = element.spelling + (is_read_only ? " const*" : "*") + std::to_string(int(target)),
               .size = pointer_scalar.size,
               .scalar = &pointer_scalar,
               .element = &element,
               .target = target,
               .is_target_read_only = is_read_only});
}

void DataTypes::define(const Node& record) {
  DataType made{.kind = Kind::record, .spelling = record.text, .is_union = record.type == "union"};
  for (const Node& member : record.children) {
    const DataType& type = of(member);
    require(!member.type.ends_with('*'), "a member is not a pointer");
    require(!made.is_union || holds_any_bytes(type), "a union holds only integers, without padding");
    const size_t offset = made.is_union ? 0 : round_up(made.size, type.alignment);
    made.members.push_back({member.text, &type, offset});
    made.size = std::max(made.size, offset + type.size);
    made.alignment = std::max(made.alignment, type.alignment);
  }
  made.size = round_up(made.size, made.alignment);
  require(made.size != 0 && !types_.contains(made.spelling), record.text + " is empty, or is defined twice");
  require(!made.is_union || made.members[0].type->size == made.size, "the first member of a union fills it");
  keep(made);
}

}  // namespace clvet::language
