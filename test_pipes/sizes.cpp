// Pipes of more packets and bytes than a narrow field holds, and reservations whose numbers are literals.

#include "harness/data/format.hpp"
#include "harness/suite/scale.hpp"
#include "test_pipes/modelled_pipe.hpp"

namespace clvet::pipes {
namespace {

TestInfo size_test(const char* name, const char* summary, std::vector<std::string_view> rules) {
  return {.name = name,
          .summary = summary,
          .rules = std::move(rules),
          .needs = {Feature::pipes},
          .tier = Tier::standard};
}

/// The same teams, of which only these are in the default tier.
Axis<Team> sampled(Axis<Team> teams, const std::set<Team>& usual) {
  for (Point<Team>& point : teams) {
    if (!usual.contains(std::get<0>(point.values))) point.traits.tier = Tier::deep;
  }
  return separate_concerns(teams);
}

void fill_and_drain(Fixture& fx, Team team, size_t capacity) {
  ModelledPipe pipe(fx, team, byte_type(), capacity);
  pipe.push(capacity);
  pipe.pop(capacity - 5);
  pipe.pop(5);
}

const Test many{
    size_test("pipe_many_packets", "A million packets and more leave a pipe in the order they came.",
              {"pipe.capacity", "pipe.fifo-single-item"}),
    sampled(all_teams(), {Team::plain, Team::work_group}) *
        choices<size_t>({{"past_20_bits", 1048583}, {"past_24_bits", 16777259, {}, Tier::deep}}),
    [](KernelSource& out, Team team, size_t) { write_push_and_pop(out, team, byte_type()); },
    [](Fixture& fx, Team team, size_t most) {
      for_each_count(fx, {65537, most}, "packets", [&](size_t count) { fill_and_drain(fx, team, count); });
    }};

/// Up to this many bytes every slot of a reservation is written, without which its packets may all be undefined.
constexpr size_t most_filled = (size_t{1} << 24) + 1024;

/// One reservation, of which only some slots get packets of their own and are read.
struct Visit {
  size_t reserved;
  Words slots;
};

/// Writes `$write_NAME` and `$read_NAME`. Without a `literal` visit they take its numbers as arguments.
void write_visitors(KernelSource& out, Team team, const std::string& name, const Visit* literal = nullptr) {
  bind_team(out, team);
  out.bind("NAME", name).bind("RESERVED", literal != nullptr ? concat(literal->reserved) : "reserved");
  for (const char* verb : {"write", "read"}) {
    out.bind("VERB", verb) << R"(
  kernel void $$VERB_$NAME($VERB_only pipe $T packets, global $T* data, global int* codes, global const uint* slots,
                         uint count, uint reserved) {
    $IDS
    if ($TEAM != 0) return;
    const reserve_id_t reservation = $SCOPEreserve_$VERB_pipe(packets, $RESERVED);
    if (!is_valid_reserve_id(reservation)) return;)";
    if (verb == std::string_view("write")) {
      out.bind("FILLED", most_filled) << R"(
    for (uint i = $RANK; reserved <= $FILLED / sizeof($T) && i < reserved; i += $MEMBERS)
      write_pipe(packets, reservation, i, data);
    $SYNC;)";
    }
    if (literal == nullptr) {
      out << R"(
    for (uint i = $RANK; i < count; i += $MEMBERS) codes[i] = $VERB_pipe(packets, reservation, slots[i], &data[i]);)";
    }
    for (size_t i = 0; literal != nullptr && i < literal->slots.size(); ++i) {
      out.bind("I", i).bind("SLOT", literal->slots[i]) << R"(
    if ($RANK == $I % $MEMBERS) codes[$I] = $VERB_pipe(packets, reservation, $SLOT, &data[$I]);)";
    }
    out << R"(
    $SYNC;
    $SCOPEcommit_$VERB_pipe(packets, reservation);
  })";
  }
}

void visit_slots(Fixture& fx, const std::string& kernel_name, const Memory& pipe, const Buffer& data,
                 const Visit& visit) {
  const Kernel kernel = fx.kernel(kernel_name);
  const Extent group = team_group(fx, kernel);
  const Buffer codes = fx.poisoned_words(data.count);
  fx.launch(kernel, {group, group}, pipe, data, codes, fx.upload(visit.slots), data.count, visit.reserved);
  expect_reserved_accesses(fx, formatted("results of accesses to a reservation of {}", visit.reserved), codes);
}

Visit visit_of(size_t reserved) {
  std::set<uint32_t> slots{0, static_cast<uint32_t>(reserved - 1)};
  for (const size_t edge : edges_below(reserved, 1))
    slots.insert({static_cast<uint32_t>(std::max<size_t>(edge, 1) - 1), static_cast<uint32_t>(edge)});
  return {reserved, {slots.begin(), slots.end()}};
}

