// Pipelining within one kernel: its range is cut into slices, whose transfers and launches can overlap.

#include "test_pipelining/slices.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t slice_count = 8;

void write_kernel(KernelSource& out, const Slicing& /*slicing*/, Type type) { write_slice_kernel(out, type); }

void run_even(Fixture& fx, Slicing slicing, Type type) {
  slicing.rows.assign(slice_count, ceil_div(fx.elements(), slice_count));
  run_sliced(fx, slicing, type);
}

Axis<Slicing, Type> even(const Slicing& slicing) {
  return choices<Slicing>({{"", slicing}}) * every_type_sampled();
}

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

const std::vector<size_t> uneven_rows{1, 700, 1, 1, 33, 1024, 2};

Axis<Slicing> schedules(Slicing slicing) {
  const auto with = [&](Schedule schedule) {
    slicing.schedule = schedule;
    return slicing;
  };
  return choices<Slicing>(
      {{"event_driven", with(Schedule::stairway)},
       {"driver_controlled", with(Schedule::dealt), {}, Tier::standard},
       {"out_of_order", with(Schedule::out_of_order), {Feature::out_of_order}, Tier::standard}});
}

const Test shapes{
    {.name = "pipeline_slices",
     .summary = "Slices may be uneven, single elements or rows of a 2-D range, mapped, or built as OpenCL C 1.2.",
     .rules = {"subbuffer.disjoint-concurrent", "queue.wait-list", "map.contents", "ndrange.offset"}},
    (variants({{"uneven"}}) * schedules({.rows = uneven_rows}) +
     variants({{"2d"}}) * schedules({.rows = {4, 1, 9, 4}, .width = 37}) +
     variants({{"mapped"}}) * schedules({.rows = uneven_rows, .mapped = true}) +
     variants({{"c_1_2", {Feature::opencl_1_2}, Tier::standard, {"-cl-std=CL1.2"}}}) *
         schedules({.rows = uneven_rows})) *
        choices<Type>({{"uchar_x3", type_named("uchar3")}, {"float_x4", type_named("float4"), {}, Tier::standard}}),
    write_kernel,
    run_sliced};

/// Slices of 2 MB, which last long enough to be seen.
Axis<Slicing, Type> measured(bool shared_buffer) {
  Axis<Slicing> forms = schedules({.rows = std::vector<size_t>(slice_count, size_t{1} << 15),
                                   .shared_buffer = shared_buffer,
                                   .measured = true});
  forms.pop_back();
  return forms * choices<Type>({{"", type_named("uint16"), {}, Tier::standard}});
}

const Test overlap{
    {.name = "pipeline_overlap_sub_buffers",
     .summary = "Large slices give the right result, and the notes say how much they really overlapped.",
     .rules = {"queue.cross-queue-event", "subbuffer.disjoint-concurrent"}},
    measured(false),
    write_kernel,
    run_sliced};

const Test shared_overlap{{.name = "pipeline_overlap_shared_buffer",
                           .summary = "The same on regions of one buffer.",
                           .rules = {"buffer.disjoint-regions"}},
                          measured(true),
                          write_kernel,
                          run_sliced};

}  // namespace
}  // namespace clvet::pipelining
