#pragma once

// A collective call in a kernel, and the host's model of it.

#include <functional>
#include <string>
#include <vector>

#include "test_collectives/layout.hpp"

namespace clvet::collectives {

using Members = std::vector<size_t>;

/// One team making one call. Every array has an element for each member.
struct CallInstance {
  const Team& team;
  /// The first team of the launch, whose work-group has the full size.
  const Team& first_team;
  Random& rng;
  /// Counts the teams of this size in the launch, so that they can share out a list of patterns.
  size_t number;
  /// A random word that the whole launch shares.
  uint32_t launch_word;
  /// The members that make the call, in rising order.
  Members callers;

  /// The arguments, `x` and `n` in the kernel. They start as random values and zeros.
  HostArray values;
  Words operands;
  /// The results, and which of their bits are defined. They start as what the output holds before the launch.
  HostArray expected;
  HostArray defined;

  size_t size() const { return team.slots.size(); }
  bool is_caller(size_t member) const;
  /// An index below `count`. Successive turns give the last, the first, and then each in turn.
  size_t position(size_t turn, size_t count) const;

  void expect(size_t member, uint64_t bits) { expected.set_lane(member, 0, bits); }
  /// The value of `source`, which is undefined unless that member makes the call too.
  void expect_value_of(size_t member, size_t source);
  void leave_undefined(size_t member);
};

using Step = std::function<void(CallInstance&)>;

/// One call in a kernel, with its model.
struct Call {
  /// May use `x` and `n`.
  std::string expression;
  /// Chooses the arguments. It is not run for a team without callers.
  Step draw;
  /// Gives the callers' results from the arguments.
  Step model;
  /// Where the call is defined only in some teams: which, in the kernel and on the host.
  std::string condition{};
  std::function<bool(const CallInstance&)> holds{};
  /// What runs before the expression.
  std::string statements{};
  /// The call is undefined in a launch whose maximum sub-group size is smaller.
  size_t cluster_size = 0;
};

using CallList = std::vector<Call>;

inline CallList operator+(CallList first, const CallList& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// For a call whose arguments may stay as they start.
inline void any_values(CallInstance& /*instance*/) {}

inline const Scalar& scalar_of(Type type) { return *type.lanes()[0].scalar; }
inline bool is_floating(const Scalar& scalar) { return scalar.kind == Scalar::Kind::floating; }
inline uint64_t mantissa_mask(const Scalar& scalar) { return (uint64_t{1} << scalar.mantissa_bits) - 1; }
inline uint64_t infinity_of(const Scalar& scalar) { return (scalar.sign_bit() - 1) & ~mantissa_mask(scalar); }
inline bool is_nan(const Scalar& scalar, uint64_t bits) {
  return is_floating(scalar) && (bits & ~scalar.sign_bit()) > infinity_of(scalar);
}

}  // namespace clvet::collectives
