#pragma once

// Callbacks that release something or reuse host memory, and count their calls, in a reproducer too.

#include "harness/suite/fixture.hpp"

namespace clvet::pipelining {

/// What a callback does on its first call. Each part may be left out.
struct Chores {
  /// It takes over one reference to each of these, which the case must not own.
  Event event{};
  Memory memory{};
  Kernel kernel{};
  Queue queue{};
  /// Overwritten with zeros.
  Traced<uint8_t*> host{};
  size_t host_bytes = 0;
};

struct ErrandRecord;

class Errand {
 public:
  explicit Errand(Fixture& fx, const Chores& chores = {});

  /// Any thread's workbench may make these calls.
  void run_when_complete(const Workbench& bench, const Event& event) const;
  void run_when_deleted(const Workbench& bench, const Memory& memory) const;

  Traced<cl_uint> calls() const;
  /// No call is promised by any time, so this waits. One that never comes is a timeout.
  void expect_calls(Fixture& fx, cl_uint count) const;

 private:
  Traced<ErrandRecord*> record_;
};

/// Leaves the object with one reference that the case does not own.
template <class Raw>
const Traced<Raw>& given_away(const Workbench& bench, const EntryPoint<cl_int(Raw)>& retain,
                              const Traced<Raw>& object) {
  bench.calls().call(retain, object);
  bench.calls().release(object);
  return object;
}

}  // namespace clvet::pipelining
