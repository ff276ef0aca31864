#pragma once

#include <string>
#include <vector>

#include "harness/clvet.hpp"
#include "harness/language/syntax.hpp"

namespace clvet::barriers {

/// The state of memory that work-items share. Each slot has one owner, or none writes, and only a barrier changes
/// that.
struct Ownership {
  /// The slot that this work-item may use, or empty while all may read any.
  std::string slot = "id";

  bool is_read_only() const { return slot.empty(); }
};

/// What a statement can see.
struct Names {
  /// Values of type uint, which are the same in all work-items of a group or may not be.
  std::vector<std::string> uniform{"n", "k2", "k64"};
  std::vector<std::string> varying{"id"};
  /// Private places, each with "@" where a uint goes to make a whole statement.
  std::vector<std::string> updates{};
  std::vector<std::string> uniform_variables{};
  /// A helper sees no global memory.
  bool in_helper = false;
  Ownership tile{};
  Ownership shared{};
};

/// Makes expressions and private variables. Every random choice is a statement of its own, because C++ leaves the
/// order of a call's arguments to the compiler.
class Values {
 public:
  Values(Random& random, bool wide_types) : random_(random), wide_types_(wide_types) {}

  std::string uniform(const Names& names, int depth = 1) { return expression(names, true, depth); }
  std::string varying(const Names& names, int depth = 2) { return expression(names, false, depth); }
  std::string condition(const Names& names, bool is_uniform);
  /// Looks divergent, but only the host knows that it holds for all work-items, or for none.
  std::string opaque_condition(bool holds);
  /// A different slot for each work-item.
  std::string permutation(const Names& names);

  /// Declares a private variable of some kind, and adds it to the names.
  std::string declaration(Names& names);
  std::string new_name(const char* stem) { return concat(stem, ++names_made_); }

 private:
  std::string expression(const Names& names, bool is_uniform, int depth);
  std::string leaf(const Names& names, bool is_uniform);

  Random& random_;
  bool wide_types_;
  int names_made_ = 0;
};

using language::filled;

}  // namespace clvet::barriers
