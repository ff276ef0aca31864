#pragma once

// Counts, sizes and offsets that overflow a driver's narrow fields, at a cost that any device can bear.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/suite/fixture.hpp"

namespace clvet {

/// The first primes that do not fit in 8, 16, 20 and 24 bits.
inline const std::vector<size_t> past_narrow_fields{257, 65537, 1048583, 16777259};

/// A subcase for each of the rising `counts` of `things`. From the third on, a count is left out, with a note, if
/// the time of the one before shows that it would take many seconds. A lack of resources skips the case.
void for_each_count(Fixture& fx, const std::vector<size_t>& counts, const std::string& things,
                    const std::function<void(size_t count)>& body);

/// A subcase for each size of an object that is used only here and there: just over 2^28 and 2^32 bytes, and the
/// largest that the device allows. It stops, with a note, where memory runs out or where the driver takes the
/// host's memory for all of the object.
void for_each_far_size(Fixture& fx, const std::function<void(size_t bytes)>& body);

/// The powers of two at which a field could end and that leave `room` before `size`, and then `size - room`.
std::vector<size_t> edges_below(size_t size, size_t room);

/// Skips the case unless the device's size_t can hold the value.
void require_size_t(const Fixture& fx, uint64_t value);
uint64_t largest_size_t(const Device& device);

/// A size_t as a kernel argument, which needs no 64-bit integers. `$whole(halves)` is the value again.
inline cl_uint2 halves_of(uint64_t value) {
  return {{static_cast<cl_uint>(value), static_cast<cl_uint>(value >> 32)}};
}
/// The same for an array of `uint2`.
Words table_of_halves(const std::vector<size_t>& values);
inline constexpr const char* define_whole =
    "\n  #define $whole(halves) ((size_t)(halves).y << 16 << 16 | (halves).x)";

inline Type byte_type() { return type_named("uchar"); }
/// Bytes that are quick to make. They repeat a random block of prime length, which no wrong pitch or cut offset
/// maps onto itself.
std::vector<uint8_t> noise_bytes(size_t count, Random& random);
inline HostArray noise(Fixture& fx, size_t count) { return {byte_type(), noise_bytes(count, fx.rng())}; }

/// A buffer of which only the pages in use are ever written and modelled. With each page come those that its offset
/// would reach if it were cut short. Name the bytes that a command uses before it is enqueued.
class SparseBuffer {
 public:
  SparseBuffer(Fixture& fx, size_t bytes);

  const Buffer& buffer() const { return buffer_; }
  /// What these bytes hold.
  HostArray load(size_t first, size_t count);
  /// A command is about to store these bytes.
  void store(size_t first, const HostArray& bytes);
  /// Compares every page in use with the model.
  void expect_model(const std::string& what) const;

 private:
  void use(size_t first, size_t count);

  Fixture& fx_;
  Buffer buffer_;
  /// By offset.
  std::map<size_t, HostArray> pages_;
};

}  // namespace clvet