/// The packets go in through one kernel and out through another, and a second reservation follows the first.
void pass_visits(Fixture& fx, Type type, const Visit& visit, const std::string& writer, const std::string& reader) {
  const Visit next = visit_of(3);
  const Memory pipe = fx.new_pipe(type.size(), visit.reserved + next.reserved);
  const HostArray packets = fx.random(type, visit.slots.size());
  const HostArray next_packets = fx.random(type, next.slots.size());
  visit_slots(fx, writer, pipe, fx.upload(packets), visit);
  visit_slots(fx, "write_any", pipe, fx.upload(next_packets), next);
  const Buffer received = fx.poisoned(type, packets.size());
  const Buffer next_received = fx.poisoned(type, next_packets.size());
  visit_slots(fx, reader, pipe, received, visit);
  fx.checking(visit.reserved <= most_filled / type.size() ? "pipe.commit-write-contiguous" : "pipe.partly-written");
  fx.expect_equal("the packets in slots " + join(visit.slots, ", "), received, packets);
  fx.checking("pipe.commit-write-contiguous");
  visit_slots(fx, "read_any", pipe, next_received, next);
  fx.expect_equal("the packets of the next reservation", next_received, next_packets);
}

/// A capacity is a uint.
size_t capacity_for(size_t bytes, Type type) { return std::min<size_t>(bytes / type.size(), UINT32_MAX - 1024); }

void for_far_capacities(Fixture& fx, Type type, bool is_vast, const std::function<void(size_t)>& body) {
  if (is_vast) return for_each_far_size(fx, [&](size_t bytes) { body(capacity_for(bytes, type)); });
  for_each_count(fx, {65537, std::min<size_t>(16777259, capacity_for(fx.device().max_allocation_bytes / 2, type))},
                 "packets", body);
}

Axis<Team, Type, bool> far_pipes() {
  const Axis<Type> bytes = choices<Type>({{"uchar", byte_type()}});
  return separate_concerns(reserving_teams()) * bytes * choices<bool>({{"past_24_bits", false}}) +
         sampled(reserving_teams(), {Team::item}) *
             separate_concerns((bytes + choices<Type>({{"uint16", type_named("uint16")}})) *
                               choices<bool>({{"largest", true, {}, Tier::quick, {.isolated = true}}}));
}

const Test far{
    size_test(
        "pipe_far_slots", "A reservation's size and slots may pass 24 bits, and its bytes 32 bits.",
        {"pipe.commit-write-contiguous", "pipe.reserve-success", "pipe.reserve-granted", "pipe.partly-written"}),
    far_pipes(),
    [](KernelSource& out, Team team, Type type, bool) { write_visitors(out.bind("T", type), team, "any"); },
    [](Fixture& fx, Team, Type type, bool is_vast) {
      for_far_capacities(fx, type, is_vast, [&](size_t capacity) {
        pass_visits(fx, type, visit_of(capacity - 3), "write_any", "read_any");
      });
    }};

void count_packets(Fixture& fx, size_t capacity) {
  const Memory pipe = fx.new_pipe(1, capacity);
  fx.expect_info<cl_uint>(api::clGetPipeInfo, pipe, NAMED(CL_PIPE_MAX_PACKETS), capacity);
  const Visit visit{capacity - 1, {0}};
  visit_slots(fx, "write_any", pipe, fx.upload(noise(fx, 1)), visit);
  for (const std::string end : {"read", "write"}) {
    const Buffer stored = fx.poisoned_words(1);
    const Buffer most = fx.poisoned_words(1);
    fx.launch(fx.kernel("query_" + end), {{1}}, pipe, stored, most);
    fx.checking("pipe.query-num-packets");
    fx.expect_equal("the packet count", stored, Words(1, visit.reserved));
    fx.checking("pipe.query-max-packets");
    fx.expect_equal("the capacity", most, Words(1, capacity));
  }
}

const Test counts{size_test("pipe_query_many_packets", "The host and both ends report counts past 16 and 24 bits.",
                            {"pipe.info-sizes", "pipe.query-num-packets", "pipe.query-max-packets"}),
                  once(),
                  [](KernelSource& out) {
                    write_visitors(out.bind("T", byte_type()), Team::item, "any");
                    write_queries(out);
                  },
                  [](Fixture& fx) {
                    for_far_capacities(fx, byte_type(), false,
                                       [&](size_t capacity) { count_packets(fx, capacity); });
                  }};

const std::vector<size_t> literal_sizes{1, 256, 65537};

void write_literals(KernelSource& out, Team team) {
  write_visitors(out.bind("T", type_named("uint")), team, "any");
  for (const size_t size : literal_sizes) {
    const Visit visit = visit_of(size);
    write_visitors(out, team, concat(size), &visit);
  }
}

/// The other end has run-time numbers, so that the same mistake at both ends does not cancel out.
void pass_literals(Fixture& fx) {
  for (const size_t size : literal_sizes) {
    fx.subcase(formatted("writing {}", size),
               [&] { pass_visits(fx, type_named("uint"), visit_of(size), concat("write_", size), "read_any"); });
    fx.subcase(formatted("reading {}", size),
               [&] { pass_visits(fx, type_named("uint"), visit_of(size), "write_any", concat("read_", size)); });
  }
}

const Test literals{size_test("pipe_literal_reservation", "A reservation's size and slots may be literals.",
                              {"pipe.commit-write-contiguous", "pipe.reserve-success", "pipe.reserve-granted"}),
                    sampled(reserving_teams(), {Team::item, Team::work_group}), write_literals, pass_literals};

}  // namespace
}  // namespace clvet::pipes
