// The orders that the specification promises between reservations, and between kernels.

#include <numeric>

#include "test_pipes/modelled_pipe.hpp"

namespace clvet::pipes {
namespace {

Type word() { return type_named("uint"); }

std::vector<uint32_t> counting(size_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

constexpr size_t streams_per_group = 5;
/// Sent as reservations of 1, 2, ... 7 packets.
constexpr size_t stream_length = 28;

/// Streams of consecutive numbers get mixed in the pipe. The reader parts them again in order of arrival.
void write_streams(KernelSource& out, Team team) {
  bind_team(out, team);
  out.bind("STREAMS", streams_per_group).bind("LENGTH", stream_length) << R"(
  kernel void $send(write_only pipe uint packets) {
    $IDS
    for (uint stream = $TEAM; stream < $STREAMS; stream += $TEAMS) {
      uint next = (group * $STREAMS + stream) * $LENGTH;
      for (uint length = 1; length <= 7; next += length++) {
        const reserve_id_t reservation = $SCOPEreserve_write_pipe(packets, length);
        if (is_valid_reserve_id(reservation)) {
          for (uint i = $RANK; i < length; i += $MEMBERS) {
            const uint packet = next + i;
            write_pipe(packets, reservation, i, &packet);
          }
          $SYNC;
          $SCOPEcommit_write_pipe(packets, reservation);
        }
      }
    }
  }

  kernel void $part(read_only pipe uint packets, global uint* arrived, global uint* streams, uint count) {
    for (uint i = 0; i < count; ++i) {
      uint packet;
      if (read_pipe(packets, &packet) != 0 || packet >= count) return;
      const uint stream = packet / $LENGTH;
      if (arrived[stream] < $LENGTH) streams[stream * $LENGTH + arrived[stream]++] = packet;
    }
  })";
}

void send_streams(Fixture& fx) {
  constexpr size_t groups = 12;
  constexpr size_t count = groups * streams_per_group * stream_length;
  const Memory pipe = fx.new_pipe(4, count);
  const Kernel send = fx.kernel("send");
  fx.launch(send, Range::of_groups({groups}, team_group(fx, send)), pipe);
  const Buffer streams = fx.poisoned_words(count);
  fx.launch(fx.kernel("part"), {{1}}, pipe, fx.writable(std::vector<uint32_t>(count / stream_length, 0)), streams,
            count);
  fx.expect_equal("each sender's packets, in order of arrival", streams, counting(count));
}

const Test program_order{{.name = "pipe_order_program",
                          .summary = "Each team's reservations keep their order, however teams are interleaved.",
                          .rules = {"pipe.order-program"},
                          .needs = {Feature::pipes},
                          .build = {.isolated = true}},
                         reserving_teams(),
                         write_streams,
                         send_streams};

void write_turns(KernelSource& out, const char* verb) {
  write_push_and_pop(out, Team::plain, word());
  out.bind("VERB", verb) << R"(
  kernel void $take_turns($VERB_only pipe uint packets, global uint* data, global const uint* turns) {
    const uint item = get_local_id(0);
    for (uint turn = 0; turn < get_local_size(0); ++turn) {
      if (turns[turn] == item) {
        const reserve_id_t reservation = reserve_$VERB_pipe(packets, 1);
        if (is_valid_reserve_id(reservation)) {
          $VERB_pipe(packets, reservation, 0, &data[turn]);
          commit_$VERB_pipe(packets, reservation);
        }
      }
      work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    }
  })";
}

void take_turns(Fixture& fx, const std::string& verb) {
  const Kernel kernel = fx.kernel("take_turns");
  const Extent group = fx.limits(kernel).fit({100});
  const HostArray packets = fx.random(word(), group[0]);
  const Memory pipe = fx.new_pipe(4, group[0]);
  if (verb == "read") fill(fx, pipe, packets);
  const Buffer data = verb == "read" ? fx.poisoned_words(group[0]) : fx.upload(packets);
  fx.launch(kernel, {group, group}, pipe, data, fx.upload(fx.rng().permutation(group[0])));
  fx.expect_equal("packets", verb == "read" ? data : drain(fx, pipe, word(), group[0]), packets);
}

const Test by_barrier{
    {.name = "pipe_order_by_barrier",
     .summary = "Work-items that take shuffled turns between barriers use the pipe in that order.",
     .rules = {"pipe.order-by-barrier"},
     .needs = {Feature::pipes}},
    choices<const char*>({{"write", "write"}, {"read", "read"}}),
    write_turns,
    take_turns};

enum class Queues { one, one_each, out_of_order };

void write_chain(KernelSource& out) {
  out << R"(
  kernel void $start(write_only pipe uint to, global const uint* data, uint count) {
    for (uint i = 0; i < count; ++i) write_pipe(to, &data[i]);
  }

  kernel void $relay(read_only pipe uint from, write_only pipe uint to, uint count, uint stage) {
    for (uint i = 0, packet; i < count && read_pipe(from, &packet) == 0; ++i) {
      packet = packet * 3 + stage;
      write_pipe(to, &packet);
    }
  })";
  write_pop(out, Team::plain, word());
}

void run_chain(Fixture& fx, Queues kind) {
  constexpr size_t count = 777;
  std::vector<Queue> queues{
      kind == Queues::out_of_order ? fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) : fx.new_queue()};
  Memory pipe = fx.new_pipe(4, count);
  std::vector<uint32_t> values = fx.rng().words(count);
  const Event gate = fx.user_event();
  Event last = fx.launch(On{queues.back(), {gate}}, fx.kernel("start"), {{1}}, pipe, fx.upload(values), count);
  for (uint32_t stage = 1; stage <= 6; ++stage) {
    if (kind == Queues::one_each) queues.push_back(fx.new_queue());
    const On on{queues.back(), kind == Queues::one ? Events{} : Events{last}};
    const Memory from = std::exchange(pipe, fx.new_pipe(4, count + stage));
    last = fx.launch(on, fx.kernel("relay"), {{1}}, from, pipe, count, stage);
    for (uint32_t& value : values) value = value * 3 + stage;
  }
  fx.release({gate}, queues);
  fx.wait({last});
  fx.expect_equal("packets", drain(fx, pipe, word(), count), values);
}

const Test chain{{.name = "pipe_chain",
                  .summary = "Packets pass through a chain of kernels and pipes, on one queue or several.",
                  .rules = {"pipe.state-persists", "pipe.fifo-single-item", "queue.cross-queue-event"},
                  .needs = {Feature::pipes}},
                 choices<Queues>({{"in_order", Queues::one},
                                  {"across_queues", Queues::one_each},
                                  {"out_of_order", Queues::out_of_order, {Feature::out_of_order}}}),
                 write_chain,
                 run_chain};

}  // namespace
}  // namespace clvet::pipes
