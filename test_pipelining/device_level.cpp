// Pipelining on one device: different stages work on successive frames at once, through double buffers.

#include "harness/data/format.hpp"
#include "test_pipelining/graph.hpp"

namespace clvet::pipelining {
namespace {

using Kind = Command::Kind;

/// An upload, three kernels and a download.
constexpr size_t steps = 5;

/// A step needs its frame from the step before, and its output buffer back from the step after.
Graph pipeline(size_t frames, size_t held_step, bool out_of_order) {
  Graph graph{std::vector<bool>(out_of_order ? 1 : steps, out_of_order)};
  std::vector<std::vector<size_t>> done(steps);
  const auto buffer_after = [](size_t step, size_t frame) { return Graph::first_buffer + 2 * step + frame % 2; };
  for (size_t tick = 0; tick + 1 < frames + steps; ++tick) {
    for (size_t step = steps; step-- > 0;) {
      if (tick < step || tick - step >= frames) continue;
      const size_t frame = tick - step;
      Command command{Kind::kernel,
                      out_of_order ? 0 : step,
                      buffer_after(step, frame),
                      buffer_after(step - 1, frame),
                      {},
                      static_cast<uint32_t>(3 * frame + step)};
      if (step == 0) command = {Kind::write, command.queue, command.target};
      if (step + 1 == steps) command = {Kind::read, command.queue, command.source};
      if (step > 0) command.waits.push_back(done[step - 1][frame]);
      if (step + 1 < steps && frame >= 2) command.waits.push_back(done[step + 1][frame - 2]);
      if (step == held_step && frame == frames / 2) command.waits.push_back(graph.add({Kind::gate}));
      done[step].push_back(graph.add(command));
    }
  }
  return graph;
}

void run(Fixture& fx, bool out_of_order, size_t frames) {
  for (size_t held = 0; held < steps; ++held) {
    fx.subcase(formatted("step {} stalls", held), [&] { run_graph(fx, pipeline(frames, held, out_of_order)); });
  }
}

const Test stages{
    {.name = "pipeline_device_stages",
     .summary = "Frames stream through three stages, which fill, stall one at a time, and drain.",
     .rules = {"queue.cross-queue-event", "queue.wait-list", "queue.cross-queue-progress"}},
    choices<bool>({{"queue_each", false}, {"out_of_order", true, {Feature::out_of_order}}}) *
        choices<size_t>(
            {{"1_frame", 1, {}, Tier::standard}, {"3_frames", 3, {}, Tier::standard}, {"12_frames", 12}}),
    write_stages,
    run};

}  // namespace
}  // namespace clvet::pipelining
