// Random graphs of commands on buffers, SVM and images, with rectangles, enqueued by one host thread or several.

#include "harness/clvet.hpp"
#include "harness/suite/mixed_graph.hpp"

namespace clvet::generated {
namespace {

using graphs::Command, graphs::Graph, graphs::MixedGraph;
using Kind = Command::Kind;
namespace manner = graphs::manner;

/// A graph has only some kinds of memory, so that it runs on small devices and one bug does not hide the rest.
std::vector<const Storage*> random_storages(Random& random) {
  const bool has_images = random.percent(65);
  const bool has_svm = random.percent(25);
  const bool has_host_memory = random.percent(50);
  std::vector<const Storage*> buffers;
  std::vector<const Storage*> all;
  for (const Storage& storage : storages()) {
    const bool is_on_svm = storage.backing >= Storage::Backing::coarse_svm;
    const bool is_on_host = !is_on_svm && storage.backing != Storage::Backing::device;
    if ((storage.is_image() && !has_images) || (is_on_svm && !has_svm) || (is_on_host && !has_host_memory))
      continue;
    all.push_back(&storage);
    if (storage.is_buffer()) buffers.push_back(&storage);
  }
  std::vector<const Storage*> chosen(Graph::first_buffer, random.pick(buffers));
  while (chosen.size() < Graph::first_buffer + 3) chosen.push_back(random.pick(all));
  return chosen;
}

Point<MixedGraph> numbered_graph(size_t number) {
  Random random(number, "mixed graph");
  const graphs::GraphOptions options{.may_be_out_of_order = number % 2 == 1, .has_parts = random.percent(40)};
  MixedGraph mixed{graphs::random_graph(random, options), random_storages(random)};
  // The last digit tells which have threads, so that a glob can name them.
  if (number % 10 >= 5) mixed.threads = random.between(2, 4);
  const size_t blocking_share = random.pick({0, 0, 25});
  const size_t unwatched_share = random.pick({0, 60});
  for (Command& command : mixed.graph.commands) {
    command.key = random.word() & ~manner::all;
    if (!command.has_target()) continue;
    // A copy and a kernel conflict with the same commands. Each pair of image types costs a kernel to compile.
    if (command.has_source()) {
      const bool can_copy = mixed.storage_of(command.source).is_svm() == mixed.storage_of(command.target).is_svm();
      command.kind = can_copy && random.percent(65) ? Kind::copy : Kind::kernel;
    }
    const bool can_block =
        command.kind >= Kind::write && command.kind <= Kind::map_read && command.kind != Kind::fill;
    if (random.percent(command.kind == Kind::kernel ? 10 : 60)) command.key |= manner::variant;
    if (can_block && random.percent(blocking_share)) command.key |= manner::blocking;
    if (random.percent(unwatched_share)) command.key |= manner::unwatched;
  }
  return {{.needs = mixed.needs(), .build = {.isolated = mixed.threads > 1}}, {mixed}};
}

const Test generated{{.name = "generated_commands",
                      .summary = "A random graph of commands on many kinds of memory, from one thread or several, "
                                 "gives what the host's model gives.",
                      .rules = {"queue.any-memory", "queue.wait-list", "queue.marker", "queue.barrier",
                                "buffer.rectangle", "map.contents", "thread.shared-queue", "thread.events"}},
                     Numbered<MixedGraph>{numbered_graph, {2, 40, 200}},
                     graphs::write_mixed_graph,
                     graphs::run_mixed_graph};

}  // namespace
}  // namespace clvet::generated
