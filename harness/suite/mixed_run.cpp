// Runs a mixed graph, on the case's own thread or on several.

#include <algorithm>
#include <set>

#include "harness/data/format.hpp"
#include "harness/suite/host_threads.hpp"
#include "harness/suite/mixed_plan.hpp"

namespace clvet::graphs {
namespace {

using Kind = Command::Kind;
using Launch = Submission::Launch;

bool has(const Command& command, uint32_t bit) { return (command.key & bit) != 0; }
bool is_map(const Command& command) { return command.kind == Kind::map_read || command.kind == Kind::map_write; }
bool is_transfer(const Command& command) { return command.kind == Kind::read || command.kind == Kind::write; }
/// The host cannot go on until the command has run, so the gates must open.
bool stops_host(const Command& command) {
  return is_map(command) || (is_transfer(command) && has(command, manner::blocking));
}

Launch launch_of(const Command& command) {
  return has(command, manner::native)    ? Launch::native
         : has(command, manner::variant) ? Launch::task
                                         : Launch::range;
}

/// What all threads share, and only read.
struct Setting {
  Setting(Fixture& fx, const MixedGraph& mixed_graph)
      : mixed(mixed_graph), commands(mixed.graph.commands), plan(plan_of(mixed, fx.device(), fx.rng())) {
    for (const bool out_of_order : mixed.graph.queues)
      queues.push_back(out_of_order ? fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) : fx.new_queue());
    for (const auto& [index, words] : plan.initial)
      stores.emplace(index, make_store(fx, mixed.storage_of(index), words));
    const auto add_part = [&](size_t index) {
      if (!stores.contains(index))
        stores.emplace(index,
                       make_sub_buffer(fx, stores.at(Graph::parent), index * plan.part_stride, plan.part_words()));
    };
    for (const Command& command : commands) {
      if (command.has_target()) add_part(command.target);
      if (command.has_source()) add_part(command.source);
      awaited.insert(command.waits.begin(), command.waits.end());
    }
    warm_up(fx);
  }

  /// A driver that compiles at the first launch would be too slow to run a kernel too early.
  void warm_up(Fixture& fx) const {
    std::set<std::tuple<std::string_view, std::string_view, Launch>> warm;
    const auto scratch = [&](size_t memory) {
      const Storage& storage = mixed.storage_of(memory).is_image() ? mixed.storage_of(memory) : storages().front();
      return Place{make_store(fx, storage, Words(volume(storage.size))), Box::packed(0, {mixed_words, 1, 1})};
    };
    for (const Command& command : commands) {
      if (command.kind != Kind::kernel || has(command, manner::native)) continue;
      if (!warm.emplace(mixed.storage_of(command.source).image_type, mixed.storage_of(command.target).image_type,
                        launch_of(command))
               .second)
        continue;
      const Place from = scratch(command.source);
      fx.wait({Submission{fx, {fx.queue()}}.mix(from, scratch(command.target), 0, launch_of(command))});
    }
  }

  /// Returns when every command has completed.
  void finish(const Fixture& fx, Events events) const {
    std::erase_if(events, [](const Event& event) { return event.value == nullptr; });
    if (!events.empty()) fx.wait(events);
    for (const Queue& queue : queues) fx.wait({fx.marker({queue})});
  }

  const MixedGraph& mixed;
  const std::vector<Command>& commands;
  Plan plan;
  std::vector<Queue> queues;
  std::map<size_t, Store> stores;
  std::set<size_t> awaited;
};

/// Enqueues one thread's commands, and keeps what they read.
class Enqueuer {
 public:
  Enqueuer(Fixture& fx, const Setting& setting) : fx_(fx), setting_(setting) {}

