#pragma once

#include <optional>
#include <span>
#include <string>

#include "harness/data/host_array.hpp"

namespace clvet {

struct Difference {
  /// How many elements differ, in one sentence.
  std::string summary;
  /// The first few, with index, lane, expected and actual value.
  std::string table;
  /// Nothing is wrong except that signalling NaNs came back quiet.
  bool only_quieted_nans = false;
};

/// One character for each byte of an element: 'x' in a lane, '.' in padding.
std::string byte_mask(Type type);

/// Compares every lane bit for bit, and ignores padding. `actual` has as many bytes as `expected`.
std::optional<Difference> compare_in_order(const HostArray& expected, std::span<const uint8_t> actual);

/// The same, where runs of `run` elements may come in any order but each must come whole, and as often as expected.
std::optional<Difference> compare_as_multiset(const HostArray& expected, std::span<const uint8_t> actual,
                                              size_t run);

}  // namespace clvet
