// Events and user events: what they report, and how they refuse misuse.

#include "harness/suite/checks.hpp"
#include "harness/suite/loader.hpp"
#include "test_pipelining/commands.hpp"

namespace clvet::pipelining {
namespace {

Workbench other_context(Fixture& fx) { return fx.new_context({fx.device_id()}, false); }

const Test info{
    {.name = "event_info",
     .summary = "Each command's event knows its queue, context and type.",
     .rules = {"event.info"}},
    command_types(),
    write_stages,
    [](Fixture& fx, const CommandType& command) {
      const Event event = command.ready_on(fx, fx.queue()).enqueue(fx);
      fx.expect_info<cl_command_type>(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_TYPE), command.type);
      fx.expect_info<cl_command_queue>(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_QUEUE), fx.queue());
      fx.expect_info<cl_context>(api::clGetEventInfo, event, NAMED(CL_EVENT_CONTEXT), fx.context());
    }};

void watch_status(Fixture& fx, const CommandType& command) {
  const ReadyCommand ready = command.ready_on(fx, fx.queue());
  const Event gate = fx.user_event();
  const Event event = ready.enqueue(fx, {gate});
  Traced<cl_int> last = fx.status_of(event);
  const Traced<cl_int> first = last;
  const auto expect_next = [&](const Traced<cl_int>& status, const Traced<cl_int>& least) {
    fx.checking("event.status-order");
    fx.expect_at_least("the status", status, least);
    fx.expect_at_most("the status, which must not go back,", status, std::exchange(last, status));
  };
  force_order(fx, {gate}, {fx.queue()}, [&] {
    const Traced<cl_int> status = fx.status_of(event);
    fx.checking("event.user-gates");
    fx.expect_at_least("the status behind a user event", status, NAMED(CL_RUNNING));
    expect_next(status, NAMED(CL_SUBMITTED));
  });
  fx.expect_at_least("the first status", first, NAMED(CL_SUBMITTED));
  fx.expect_at_most("the first status", first, NAMED(CL_QUEUED));
  for (int i = 0; i < 5; ++i) expect_next(fx.status_of(event), NAMED(CL_COMPLETE));
  fx.checking("event.wait");
  fx.wait({event});
  fx.expect_value("the status after the wait", fx.status_of(event), NAMED(CL_COMPLETE));
}

const Test statuses{{.name = "event_status",
                     .summary = "A held command is not running, and its status only moves towards completion.",
                     .rules = {"event.status-order", "event.user-gates", "event.wait"}},
                    command_types(),
                    write_stages,
                    watch_status};

Axis<CommandType> all_in_the_quick_tier(Axis<CommandType> commands) {
  for (Point<CommandType>& command : commands) command.traits.tier = Tier::quick;
  return commands;
}

const Test holding{
    {.name = "queue_holds",
     .summary = "No command completes before every event of its list, of either kind and wherever it stands.",
     .rules = {"queue.wait-list", "event.user-gates", "queue.cross-queue-event"}},
    all_in_the_quick_tier(command_types()),
    write_stages,
    [](Fixture& fx, const CommandType& command) { hold_by_each_position(fx, command.maker(fx)); }};

const Test bad_lists{
    {.name = "queue_bad_wait_list",
     .summary = "Each command refuses a malformed wait list.",
     .rules = {"queue.wait-list-errors", "queue.wait-list"}},
    command_types(),
    write_stages,
    [](Fixture& fx, const CommandType& command) { pass_bad_wait_lists(fx, command.maker(fx), "queue.wait-list"); }};

void expect_wait(Fixture& fx, size_t count, const Events& list, const Traced<cl_int>& code) {
  fx.expect_code(fx.calls().attempt(api::clWaitForEvents, count, fx.calls().array("cl_event", list)), {code});
}

const Test bad_waits{
    {.name = "event_wait_errors",
     .summary = "clWaitForEvents refuses a malformed list.",
     .rules = {"event.wait-errors"}},
    checks(
        {{"no_count",
          [](Fixture& fx) {
            require_no_loader(fx);
            expect_wait(fx, 0, {fx.marker({fx.queue()})}, NAMED(CL_INVALID_VALUE));
          }},
         {"no_list",
          [](Fixture& fx) {
            require_no_loader(fx);
            expect_wait(fx, 1, {}, NAMED(CL_INVALID_VALUE));
          }},
         {"null_event",
          [](Fixture& fx) {
            expect_wait(fx, 2, {fx.marker({fx.queue()}), nullptr}, NAMED(CL_INVALID_EVENT));
          }},
         {"two_contexts",
          [](Fixture& fx) {
            const Workbench other = other_context(fx);
            expect_wait(fx, 2, {fx.marker({fx.queue()}), other.marker({other.queue()})}, NAMED(CL_INVALID_CONTEXT));
          }}}),
    no_kernel,
    run_check};

const Test user_event{
    {.name = "event_user_initial",
     .summary = "A new user event is submitted and has no queue.",
     .rules = {"event.user-initial"}},
    once(),
    no_kernel,
    [](Fixture& fx) {
      const Event event = fx.user_event();
      fx.expect_value("the status", fx.status_of(event), NAMED(CL_SUBMITTED));
      fx.expect_info<cl_command_type>(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_TYPE),
                                      NAMED(CL_COMMAND_USER));
      fx.expect_info<cl_command_queue>(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_QUEUE), nullptr);
      fx.expect_info<cl_context>(api::clGetEventInfo, event, NAMED(CL_EVENT_CONTEXT), fx.context());
    }};

