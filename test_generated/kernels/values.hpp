#pragma once

// Random expressions that are defined whatever their variables hold.

#include "test_generated/kernels/layouts.hpp"

namespace clvet::generated {

/// The work-items that agree on a value, or that reach a statement together.
enum class Team { work_group, sub_group, work_item };

/// A variable or a part of one.
struct Place {
  std::string text;
  const Layout* layout;
  Team team = Team::work_item;
  bool is_writable = true;
  /// As a pointer to it is qualified, which is nothing for a generic one.
  std::string space = "private";
  bool has_address = true;
  /// A bound on its numbers that is not their type's.
  std::optional<int> bits{};
  /// How deep in blocks it is declared.
  int depth = 0;
};

/// A helper without effects, which any expression may call.
struct Function {
  std::string name;
  Number result;
  std::vector<const Layout*> parameters;
};

/// What an expression may use.
struct Scope {
  std::vector<Place> places{};
  std::vector<Place> flags{};
  std::vector<Function> functions{};
  /// The expression must have one value for all of this.
  Team team = Team::work_item;
  bool is_in_kernel = false;

  Scope agreed_by(Team wider) const;
};

class Values {
 public:
  Values(Random& random, const Recipe& recipe, Layouts& layouts)
      : random_(random), recipe_(recipe), layouts_(layouts) {}

  /// Has just this type, and fits in a variable of it unless `bits` says otherwise.
  std::string value(const Scope& scope, Number type, int depth, std::optional<int> bits = {});
  std::string condition(const Scope& scope, int depth);
  /// A `uint` below `bound`.
  std::string index(const Scope& scope, const std::string& bound, int depth = 0);
  std::string constant(Number type, int bits);
  /// Without a scope it is constant.
  std::string initial_value(const Scope* scope, const Layout& layout);
  /// A number, or a whole variable of a record's type if there is one.
  std::optional<std::string> argument(const Scope& scope, const Layout& layout);

  /// One step into an array or a record.
  Place step_into(const Scope& scope, Place place, int depth);
  Place number_in(const Scope& scope, Place place, int depth);
  /// A variable or a part of one that suits, if a few tries find one.
  std::optional<Place> find(const Scope& scope, const std::function<bool(const Place&)>& suits);
  /// A dot, and lanes of a vector. There must be enough of them unless they `may_repeat`.
  std::string swizzle(size_t of, size_t count, bool may_repeat);

 private:
  struct Value {
    std::string text;
    Number type;
    int bits;
  };
  struct Request {
    const Scope& scope;
    Number type;
    int depth;
  };

  Value make(const Scope& scope, Number type, int depth, int bits);
  Value operand(const Request& request, std::optional<int> bits = {});
  std::string exactly(Number type, const std::string& text) const;
  Value narrowed(Value value, int bits);
  Value converted(Value value, const Scalar& scalar);
  Value with_lanes(Value value, size_t lanes);
  Value query(const Scope& scope);

  // In operations.cpp.
  Value compound(const Request& request);
  Value leaf(const Request& request);
  Value arithmetic(const Request& request);
  Value bitwise(const Request& request);
  Value division(const Request& request);
  Value choice(const Request& request);
  Value comparison(const Request& request);
  Value conversion(const Request& request);
  Value rounding(const Request& request);
  Value built_in(const Request& request);
  Value rearrangement(const Request& request);
  Value call(const Request& request);

  Random& random_;
  const Recipe& recipe_;
  Layouts& layouts_;
};

/// A constant of a scalar type, which must be able to hold it.
std::string literal(Number type, uint64_t magnitude, bool is_negative = false);

}  // namespace clvet::generated
