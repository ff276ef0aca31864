#pragma once

#include <set>

#include "test_atomics/litmus/litmus.hpp"

namespace clvet::atomics {

/// Four bits for each register, and then for each location's final value.
using Outcome = uint32_t;

/// In place of a value: one that no thread stores, and a register that was never loaded.
inline constexpr uint32_t garbage = 14;
inline constexpr uint32_t not_loaded = 15;

inline uint32_t field_of(Outcome outcome, size_t field) { return outcome >> (4 * field) & 15; }
inline Outcome with_field(Outcome outcome, size_t field, uint32_t value) {
  return (outcome & ~(15U << (4 * field))) | value << (4 * field);
}

/// No register is loaded, and every location is 0.
inline constexpr Outcome initial_outcome = 0xffff;

/// What some threads can end with on a sequentially consistent machine.
class OutcomeModel {
 public:
  explicit OutcomeModel(const Threads& threads);

  /// With their accesses interleaved in any way.
  const std::set<Outcome>& consistent() const { return consistent_; }
  /// Whether running the threads one after another gives it.
  bool is_serial(Outcome outcome) const { return serial_.contains(outcome); }
  size_t registers() const { return registers_; }
  size_t locations() const { return locations_; }

  /// "r0=1 r1=0". A final value is left out where it is the only one possible.
  std::string describe(Outcome outcome) const;

 private:
  std::set<Outcome> consistent_;
  std::set<Outcome> serial_;
  size_t registers_ = 0;
  size_t locations_ = 0;
};

/// Whether an outcome has every value of a condition such as "r0=1 x=2".
bool satisfies(Outcome outcome, const std::string& condition);

}  // namespace clvet::atomics