  /// `open_gates` is called before the host waits for the command.
  Event enqueue(size_t index, const Events& after, const std::function<void()>& open_gates) {
    const Command& command = setting_.commands[index];
    const PlannedCommand& planned = setting_.plan.commands[index];
    const Submission how{fx_,
                         {setting_.queues[command.queue], after},
                         has(command, manner::blocking),
                         !has(command, manner::unwatched) || setting_.awaited.contains(index)};
    if (!command.has_target()) return synchronise(command, how.on);
    const Place target{setting_.stores.at(command.target), planned.box};
    const auto source = [&] { return Place{setting_.stores.at(command.source), planned.other}; };
    switch (command.kind) {
      case Kind::kernel: return how.mix(source(), target, command.key, launch_of(command));
      case Kind::copy: return how.copy(source(), target);
      case Kind::fill: return how.fill(target, command.key);
      case Kind::migrate:
        return how.migrate(target.store,
                           has(command, manner::variant) ? NAMED(CL_MIGRATE_MEM_OBJECT_HOST) : Traced<int>(0));
      default: break;
    }
    const HostView host = command.writes_target() ? fx_.staged(planned.host) : new_reading(index);
    if (how.blocks) open_gates();
    if (is_transfer(command)) return transfer(command, how, target, host, planned.other);
    const MappedBox mapped = how.map(target, map_flags(command));
    if (!how.blocks) {
      open_gates();
      fx_.wait({mapped.event});
    }
    for (size_t row = 0; row < planned.box.rows(); ++row) {
      const HostView own = host.slice(planned.other.row_start(row), planned.box.region[0]);
      const HostView theirs = mapped.row(planned.box, row);
      command.writes_target() ? fx_.host_copy(theirs, own) : fx_.host_copy(own, theirs);
    }
    return Submission{fx_, {how.on.queue}, false, how.wants_event}.unmap(target.store, mapped);
  }

  void check_readings() const {
    for (const auto& [index, view] : readings_) {
      fx_.expect_equal(formatted("what command {} ({}) saw", index, name_of(setting_.commands[index].kind)), view,
                       setting_.plan.commands[index].host);
    }
  }

 private:
  static Traced<cl_map_flags> map_flags(const Command& command) {
    if (command.kind == Kind::map_read) return NAMED(CL_MAP_READ);
    return has(command, manner::variant) ? NAMED(CL_MAP_WRITE_INVALIDATE_REGION) : NAMED(CL_MAP_WRITE);
  }

  HostView new_reading(size_t index) {
    return readings_.emplace_back(index, fx_.landing(type_named("uint"), setting_.plan.commands[index].host.size()))
        .second;
  }

  /// The host uses its memory as soon as a blocking call returns, as a program would.
  Event transfer(const Command& command, const Submission& how, const Place& place, const HostView& host,
                 const Box& on_host) {
    if (command.kind == Kind::write) {
      Event event = how.write(place, host, on_host);
      if (how.blocks) fx_.host_copy(host, fx_.landing(host.type, host.count));
      return event;
    }
    if (!how.blocks) return how.read(place, host, on_host);
    const HostView landing = fx_.landing(host.type, host.count);
    Event event = how.read(place, landing, on_host);
    fx_.host_copy(host, landing);
    return event;
  }

  /// A barrier by the calls of 1.1 has no event.
  Event synchronise(const Command& command, const On& on) const {
    Calls& calls = fx_.calls();
    if (!has(command, manner::variant)) return command.kind == Kind::marker ? fx_.marker(on) : fx_.barrier(on);
    if (!on.after.empty()) {
      calls.call(api::clEnqueueWaitForEvents, on.queue, on.after.size(), calls.array("cl_event", on.after));
    } else if (command.kind == Kind::barrier) {
      calls.call(api::clEnqueueBarrier, on.queue);
    }
    if (command.kind == Kind::barrier) return {};
    const Traced<cl_event*> event = calls.variable<cl_event>("event");
    calls.call(api::clEnqueueMarker, on.queue, event);
    return calls.adopt(read(event));
  }

