#pragma once

// The kernel around most tests of generic pointers. Each work-item has an array in each of global, local and
// private memory. They are filled and read back through named pointers, so the host sees every byte that
// an access through a generic pointer hit, in the right space or a wrong one.
//
// A test supplies the middle of the kernel, where it has:
//   in_global, in_local, in_private   the arrays, of type $T
//   p, q                              generic pointers, each to the start of an array, perhaps the same one
//   p_space, q_space                  GLOBAL, LOCAL or PRIVATE
//   i, j                              numbers below 4, and `odd`, which is 1, 3 or 5; all vary by work-item
//   three                             a kernel argument, which the compiler cannot know
//   in, out, id                       the test's own buffers, and the flat global id

#include <optional>

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {

/// What decides where `p` points. With the first three the compiler knows, and `q` has the next space.
enum class Origin { global, local, private_memory, per_launch, per_item };

/// Only the choice by each work-item is in the quick tier.
Axis<Origin> every_origin();
Axis<Origin> per_item();
Axis<Origin> other_origins();

struct ArrayLayout {
  Type type;
  /// Elements in each array.
  size_t slots;
  Type in;
  Type out;
  /// For a test that accesses the arrays as another type, which only bytes may alias.
  bool is_copied_as_bytes = false;
};

inline ArrayLayout word_layout() { return {word(), 4, word(), word()}; }

struct KernelParts {
  std::string body;
  /// What stands before the kernel.
  std::string helpers{};
  /// Further parameters, each after a comma.
  std::string parameters{};
};

/// Writes the kernel `$access`.
void write_pointer_kernel(KernelSource& out, const ArrayLayout& layout, Origin origin, const KernelParts& parts);

/// One work-item's choices. `p` and `q` are indices into the buffer that holds all arrays.
struct WorkItem {
  size_t id;
  size_t p;
  size_t q;
  uint32_t i;
  uint32_t j;
};

struct PointerLaunch {
  std::vector<WorkItem> items;
  /// Elements in the buffer that holds all arrays.
  size_t elements;
  /// Launches with `in`, `out` and any further arguments, and returns the arrays as the kernel left them.
  std::function<Buffer(const HostArray& arrays, const std::vector<KernelArg>& args)> enqueue;
};

/// It fills a CPU's widest vectors twice and leaves some work-items over.
inline constexpr size_t usual_group = 37;
inline constexpr size_t usual_group_count = 3;

/// Groups of the usual size, or more of a smaller one. A pointer can go wrong in a group of one, too.
Shape usual_shape(const Fixture& fx, const Kernel& kernel, size_t local_bytes_per_item);

/// Calls `check` once, or for each pair of spaces if the launch chooses them. Without a shape it takes the usual
/// one.
void for_each_launch(Fixture& fx, const Kernel& kernel, const ArrayLayout& layout, Origin origin,
                     const std::function<void(const PointerLaunch&)>& check,
                     const std::optional<Shape>& shape = {});

}  // namespace clvet::address_spaces
