#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "harness/data/format.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t words = 1024;

/// Records the calls of one callback.
class Listener {
 public:
  using Action = std::function<void(SideCalls&)>;

  /// A listener is never freed, since a faulty driver may call it at any time. `action` runs only while the case
  /// does.
  static Listener& on(Fixture& fx, const Event& event, const Traced<cl_int>& status, Action action = {}) {
    static auto* const all = new std::list<Listener>;
    Listener& listener = all->emplace_back();
    listener.version_ = fx.device().version;
    listener.action_ = std::move(action);
    fx.calls().on_release([&listener] {
      const std::scoped_lock lock(listener.mutex_);
      listener.action_ = nullptr;
    });
    fx.cannot_be_replayed("it uses callbacks");
    fx.calls().call(api::clSetEventCallback, event, status, Traced(&Listener::notify, "callback"),
                    Traced(&listener, "data"));
    return listener;
  }

  /// No call is promised to have happened by any time, so this waits. One that never comes is a timeout.
  std::vector<cl_int> statuses() {
    std::unique_lock lock(mutex_);
    called_.wait(lock, [&] { return !statuses_.empty(); });
    if (failure_) std::rethrow_exception(failure_);
    return statuses_;
  }

  bool was_called() {
    const std::scoped_lock lock(mutex_);
    return !statuses_.empty();
  }

 private:
  static void CL_CALLBACK notify(cl_event /*event*/, cl_int status, void* data) {
    Listener& listener = *static_cast<Listener*>(data);
    const std::scoped_lock lock(listener.mutex_);
    try {
      SideCalls calls(listener.version_);
      if (listener.action_) std::exchange(listener.action_, nullptr)(calls);
    } catch (const std::exception&) {
      listener.failure_ = std::current_exception();
    }
    listener.statuses_.push_back(status);
    listener.called_.notify_all();
  }

  Version version_;
  Action action_;
  std::mutex mutex_;
  std::condition_variable called_;
  std::vector<cl_int> statuses_;
  std::exception_ptr failure_;
};

/// Sets three callbacks on a launch, while it is held or once it is complete, and then releases all that it made.
std::vector<Listener*> listeners_of_a_launch(Fixture& fx, const Traced<cl_int>& status, bool is_late) {
  std::vector<Listener*> listeners;
  fx.scope([&] {
    const Queue queue = fx.new_queue();
    const Buffer data = fx.poisoned_words(words);
    const Event gate = fx.user_event();
    const Event event = launch_stage(fx, {queue, {gate}}, data, data, 0);
    const auto add_listeners = [&] {
      while (listeners.size() < 3) listeners.push_back(&Listener::on(fx, event, status));
    };
    if (!is_late) add_listeners();
    fx.release({gate}, {queue}, [&] {
      if (!is_late && status.value != CL_SUBMITTED)
        fx.expect(!listeners[0]->was_called(), "a callback ran while its command was held");
    });
    fx.wait({event});
    // The change of status calls an early callback. A late one is due only when the event is destroyed.
    for (Listener* listener : listeners) listener->statuses();
    add_listeners();
  });
  return listeners;
}

void listen(Fixture& fx, const Traced<cl_int>& status, bool is_late) {
  const std::vector<Listener*> listeners = listeners_of_a_launch(fx, status, is_late);
  for (Listener* listener : listeners) listener->statuses();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));  // Time for a second call that should not come.
  for (Listener* listener : listeners) {
    const size_t calls = listener->statuses().size();
    fx.expect(calls == 1, formatted("a callback was called {} times", calls));
  }
  fx.checking("event.callback-status");
  for (Listener* listener : listeners) {
    const cl_int given = listener->statuses()[0];
    fx.expect(given == status.value,
              formatted("a callback for {} ({}) was called with {}", status.text, status.value, given));
  }
}

const Test firing{
    {.name = "event_callback_on",
     .summary = "Several callbacks for each status run once, with that status, whenever they were set.",
     .rules = {"event.callback-fires", "event.callback-status"}},
    choices<Traced<cl_int>>({{"submitted", NAMED(CL_SUBMITTED), {Feature::opencl_1_2}, Tier::standard},
                             {"running", NAMED(CL_RUNNING), {Feature::opencl_1_2}, Tier::standard},
                             {"complete", NAMED(CL_COMPLETE)}}) *
        choices<bool>({{"set_early", false}, {"set_late", true}}),
    write_stages,
    listen};

