#pragma once

// The comparison for pixels and colours: bit fields within limits, and every other bit unchanged.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace clvet {
class Fixture;
struct HostView;
}  // namespace clvet

namespace clvet::images {

using Bytes = std::vector<uint8_t>;

enum class Number : uint32_t { unsigned_integer, signed_integer, floating };

/// A code's place in the order of its values. An integer is its own rank. The floating-point +0 has rank 0, -0 has
/// rank -1, and all NaNs have `nan_rank`.
int64_t rank_of(Number number, size_t bits, uint32_t code);
inline constexpr int64_t nan_rank = int64_t{1} << 32;

/// The ranks that are allowed.
struct Limits {
  int64_t low;
  int64_t high;
  /// A floating-point zero of either sign is allowed too, as where subnormals may be flushed.
  uint64_t or_zero = false;

  bool allow(int64_t rank) const { return (low <= rank && rank <= high) || (or_zero && (rank == 0 || rank == -1)); }
  bool operator==(const Limits&) const = default;
};

inline constexpr Limits anything{-nan_rank, nan_rank};

/// A reproducer reads an array of these as it is, so the struct has no padding.
struct Field {
  uint64_t first_bit;
  uint32_t bits;
  Number number;
  Limits limits;
};

uint32_t load_bits(const uint8_t* bytes, size_t first_bit, size_t bits);
void store_bits(uint8_t* bytes, size_t first_bit, size_t bits, uint32_t code);

/// Each field must be within its limits, and all other bits as in `before`. `describe` names a bit for messages.
void expect_fields(Fixture& fx, const std::string& what, const HostView& actual, Bytes before,
                   const std::vector<Field>& fields, const std::function<std::string(size_t bit)>& describe);

}  // namespace clvet::images
