#pragma once

// Callbacks that note how they were called, in a case and in its reproducer alike.

#include <unistd.h>

#include "harness/suite/host_function.hpp"
#include "test_programs/steps.hpp"

namespace clvet::programs {

// The user data of one callback. `turn` is how many callbacks of its series ran before it.
CLVET_HOST_STRUCT(CallRecord, {
  struct CallRecord* first_of_series;
  cl_uint calls_in_series;
  cl_uint calls;
  cl_uint turn;
  void* object;
  cl_device_id device;
  cl_build_status status;
});

CLVET_HOST_FUNCTION(
    void, note_call, (void* object, void* data) {
      struct CallRecord* record = (struct CallRecord*)data;
      record->object = object;
      record->turn = __atomic_fetch_add(&record->first_of_series->calls_in_series, 1, __ATOMIC_SEQ_CST);
      __atomic_fetch_add(&record->calls, 1, __ATOMIC_SEQ_CST);
    });

using Record = Traced<CallRecord*>;

/// A series of records. They are never freed, since a faulty driver may call back at any time.
std::vector<Record> new_records(const Workbench& bench, size_t count);

/// Gives a callback a moment in which to come too early, and expects that none has.
void expect_no_calls(Fixture& fx, const std::vector<Record>& records);
/// No call is promised by any time, so this waits. One that never comes is a timeout.
void expect_one_call_each(Fixture& fx, const std::vector<Record>& records, const Traced<void*>& object);
/// The same, where the last to be registered must have run first.
void expect_calls_in_reverse(Fixture& fx, const std::vector<Record>& records, const Traced<void*>& object);

}  // namespace clvet::programs
