// Calls that block the host, while another thread lets their work go.

#include "harness/suite/checks.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t words = 4096;

/// A user event that another thread completes soon.
class TimedGate {
 public:
  explicit TimedGate(Fixture& fx) : fx_(fx), event_(fx.user_event()) {}

  const Event& event() const { return event_; }
  void start() const { fx_.calls().set_soon(event_, NAMED(CL_COMPLETE)); }
  /// Call it just before the call that must block.
  void look() { was_shut_ = fx_.status_of(event_).value > CL_COMPLETE; }
  bool was_shut() const { return was_shut_; }

 private:
  Fixture& fx_;
  Event event_;
  bool was_shut_ = false;
};

/// A call that begins after its gate has opened has nothing to wait for, so `body` is then tried again.
void until_it_had_to_wait(Fixture& fx, const std::function<void(TimedGate&, bool is_first_try)>& body) {
  for (int tries = 0; tries < 4; ++tries) {
    TimedGate gate(fx);
    body(gate, tries == 0);
    if (gate.was_shut()) return;
  }
  lack_evidence(fx, "the work was let go before the host could block");
}

/// Each returns only once `result` has been read into `view`. The gate holds `after` back.
using Block = void (*)(Fixture&, const Buffer& result, const HostView& view, const Events& after, TimedGate& gate);

void block_in_read(Fixture& fx, const Buffer& result, const HostView& view, const Events& after, TimedGate& gate) {
  gate.look();
  fx.calls().enqueue(api::clEnqueueReadBuffer, after, fx.queue(), result.memory, NAMED(CL_TRUE), 0, view.bytes(),
                     view.address);
}

void block_in_map(Fixture& fx, const Buffer& result, const HostView& view, const Events& after, TimedGate& gate) {
  fx.checking("map.contents");
  gate.look();
  const Mapping mapping = fx.map({fx.queue(), after}, result, NAMED(CL_MAP_READ), 0, result.count, true);
  fx.host_copy(view, mapping.view);
  fx.unmap({fx.queue()}, result, mapping.view);
}

template <bool flushes_first>
void block_in_finish(Fixture& fx, const Buffer& result, const HostView& view, const Events& after,
                     TimedGate& gate) {
  fx.checking("queue.finish");
  fx.read({fx.queue(), after}, result, view);
  if (flushes_first) fx.flush(fx.queue());
  gate.look();
  fx.finish(fx.queue());
}

template <size_t position>
void block_in_wait(Fixture& fx, const Buffer& result, const HostView& view, const Events& after, TimedGate& gate) {
  fx.checking("event.wait");
  Events events{fx.marker({fx.new_queue()}), fx.marker({fx.new_queue()})};
  events.insert(events.begin() + position, fx.read({fx.queue(), after}, result, view));
  gate.look();
  fx.wait(events);
}

void expect_blocking(Fixture& fx, Block block) {
  until_it_had_to_wait(fx, [&](TimedGate& gate, bool is_first_try) {
    const Words input = fx.rng().words(words);
    const Buffer data = fx.writable(input);
    const HostView view = fx.landing(data.type, words);
    // Work on another queue must be flushed, which may be what took too long.
    const Queue queue = is_first_try ? fx.new_queue() : fx.queue();
    const Event computed = launch_stage(fx, {queue, {gate.event()}}, data, data, 2);
    gate.start();
    if (is_first_try) fx.flush(queue);
    block(fx, data, view, {computed}, gate);
    fx.expect_equal("host memory as the call returns", view, after_stage(input, 2));
  });
}

const Test blocking{
    {.name = "queue_blocks_in",
     .summary = "A blocking call waits until another thread has let the work go and the data is there.",
     .rules = {"queue.transfer-completion", "queue.finish", "event.wait", "map.contents", "event.user-gates",
               "queue.implicit-flush"}},
    choices<Block>({{"read", block_in_read},
                    {"map", block_in_map},
                    {"finish", block_in_finish<false>},
                    {"finish_after_flush", block_in_finish<true>},
                    {"wait_first", block_in_wait<0>},
                    {"wait_middle", block_in_wait<1>},
                    {"wait_last", block_in_wait<2>}}),
    write_stages,
    expect_blocking};

/// The user event stands in a list of this length, whose other events are complete.
void wait_for_user_event(Fixture& fx, size_t length) {
  until_it_had_to_wait(fx, [&](TimedGate& gate, bool /*is_first_try*/) {
    Events events;
    while (events.size() + 1 < length) events.push_back(fx.marker({fx.queue()}));
    events.insert(events.begin() + static_cast<std::ptrdiff_t>(length / 2), gate.event());
    gate.start();
    gate.look();
    fx.wait(events);
    fx.expect_value("the user event's status after the wait", fx.status_of(gate.event()), NAMED(CL_COMPLETE));
    fx.wait({gate.event()});
  });
}

const Test bare{{.name = "event_wait_for_user_event",
                 .summary = "clWaitForEvents waits for a user event that no command has in its list.",
                 .rules = {"event.wait"}},
                choices<size_t>({{"alone", 1}, {"among_commands", 3}}),
                no_kernel,
                wait_for_user_event};

void reuse_after_write(Fixture& fx, bool blocks) {
  until_it_had_to_wait(fx, [&](TimedGate& gate, bool /*is_first_try*/) {
    const Words input = fx.rng().words(words);
    const HostView source = fx.staged(input);
    const HostView other = fx.staged(fx.rng().words(words));
    const Buffer data = fx.poisoned_words(words);
    gate.start();
    if (blocks) gate.look();
    const Event written =
        fx.calls().enqueue(api::clEnqueueWriteBuffer, {gate.event()}, fx.queue(), data.memory,
                           blocks ? NAMED(CL_TRUE) : NAMED(CL_FALSE), 0, source.bytes(), source.address);
    if (!blocks) {
      gate.look();
      fx.wait({written});
    }
    fx.host_copy(source, other);
    fx.expect_equal("the buffer", data, input);
  });
}

const Test reuse{{.name = "queue_source_reused_after",
                  .summary = "The host may overwrite a write's source once the write has returned or completed.",
                  .rules = {"queue.transfer-completion"}},
                 choices<bool>({{"blocking_write", true}, {"completed_write", false}}),
                 no_kernel,
                 reuse_after_write};

}  // namespace
}  // namespace clvet::pipelining
