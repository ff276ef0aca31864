#pragma once

// A litmus test as data: what a few work-items do, how their ordering is written, and where they run.

#include <array>
#include <string>
#include <vector>

#include "test_atomics/forms.hpp"

namespace clvet::atomics {

inline constexpr size_t most_threads = 4;
inline constexpr size_t most_registers = 4;
inline constexpr size_t most_locations = 3;

/// Every location starts as 0. Where a test passes a message, `y` is the flag.
enum Location : size_t { x, y, z };

struct Access {
  /// `only_if` ends its thread unless the register has the value.
  enum class Kind { load, store, add, exchange, only_if };

  Kind kind;
  Location location = x;
  uint32_t value = 0;
  std::optional<size_t> reg{};
  Order order = Order::relaxed;
  /// Not atomic, so it must be ordered with every conflicting access.
  bool is_plain = false;
};

using Thread = std::vector<Access>;
using Threads = std::vector<Thread>;

/// Each shape allows just the outcomes that some interleaving of its threads gives.
struct LitmusShape {
  enum class Kind { coherence, release_acquire, sequential };

  std::string name;
  std::string summary;
  std::string_view rule;
  Kind kind;
  Threads threads;
  /// The outcome that it is about: "r0=1 r1=0", or with final values "r0=1 x=2".
  std::string forbidden;
  /// A version that allows that outcome. By default it is the same with every access a relaxed atomic.
  Threads twin{};
};

const std::vector<LitmusShape>& litmus_shapes();

/// How a kernel writes an access that must be ordered.
enum class Style {
  /// With the weakest order that will do.
  weakest,
  seq_cst,
  /// Without a scope, and without an order too.
  no_scope,
  no_order,
  /// As an exchange or an addition of 0, or as a compare-exchange that succeeds to store and fails to load.
  update,
  compare_exchange,
  /// Relaxed, beside a fence of the weakest order that will do or of the named one.
  fence,
  acq_rel_fence,
  seq_cst_fence,
  /// Relaxed, beside write_mem_fence or read_mem_fence, or beside mem_fence.
  one_way_mem_fence,
  mem_fence,
};

inline bool uses_fence(Style style) { return style >= Style::fence; }

struct Ordering {
  std::string name;
  Style writes;
  Style reads;
};

/// Which work-items run one instance together. In a `chain`, the first two share a group and the third does not.
enum class Team { sub_group, group, device, chain };

struct Placement {
  std::string name;
  Team team;
  Scope scope;
  std::array<bool, most_locations> is_local{};
  /// The scope of the first thread, if it differs.
  std::optional<Scope> first_scope{};

  bool is_in_one_group() const { return team == Team::sub_group || team == Team::group; }
  bool uses_local() const { return is_local[x] || is_local[y]; }
  bool uses_global() const { return !is_local[x] || !is_local[y]; }
};

struct Litmus {
  const LitmusShape* shape;
  Ordering ordering;
  Placement placement;
  /// The type of every location: uint, ulong or float.
  std::string type = "uint";

  /// The value `n` has the bits `n * unit()`: an ordinary number as a float, and in both halves of a ulong.
  uint64_t unit() const { return type == "float" ? 0x10000000 : type == "ulong" ? 0x100000001 : 1; }
};

Threads twin_of(const LitmusShape& shape);

}  // namespace clvet::atomics