void expect_set(Fixture& fx, const Event& event, const Traced<cl_int>& status, const Traced<cl_int>& code) {
  fx.expect_code(fx.calls().attempt(api::clSetUserEventStatus, event, status), {code});
}

const Test bad_sets{
    {.name = "event_user_set_errors",
     .summary = "clSetUserEventStatus refuses misuse.",
     .rules = {"event.user-set-errors"}},
    checks({{"positive",
             [](Fixture& fx) { expect_set(fx, fx.user_event(), NAMED(CL_RUNNING), NAMED(CL_INVALID_VALUE)); }},
            {"twice",
             [](Fixture& fx) {
               const Event event = fx.user_event();
               fx.complete(event);
               expect_set(fx, event, NAMED(CL_COMPLETE), NAMED(CL_INVALID_OPERATION));
             }},
            {"command",
             [](Fixture& fx) {
               const Event gate = fx.user_event();
               expect_set(fx,
                          fx.read({fx.queue(), {gate}}, fx.poisoned_words(1), fx.landing(type_named("uint"), 1)),
                          NAMED(CL_COMPLETE), NAMED(CL_INVALID_EVENT));
             }}}),
    no_kernel,
    run_check};

/// Always set after the command is enqueued: what happens behind an event that has already failed is left open.
constexpr cl_int failure = -7;

/// A read behind a user event that then fails, in a context that is thrown away.
struct Terminated {
  Workbench bench;
  HostView view;
  Event gate;
  Event read;
};

Terminated terminated_read(Fixture& fx) {
  const Workbench bench = other_context(fx);
  const HostView view = fx.landing(type_named("uint"), 64);
  const Event gate = bench.user_event();
  const Event event = bench.read({bench.queue(), {gate}}, bench.writable(fx.rng().words(64)), view);
  fx.calls().give_up_on(bench.queue());
  fx.calls().set_soon(gate, failure);
  bench.flush(bench.queue());
  return {bench, view, gate, event};
}

const auto failed_wait = NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);

void expect_termination(Fixture& fx) {
  const Terminated ended = terminated_read(fx);
  fx.calls().attempt(api::clWaitForEvents, 1, fx.calls().array<cl_event>("cl_event", {ended.read}));
  fx.expect_equal("the memory it would have written", ended.view, Words(64, poison_word));
  fx.checking("event.terminated-status");
  fx.expect_at_most("the status of the waiting command", fx.status_of(ended.read), -1);
}

template <bool maps>
void block_behind_failure(Fixture& fx) {
  const Workbench bench = other_context(fx);
  const Memory buffer = bench.poisoned_words(4).memory;
  const Event gate = bench.user_event();
  fx.calls().give_up_on(bench.queue());
  fx.calls().set_soon(gate, failure);
  fx.expect_code(maps ? bench.attempt_map(buffer, NAMED(CL_MAP_READ), 0, 4, {gate})
                      : fx.calls().attempt(api::clEnqueueReadBuffer, bench.queue(), buffer, NAMED(CL_TRUE), 0, 4,
                                           fx.calls().host_memory(4), 1,
                                           fx.calls().array<cl_event>("cl_event", {gate}), nullptr),
                 {failed_wait});
}

const Test failing{{.name = "event_failed",
                    .summary = "A user event that fails terminates its waiters, and waiting for it says so.",
                    .rules = {"event.user-negative", "event.terminated-status", "event.wait-on-failed"},
                    .tier = Tier::standard,
                    .build = {.alone = true, .isolated = true}},
                   checks({{"terminates_command", expect_termination},
                           {"wait",
                            [](Fixture& fx) {
                              fx.checking("event.wait-on-failed");
                              const Event event = other_context(fx).user_event();
                              fx.calls().set_user_event(event, failure);
                              expect_wait(fx, 1, {event}, failed_wait);
                            }}}),
                   no_kernel,
                   run_check};

/// A driver that counts a command's prerequisites may end it twice.
void fail_both_events(Fixture& fx) {
  const Workbench bench = other_context(fx);
  const HostView view = fx.landing(type_named("uint"), 64);
  const Events gates{bench.user_event(), bench.user_event()};
  const Event event = bench.read({bench.queue(), gates}, bench.writable(fx.rng().words(64)), view);
  fx.calls().give_up_on(bench.queue());
  for (const Event& gate : gates) fx.calls().set_user_event(gate, failure);
  fx.calls().attempt(api::clWaitForEvents, 1, fx.calls().array<cl_event>("cl_event", {event}));
  fx.expect_at_most("the status of the waiting command", fx.status_of(event), -1);
}

const Test failing_twice{{.name = "event_both_waits_failed",
                          .summary = "A command ends with a negative status when both its user events fail.",
                          .rules = {"event.terminated-status"},
                          .tier = Tier::standard,
                          .build = {.alone = true, .isolated = true}},
                         once(),
                         no_kernel,
                         fail_both_events};

const Test failing_blocker{{.name = "event_failed_blocking",
                            .summary = "A blocking command behind a user event that fails says so.",
                            .rules = {"event.blocking-on-failed"},
                            .tier = Tier::standard,
                            .build = {.alone = true, .isolated = true}},
                           checks({{"read", block_behind_failure<false>}, {"map", block_behind_failure<true>}}),
                           no_kernel,
                           run_check};

}  // namespace
}  // namespace clvet::pipelining
