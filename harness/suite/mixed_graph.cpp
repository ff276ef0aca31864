#include "harness/suite/mixed_graph.hpp"

#include <algorithm>
#include <set>

#include "harness/data/format.hpp"
#include "harness/suite/store_commands.hpp"

namespace clvet::graphs {
namespace {

using Kind = Command::Kind;

std::set<size_t> memory_used_by(const Graph& graph) {
  std::set<size_t> used;
  for (const Command& command : graph.commands) {
    if (command.has_target()) used.insert(std::max(command.target, Graph::parent));
    if (command.has_source()) used.insert(std::max(command.source, Graph::parent));
  }
  return used;
}

std::vector<std::string> manners_of(const MixedGraph& mixed, const Command& command) {
  std::vector<std::string> words;
  const auto add_if = [&](uint32_t bit, const char* word) {
    if ((command.key & bit) != 0) words.emplace_back(word);
  };
  switch (command.kind) {
    case Kind::kernel: add_if(manner::variant, "as a task"); break;
    case Kind::map_write: add_if(manner::variant, "invalidating"); break;
    case Kind::migrate: add_if(manner::variant, "to the host"); break;
    case Kind::copy:
    case Kind::read:
    case Kind::write:
      if (!mixed.storage_of(command.target).is_svm()) add_if(manner::variant, "with pitches");
      break;
    default: break;
  }
  add_if(manner::blocking, "blocking");
  add_if(manner::unwatched, "with no event of its own unless one is needed");
  return words;
}

}  // namespace

Features MixedGraph::needs() const {
  Features all;
  if (std::count(graph.queues.begin(), graph.queues.end(), true) != 0) all.insert(Feature::out_of_order);
  for (const size_t memory : memory_used_by(graph)) all.merge(storage_of(memory).needs());
  for (const Command& command : graph.commands) {
    if (!command.has_target()) continue;
    const Storage& target = storage_of(command.target);
    const bool invalidates = command.kind == Kind::map_write && (command.key & manner::variant) != 0;
    if (command.kind == Kind::kernel) all.merge(needs_for_kernel_writes(target));
    if (command.kind == Kind::migrate && target.is_svm()) all.insert(Feature::opencl_2_1);
    if (command.kind == Kind::fill || command.kind == Kind::migrate || invalidates) all.insert(Feature::opencl_1_2);
  }
  return all;
}

bool MixedGraph::is_valid() const {
  const auto copies_between_worlds = [&](const Command& command) {
    return command.kind == Kind::copy && storage_of(command.source).is_svm() != storage_of(command.target).is_svm();
  };
  return graph.is_valid() && storage_of(Graph::parent).is_buffer() &&
         std::none_of(graph.commands.begin(), graph.commands.end(), copies_between_worlds);
}

std::optional<MixedGraph> MixedGraph::candidate(size_t index) const {
  // A candidate's index must stay small, so there are only those that change something.
  std::vector<MixedGraph> plainer;
  if (threads > 1) plainer.push_back({graph, storages, 1});
  for (size_t i = 0; const std::optional<Graph> smaller = graph.candidate(i); ++i)
    plainer.push_back({*smaller, storages, threads});
  for (const size_t memory : memory_used_by(graph)) {
    const Storage* const plain = clvet::storages().data();
    if (storages[memory] != plain) plainer.emplace_back(*this).storages[memory] = plain;
  }
  for (size_t queue = 0; queue < graph.queues.size(); ++queue) {
    if (graph.queues[queue]) plainer.emplace_back(*this).graph.queues[queue] = false;
  }
  for (size_t i = 0; i < graph.commands.size(); ++i) {
    for (const uint32_t bit : {manner::variant, manner::blocking, manner::unwatched}) {
      if ((graph.commands[i].key & bit) != 0) plainer.emplace_back(*this).graph.commands[i].key &= ~bit;
    }
  }
  return index < plainer.size() ? std::optional(plainer[index]) : std::nullopt;
}

void write_mixed_graph(KernelSource& out, const MixedGraph& mixed) {
  const Graph& graph = mixed.graph;
  if (mixed.threads > 1) out << "// " << mixed.threads << " host threads enqueue these commands.\n";
  list_commands(out, graph, "sub-buffer", "memory");
  for (size_t i = 0; i < graph.commands.size(); ++i) {
    const std::vector<std::string> manners = manners_of(mixed, graph.commands[i]);
    if (!manners.empty()) out << "// Command " << i << " is made " << join(manners, ", ") << ".\n";
  }
  for (const size_t memory : memory_used_by(graph)) {
    out << "// " << (memory == Graph::parent ? "The parent" : concat("Memory ", memory)) << ": "
        << mixed.storage_of(memory).name << '\n';
  }
  // Some drivers refuse a program that has no kernel.
  std::set<std::pair<std::string_view, std::string_view>> written{{"", ""}};
  write_mix_kernel(out, storages().front(), storages().front());
  for (const Command& command : graph.commands) {
    if (command.kind != Kind::kernel) continue;
    const Storage& from = mixed.storage_of(command.source);
    const Storage& to = mixed.storage_of(command.target);
    if (written.emplace(from.image_type, to.image_type).second) write_mix_kernel(out, from, to);
  }
}

}  // namespace clvet::graphs
