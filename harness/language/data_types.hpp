#pragma once

#include <map>

#include "harness/language/numbers.hpp"
#include "harness/language/syntax.hpp"

namespace clvet::language {

/// `own` is private memory. Only a pointer can be `generic`.
enum class Space { own, local, global, constant, generic };

/// A type of the kernel language, laid out as OpenCL C lays it out.
struct DataType {
  /// A `truth` is the outcome of a vote, which may be any value but 0 for true and so can only become a `bool`.
  enum class Kind { nothing, number, truth, atomic, event, pointer, array, record };
  struct Member {
    std::string name;
    const DataType* type;
    size_t offset;
  };

  Kind kind;
  std::string spelling;
  size_t size = 0;
  size_t alignment = 1;
  /// What a value's lanes are, unless it is an array or a record.
  const Scalar* scalar = nullptr;
  size_t lanes = 1;
  /// Of a pointer or an array.
  const DataType* element = nullptr;
  Space target = Space::own;
  bool is_target_read_only = false;
  std::vector<Member> members{};
  bool is_union = false;

  bool is_number() const { return kind == Kind::number; }
  bool is_scalar() const { return is_number() && lanes == 1; }
  bool is_integer() const { return is_scalar() && !is_floating(*scalar); }
  bool is_aggregate() const { return kind >= Kind::array; }
};

/// Makes each type once, so that equal types have one address.
class DataTypes {
 public:
  explicit DataTypes(Dialect dialect);

  /// The type of a declaration, a function or a cast.
  const DataType& of(const Node& node);
  const DataType& named(const std::string& spelling);
  const DataType& number(const Scalar& scalar, size_t lanes = 1);
  const DataType& pointer(const DataType& element, Space target, bool is_read_only);
  void define(const Node& record);

 private:
  const DataType& keep(const DataType& type) { return types_.emplace(type.spelling, type).first->second; }

  Dialect dialect_;
  std::map<std::string, DataType> types_;
};

bool is_built_in_type(const std::string& word);
bool is_vector_type(const std::string& word);
/// The space that a spelling names, which for a pointer is its target's.
Space space_spelled(const std::string& spelling, Space otherwise = Space::own);
void require(bool holds, std::string_view complaint);

}  // namespace clvet::language
