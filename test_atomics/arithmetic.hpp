#pragma once

// The host's model of what an operation stores, on the bits of any atomic type.

#include "harness/data/types.hpp"
#include "test_atomics/functions.hpp"

namespace clvet::atomics {

inline const Scalar& scalar_of(Type type) { return *type.lanes().front().scalar; }

/// A whole number that the type holds exactly. An unsigned type wraps it.
uint64_t bits_of_whole(const Scalar& scalar, int64_t whole);
/// The bits of a floating-point type's infinity, and of its first quiet NaN.
uint64_t infinity_of(const Scalar& scalar);
uint64_t quiet_nan_of(const Scalar& scalar);
double real_of(const Scalar& scalar, uint64_t bits);

/// What an object holds after an operation that compares nothing. A floating-point sum must be a whole number.
uint64_t after(Operation operation, const Scalar& scalar, uint64_t before, uint64_t operand);

}  // namespace clvet::atomics
