#include "harness/data/host_array.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

static_assert(std::endian::native == std::endian::little, "lanes are read as the low bytes of a 64-bit value");

/// Replaces every poison byte of a word, so that no lane of any size can equal poison.
uint64_t without_poison(uint64_t bits) {
  constexpr uint64_t ones = 0x0101010101010101;
  constexpr uint64_t low_bits = 0x7f * ones;
  const uint64_t difference = bits ^ (poison_byte * ones);
  const uint64_t top_bit_where_equal = ~(((difference & low_bits) + low_bits) | difference | low_bits);
  return bits ^ top_bit_where_equal;
}

}  // namespace

HostArray::HostArray(const std::vector<uint32_t>& words)
    : HostArray(type_named("uint"), {reinterpret_cast<const uint8_t*>(words.data()), words.size() * 4}) {}

HostArray HostArray::random(Type type, size_t count, Random& random) {
  HostArray array(type, count);
  const size_t size = array.bytes_.size();
  array.bytes_.resize((size + 7) / 8 * 8);
  for (size_t at = 0; at < size; at += 8) {
    const uint64_t bits = without_poison(random.bits());
    std::memcpy(&array.bytes_[at], &bits, 8);
  }
  array.bytes_.resize(size);

  std::vector<std::vector<uint64_t>> edges;
  for (const Lane& lane : type.lanes()) edges.push_back(lane.scalar->edge_values());
  for (size_t index = random.below(4); index < count; index += random.between(1, 7)) {
    const size_t lane = random.below(edges.size());
    array.set_lane(index, lane, random.pick(edges[lane]));
  }
  return array;
}

size_t HostArray::offset_of(size_t first, size_t count) const {
  if ((first + count) * type_.size() > bytes_.size()) {
    throw std::out_of_range(
        formatted("the host model touches elements {} to {} of {}", first, first + count, size()));
  }
  return first * type_.size();
}

uint64_t HostArray::lane(size_t index, size_t lane) const {
  const Lane& place = type_.lanes().at(lane);
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes_[offset_of(index, 1) + place.offset], place.scalar->size);
  return bits;
}

void HostArray::set_lane(size_t index, size_t lane, uint64_t bits) {
  const Lane& place = type_.lanes().at(lane);
  std::memcpy(&bytes_[offset_of(index, 1) + place.offset], &bits, place.scalar->size);
}

void HostArray::assign(size_t to, const HostArray& source, size_t from, size_t count) {
  if (source.type_.size() != type_.size()) throw std::logic_error("the host model mixes element sizes");
  std::copy_n(source.bytes_.data() + source.offset_of(from, count), count * type_.size(),
              bytes_.data() + offset_of(to, count));
}

void HostArray::append(const HostArray& tail) {
  bytes_.insert(bytes_.end(), tail.bytes_.begin(), tail.bytes_.end());
}

HostArray HostArray::slice(size_t first, size_t count) const {
  return {type_, bytes().subspan(offset_of(first, count), count * type_.size())};
}

HostArray HostArray::gather(const std::vector<uint32_t>& indices) const {
  HostArray gathered(type_, indices.size());
  for (size_t i = 0; i < indices.size(); ++i) gathered.assign(i, *this, indices[i]);
  return gathered;
}

}  // namespace clvet
