// A refused operation changes nothing: afterwards the pipe counts, drains and fills as before.

#include "test_pipes/modelled_pipe.hpp"

namespace clvet::pipes {
namespace {

constexpr size_t capacity = 8;

struct Refusal {
  size_t stored;
  bool writes;
  size_t wanted;
};

void write_kernels(KernelSource& out, const Refusal& /*refusal*/, Team team) {
  write_push_and_pop(out, team, type_named("int"));
  write_queries(out);
}

void run(Fixture& fx, const Refusal& refusal, Team team) {
  if (team != Team::plain)
    fx.checking(refusal.writes ? "pipe.reserve-fails-when-full" : "pipe.reserve-fails-when-empty");
  ModelledPipe pipe(fx, team, type_named("int"), capacity);
  if (refusal.stored != 0) pipe.push(refusal.stored);
  refusal.writes ? pipe.push(refusal.wanted) : pipe.pop(refusal.wanted);

  pipe.expect_counts();
  if (pipe.stored() != 0) pipe.pop(pipe.stored());
  pipe.push(capacity);
  pipe.expect_counts();
  pipe.pop(capacity);
}

const Test after_refusal{
    {.name = "pipe_after_refused",
     .summary = "After each kind of refused write or read, the pipe holds what it should and still works.",
     .rules = {"pipe.capacity", "pipe.write-return", "pipe.read-return", "pipe.reserve-fails-when-full",
               "pipe.reserve-fails-when-empty"},
     .needs = {Feature::pipes},
     .build = {.isolated = true}},
    choices<Refusal>({{"write_over_capacity", {0, true, 12}},
                      {"write_when_full", {capacity, true, 1}},
                      {"write_over_room", {5, true, 4}, {}, Tier::standard},
                      {"read_when_empty", {0, false, 1}, {}, Tier::standard},
                      {"read_over_stored", {3, false, 4}},
                      {"read_over_capacity", {capacity, false, 12}, {}, Tier::standard}}) *
            all_teams() +
        // Sizes that wrap to something small in 32-bit or signed arithmetic.
        choices<Refusal>({{"write_of_uint_max", {3, true, UINT32_MAX}, {}, Tier::standard},
                          {"write_of_sign_bit", {3, true, size_t{1} << 31}},
                          {"read_of_uint_max", {3, false, UINT32_MAX}},
                          {"read_of_sign_bit", {3, false, size_t{1} << 31}, {}, Tier::standard}}) *
            reserving_teams(),
    write_kernels,
    run};

constexpr size_t contenders = 1500;
constexpr size_t places = 1000;

void write_contenders(KernelSource& out, const char* verb, Team team) {
  write_push_and_pop(out, Team::plain, type_named("uint"));
  out.bind("VERB", verb).bind("CONTENDERS", contenders) << R"(
  kernel void $contend($VERB_only pipe uint packets, global const uint* offered, global uint* moved, global uint* won) {
    for (uint id = get_global_id(0); id < $CONTENDERS; id += get_global_size(0)) {
      if (won[id] == 1) continue;
      uint packet = offered[id];)";
  out << (team == Team::plain ? R"(
      won[id] = $VERB_pipe(packets, &packet) == 0;)"
                              : R"(
      const reserve_id_t reservation = reserve_$VERB_pipe(packets, 1);
      won[id] = 0;
      if (is_valid_reserve_id(reservation)) {
        won[id] = $VERB_pipe(packets, reservation, 0, &packet) == 0;
        commit_$VERB_pipe(packets, reservation);
      })")
      << R"(
      if (won[id]) moved[id] = packet;
    }
  })";
}

/// Which work-items win is open, so the winners and what they moved are compared as multisets.
void contend(Fixture& fx, const std::string& verb, Team team) {
  const Type word = type_named("uint");
  const Memory pipe = fx.new_pipe(word.size(), places);
  HostArray expected = fx.random(word, places);
  if (verb == "read") fill(fx, pipe, expected);

  const Buffer moved = fx.poisoned_words(contenders);
  const Buffer won = fx.poisoned_words(contenders);
  const Kernel kernel = fx.kernel("contend");
  fx.launch(kernel, {{contenders}}, pipe, fx.upload(fx.random(word, contenders)), moved, won);
  if (team != Team::plain) {
    // Only a plain call is promised to succeed while it can. One work-item takes what contention has left over.
    fx.launch(kernel, {{1}});
    fx.checking(verb == "write" ? "pipe.reserve-fails-when-full" : "pipe.reserve-fails-when-empty");
  }
  std::vector<uint32_t> winners(places, 1);
  winners.resize(contenders, 0);
  fx.expect_same_multiset("successes", won, winners);
  if (verb == "write") return;
  expected.append(HostArray(word, contenders - places));
  fx.expect_same_multiset("packets", moved, expected);
}

const Test contention{{.name = "pipe_readwrite_errors",
                       .summary = "Of more work-items than there are places or packets, just so many succeed.",
                       .rules = {"pipe.capacity", "pipe.write-return", "pipe.read-return",
                                 "pipe.reserve-fails-when-full", "pipe.reserve-fails-when-empty"},
                       .needs = {Feature::pipes}},
                      choices<const char*>({{"write", "write"}, {"read", "read"}}) *
                          choices<Team>({{"plain", Team::plain}, {"item", Team::item}}),
                      write_contenders,
                      contend};

const Test null_id{{.name = "pipe_null_reserve_id",
                    .summary = "CLK_NULL_RESERVE_ID is invalid, as a constant and when chosen at run time.",
                    .rules = {"pipe.null-reserve-id"},
                    .needs = {Feature::pipes}},
                   once(),
                   [](KernelSource& out) {
                     out << R"(
  kernel void $validity(write_only pipe uint packets, global uint* valid, uint reserves) {
    reserve_id_t reservation = CLK_NULL_RESERVE_ID;
    if (reserves) reservation = reserve_write_pipe(packets, 1);
    valid[0] = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
    valid[1] = is_valid_reserve_id(reservation);
    if (is_valid_reserve_id(reservation)) {
      write_pipe(packets, reservation, 0, &reserves);
      commit_write_pipe(packets, reservation);
    }
  })";
                   },
                   [](Fixture& fx) {
                     for (const uint32_t reserves : {0, 1}) {
                       const Buffer valid = fx.poisoned_words(2);
                       fx.launch(fx.kernel("validity"), {{1}}, fx.new_pipe(4, 3), valid, reserves);
                       fx.expect_equal("validity", valid, std::vector{0U, reserves});
                     }
                   }};

}  // namespace
}  // namespace clvet::pipes
