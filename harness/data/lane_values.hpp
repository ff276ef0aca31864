#pragma once

#include <cstdint>

#include "harness/data/types.hpp"

namespace clvet::internal {

/// The number in a lane of any floating-point type, or of an integer type of up to 32 bits.
double value_of(const Scalar& scalar, uint64_t bits);

/// 1 for an integer. At a power of two it is the larger gap, so that no reading of the specification is failed.
double ulp_at(const Scalar& scalar, double exact);

/// The bits of positive infinity in a floating-point type.
uint64_t infinity_bits(const Scalar& scalar);

/// The bits of a value in a floating-point type, rounded towards zero.
uint64_t truncated_bits(const Scalar& scalar, double value);

}  // namespace clvet::internal
