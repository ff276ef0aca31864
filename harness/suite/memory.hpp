#pragma once

#include "harness/cl/calls.hpp"
#include "harness/data/host_array.hpp"

namespace clvet {

/// Device memory seen as elements of one type.
struct Buffer {
  Memory memory;
  Type type;
  size_t count;
  /// Poisoned bytes after the elements, which every comparison checks.
  size_t guard_bytes;
  /// The queue on which a comparison reads it back.
  Queue home;

  size_t bytes() const { return count * type.size(); }
};

/// Host memory that a driver may use until the case or subcase ends.
struct HostView {
  /// What the memory holds before a download.
  static constexpr uint8_t unread_byte = 0x3c;

  Traced<uint8_t*> address;
  Type type;
  size_t count;
  size_t guard_bytes = 0;

  size_t bytes() const { return count * type.size(); }
  HostView slice(size_t first, size_t elements) const;
  /// What it holds now. Look only when no command may be writing it.
  HostArray contents() const { return {type, {address.value, bytes()}}; }
};

struct LocalArray {
  size_t bytes;
};
inline LocalArray local_array(Type type, size_t count) { return {type.size() * count}; }

}  // namespace clvet
