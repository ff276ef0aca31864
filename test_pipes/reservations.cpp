// Many teams at once, each with reservations of many packets.

#include "harness/data/format.hpp"
#include "test_pipes/modelled_pipe.hpp"

namespace clvet::pipes {
namespace {

constexpr size_t runs_per_group = 7;

struct Use {
  bool writes;
  /// What a member does with `slot` and `run`, the run's place in global memory. `code` collects the results.
  const char* access;
  /// The reservation's size, as the kernel spells it.
  const char* length = "length";
};

constexpr Use write_slot{true, "code |= write_pipe(packets, reservation, slot, &run[slot]);"};
constexpr Use read_slot{false, "code |= read_pipe(packets, reservation, slot, &run[slot]);"};

/// The teams of a work-group share out its runs, and visit the slots of each from last to first.
void write_runs(KernelSource& out, const Use& use, Team team, Type type) {
  use.writes ? write_pop(out, Team::plain, type) : write_push(out, Team::plain, type);
  bind_team(out, team);
  out.bind("VERB", use.writes ? "write" : "read").bind("ACCESS", use.access).bind("LENGTH", use.length);
  out.bind("RUNS", runs_per_group) << R"(
  kernel void $runs($VERB_only pipe $T packets, global $T* data, global int* codes, uint length) {
    $IDS
    for (uint index = $TEAM; index < $RUNS; index += $TEAMS) {
      const uint first = (group * $RUNS + index) * length;
      global $T* const run = data + first;
      const reserve_id_t reservation = $SCOPEreserve_$VERB_pipe(packets, $LENGTH);
      if (is_valid_reserve_id(reservation)) {
        for (uint i = $RANK; i < length; i += $MEMBERS) {
          const uint slot = length - 1 - i;
          int code = 0;
          $ACCESS
          codes[first + slot] = code;
        }
        $SYNC;
        $SCOPEcommit_$VERB_pipe(packets, reservation);
      }
    }
  })";
}

void check_runs(Fixture& fx, const Use& use, Type type, const Range& range, size_t length) {
  fx.subcase(formatted("{}, runs of {}", range, length), [&] {
    const HostArray packets = fx.random(type, range.groups().size() * runs_per_group * length);
    const Memory pipe = fx.new_pipe(type.size(), packets.size());
    if (!use.writes) fill(fx, pipe, packets);
    const Buffer data = use.writes ? fx.upload(packets) : fx.poisoned(type, packets.size());
    const Buffer codes = fx.poisoned_words(packets.size());
    fx.launch(fx.kernel("runs"), range, pipe, data, codes, length);
    expect_reserved_accesses(fx, "results of the accesses", codes);
    fx.expect_same_multiset("packets", use.writes ? drain(fx, pipe, type, packets.size()) : data, packets, length);
  });
}

void run_lengths(Fixture& fx, const Use& use, Team /*team*/, Type type) {
  const Range range = Range::of_groups({9}, team_group(fx, fx.kernel("runs")));
  for (const size_t length : {2, 13, 40, 67, 300}) check_runs(fx, use, type, range, length);
}

Axis<Use> both_ends(const Use& write, const Use& read, Tier reading = Tier::standard) {
  return choices<Use>({{"write", write}, {"read", read, {}, reading}});
}

const Test unbroken{{.name = "pipe_reserve_runs",
                     .summary = "Reservations of many packets, visited out of order, stay unbroken runs.",
                     .rules = {"pipe.commit-write-contiguous", "pipe.reserve-success", "pipe.reserve-granted",
                               "pipe.reserved-index-reuse", "pipe.work-group-reserve", "pipe.sub-group-reserve"},
                     .needs = {Feature::pipes}},
                    both_ends(write_slot, read_slot, Tier::quick) * reserving_teams() * some_types(),
                    write_runs,
                    run_lengths};

const Test reuse{{.name = "pipe_reserve_slot_reuse",
                  .summary = "A reserved slot can be written twice, when the last write counts, and read twice.",
                  .rules = {"pipe.reserved-index-reuse", "pipe.reserve-granted"},
                  .needs = {Feature::pipes},
                  .build = {.isolated = true}},
                 both_ends({true,
                            "for (int left = 2; left >= 0; --left) code |= write_pipe(packets, reservation, slot, "
                            "&run[(slot + left) % length]);"},
                           {false,
                            "$T early; code |= read_pipe(packets, reservation, i, &early); "
                            "code |= read_pipe(packets, reservation, slot, &run[slot]);"}) *
                     reserving_teams() * just_int(),
                 write_runs,
                 run_lengths};

// The same for every member, but a compiler that looks only at where a value comes from cannot tell.
constexpr const char* computed_length =
    "length + (get_global_id(0) - get_local_id(0)) % get_enqueued_local_size(0)";

const Test computed{
    {.name = "pipe_reserve_size_from_ids",
     .summary = "A group reserves once even if each member works the size out from its own ids.",
     .rules = {"pipe.work-group-reserve", "pipe.sub-group-reserve", "pipe.reserve-granted"},
     .needs = {Feature::pipes},
     .build = {.isolated = true}},
    both_ends({true, write_slot.access, computed_length}, {false, read_slot.access, computed_length}) *
        reserving_teams() * just_int(),
    write_runs,
    [](Fixture& fx, const Use& use, Team team, Type type) {
      fx.checking(rule_of(team));
      run_lengths(fx, use, team, type);
    }};

void run_shape(Fixture& fx, const Shape& shape, const Use& use, Team team) {
  fx.checking(rule_of(team));
  const Range range = fx.limits(fx.kernel("runs")).range_for(shape);
  for (const size_t length : {5, 77}) check_runs(fx, use, type_named("int"), range, length);
}

const Test shapes{
    {.name = "pipe_reserve_in_groups",
     .summary = "Reservations work in 2-D, 3-D, maximal and non-uniform work-groups.",
     .rules = {"pipe.work-group-reserve", "pipe.sub-group-reserve", "pipe.commit-write-contiguous",
               "pipe.reserve-granted"},
     .needs = {Feature::pipes}},
    choices<Shape>(
        {{"2d", {{7, 5}, {2, 3}, {3, 3}}},
         {"3d", {{4, 3, 5}, {2, 2, 2}, {3, 3, 3}}, {}, Tier::standard},
         {"single", {{1}, {5}, {3}}, {}, Tier::standard},
         {"maximal", {{1 << 16}, {2}, {3}}, {}, Tier::standard},
         {"non_uniform_1d", {{32}, {3}, {3}, {0}}, {Feature::non_uniform_groups}, Tier::standard},
         {"non_uniform_3d", {{4, 3, 5}, {2, 2, 2}, {3, 3, 3}, {0, 1, 2}}, {Feature::non_uniform_groups}}}) *
        both_ends(write_slot, read_slot) * reserving_teams(),
    [](KernelSource& out, const Shape&, const Use& use, Team team) {
      write_runs(out, use, team, type_named("int"));
    },
    run_shape};

void write_skimming(KernelSource& out, Team team) {
  write_push_and_pop(out, Team::plain, type_named("int"));
  bind_team(out, team);
  out << R"(
  kernel void $skim(read_only pipe int packets, global int* middle, uint length, uint reads) {
    $IDS
    if ($TEAM != 0) return;
    const reserve_id_t reservation = $SCOPEreserve_read_pipe(packets, length);
    if (!is_valid_reserve_id(reservation)) return;
    if (reads && $RANK == 0) read_pipe(packets, reservation, length / 2, middle);
    $SYNC;
    $SCOPEcommit_read_pipe(packets, reservation);
  })";
}

