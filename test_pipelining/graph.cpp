#include "test_pipelining/graph.hpp"

#include <algorithm>
#include <array>

namespace clvet::pipelining {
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

void write_graph(KernelSource& out, const Graph& graph) {
  const auto memory = [](size_t index) {
    return index == Graph::parent ? "parent" : concat(index < Graph::parent ? "sub-buffer " : "buffer ", index);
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
  write_stages(out);
}

}  // namespace clvet::pipelining
