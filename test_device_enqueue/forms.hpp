#pragma once

// The four overloads of enqueue_kernel, which drivers implement apart.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {

struct Form {
  bool has_events;
  bool has_local_memory;
};

/// Only the plain form is in the quick tier.
inline Axis<Form> forms() {
  return separate_concerns(choices<Form>({{"plain", {false, false}},
                                          {"events", {true, false}, {}, Tier::standard},
                                          {"local", {false, true}, {}, Tier::standard},
                                          {"events_local", {true, true}, {}, Tier::standard}}));
}

/// A call ends `range, $LEAD { ... } $TAIL)`.
inline KernelSource& bind_form(KernelSource& out, Form form) {
  return out
      .bind("LEAD",
            concat(form.has_events ? "0, NULL, NULL, " : "", form.has_local_memory ? "^(local void* unused)" : "^"))
      .bind("TAIL", form.has_local_memory ? ", 4u" : "");
}

}  // namespace clvet::device_enqueue
