#pragma once

// The types of one generated kernel.

#include <deque>

#include "test_generated/kernels/recipe.hpp"

namespace clvet::generated {

using language::filled;
using language::is_floating;
using language::is_signed;

/// A scalar or vector type.
struct Number {
  const Scalar* scalar;
  size_t lanes = 1;

  std::string spelling() const;
  Number with_lanes(size_t count) const { return {scalar, count}; }
  /// The integer type of the same size and shape.
  Number as_integer(bool has_sign) const { return {&language::integer_scalar(scalar->size, has_sign), lanes}; }
  bool is_floating() const { return language::is_floating(*scalar); }
  bool is_signed() const { return language::is_signed(*scalar); }
  int width() const { return static_cast<int>(8 * scalar->size); }
  /// Values are tracked by a bound on their size: so many bits mean a magnitude of 2^bits at most. This is the
  /// bound on what a variable holds, which for an integer is any value. Floating-point variables hold whole
  /// numbers.
  int stored_bits() const;
  /// The bound within which arithmetic neither overflows nor rounds.
  int safe_bits() const;

  bool operator==(const Number&) const = default;
};

Number number_named(std::string_view spelling);

/// A number, an array, a struct or a union.
struct Layout {
  struct Member {
    std::string name;
    const Layout* layout;
    /// It is shorter than its union.
    bool is_read_only = false;
  };

  /// Of an array, its element's.
  std::string spelling;
  /// No less than its size.
  size_t most_bytes;
  std::optional<Number> number{};
  const Layout* element = nullptr;
  size_t length = 0;
  std::vector<Member> members{};
  bool is_union = false;

  /// The type and the name, as a declaration has them.
  std::string declaring(const std::string& name) const;
};

/// A kernel has only a few types, so that its values meet.
class Layouts {
 public:
  Layouts(Random& random, const Recipe& recipe);

  const Scalar& any_scalar() { return *random_.pick(scalars_); }
  Number any_number();
  const Layout& of(Number number);
  /// A number or a record.
  const Layout& any_value();
  /// The same, or an array of either.
  const Layout& any();
  const Layout& array_of(const Layout& element, size_t length);
  const std::string& definitions() const { return definitions_; }

 private:
  void add_struct();
  void add_union();
  void define(Layout record);

  Random& random_;
  const Recipe& recipe_;
  std::vector<const Scalar*> scalars_;
  std::vector<size_t> widths_;
  std::deque<Layout> layouts_;
  std::vector<const Layout*> records_;
  std::string definitions_;
};

}  // namespace clvet::generated
