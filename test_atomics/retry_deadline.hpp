#pragma once

#include <chrono>

namespace clvet::atomics {

/// Ends the launches that are made only to gain evidence. On a busy machine each is slow and few succeed, so a
/// count alone would let a case on a correct driver reach its timeout.
class RetryDeadline {
 public:
  /// The time runs from the first call, which leaves out the launches before it and any compiling that they did.
  bool allows_another() {
    const Clock::time_point now = Clock::now();
    if (end_ == Clock::time_point{}) end_ = now + std::chrono::seconds(2);
    return now < end_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point end_{};
};

}  // namespace clvet::atomics
