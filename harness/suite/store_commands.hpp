#pragma once

// Each kind of command on each kind of memory, through the entry point that the two call for.

#include "harness/suite/kernel_source.hpp"
#include "harness/suite/stores.hpp"

namespace clvet {

/// Some rows of the words of a store or of host memory.
struct Box {
  Extent origin;
  Extent region;
  size_t row_pitch;
  size_t slice_pitch;

  /// The region's words one after another, from `first` on.
  static Box packed(size_t first, const Extent& region) {
    return {{first, 0, 0}, region, region[0], region[0] * region[1]};
  }
  static Box in_image(const Extent& size, const Extent& origin, const Extent& region) {
    return {origin, region, size[0], size[0] * size[1]};
  }

  size_t rows() const { return region[1] * region[2]; }
  size_t row_start(size_t row) const {
    return origin[0] + (origin[1] + row % region[1]) * row_pitch + (origin[2] + row / region[1]) * slice_pitch;
  }
  size_t end() const { return row_start(rows() - 1) + region[0]; }
  bool is_packed() const { return row_pitch == region[0] && slice_pitch == region[0] * region[1]; }
};

struct Place {
  Store store;
  Box box;
};

/// A mapped region. Its pitches count bytes.
struct MappedBox {
  Event event;
  Address start;
  Traced<size_t> row_pitch{};
  Traced<size_t> slice_pitch{};

  HostView row(const Box& box, size_t number) const;
};

/// Enqueues one command. On a buffer, a box of several rows calls for the rectangular form, unless the other end
/// is an image.
struct Submission {
  const Workbench& bench;
  On on;
  /// For transfers between the host and a store, and for maps.
  bool blocks = false;
  /// Without one, the event that comes back is null. A map always has one.
  bool wants_event = true;

  Event write(const Place& to, const HostView& host, const Box& on_host) const;
  Event read(const Place& from, const HostView& host, const Box& on_host) const;
  /// SVM can be copied only to SVM.
  Event copy(const Place& from, const Place& to) const;
  /// Overwrites the pattern of a buffer or of SVM as soon as the call returns.
  Event fill(const Place& place, uint32_t word) const;
  Event migrate(const Store& store, const Traced<cl_mem_migration_flags>& flags) const;
  MappedBox map(const Place& place, const Traced<cl_map_flags>& flags) const;
  Event unmap(const Store& store, const MappedBox& mapped) const;

  /// A native kernel works on buffers only. It skips the case on a device that has none.
  enum class Launch { range, task, native };
  /// Stores mixed() of each word in another place. Both boxes are packed, and have `mixed_words` words.
  Event mix(const Place& from, const Place& to, uint32_t key, Launch launch) const;
};

inline constexpr size_t mixed_words = 200;
uint32_t mixed(uint32_t word, uint32_t index, uint32_t key);
/// The kernel that Submission::mix() needs for these two. All the cases of a program share it.
void write_mix_kernel(KernelSource& out, const Storage& from, const Storage& to);
/// What a device needs for that kernel to write such memory, beyond having it.
Features needs_for_kernel_writes(const Storage& to);

}  // namespace clvet
