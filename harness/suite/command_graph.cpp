#include "harness/suite/command_graph.hpp"

#include <algorithm>
#include <array>

namespace clvet::graphs {
namespace {

using Kind = Command::Kind;

bool overlap(size_t one, size_t other) { return one == other || std::max(one, other) == Graph::parent; }

bool writes_what_is_used(const Command& writer, const Command& user) {
  return writer.writes_target() && ((user.has_target() && overlap(writer.target, user.target)) ||
                                    (user.has_source() && overlap(writer.target, user.source)));
}

bool directly_follows(const Graph& graph, size_t later, size_t earlier) {
  const Command& second = graph.commands[later];
  const Command& first = graph.commands[earlier];
  if (std::count(second.waits.begin(), second.waits.end(), earlier) != 0) return true;
  if (first.kind == Kind::gate || second.kind == Kind::gate || first.queue != second.queue) return false;
  const bool waits_for_all = second.kind >= Kind::marker && second.waits.empty();
  return !graph.queues[first.queue] || first.kind == Kind::barrier || waits_for_all;
}

/// Adds the command after whatever makes it wait for those it conflicts with, and for no more than that.
void add_in_order(Graph& graph, Command command, Random& random) {
  for (;;) {
    const std::vector<size_t> conflicts = graph.conflicts_of(graph.add(command));
    if (conflicts.empty()) return;
    graph.commands.pop_back();
    const size_t earlier = conflicts.front();
    size_t awaited = earlier;
    switch (random.below(8)) {
      case 0: graph.add({.kind = Kind::barrier, .queue = command.queue, .waits = {earlier}}); continue;
      case 1: awaited = graph.add({Kind::barrier, graph.commands[earlier].queue}); break;
      case 2: awaited = graph.add({Kind::marker, graph.commands[earlier].queue}); break;
      case 3:
        awaited = graph.add({.kind = Kind::marker, .queue = random.below(graph.queues.size()), .waits = {earlier}});
        break;
      default: break;
    }
    command.waits.insert(
        command.waits.begin() + static_cast<std::ptrdiff_t>(random.below(command.waits.size() + 1)), awaited);
  }
}

}  // namespace

const char* name_of(Kind kind) {
  constexpr std::array names{"kernel",   "copy",    "write",  "fill",    "map_write", "read",
                             "map_read", "migrate", "marker", "barrier", "gate"};
  return names.at(static_cast<size_t>(kind));
}

size_t Graph::add(Command command) {
  commands.push_back(std::move(command));
  return commands.size() - 1;
}

std::vector<size_t> Graph::conflicts_of(size_t command) const {
  std::vector<size_t> ordered{command};
  std::vector<size_t> conflicts;
  for (size_t earlier = command; earlier-- > 0;) {
    if (std::any_of(ordered.begin(), ordered.end(),
                    [&](size_t later) { return directly_follows(*this, later, earlier); })) {
      ordered.push_back(earlier);
    } else if (writes_what_is_used(commands[earlier], commands[command]) ||
               writes_what_is_used(commands[command], commands[earlier])) {
      conflicts.push_back(earlier);
    }
  }
  return conflicts;
}

bool Graph::is_valid() const {
  for (size_t i = 0; i < commands.size(); ++i) {
    if (!conflicts_of(i).empty()) return false;
    if (commands[i].has_source() && overlap(commands[i].source, commands[i].target)) return false;
  }
  return !commands.empty();
}

std::optional<Graph> Graph::candidate(size_t index) const {
  Graph smaller = *this;
  if (index < commands.size()) {
    // Whatever waited for the command now waits for what it waited for.
    const size_t removed = commands.size() - 1 - index;
    for (Command& command : smaller.commands) {
      std::vector<size_t>& waits = command.waits;
      if (std::erase(waits, removed) != 0)
        waits.insert(waits.end(), commands[removed].waits.begin(), commands[removed].waits.end());
      for (size_t& wait : waits) wait -= wait > removed ? 1 : 0;
      std::sort(waits.begin(), waits.end());
      waits.erase(std::unique(waits.begin(), waits.end()), waits.end());
    }
    smaller.commands.erase(smaller.commands.begin() + static_cast<std::ptrdiff_t>(removed));
    return smaller;
  }
  index -= commands.size();
  for (Command& command : smaller.commands) {
    if (index < command.waits.size()) {
      command.waits.erase(command.waits.begin() + static_cast<std::ptrdiff_t>(index));
      return smaller;
    }
    index -= command.waits.size();
  }
  return {};
}

Graph random_graph(Random& random, const GraphOptions& options) {
  Graph graph{std::vector<bool>(random.between(2, 4))};
  for (size_t queue = 0; options.may_be_out_of_order && queue < graph.queues.size(); ++queue)
    graph.queues[queue] = queue == 0 || random.percent(50);
  const size_t lowest = options.has_parts ? 0 : Graph::first_buffer;
  const auto any_memory = [&] { return random.between(lowest, Graph::first_buffer + 2); };

  for (size_t left = random.between(6, 20); left > 0; --left) {
    Command command{random.pick({Kind::kernel, Kind::kernel, Kind::kernel, Kind::kernel, Kind::copy, Kind::copy,
                                 Kind::write, Kind::write, Kind::fill, Kind::read, Kind::read, Kind::read,
                                 Kind::map_read, Kind::map_write, Kind::migrate}),
                    random.below(graph.queues.size()),
                    any_memory(),
                    any_memory(),
                    {},
                    random.word()};
    const bool uses_wholes = options.only_kernels_use_parts && command.kind != Kind::kernel;
    const auto usable = [&](size_t memory) { return uses_wholes ? std::max(memory, Graph::parent) : memory; };
    command.target = usable(command.target);
    command.source = usable(command.source);
    while (!Graph{graph.queues, {{command.kind, 0, command.target, command.source}}}.is_valid())
      command.source = usable(any_memory());
    if (graph.commands.empty() || random.percent(20)) command.waits.push_back(graph.add({Kind::gate}));
    add_in_order(graph, command, random);
  }
  return graph;
}

void list_commands(KernelSource& out, const Graph& graph, std::string_view part, std::string_view whole) {
  const auto memory = [&](size_t index) {
    return index == Graph::parent ? "parent" : concat(index < Graph::parent ? part : whole, ' ', index);
  };
  for (size_t i = 0; i < graph.commands.size(); ++i) {
    const Command& command = graph.commands[i];
    out << "// " << i << ": " << name_of(command.kind);
    if (command.has_source()) out << ' ' << memory(command.source) << " to";
    if (command.has_target()) out << ' ' << memory(command.target);
    if (command.kind != Kind::gate)
      out << (graph.queues[command.queue] ? " on out-of-order queue " : " on queue ") << command.queue;
    out << (command.waits.empty() ? "" : " after ") << join(command.waits, ", ") << '\n';
  }
}

}  // namespace clvet::graphs
