#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "harness/language/code.hpp"

namespace clvet::language {

/// The contents of each pointer parameter, by name. Of local memory only the size counts.
using Buffers = std::map<std::string, std::vector<uint32_t>>;

/// The interpreter's memory, which rejects a race, an uninitialised read and an access out of bounds.
/// A pointer has its object in the upper half and its index in the lower.
class CheckedMemory {
 public:
  CheckedMemory(const std::vector<Object>& objects, const Buffers& buffers);

  void start_group(size_t items);
  /// `spaces` has a bit for each Space that the barrier orders.
  void pass_barrier(uint64_t spaces);

  static uint64_t address_of(size_t object) { return uint64_t{object} << 32; }
  uint64_t offset(uint64_t pointer, uint64_t index) const;
  uint64_t load(size_t item, uint64_t pointer);
  void store(size_t item, uint64_t pointer, uint64_t value);
  void forget(size_t item, size_t object);

  /// One copy at a time may be in flight.
  void start_copy(uint64_t to, uint64_t from, size_t count);
  void finish_copy();
  bool is_copying() const { return is_copying_; }

  Buffers global_contents() const;

 private:
  static constexpr size_t nobody = SIZE_MAX;
  static constexpr size_t several = SIZE_MAX - 1;

  /// Who has made one kind of access since the last barrier that orders it, and which group ever has.
  struct Use {
    size_t epoch = 0;
    size_t item = nobody;
    size_t group = nobody;
  };
  struct Cell {
    uint64_t value = 0;
    bool is_initialised = false;
    bool is_copy_source = false;
    bool is_copy_target = false;
    Use read{};
    Use written{};
  };

  Cell& touch(size_t item, uint64_t pointer, bool writes);

  std::vector<Object> objects_;
  /// For each object. One in `Space::own` has a run of cells for each work-item.
  std::vector<std::vector<Cell>> cells_;
  std::array<size_t, 4> epochs_{};
  size_t group_ = 0;
  bool is_copying_ = false;
};

}  // namespace clvet::language
