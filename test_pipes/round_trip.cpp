// A producer fills a pipe and a consumer drains it, in each of the four ways that packets can be moved.

#include <bit>

#include "test_pipes/teams.hpp"

namespace clvet::pipes {
namespace {

// Each form is the body of two kernels, whose VERB is write or read. `codes` gets what the call returned, unless
// the reservation was refused. The last group may have more items than there are packets left.
constexpr const char* plain = R"(
    if (id < count) codes[id] = $VERB_pipe(packets, &data[id]);)";

constexpr const char* item_reservation = R"(
    if (id >= count) return;
    const reserve_id_t reservation = reserve_$VERB_pipe(packets, 1);
    if (is_valid_reserve_id(reservation)) {
      codes[id] = $VERB_pipe(packets, reservation, 0, &data[id]);
      commit_$VERB_pipe(packets, reservation);
    })";

constexpr const char* group_reservation = R"(
    const uint slot = get_local_id(0);
    const uint wanted = min((uint)get_local_size(0), count - (uint)(get_group_id(0) * get_local_size(0)));
    const reserve_id_t reservation = work_group_reserve_$VERB_pipe(packets, wanted);
    if (is_valid_reserve_id(reservation)) {
      if (id < count) codes[id] = $VERB_pipe(packets, reservation, slot, &data[id]);
      work_group_barrier(CLK_GLOBAL_MEM_FENCE);
      work_group_commit_$VERB_pipe(packets, reservation);
    })";

constexpr const char* sub_group_reservation = R"(
    const uint slot = sub_group_scan_exclusive_add(id < count ? 1u : 0u);
    const uint wanted = sub_group_reduce_add(id < count ? 1u : 0u);
    if (wanted == 0) return;
    const reserve_id_t reservation = sub_group_reserve_$VERB_pipe(packets, wanted);
    if (is_valid_reserve_id(reservation)) {
      if (id < count) codes[id] = $VERB_pipe(packets, reservation, slot, &data[id]);
      sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
      sub_group_commit_$VERB_pipe(packets, reservation);
    })";

void write_kernels(KernelSource& out, const char* form, Type type) {
  out.bind("T", type);
  for (const char* verb : {"write", "read"}) {
    out.bind("VERB", verb) << R"(
  kernel void $$VERB_packets($VERB_only pipe $T packets, global $T* data, global int* codes, uint count) {
    const uint id = get_global_id(0);)"
                           << form << R"(
  })";
  }
}

void run(Fixture& fx, const char* form, Type type) {
  // The host and a CPU driver hold seven copies of the packets, and a worker is to stay under 1 GB.
  constexpr size_t most_bytes = size_t{96} << 20;
  size_t count = std::min(fx.elements(), most_bytes / type.size());
  // A capacity that is a power of two would forgive a wrap-around done by masking.
  while (std::has_single_bit(count)) ++count;
  const auto range_for = [&](const Kernel& kernel, size_t wanted_group) {
    const Extent group = fx.limits(kernel).largest({wanted_group});
    return Range::of_groups({ceil_div(count, group[0])}, group);
  };

  const HostArray packets = fx.random(type, count);
  const Memory pipe = fx.new_pipe(type.size(), count);
  const Buffer received = fx.poisoned(type, count);
  const Buffer write_codes = fx.poisoned_words(count);
  const Buffer read_codes = fx.poisoned_words(count);
  const Kernel producer = fx.kernel("write_packets");
  const Kernel consumer = fx.kernel("read_packets");

  const Queue other = fx.new_queue();
  const Event produced =
      fx.launch(On{other}, producer, range_for(producer, 64), pipe, fx.upload(packets), write_codes, count);
  fx.flush(other);
  fx.launch(On{fx.queue(), {produced}}, consumer, range_for(consumer, 48), pipe, received, read_codes, count);

  if (form == plain) {
    fx.checking("pipe.write-return");
    fx.expect_equal("results of write_pipe", write_codes, Words(count, 0));
    fx.checking("pipe.read-return");
    fx.expect_equal("results of read_pipe", read_codes, Words(count, 0));
  } else {
    expect_reserved_accesses(fx, "results of write_pipe", write_codes);
    expect_reserved_accesses(fx, "results of read_pipe", read_codes);
  }
  fx.checking("pipe.round-trip");
  fx.expect_same_multiset("packets", received, packets);
}

Axis<const char*, Type> every_packet_type(const char* form, const Axis<Type>& types = every_type()) {
  return choices<const char*>({{"", form}}) * (types + padded_structs());
}

const Test by_item{{.name = "pipe_readwrite",
                    .summary = "Packets moved through work-item reservations arrive once each, unchanged.",
                    .rules = {"pipe.round-trip", "pipe.reserve-granted", "pipe.reserve-success",
                              "pipe.packet-types", "pipe.state-persists"},
                    .needs = {Feature::pipes},
                    .test_per_scalar = true},
                   every_packet_type(item_reservation),
                   write_kernels,
                   run};

const Test by_group{{.name = "pipe_workgroup_readwrite",
                     .summary = "Packets moved through work-group reservations arrive once each, unchanged.",
                     .rules = {"pipe.work-group-reserve", "pipe.round-trip", "pipe.packet-types"},
                     .needs = {Feature::pipes},
                     .test_per_scalar = true},
                    every_packet_type(group_reservation),
                    write_kernels,
                    run};

const Test by_sub_group{{.name = "pipe_subgroup_readwrite",
                         .summary = "Packets moved through sub-group reservations arrive once each, unchanged.",
                         .rules = {"pipe.sub-group-reserve", "pipe.round-trip", "pipe.packet-types"},
                         .needs = {Feature::pipes, Feature::sub_groups},
                         .test_per_scalar = true},
                        every_packet_type(sub_group_reservation, every_type_sampled()),
                        write_kernels,
                        run};

const Test unreserved{{.name = "pipe_convenience_readwrite",
                       .summary = "Packets moved by plain write_pipe and read_pipe arrive once each, unchanged.",
                       .rules = {"pipe.round-trip", "pipe.write-return", "pipe.read-return", "pipe.packet-types"},
                       .needs = {Feature::pipes},
                       .test_per_scalar = true},
                      every_packet_type(plain),
                      write_kernels,
                      run};

}  // namespace
}  // namespace clvet::pipes
