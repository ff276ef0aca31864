#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/data/random.hpp"
#include "harness/data/types.hpp"

namespace clvet {

/// Fills whatever a driver has yet to write, or must not write. Random data never has it in a whole lane.
inline constexpr uint8_t poison_byte = 0xa5;
inline constexpr uint32_t poison_word = 0x01010101U * poison_byte;

/// What tests model `uint` data with.
using Words = std::vector<uint32_t>;

/// Elements of one type in host memory, laid out as on a little-endian device.
class HostArray {
 public:
  /// Starts as poison.
  HostArray(Type type, size_t count) : type_(type), bytes_(count * type.size(), poison_byte) {}
  /// An array of `uint`.
  HostArray(const std::vector<uint32_t>& words);  // NOLINT(google-explicit-constructor): tests model with words
  HostArray(Type type, std::span<const uint8_t> bytes) : type_(type), bytes_(bytes.begin(), bytes.end()) {}

  /// Random bits, padding included, with an edge value of the lane's type in about one element in four.
  static HostArray random(Type type, size_t count, Random& random);

  Type type() const { return type_; }
  size_t size() const { return bytes_.size() / type_.size(); }
  std::span<const uint8_t> bytes() const { return bytes_; }

  uint64_t lane(size_t index, size_t lane = 0) const;
  /// Keeps as many low bits as the lane has.
  void set_lane(size_t index, size_t lane, uint64_t bits);
  /// Copies `count` elements of `source`, from `from` on, to `to` on.
  void assign(size_t to, const HostArray& source, size_t from, size_t count = 1);
  void append(const HostArray& tail);
  HostArray slice(size_t first, size_t count) const;
  /// Element i of the result is element `indices[i]`.
  HostArray gather(const std::vector<uint32_t>& indices) const;
  /// The same bytes as another type.
  HostArray as(Type type) const { return {type, bytes_}; }

 private:
  size_t offset_of(size_t first, size_t count) const;

  Type type_;
  std::vector<uint8_t> bytes_;
};

}  // namespace clvet