  Fixture& fx_;
  const Setting& setting_;
  std::vector<std::pair<size_t, HostView>> readings_;
};

/// The latest gate opens first, which leaves the early commands held for longest.
Event new_gate(const Fixture& fx, Events& shut) { return *shut.insert(shut.begin(), fx.user_event()); }

/// The gates open in a moment, by when the host can be blocked. Every queue is flushed first, since the command
/// that it waits for may wait for any of them.
void open_soon(const Fixture& fx, Events& shut, const Setting& setting) {
  for (const Event& gate : std::exchange(shut, {})) fx.calls().set_soon(gate, NAMED(CL_COMPLETE));
  for (const Queue& queue : setting.queues) fx.flush(queue);
}

void run_alone(Fixture& fx, const Setting& setting) {
  Enqueuer enqueuer(fx, setting);
  Events events;
  Events shut;
  for (const Command& command : setting.commands) {
    Events after;
    for (const size_t wait : command.waits) after.push_back(events[wait]);
    events.push_back(command.kind == Kind::gate ? new_gate(fx, shut) : enqueuer.enqueue(events.size(), after, [&] {
      open_soon(fx, shut, setting);
    }));
  }
  fx.release(shut, setting.queues);
  setting.finish(fx, events);
  enqueuer.check_readings();
}

// With threads, slot i has the event of command i once that is enqueued. Two more slots say that its thread is
// about to wait for it, and that it may.
size_t request_slot(const Setting& setting, size_t command) { return setting.commands.size() + command; }
size_t answer_slot(const Setting& setting, size_t command) { return 2 * setting.commands.size() + command; }

/// One more thread owns the gates, and opens them whenever another has to wait for a command. Only one may wait at
/// a time, since a driver may make the flush of a queue wait for a thread that is blocked in it.
void keep_gates(HostThread& thread, const Setting& setting) {
  Events shut;
  Events events;
  const auto await_first = [&](size_t commands) {
    while (events.size() < commands) events.push_back(thread.take(events.size()));
  };
  for (size_t i = 0; i < setting.commands.size(); ++i) {
    if (setting.commands[i].kind == Kind::gate) thread.offer(i, new_gate(thread.fx, shut));
    if (!stops_host(setting.commands[i])) continue;
    await_first(i);
    thread.take(request_slot(setting, i));
    open_soon(thread.fx, shut, setting);
    thread.offer(answer_slot(setting, i), {});
    // A driver may run a queue's commands one at a time, so no new gate may hold any while the host waits.
    await_first(i + 1);
  }
  await_first(setting.commands.size());
  thread.fx.release(shut, setting.queues);
  setting.finish(thread.fx, events);
  thread.meet();
}

void enqueue_share(HostThread& thread, const Setting& setting) {
  Enqueuer enqueuer(thread.fx, setting);
  std::map<size_t, size_t> last_of_queue;
  for (size_t i = 0; i < setting.commands.size(); ++i) {
    const Command& command = setting.commands[i];
    if (command.kind == Kind::gate) continue;
    const auto previous = last_of_queue.find(command.queue);
    if ((command.key >> 8) % setting.mixed.threads == thread.index) {
      if (previous != last_of_queue.end()) thread.take(previous->second);
      Events after;
      for (const size_t wait : command.waits) after.push_back(thread.take(wait));
      thread.offer(i, enqueuer.enqueue(i, after, [&] {
        thread.offer(request_slot(setting, i), {});
        thread.take(answer_slot(setting, i));
      }));
    }
    last_of_queue[command.queue] = i;
  }
  thread.meet();
  enqueuer.check_readings();
}

}  // namespace

void run_mixed_graph(Fixture& fx, const MixedGraph& mixed) {
  if (!mixed.is_valid()) throw std::logic_error("the graph has commands that conflict or cannot be made");
  const Setting setting(fx, mixed);
  if (mixed.threads == 1) {
    run_alone(fx, setting);
  } else {
    in_threads(fx, mixed.threads + 1, [&](HostThread& thread) {
      thread.share(setting.queues);
      thread.index == mixed.threads ? keep_gates(thread, setting) : enqueue_share(thread, setting);
    });
  }
  for (const auto& [index, words] : setting.plan.final)
    fx.expect_equal(formatted("memory object {} at the end", index), download(fx, setting.stores.at(index)), words);
  if (setting.plan.final.empty()) fx.expect_success(fx.calls().attempt(api::clFinish, setting.queues.front()));
}

}  // namespace clvet::graphs
