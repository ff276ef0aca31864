// Pipelining and load balancing across contexts, between which only the host can move data.

#include <algorithm>
#include <numeric>
#include <thread>

#include "harness/data/format.hpp"
#include "test_pipelining/devices.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t contexts = 3;

/// A driver that frees a sub-device too early crashes some time later, which must not be in another test.
const Build with_sub_devices{.isolated = true};

/// One context's share of the work.
struct Station {
  Workbench bench;
  Queue queue;
  Buffer in;
  Buffer out;

  /// Uploads, transforms and downloads a part of the range without blocking. Gives the first and last events.
  Events process(const HostView& from, const HostView& to, uint32_t key, size_t first, size_t count,
                 const Events& after = {}) const {
    const Event uploaded = bench.write({queue, after}, in, from.slice(first, count), first);
    launch_stage(bench, {queue}, in, out, key, first, count);
    return {uploaded, bench.read({queue}, out, to.slice(first, count), first)};
  }
};

std::vector<Station> stations(Fixture& fx, size_t words) {
  std::vector<Station> all;
  for (const Workbench& bench : separate_contexts(fx, contexts)) {
    all.push_back({bench, bench.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE)), bench.poisoned_words(words),
                   bench.poisoned_words(words)});
  }
  return all;
}

void stream_frames(Fixture& fx) {
  constexpr size_t frames = 7;
  const size_t words = fx.elements();
  const Type word = type_named("uint");
  const std::vector<Station> stages = stations(fx, words);
  // Before each stage and after the last, two host buffers take turns.
  std::vector<HostView> hand_over;
  while (hand_over.size() < 2 * (contexts + 1)) hand_over.push_back(fx.landing(word, words));
  std::vector<Words> expected;

  for (size_t tick = 0; tick + 1 < frames + contexts; ++tick) {
    if (tick < frames) fx.host_copy(hand_over[tick % 2], fx.staged(expected.emplace_back(fx.rng().words(words))));
    std::vector<std::pair<const Station*, Event>> in_flight;
    for (size_t stage = tick < frames ? 0 : tick + 1 - frames; stage <= std::min(tick, contexts - 1); ++stage) {
      const size_t frame = tick - stage;
      const auto key = static_cast<uint32_t>(3 * frame + stage);
      const Station& station = stages[stage];
      // One stage in turn starts late, so a wait that returns early hands on a stale frame.
      const Events gate = stage == tick % contexts ? Events{station.bench.user_event()} : Events{};
      in_flight.emplace_back(&station, station
                                           .process(hand_over[2 * stage + frame % 2],
                                                    hand_over[2 * stage + 2 + frame % 2], key, 0, words, gate)
                                           .back());
      fx.release(gate, {station.queue});
      expected[frame] = after_stage(expected[frame], key);
    }
    for (const auto& [station, downloaded] : in_flight) station->bench.wait({downloaded});
    if (const size_t frame = tick + 1 - contexts; frame < frames) {
      fx.expect_equal(formatted("frame {}", frame), hand_over[2 * contexts + frame % 2], expected[frame]);
    }
  }
}

const Test stream{
    {.name = "pipeline_system_stages",
     .summary = "Each stage has its own context, and the host hands frames on through double buffers.",
     .rules = {"queue.transfer-completion", "event.wait", "queue.in-order"},
     .build = with_sub_devices},
    once(),
    write_stages,
    stream_frames};

/// Shares come in whole blocks, so that a driver which compiles for each local size does not do so for each split.
constexpr size_t block = 64;
constexpr size_t blocks = 256;

void split_by_speed(Fixture& fx) {
  const std::vector<Station> workers = stations(fx, blocks * block);
  Words expected = fx.rng().words(blocks * block);
  HostView current = fx.staged(expected);
  std::vector<double> speeds{1, 10, 100};
  std::vector<std::string> splits;
  for (uint32_t round = 0; round < 5; ++round) {
    const double total = std::accumulate(speeds.begin(), speeds.end(), 0.0);
    const HostView next = fx.landing(current.type, current.count);
    std::vector<size_t> shares;
    std::vector<Events> spans;
    for (size_t i = 0, first = 0; i < contexts; first += shares[i++]) {
      shares.push_back(i + 1 == contexts ? blocks - first
                                         : 1 + static_cast<size_t>(speeds[i] / total * (blocks - contexts)));
      spans.push_back(workers[i].process(current, next, round, first * block, shares[i] * block));
      fx.flush(workers[i].queue);
    }
    for (size_t i = 0; i < contexts; ++i) {
      fx.wait(spans[i]);
      const cl_ulong nanoseconds = fx.time_of(spans[i][1], NAMED(CL_PROFILING_COMMAND_END)).value -
                                   fx.time_of(spans[i][0], NAMED(CL_PROFILING_COMMAND_START)).value;
      speeds[i] = static_cast<double>(shares[i]) / (static_cast<double>(nanoseconds) + 1);
    }
    fx.expect_equal(formatted("the range after round {}", round), next, expected = after_stage(expected, round));
    current = next;
    splits.push_back(join(shares, "+"));
  }
  fx.note("splits", join(splits, ", "));
}

const Test split{
    {.name = "pipeline_balanced_split",
     .summary = "A range split over contexts, and split again from measured times, gives the unsplit result.",
     .rules = {"queue.transfer-completion", "ndrange.offset", "event.wait"},
     .build = with_sub_devices},
    once(),
    write_stages,
    split_by_speed};

void take_greedily(Fixture& fx) {
  constexpr uint32_t key = 9;
  const std::vector<Station> workers = stations(fx, blocks * block);
  const Words input = fx.rng().words(blocks * block);
  const HostView from = fx.staged(input);
  const HostView to = fx.landing(from.type, from.count);
  std::vector<Events> busy(contexts);
  std::vector<size_t> taken(contexts);
  for (size_t first = 0, i = 0; first < blocks; i = (i + 1) % contexts) {
    if (!busy[i].empty() && fx.status_of(busy[i].back()).value > CL_COMPLETE) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      continue;
    }
    // Polling shows who is free, but only a wait synchronises.
    if (!busy[i].empty()) fx.wait(busy[i]);
    const size_t size = std::min(blocks - first, fx.rng().pick<size_t>({1, 4, 16}));
    busy[i] = workers[i].process(from, to, key, first * block, size * block);
    fx.flush(workers[i].queue);
    first += size;
    ++taken[i];
  }
  for (const Events& last_task : busy) fx.wait(last_task);
  fx.expect_equal("the range", to, after_stage(input, key));
  fx.note("tasks taken", join(taken, ", "));
}

const Test pool{{.name = "pipeline_balanced_pool",
                 .summary = "Tasks of mixed sizes, taken by whichever context is free, give the unsplit result.",
                 .rules = {"queue.flush", "queue.transfer-completion", "ndrange.offset"},
                 .build = with_sub_devices},
                once(),
                write_stages,
                take_greedily};

}  // namespace
}  // namespace clvet::pipelining
