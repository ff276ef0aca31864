#pragma once

// Arithmetic on exact values, which rejects whatever the specification leaves undefined or inexact.

#include <string>
#include <string_view>

#include "harness/data/types.hpp"

namespace clvet::language {

/// An integer is held as itself, and a floating-point number as a multiple of 2^-fraction_bits. There is one zero,
/// so nothing may look at its sign.
__extension__ using Exact = __int128;
inline constexpr int fraction_bits = 16;

inline constexpr Scalar bool_scalar{"bool", 1, Scalar::Kind::unsigned_integer};
/// Its width varies, so its values must fit in 32 bits without wrapping.
inline constexpr Scalar size_scalar{"size_t", 8, Scalar::Kind::unsigned_integer};
inline constexpr Scalar pointer_scalar{"pointer", 8, Scalar::Kind::unsigned_integer};

inline bool is_floating(const Scalar& scalar) { return scalar.kind == Scalar::Kind::floating; }
inline bool is_signed(const Scalar& scalar) { return scalar.kind == Scalar::Kind::signed_integer; }
const Scalar& integer_scalar(size_t size, bool has_sign);

/// The outcome of an operation as the type holds it. Unsigned values wrap, and others must fit exactly.
Exact fitted(Exact value, const Scalar& scalar);
/// `manner` is the suffix of a convert_ function, which is empty for a cast, or "as" to keep the bits.
Exact converted(Exact value, const Scalar& from, const Scalar& to, std::string_view manner = "");
uint64_t encoded(Exact value, const Scalar& scalar);
Exact decoded(uint64_t bits, const Scalar& scalar);

/// An operator or a built-in function that works on each lane alone.
struct Operation {
  enum class Domain { integers, floats, both };
  enum class Result { same, without_sign, truth };

  size_t arity;
  Domain domain;
  /// The outcome has yet to be fitted.
  Exact (*apply)(const Exact* args, const Scalar& scalar);
  Result result = Result::same;
};

/// NULL if there is none. Unary minus is "negate", and a vector's `?:` is "choose".
const Operation* operation_named(const std::string& name);

}  // namespace clvet::language
