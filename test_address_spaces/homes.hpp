#pragma once

// The kernel around most tests of generic pointers. Each work-item has three homes, which are arrays in global,
// local and private memory. They are filled and read back through named pointers, so the host sees every byte that
// an access through a generic pointer hit, in the right space or a wrong one.
//
// A test supplies the middle of the kernel, where it has:
//   in_global, in_local, in_private   the homes, of type $T
//   p, q                              generic pointers, each to the start of a home, perhaps the same one
//   p_space, q_space                  GLOBAL, LOCAL or PRIVATE
//   i, j                              numbers below 4, and `odd`, which is 1, 3 or 5; all vary by work-item
//   three                             a kernel argument, which the compiler cannot know
//   in, out, id                       the test's own buffers, and the flat global id

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {

/// What decides where `p` points. With the first three the compiler knows, and `q` has the next space.
enum class Origin { global, local, private_memory, per_launch, per_item };

/// Only the choice by each work-item is in the quick tier.
Axis<Origin> every_origin();
Axis<Origin> per_item();
Axis<Origin> other_origins();

struct Homes {
  Type type;
  /// Elements in each home.
  size_t slots;
  Type in;
  Type out;
  /// For a test that accesses the homes as another type, which only bytes may alias.
  bool is_copied_as_bytes = false;
};

inline Homes word_homes() { return {word(), 4, word(), word()}; }

struct KernelParts {
  std::string body;
  /// What stands before the kernel.
  std::string helpers{};
  /// Further parameters, each after a comma.
  std::string parameters{};
};

/// Writes the kernel `$visit`.
void write_visit(KernelSource& out, const Homes& homes, Origin origin, const KernelParts& parts);

/// One work-item's choices. `p` and `q` are indices into the array of all homes.
struct Visitor {
  size_t id;
  size_t p;
  size_t q;
  uint32_t i;
  uint32_t j;
};

struct Visit {
  std::vector<Visitor> visitors;
  /// Elements in the array of all homes.
  size_t elements;
  /// Launches with `in`, `out` and any further arguments, and returns the homes as the kernel left them.
  std::function<Buffer(const HostArray& homes, const std::vector<KernelArg>& args)> launch;
};

/// Calls `check` once, or for each pair of spaces if the launch chooses them. The usual group fills a CPU's widest
/// vectors twice and leaves some work-items over.
void for_each_visit(Fixture& fx, const Kernel& kernel, const Homes& homes, Origin origin,
                    const std::function<void(const Visit&)>& check, const Shape& shape = {{37}, {3}});

}  // namespace clvet::address_spaces
