#pragma once

// Every command that moves a run of bytes into a buffer or out of it, behind one interface.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::pipelining::sizes {

/// Where a transfer goes, and how.
struct Route {
  On on;
  Buffer buffer;
  size_t first;
  /// How far the other end, in host memory or in another buffer, is from an aligned address.
  size_t skew = 0;
  bool blocks = false;
};

struct Started {
  /// Call it after a call that blocks, or once the event is complete. It checks what a load saw, and ends a map.
  std::function<void()> conclude;
  Event event;
};

struct Transfer {
  enum class Means { host, map, copy, fill, kernel };

  Means means;
  bool stores;
  /// The bytes are one row of a rectangle.
  bool is_rectangle = false;

  bool can_block() const { return means == Means::host || means == Means::map; }
  std::string_view rule() const;
  /// The bytes that this transfer can store here, made from any others.
  HostArray storable(HostArray bytes, size_t first) const;
  /// Stores `bytes`, or loads them and expects to see them.
  Started start(Fixture& fx, const Route& route, const HostArray& bytes) const;
  /// The same from start to end.
  void perform(Fixture& fx, const Route& route, const HostArray& bytes) const;
};

inline const std::vector<std::string_view> transfer_rules{"queue.transfer-completion", "buffer.copy", "buffer.fill",
                                                          "buffer.rectangle", "map.contents"};

/// Each is a concern of its own.
Axis<Transfer> transfers_where(bool (*is_wanted)(const Transfer&));
Axis<Transfer> every_transfer();
/// Only a kernel's transfer has source, so that the others run on a device without a compiler.
void write_transfer(KernelSource& out, const Transfer& transfer);

}  // namespace clvet::pipelining::sizes
