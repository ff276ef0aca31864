#include "test_address_spaces/literals.hpp"

#include "harness/data/format.hpp"

namespace clvet::address_spaces {
namespace {

uint64_t mantissa_of(const Scalar& scalar, uint64_t bits) {
  return bits & ((uint64_t{1} << scalar.mantissa_bits) - 1);
}
uint64_t exponent_of(const Scalar& scalar, uint64_t bits) {
  return (bits & ~scalar.sign_bit()) >> scalar.mantissa_bits;
}
uint64_t top_exponent(const Scalar& scalar) { return exponent_of(scalar, scalar.all_bits()); }

std::string scalar_literal(const Scalar& scalar, uint64_t bits) {
  if (scalar.kind != Scalar::Kind::floating)
    return formatted("({}){:#x}{}", scalar.name, bits, scalar.size == 8 ? "UL" : "U");
  const uint64_t exponent = exponent_of(scalar, bits);
  const uint64_t significand = exponent == 0 ? 0 : mantissa_of(scalar, bits) | uint64_t{1} << scalar.mantissa_bits;
  const int power = static_cast<int>(exponent) - static_cast<int>(top_exponent(scalar) / 2) - scalar.mantissa_bits;
  return formatted("({}){}{:#x}p{}{}", scalar.name, (bits & scalar.sign_bit()) == 0 ? "" : "-", significand, power,
                   scalar.size == 8 ? "" : "f");
}

/// A scalar or vector from the lanes of an element that start at `first`.
std::string part_literal(const HostArray& values, size_t index, Type part, size_t first) {
  std::vector<std::string> lanes;
  for (const Lane& lane : part.lanes()) lanes.push_back(scalar_literal(*lane.scalar, values.lane(index, first++)));
  return lanes.size() == 1 ? lanes[0] : concat('(', part, ")(", join(lanes, ", "), ')');
}

}  // namespace

HostArray constants(std::string_view name, Type type, size_t count) {
  Random random(0, concat(name, type.id()));
  HostArray values = HostArray::random(type, count, random);
  for (size_t index = 0; index < count; ++index) {
    for (size_t lane = 0; lane < type.lanes().size(); ++lane) {
      const Scalar& scalar = *type.lanes()[lane].scalar;
      if (scalar.kind != Scalar::Kind::floating) continue;
      const uint64_t exponent = exponent_of(scalar, values.lane(index, lane));
      if (exponent == 0 || exponent == top_exponent(scalar)) values.set_lane(index, lane, scalar.sign_bit());
    }
  }
  return values;
}

std::string literal(const HostArray& values, size_t index) {
  if (!values.type().is_struct()) return part_literal(values, index, values.type(), 0);
  std::vector<std::string> members;
  size_t first = 0;
  for (const std::string& declaration : split(trimmed(values.type().members()), ';')) {
    const Type member = type_named(split(trimmed(declaration), ' ').at(0));
    members.push_back(part_literal(values, index, member, first));
    first += member.lanes().size();
  }
  return concat('{', join(members, ", "), '}');
}

std::string literals(const HostArray& values) {
  std::vector<std::string> all;
  for (size_t index = 0; index < values.size(); ++index) all.push_back(literal(values, index));
  return concat('{', join(all, ",\n    "), '}');
}

HostArray zeros(Type type, size_t count) { return {type, std::vector<uint8_t>(count * type.size())}; }

}  // namespace clvet::address_spaces