const Test terminated{{.name = "event_callback_on_failure",
                       .summary = "The completion callback of an event that fails gets a negative status.",
                       .rules = {"event.callback-fires", "event.callback-status"},
                       .tier = Tier::standard,
                       .build = {.isolated = true}},
                      once(),
                      no_kernel,
                      [](Fixture& fx) {
                        const Event event = fx.new_context({fx.device_id()}).user_event();
                        Listener& listener = Listener::on(fx, event, NAMED(CL_COMPLETE));
                        fx.calls().set_user_event(event, -7);
                        const cl_int given = listener.statuses()[0];
                        fx.checking("event.callback-status");
                        fx.expect(given < 0, formatted("the callback was given {}", given));
                      }};

/// A profiled read, held back until `action` has been set as its completion callback.
struct HeldRead {
  explicit HeldRead(Fixture& fx)
      : input(fx.rng().words(words)),
        view(fx.landing(type_named("uint"), words)),
        queue(fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE))),
        gate(fx.user_event()),
        event(fx.read({queue, {gate}}, fx.upload(input), view)) {}

  void finish_with(Fixture& fx, const Listener::Action& action) const {
    Listener& listener = Listener::on(fx, event, NAMED(CL_COMPLETE), action);
    fx.release({gate}, {queue});
    fx.wait({event});
    listener.statuses();
  }

  Words input;
  HostView view;
  Queue queue;
  Event gate;
  Event event;
};

void see_results(Fixture& fx) {
  const HeldRead held(fx);
  const HostView seen = fx.landing(held.view.type, words);
  held.finish_with(fx, [view = held.view, seen](SideCalls&) {
    std::copy_n(view.address.value, view.bytes(), seen.address.value);
  });
  fx.expect_equal("host memory as the callback saw it", seen, held.input);
}

void enqueue_from_callback(Fixture& fx) {
  const HeldRead held(fx);
  const Buffer copy = fx.poisoned_words(words);
  held.finish_with(fx, [view = held.view, copy](SideCalls& calls) {
    calls.call(api::clEnqueueWriteBuffer, copy.home, copy.memory, CL_FALSE, 0, view.bytes(), view.address, 0,
               nullptr, nullptr);
    calls.call(api::clFlush, copy.home);
  });
  fx.expect_equal("what the callback wrote", copy, held.input);
}

void complete_from_callback(Fixture& fx) {
  const HeldRead held(fx);
  const Event relay = fx.user_event();
  const Buffer data = fx.writable(held.input);
  launch_stage(fx, {fx.queue(), {held.event, relay}}, data, data, 1);
  held.finish_with(fx, [relay](SideCalls& calls) { calls.call(api::clSetUserEventStatus, relay, CL_COMPLETE); });
  fx.expect_equal("the result of the command that the callback let go", data, after_stage(held.input, 1));
}

void profile_in_callback(Fixture& fx) {
  const HeldRead held(fx);
  const Traced<cl_ulong*> end = fx.calls().variable<cl_ulong>("end");
  held.finish_with(fx, [event = held.event, end](SideCalls& calls) {
    calls.call(api::clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), end, nullptr);
  });
  fx.expect_value("the end time as the callback saw it", read(end),
                  fx.time_of(held.event, NAMED(CL_PROFILING_COMMAND_END)));
}

const Test acting{{.name = "event_callback_can",
                   .summary = "A completion callback sees results and times, enqueues, and completes user events.",
                   .rules = {"event.callback-visibility"}},
                  checks({{"see_results", see_results},
                          {"enqueue", enqueue_from_callback},
                          {"complete_user_event", complete_from_callback},
                          {"query_profiling", profile_in_callback}}),
                  write_stages,
                  run_check};

void CL_CALLBACK ignore(cl_event /*event*/, cl_int /*status*/, void* /*data*/) {}

const Test refusals{
    {.name = "event_callback_errors",
     .summary = "A NULL callback, or one for CL_QUEUED, is refused.",
     .rules = {"event.callback-errors"}},
    once(),
    no_kernel,
    [](Fixture& fx) {
      const Event event = fx.marker({fx.queue()});
      const Traced callback(&ignore, "ignore_event");
      fx.expect_code(fx.calls().attempt(api::clSetEventCallback, event, NAMED(CL_COMPLETE), nullptr, nullptr),
                     {NAMED(CL_INVALID_VALUE)});
      fx.expect_code(fx.calls().attempt(api::clSetEventCallback, event, NAMED(CL_QUEUED), callback, nullptr),
                     {NAMED(CL_INVALID_VALUE)});
      fx.expect_success(fx.calls().attempt(api::clSetEventCallback, event, NAMED(CL_COMPLETE), callback, nullptr));
    }};

}  // namespace
}  // namespace clvet::pipelining
