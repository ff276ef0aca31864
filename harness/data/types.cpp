#include "harness/data/types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <ostream>
#include <stdexcept>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

using Kind = Scalar::Kind;

constexpr std::array<Scalar, 11> scalars{{{"char", 1, Kind::signed_integer},
                                          {"uchar", 1, Kind::unsigned_integer},
                                          {"short", 2, Kind::signed_integer},
                                          {"ushort", 2, Kind::unsigned_integer},
                                          {"int", 4, Kind::signed_integer},
                                          {"uint", 4, Kind::unsigned_integer},
                                          {"long", 8, Kind::signed_integer},
                                          {"ulong", 8, Kind::unsigned_integer},
                                          {"half", 2, Kind::floating, 10},
                                          {"float", 4, Kind::floating, 23},
                                          {"double", 8, Kind::floating, 52}}};

Type keep(Type::Layout layout) {
  static std::deque<Type::Layout> layouts;
  return Type(layouts.emplace_back(std::move(layout)));
}

std::string vector_spelling(std::string_view scalar, size_t width) {
  return width == 1 ? std::string(scalar) : concat(scalar, width);
}

Type make_vector(const Scalar& scalar, size_t width) {
  std::vector<Lane> lanes;
  for (size_t lane = 0; lane < width; ++lane) {
    lanes.push_back({&scalar, lane * scalar.size, width == 1 ? "" : concat('s', std::hex, lane)});
  }
  return keep({.spelling = vector_spelling(scalar.name, width),
               .id = formatted("{}_x{}", scalar.name, width),
               .size = scalar.size * (width == 3 ? 4 : width),
               .lanes = std::move(lanes)});
}

/// Every built-in type is aligned to its own size, and a struct to its largest member.
Type make_struct(std::string_view name, const std::vector<std::string_view>& member_types) {
  Type::Layout layout{.spelling = concat('$', name), .id = formatted("struct_{}", name), .size = 0};
  const auto align_to = [&](size_t alignment) {
    layout.size = (layout.size + alignment - 1) / alignment * alignment;
  };
  size_t largest = 1;
  char member_name = 'a';
  for (const std::string_view spelling : member_types) {
    const Type member = type_named(spelling);
    align_to(member.size());
    for (const Lane& lane : member.lanes()) {
      layout.lanes.push_back(
          {lane.scalar, layout.size + lane.offset, concat(member_name, lane.label.empty() ? "" : ".", lane.label)});
    }
    layout.members += formatted("{} {}; ", member, member_name++);
    layout.size += member.size();
    largest = std::max(largest, member.size());
  }
  align_to(largest);
  return keep(std::move(layout));
}

uint64_t mantissa_mask(const Scalar& scalar) { return (uint64_t{1} << scalar.mantissa_bits) - 1; }
uint64_t quiet_bit(const Scalar& scalar) { return uint64_t{1} << (scalar.mantissa_bits - 1); }
uint64_t infinity(const Scalar& scalar) { return (scalar.sign_bit() - 1) & ~mantissa_mask(scalar); }

}  // namespace

uint64_t Scalar::bits_of(uint64_t whole) const {
  if (kind != Kind::floating) return whole;
  const uint64_t exponent = std::bit_width(whole) - 1;
  const uint64_t bias = infinity(*this) >> (mantissa_bits + 1);
  return (bias + exponent) << mantissa_bits | (whole << (mantissa_bits - exponent) & mantissa_mask(*this));
}

uint64_t Scalar::quieted(uint64_t bits) const {
  const bool is_nan = kind == Kind::floating && (bits & ~sign_bit()) > infinity(*this);
  return is_nan ? bits | quiet_bit(*this) : bits;
}

std::vector<uint64_t> Scalar::edge_values() const {
  std::vector<uint64_t> values{0, 1, sign_bit(), sign_bit() - 1, all_bits()};
  if (kind != Kind::floating) return values;
  const uint64_t inf = infinity(*this);
  for (const uint64_t magnitude : {mantissa_mask(*this), mantissa_mask(*this) + 1, inf - 1, inf, inf | 1,
                                   inf | quiet_bit(*this), inf | quiet_bit(*this) | 0x55}) {
    values.push_back(magnitude);
    values.push_back(magnitude | sign_bit());
  }
  return values;
}

bool Type::contains(std::string_view scalar_name) const {
  return std::any_of(lanes().begin(), lanes().end(),
                     [&](const Lane& lane) { return lane.scalar->name == scalar_name; });
}

Type Type::as_unsigned() const {
  const auto* twin = std::find_if(scalars.begin(), scalars.end(), [&](const Scalar& scalar) {
    return scalar.kind == Kind::unsigned_integer && scalar.size == lanes().front().scalar->size;
  });
  return type_named(vector_spelling(twin->name, lanes().size()));
}

Type Type::as_stored() const {
  return !is_struct() && lanes().size() == 3 ? type_named(vector_spelling(lanes().front().scalar->name, 4)) : *this;
}

std::ostream& operator<<(std::ostream& out, const Type& type) { return out << type.spelling(); }

const std::vector<Type>& vector_types() {
  static const std::vector<Type> types = [] {
    std::vector<Type> all;
    for (const Scalar& scalar : scalars) {
      for (const size_t width : {1, 2, 3, 4, 8, 16}) all.push_back(make_vector(scalar, width));
    }
    return all;
  }();
  return types;
}

const std::vector<Type>& struct_types() {
  static const std::vector<Type> types{
      make_struct("inner_padding", {"char", "int"}), make_struct("tail_padding", {"float", "short", "uchar"}),
      make_struct("vector_members", {"uchar", "float3", "short2", "char3", "ushort"}),
      make_struct("wide_members", {"short", "long", "char", "ulong2"})};
  return types;
}

Type type_named(std::string_view spelling) {
  for (const Type& type : vector_types()) {
    if (type.spelling() == spelling) return type;
  }
  throw std::logic_error(formatted("there is no type named {}", spelling));
}

}  // namespace clvet
