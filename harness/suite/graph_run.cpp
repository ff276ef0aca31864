#include "harness/suite/graph_run.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::graphs {
namespace {

using Kind = Command::Kind;

class GraphRun {
 public:
  GraphRun(Fixture& fx, GraphMemory& memory, const Graph& graph) : fx_(fx), memory_(memory), unit_(memory.unit()) {
    for (const bool out_of_order : graph.queues) {
      queues_.push_back(out_of_order ? fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
                                     : fx.new_queue());
    }
    for (const Command& command : graph.commands) {
      if (command.has_target()) create(command.target);
      if (command.has_source()) create(command.source);
    }
    for (const Command& command : graph.commands) {
      if (command.kind == Kind::kernel) memory.warm_up(command.key);
    }
  }

  void enqueue(const Command& command) {
    On on{queues_[command.queue]};
    for (const size_t wait : command.waits) on.after.push_back(events_[wait]);
    events_.push_back(command.has_target() ? use_memory(command, on) : synchronise(command, on));
  }

  void finish(std::string_view rule_of_data) {
    open_gates();
    fx_.wait(events_);
    if (!rule_of_data.empty()) fx_.checking(rule_of_data);
    for (const Reading& reading : readings_) fx_.expect_equal(reading.what, reading.view, reading.expected);
    for (const auto& [index, words] : model_)
      fx_.expect_equal(formatted("memory object {} at the end", index), memory_.download(index), words);
    if (model_.empty())
      fx_.expect_info<cl_int>(api::clGetEventInfo, events_.back(), NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS),
                              NAMED(CL_COMPLETE));
  }

 private:
  struct Reading {
    std::string what;
    HostView view;
    Words expected;
  };

  void create(size_t index) {
    if (!created_.insert(index).second) return;
    if (index < Graph::parent) {
      create(Graph::parent);
      memory_.create_part(index);
    } else {
      memory_.create(index, model_[index] = fx_.rng().words(unit_ * (index == Graph::parent ? Graph::parent : 1)));
    }
  }

  std::span<uint32_t> words_of(size_t index) {
    return index < Graph::parent ? std::span(model_.at(Graph::parent)).subspan(index * unit_, unit_)
                                 : std::span(model_.at(index));
  }

  void open_gates() { force_order(fx_, std::exchange(shut_gates_, {}), queues_); }

  Event synchronise(const Command& command, const On& on) {
    if (command.kind != Kind::gate) return command.kind == Kind::marker ? fx_.marker(on) : fx_.barrier(on);
    // The latest opens first, which leaves the early commands held for longest.
    return *shut_gates_.insert(shut_gates_.begin(), fx_.user_event());
  }

  Event use_memory(const Command& command, const On& on) {
    const size_t target = command.target;
    if (command.kind == Kind::kernel) {
      const std::span<uint32_t> source = words_of(command.source).first(unit_);
      const Words result = memory_.after_kernel({source.begin(), source.end()}, command.key);
      std::copy(result.begin(), result.end(), words_of(target).begin());
      return memory_.launch(on, command.source, target, command.key);
    }

    // A key of 0 covers the whole target. Others leave margins, so that what is overwritten later leaves a trace.
    const size_t first = command.key % 16;
    const size_t count = (command.kind == Kind::copy ? unit_ : words_of(target).size()) - first - command.key % 7;
    const std::span<uint32_t> part = words_of(target).subspan(first, count);
    switch (command.kind) {
      case Kind::copy:
        std::copy_n(words_of(command.source).begin(), count, part.begin());
        return memory_.copy(on, command.source, target, first, count);
      case Kind::fill:
        std::fill(part.begin(), part.end(), command.key);
        return memory_.fill(on, target, first, count, command.key);
      case Kind::migrate:
        return memory_.migrate(on, target,
                               command.key % 2 == 0 ? Traced<int>(0) : NAMED(CL_MIGRATE_MEM_OBJECT_HOST));
      default: return transfer(command, on, first, part);
    }
  }

  Event transfer(const Command& command, const On& on, size_t first, std::span<uint32_t> part) {
    const size_t target = command.target;
    const bool writes = command.writes_target();
    if (writes) std::copy_n(fx_.rng().words(part.size()).begin(), part.size(), part.begin());
    const Words words(part.begin(), part.end());
    const HostView host = writes ? fx_.staged(words) : fx_.landing(type_named("uint"), part.size());
    if (!writes)
      readings_.push_back(
          {concat("what command ", events_.size(), " (", name_of(command.kind), ") saw"), host, words});
    if (command.kind == Kind::write) return memory_.write(on, target, host, first);
    if (command.kind == Kind::read) return memory_.read(on, target, host, first);

    const Mapping mapping =
        memory_.map(on, target, writes ? NAMED(CL_MAP_WRITE) : NAMED(CL_MAP_READ), first, part.size());
    // A map that failed to wait is done by now, and the host then uses it as early as a program would.
    bool is_used = false;
    const auto use = [&] {
      fx_.wait({mapping.event});
      if (!std::exchange(is_used, true))
        writes ? fx_.host_copy(mapping.view, host) : fx_.host_copy(host, mapping.view);
    };
    force_order(fx_, std::exchange(shut_gates_, {}), queues_, [&] {
      if (fx_.status_of(mapping.event).value == CL_COMPLETE) use();
    });
    use();
    return memory_.unmap({on.queue}, target, mapping.view);
  }

  Fixture& fx_;
  GraphMemory& memory_;
  size_t unit_;
  std::vector<Queue> queues_;
  std::set<size_t> created_;
  std::map<size_t, Words> model_;
  Events events_;
  Events shut_gates_;
  std::vector<Reading> readings_;
};

}  // namespace

void run_on(Fixture& fx, GraphMemory& memory, const Graph& graph, std::string_view rule_of_data) {
  if (!graph.is_valid()) throw std::logic_error("the graph has unordered commands that conflict");
  GraphRun run(fx, memory, graph);
  for (const Command& command : graph.commands) run.enqueue(command);
  run.finish(rule_of_data);
}

}  // namespace clvet::graphs