void skim(Fixture& fx) {
  constexpr size_t skimmed = 9;
  const Kernel kernel = fx.kernel("skim");
  const Extent group = team_group(fx, kernel);
  for (const bool reads : {true, false}) {
    fx.subcase(reads ? "one slot read" : "no slot read", [&] {
      const HostArray packets = fx.random(type_named("int"), 20);
      const Memory pipe = fx.new_pipe(4, packets.size());
      fill(fx, pipe, packets);
      const Buffer middle = fx.poisoned(packets.type(), 1);
      fx.launch(kernel, {group, group}, pipe, middle, skimmed, reads);
      if (reads) fx.expect_equal("the packet read", middle, packets.slice(skimmed / 2, 1));
      const size_t left = packets.size() - skimmed;
      fx.expect_equal("the packets left", drain(fx, pipe, packets.type(), left), packets.slice(skimmed, left));
    });
  }
}

const Test unread{{.name = "pipe_commit_removes_unread",
                   .summary = "Committing a read reservation also removes the packets that nobody read.",
                   .rules = {"pipe.commit-read-removes"},
                   .needs = {Feature::pipes}},
                  reserving_teams(),
                  write_skimming,
                  skim};

constexpr size_t tasks = 24;

void write_divergent(KernelSource& out) {
  write_pop(out, Team::plain, type_named("int"));
  out.bind("TASKS", tasks) << R"(
  void $send(write_only pipe int packets, global const int* run, uint length) {
    const reserve_id_t reservation = sub_group_reserve_write_pipe(packets, length);
    if (!is_valid_reserve_id(reservation)) return;
    for (uint i = get_sub_group_local_id(); i < length; i += get_sub_group_size()) write_pipe(packets, reservation, i, &run[i]);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    sub_group_commit_write_pipe(packets, reservation);
  }

  kernel void $diverge(write_only pipe int short_runs, write_only pipe int long_runs, global const int* data) {
    for (uint task = get_sub_group_id(); task < $TASKS; task += get_num_sub_groups()) {
      if (task % 3 == 0) $send(short_runs, data + task / 3 * 3, 3);
      else if (task % 3 == 1) $send(long_runs, data + task / 3 * 21, 21);
    }
  })";
}

void diverge(Fixture& fx) {
  const Kernel kernel = fx.kernel("diverge");
  const Extent group = fx.limits(kernel).fit({200});
  const HostArray data = fx.random(type_named("int"), tasks / 3 * 21);
  const Memory short_runs = fx.new_pipe(4, tasks);
  const Memory long_runs = fx.new_pipe(4, data.size());
  fx.launch(kernel, {group, group}, short_runs, long_runs, fx.upload(data));
  fx.expect_same_multiset("short runs", drain(fx, short_runs, data.type(), tasks), data.slice(0, tasks), 3);
  fx.expect_same_multiset("long runs", drain(fx, long_runs, data.type(), data.size()), data, 21);
}

const Test divergence{{.name = "pipe_subgroups_divergence",
                       .summary = "Sub-groups of one work-group reserve on different pipes, or not at all.",
                       .rules = {"pipe.sub-group-reserve"},
                       .needs = {Feature::pipes, Feature::sub_groups}},
                      once(),
                      write_divergent,
                      diverge};

}  // namespace
}  // namespace clvet::pipes
