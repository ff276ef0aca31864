// More events in a wait list, and more commands pending, than 8 or 16 bits can count.

#include "harness/suite/checks.hpp"
#include "test_pipelining/sizes/transfer.hpp"

namespace clvet::pipelining::sizes {
namespace {

const std::vector<size_t> counts{256, 4099, 65537};

/// All events of the list are complete but its last, which is that of a held write of `data` to `buffer`.
struct LongWait {
  LongWait(Fixture& fx, size_t length)
      : data(noise(fx, 4096)),
        buffer(fx.poisoned(byte_type(), data.size())),
        writer(fx.new_queue()),
        gate(fx.user_event()) {
    while (list.size() < std::min<size_t>(length - 1, 300)) list.push_back(fx.marker({fx.queue()}));
    fx.finish(fx.queue());
    list.resize(length - 1, Event(list.front()));
    list.push_back(fx.write({writer, {gate}}, buffer, fx.staged(data)));
  }

  HostArray data;
  Buffer buffer;
  Queue writer;
  Event gate;
  Events list{};
};

void transfer_after_list(Fixture& fx, const Transfer& transfer, size_t length) {
  LongWait wait(fx, length);
  const HostArray bytes = transfer.stores ? transfer.storable(noise(fx, 1000), 0) : wait.data.slice(0, 1000);
  const Started started = transfer.start(fx, {{fx.queue(), wait.list}, wait.buffer, 0}, bytes);
  force_order(fx, {wait.gate}, {wait.writer, fx.queue()});
  fx.wait({started.event, wait.list.back()});
  started.conclude();
  wait.data.assign(0, bytes, 0, bytes.size());
  fx.expect_equal("the buffer", wait.buffer, wait.data);
}

const Test transfers{{.name = "queue_many_events",
                      .summary = "A command waits for the last event of a list that 8 or 16 bits cannot count.",
                      .rules = {"queue.wait-list"},
                      .needs = {Feature::opencl_1_1},
                      .tier = Tier::standard},
                     every_transfer(),
                     write_transfer,
                     [](Fixture& fx, const Transfer& transfer) {
                       for_each_count(fx, counts, "events",
                                      [&](size_t length) { transfer_after_list(fx, transfer, length); });
                     }};

template <Event (Workbench::*join_events)(const On&) const>
void join_in_queue(Fixture& fx, size_t length) {
  const LongWait wait(fx, length);
  const HostView seen = fx.landing(byte_type(), wait.data.size());
  const Event read = fx.read({fx.queue(), {(fx.*join_events)({fx.queue(), wait.list})}}, wait.buffer, seen);
  force_order(fx, {wait.gate}, {wait.writer, fx.queue()});
  fx.wait({read});
  fx.expect_equal("what a later read saw", seen, wait.data);
}

void join_on_host(Fixture& fx, size_t length) {
  fx.checking("event.wait");
  const LongWait wait(fx, length);
  const Traced<cl_event*> list = fx.calls().array("cl_event", wait.list);
  fx.calls().set_soon(wait.gate, NAMED(CL_COMPLETE));
  fx.calls().call(api::clWaitForEvents, length, list);
  fx.expect_value("the status of the last event", fx.status_of(wait.list.back()), NAMED(CL_COMPLETE));
}

using Joining = void (*)(Fixture&, size_t length);

const Test joins{
    {.name = "queue_many_joined",
     .summary = "A marker, a barrier and the host wait for the last event of such a list.",
     .rules = {"queue.wait-list", "event.wait"},
     .needs = {Feature::opencl_1_1},
     .tier = Tier::standard},
    separate_concerns(choices<Joining>({{"by_marker", join_in_queue<&Workbench::marker>, {Feature::opencl_1_2}},
                                        {"by_barrier", join_in_queue<&Workbench::barrier>, {Feature::opencl_1_2}},
                                        {"by_host", join_on_host}})),
    no_kernel,
    [](Fixture& fx, Joining joining) {
      for_each_count(fx, counts, "events", [&](size_t length) { joining(fx, length); });
    }};

/// Each copy passes one byte on to the next place, so all must run, and in order.
void hold_many_commands(Fixture& fx, bool all_wait_for_gate, size_t count) {
  HostArray expected(byte_type(), count + 1);
  expected.set_lane(0, 0, 1);
  const Buffer buffer = fx.writable(expected);
  const Event gate = fx.user_event();
  const Traced<cl_event*> list = fx.calls().array<cl_event>("cl_event", {gate});
  for (size_t i = 0; i < count; ++i) {
    const bool waits = all_wait_for_gate || i == 0;
    fx.calls().call(api::clEnqueueCopyBuffer, fx.queue(), buffer.memory, buffer.memory, i, i + 1, 1, waits ? 1 : 0,
                    waits ? list : nullptr, nullptr);
    expected.set_lane(i + 1, 0, 1);
  }
  fx.complete(gate);
  fx.expect_equal("the buffer", buffer, expected);
}

const Test pending{
    {.name = "queue_many_pending",
     .summary = "More commands than 16 bits can count wait in one queue, or for one event, and all run.",
     .rules = {"queue.in-order"},
     .needs = {Feature::opencl_1_1},
     .tier = Tier::standard},
    separate_concerns(choices<bool>({{"in_one_queue", false}, {"for_one_event", true}})),
    no_kernel,
    [](Fixture& fx, bool all_wait_for_gate) {
      for_each_count(fx, {257, 4099, 16411, 65537}, "commands",
                     [&](size_t count) { hold_many_commands(fx, all_wait_for_gate, count); });
    }};

}  // namespace
}  // namespace clvet::pipelining::sizes
