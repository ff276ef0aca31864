// Pipelining within one kernel: its range is cut into slices, whose transfers and launches can overlap.

#include "test_pipelining/slices.hpp"

namespace clvet {
namespace {

constexpr size_t slice_count = 8;

void write_kernel(KernelSource& out, const Slicing& /*slicing*/, Type type) { write_slice_kernel(out, type); }

void run_even(Fixture& fx, Slicing slicing, Type type) {
  slicing.rows.assign(slice_count, ceil_div(fx.elements(), slice_count));
  run_sliced(fx, slicing, type);
}

Axis<Slicing, Type> even(const Slicing& slicing) { return choices<Slicing>({{"", slicing}}) * every_type(); }

const Test stairway{{.name = "pipeline_event_driven_sub_buffers",
                     .summary = "Slices go through upload, compute and download queues that events join.",
                     .rules = {"queue.cross-queue-event", "subbuffer.disjoint-concurrent", "queue.args-captured",
                               "queue.transfer-completion", "subbuffer.aliases-parent"}},
                    even({Schedule::stairway}),
                    write_kernel,
                    run_even};

const Test dealt{
    {.name = "pipeline_driver_controlled_sub_buffers",
     .summary = "Slices are dealt over independent queues, and the driver chooses what overlaps.",
     .rules = {"subbuffer.disjoint-concurrent", "queue.in-order", "queue.args-captured", "event.wait"}},
    even({Schedule::dealt}),
    write_kernel,
    run_even};

const Test shared_stairway{
    {.name = "pipeline_event_driven_shared_buffer",
     .summary = "The event-driven form on regions of one buffer, as many libraries write it.",
     .rules = {"buffer.disjoint-regions"}},
    even({.schedule = Schedule::stairway, .shared_buffer = true}),
    write_kernel,
    run_even};

const Test shared_dealt{
    {.name = "pipeline_driver_controlled_shared_buffer",
     .summary = "The driver-controlled form on regions of one buffer, as many libraries write it.",
     .rules = {"buffer.disjoint-regions"}},
    even({.schedule = Schedule::dealt, .shared_buffer = true}),
    write_kernel,
    run_even};

}  // namespace
}  // namespace clvet
