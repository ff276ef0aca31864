#pragma once

// Parts of a case that run on several host threads at once. All of it works in a reproducer too.

#include <functional>

#include "harness/suite/fixture.hpp"

namespace clvet {

class ThreadGroup;

/// One of the threads. Its fixture has the case's context and program, and its own queue, calls and random data.
/// It may use all that the case made before the threads started, but never the case's own fixture. A user event
/// belongs to the thread that sets it, so that it is still set if that thread fails.
class HostThread {
 public:
  HostThread(ThreadGroup& group, Fixture& fixture, size_t number) : fx(fixture), index(number), group_(group) {}

  /// Waits until every thread has called this as often.
  void meet();
  /// Hands an event, which may be null, to the other threads. Each slot is offered once.
  void offer(size_t slot, const Event& event);
  /// Waits until the slot has been offered.
  Event take(size_t slot);
  /// Call it before enqueueing on the case's queues, which are then drained before this thread's memory is freed.
  void share(const std::vector<Queue>& queues);

  Fixture& fx;
  const size_t index;

 private:
  ThreadGroup& group_;
  size_t meetings_ = 0;
};

/// Runs `body` on `count` threads that start together, and returns when all have ended. What a thread makes lasts
/// until every thread's body has ended, unless it releases that itself. The first failure is the case's.
void in_threads(Fixture& fx, size_t count, const std::function<void(HostThread&)>& body);

namespace internal {
inline constexpr size_t most_threads = 16;
inline constexpr size_t most_thread_slots = 4096;
/// In the journal the threads' statements lie between these two lines, each after the tag and its thread's index.
inline constexpr std::string_view threads_start_marker = "// Threads start: ";
inline constexpr std::string_view threads_end_marker = "// Threads end.";
inline constexpr std::string_view thread_tag = "/* thread ";
/// A thread says where its clean-up after a failure starts, and whether that failure is the case's.
inline constexpr std::string_view thread_stop_marker = "// This thread stops here.";
inline constexpr std::string_view thread_failure_marker = "// This thread was the first to fail.";
}  // namespace internal

}  // namespace clvet
