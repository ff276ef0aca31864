#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "harness/language/code.hpp"

namespace clvet::language {

/// The contents of each pointer parameter, by name. A parameter that is not here starts uninitialised, with an
/// element for each slot.
using Buffers = std::map<std::string, std::vector<uint32_t>>;

/// A place in an object, with the bounds of the array or member that it may not leave.
struct Pointer {
  uint32_t object;
  uint32_t offset;
  uint32_t first;
  uint32_t end;

  /// Moves by `count` elements of `bytes`, to just past the end at most.
  Pointer moved(Exact count, size_t bytes) const;
};

/// The interpreter's memory, which rejects a race, an uninitialised read and an access out of bounds.
class CheckedMemory {
 public:
  /// There are `local_slots` in a group, and `global_slots` in all.
  CheckedMemory(const std::vector<Object>& objects, const Buffers& buffers, size_t local_slots,
                size_t global_slots);

  void start_group(size_t items);
  /// `spaces` has a bit for each Space that the barrier orders.
  void pass_barrier(uint64_t spaces);

  Pointer address_of(size_t object) const;
  /// Checks an access to `bytes`. Other work-items must keep off all of a vector, whichever lanes are used.
  void touch(size_t item, const Pointer& pointer, size_t bytes, bool writes);
  /// The same for an atomic, which may meet others of its `kind`.
  void touch_atomically(size_t item, const Pointer& pointer, const Operation* kind, bool across_groups);
  /// These follow a touch.
  Exact load(size_t item, const Pointer& pointer, const Scalar& scalar, size_t lane = 0);
  void store(size_t item, const Pointer& pointer, const Scalar& scalar, Exact value, size_t lane = 0);
  void assign(size_t item, const Pointer& to, const Pointer& from, size_t bytes);
  void clear(size_t item, const Pointer& pointer, size_t bytes);
  void forget(size_t item, size_t object);

  /// One copy at a time may be in flight.
  void start_copy(const Pointer& to, const Pointer& from, size_t bytes);
  void finish_copy();
  bool is_copying() const { return is_copying_; }

  /// Of the global buffers that were given.
  Buffers global_contents() const;

 private:
  static constexpr uint32_t nobody = UINT32_MAX;
  static constexpr uint32_t several = UINT32_MAX - 1;
  static constexpr int16_t uninitialised = -1;

  /// Who has made one kind of access since the last barrier that orders it, and which group ever has.
  struct Use {
    uint32_t epoch = 0;
    uint32_t item = nobody;
    uint32_t group = nobody;
  };
  struct History {
    Use read{};
    Use written{};
    Use combined{};
    const Operation* combination = nullptr;
    bool is_across_groups = false;
    bool is_copy_source = false;
    bool is_copy_target = false;
  };
  struct Contents {
    size_t size = 0;
    bool is_given = false;
    /// An object in `Space::own` has a run of bytes for each work-item.
    std::vector<int16_t> bytes{};
    /// For each byte that work-items share, as far as any has been touched.
    std::vector<History> histories{};
  };

  int16_t* bytes_at(size_t item, const Pointer& pointer);
  /// NULL for memory that no other work-item can write.
  History* histories_at(const Pointer& pointer, size_t bytes);
  Use use_now(size_t item, const Pointer& pointer) const;
  static bool clashes(const Use& earlier, const Use& now);
  static void add(Use& earlier, const Use& now);

  const std::vector<Object>& objects_;
  std::vector<Contents> contents_;
  /// Memory holds a pointer as its index here.
  std::vector<Exact> pointers_;
  std::array<uint32_t, 4> epochs_{};
  uint32_t group_ = 0;
  bool is_copying_ = false;
};

}  // namespace clvet::language
