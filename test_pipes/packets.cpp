// Where a packet may come from and go to, and how large it may be.

#include "test_pipes/teams.hpp"
#include "test_pipes/test_info.hpp"

namespace clvet::pipes {
namespace {

/// Runs `$write_packets` and `$read_packets`, which move one packet for each work-item. A packet is `run` elements.
void round_trip(Fixture& fx, Type type, size_t run, size_t groups) {
  const Kernel producer = fx.kernel("write_packets");
  const Kernel consumer = fx.kernel("read_packets");
  const size_t slot = type.size();
  const Extent group = std::min(fx.limits(producer).largest({12}, slot), fx.limits(consumer).largest({12}, slot));
  const Range range = Range::of_groups({groups}, group);
  const HostArray packets = fx.random(type, range.items() * run);
  const Memory pipe = fx.new_pipe(type.size() * run, range.items());
  const Buffer received = fx.poisoned(type, packets.size());
  for (const auto& [kernel, data] : {std::pair{producer, fx.upload(packets)}, {consumer, received}}) {
    const Buffer codes = fx.poisoned_words(range.items());
    fx.launch(kernel, range, pipe, data, codes, local_array(type, group[0]));
    fx.expect_equal("results of the accesses", codes, std::vector<uint32_t>(range.items(), 0));
  }
  fx.expect_same_multiset("packets", received, packets, run);
}

/// `place` is the object that the pipe built-in is given, and `$SLOT` the type of the local slots.
void write_movers(KernelSource& out, const std::string& place, Team team) {
  out.bind("PLACE", place);
  for (const std::string verb : {"write", "read"}) {
    const bool staged = place != "data[id]";
    out.bind("VERB", verb) << R"(
  kernel void $$VERB_packets($VERB_only pipe $T packets, global $T* data, global int* codes, local $SLOT* slots) {
    const uint id = get_global_id(0);)"
                           << (place == "own" ? "\n    $T own;" : "")
                           << (staged && verb == "write" ? "\n    $PLACE = data[id];" : "");
    out << (team == Team::plain ? R"(
    codes[id] = $VERB_pipe(packets, &$PLACE);)"
                                : R"(
    const reserve_id_t reservation = reserve_$VERB_pipe(packets, 1);
    if (!is_valid_reserve_id(reservation)) return;
    codes[id] = $VERB_pipe(packets, reservation, 0, &$PLACE);
    commit_$VERB_pipe(packets, reservation);)");
    out << (staged && verb == "read" ? "\n    data[id] = $PLACE;" : "") << "\n  }";
  }
}

Axis<Team> single_items() { return choices<Team>({{"plain", Team::plain}, {"item", Team::item}}); }

const Test spaces{
    {.name = "pipe_pointer",
     .summary = "Packets can come from and go to private, local and global memory.",
     .rules = {"pipe.pointer-spaces"},
     .needs = {Feature::pipes}},
    choices<const char*>({{"private", "own"}, {"local", "slots[get_local_id(0)]"}, {"global", "data[id]"}}) *
        single_items() * some_types(),
    [](KernelSource& out, const char* place, Team team, Type type) {
      write_movers(out.bind("T", type).bind("SLOT", type), place, team);
    },
    [](Fixture& fx, const char*, Team, Type type) { round_trip(fx, type, 1, 20); }};

void write_byte_movers(KernelSource& out, size_t bytes, Team team) {
  out << "typedef struct { uchar bytes[" << bytes << "]; } $packet;\n";
  write_movers(out.bind("T", "$packet").bind("SLOT", "uchar"), "data[id]", team);
}

Axis<size_t> odd_sizes() {
  std::vector<Choice<size_t>> sizes;
  for (const size_t bytes : {1, 3, 5, 6, 7, 13, 33, 100, 255, 257, 1023, 1024}) {
    sizes.push_back({std::to_string(bytes), bytes, {}, bytes == 13 ? Tier::quick : Tier::standard});
  }
  return choices(sizes);
}

const Test sizes{{.name = "pipe_packet_bytes",
                  .summary = "Packets of odd sizes, up to the least that every device must take, arrive whole.",
                  .rules = {"pipe.packet-types", "pipe.limit-packet-size"},
                  .needs = {Feature::pipes}},
                 odd_sizes() * single_items(),
                 write_byte_movers,
                 [](Fixture& fx, size_t bytes, Team) { round_trip(fx, type_named("uchar"), bytes, 9); }};

/// Some devices report as much as a buffer may hold.
size_t largest_packet(const Device& device) {
  return std::clamp<size_t>(device.max_pipe_packet_bytes, 1, size_t{1} << 20);
}

const Test largest{
    {.name = "pipe_max_packet_size",
     .summary = "The packet size limit is 1024 bytes or more, and packets of that size arrive whole.",
     .rules = {"pipe.limit-packet-size", "pipe.least-limits"},
     .needs = {Feature::pipes}},
    single_items(),
    [](KernelSource& out, Team team) { write_byte_movers(out, largest_packet(out.device()), team); },
    [](Fixture& fx) {
      checked_limit(fx, NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), 1024);
      round_trip(fx, type_named("uchar"), largest_packet(fx.device()), 2);
    }};

void write_helpers(KernelSource& out, const char* qualifier, Type type) {
  out.bind("T", type).bind("READONLY", qualifier) << R"(
  int $put(write_only pipe $T packets, reserve_id_t reservation, const $T* packet) {
    return write_pipe(packets, reservation, 0, packet);
  }

  int $send(write_only pipe $T packets, const $T* packet) {
    const reserve_id_t reservation = reserve_write_pipe(packets, 1);
    if (!is_valid_reserve_id(reservation)) return -1;
    const int code = $put(packets, reservation, packet);
    commit_write_pipe(packets, reservation);
    return code;
  }

  int $receive($READONLY pipe $T packets, $T* packet) { return read_pipe(packets, packet); }

  kernel void $write_packets(write_only pipe $T packets, global $T* data, global int* codes, local $T* slots) {
    const uint id = get_global_id(0);
    const $T own = data[id];
    slots[get_local_id(0)] = own;
    // The helper learns the address space only at run time.
    const $T* packet = &own;
    if (id % 3 == 1) packet = &data[id];
    if (id % 3 == 2) packet = &slots[get_local_id(0)];
    codes[id] = $send(packets, packet);
  }

  kernel void $read_packets($READONLY pipe $T packets, global $T* data, global int* codes, local $T* slots) {
    codes[get_global_id(0)] = $receive(packets, &data[get_global_id(0)]);
  })";
}

const Test helpers{
    {.name = "pipe_in_helpers",
     .summary = "Pipes and reservations pass through functions, and an unqualified pipe is read-only.",
     .rules = {"pipe.parameter", "pipe.pointer-spaces"},
     .needs = {Feature::pipes}},
    choices<const char*>({{"read_only", "read_only"}, {"unqualified", ""}}) * some_types(),
    write_helpers,
    [](Fixture& fx, const char*, Type type) { round_trip(fx, type, 1, 20); }};

}  // namespace
}  // namespace clvet::pipes
