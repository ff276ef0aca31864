#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

struct Scalar {
  enum class Kind { signed_integer, unsigned_integer, floating };

  std::string_view name;
  size_t size;
  Kind kind;
  int mantissa_bits = 0;

  uint64_t all_bits() const { return ~uint64_t{0} >> (64 - 8 * size); }
  uint64_t sign_bit() const { return uint64_t{1} << (8 * size - 1); }
  /// A whole number from 1 up, which this type must be able to hold exactly.
  uint64_t bits_of(uint64_t whole) const;
  /// The value with a signalling NaN made quiet; any other value as it is.
  uint64_t quieted(uint64_t bits) const;
  /// Bit patterns that conversions and shortcuts damage: limits, -0, denormals, infinities, NaNs with payloads.
  std::vector<uint64_t> edge_values() const;
};

/// One scalar inside an element. Bytes that belong to no lane are padding, and have no defined value.
struct Lane {
  const Scalar* scalar;
  size_t offset;
  std::string label;
};

/// An element type as OpenCL C lays it out. A cheap reference into the one table of types.
class Type {
 public:
  struct Layout {
    std::string spelling;
    std::string id;
    size_t size;
    std::vector<Lane> lanes;
    std::string members;
  };

  explicit Type(const Layout& layout) : layout_(&layout) {}

  /// As in a kernel: "float3". A struct's is a `$` name, which KernelSource declares.
  const std::string& spelling() const { return layout_->spelling; }
  /// As in a case name: "float_x3", "struct_tail_padding".
  const std::string& id() const { return layout_->id; }
  size_t size() const { return layout_->size; }
  const std::vector<Lane>& lanes() const { return layout_->lanes; }
  bool is_struct() const { return !layout_->members.empty(); }
  /// The member declarations of a struct.
  const std::string& members() const { return layout_->members; }
  bool contains(std::string_view scalar_name) const;

  /// The unsigned vector type of the same shape, on which arithmetic is always defined.
  Type as_unsigned() const;
  /// The 4-vector for a 3-vector, whose storage it shares; any other type itself.
  Type as_stored() const;

  bool operator==(const Type&) const = default;

 private:
  const Layout* layout_;
};

std::ostream& operator<<(std::ostream& out, const Type& type);

/// Eleven scalars at widths 1, 2, 3, 4, 8 and 16.
const std::vector<Type>& vector_types();
/// Structs with padding inside, at the end, and around vector members.
const std::vector<Type>& struct_types();
/// The scalar or vector type with this spelling.
Type type_named(std::string_view spelling);

}  // namespace clvet
