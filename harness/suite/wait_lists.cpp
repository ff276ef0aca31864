#include "harness/suite/wait_lists.hpp"

#include "harness/suite/checks.hpp"

namespace clvet {

Event ReadyCommand::enqueue(Fixture& fx, const Events& after) const {
  const Traced<cl_event*> event = fx.calls().variable<cl_event>("event");
  fx.expect_success(attempt({after.size(), fx.calls().array("cl_event", after), event}));
  return fx.calls().adopt(read(event));
}

// Each command has a queue of its own, and a list in which all events but one are complete.
void hold_by_each_position(Fixture& fx, const CommandMaker& make) {
  const std::vector<std::pair<size_t, size_t>> places{{3, 0}, {3, 1}, {3, 2}, {70, 69}};
  // A driver that compiles at the first launch would be too slow to run it too early.
  fx.wait({make(fx.queue()).enqueue(fx)});
  const Event done = fx.marker({fx.queue()});
  fx.wait({done});
  std::vector<Queue> queues{fx.queue()};
  std::vector<ReadyCommand> commands;
  while (commands.size() < 2 * places.size()) commands.push_back(make(queues.emplace_back(fx.new_queue())));

  const Event gate = fx.user_event();
  const Event relay = fx.read({fx.queue(), {gate}}, fx.poisoned_words(1), fx.landing(type_named("uint"), 1));
  std::vector<std::string> labels;
  Events events;
  for (const auto& [length, position] : places) {
    for (const Event& holder : {gate, relay}) {
      Events list(length, done);
      list[position] = holder;
      events.push_back(commands[events.size()].enqueue(fx, list));
      labels.push_back(concat("the status behind ",
                              holder.value == gate.value ? "a user event" : "another queue's command",
                              ", as event ", position + 1, " of ", length, ','));
    }
  }
  force_order(fx, {gate}, queues, [&] {
    for (size_t i = 0; i < events.size(); ++i)
      fx.expect_at_least(labels[i], fx.status_of(events[i]), NAMED(CL_RUNNING));
  });
  fx.wait(events);
}

void pass_bad_wait_lists(Fixture& fx, const CommandMaker& make, std::string_view rule_of_valid_lists) {
  Calls& calls = fx.calls();
  const Event good = fx.marker({fx.queue()});
  const Workbench other = fx.new_context({fx.device_id()}, false);
  const Event foreign = other.marker({other.queue()});
  fx.wait({foreign});
  const auto expect_refusal = [&](const char* label, size_t count, const Events& list, const Traced<cl_int>& code) {
    fx.subcase(label, [&] {
      const Traced<cl_event*> event = calls.variable<cl_event>("event");
      const ReturnCode actual = make(fx.queue()).attempt({count, calls.array("cl_event", list), event});
      // A refused command makes no event, but nothing says what it leaves in the variable.
      if (actual.value == CL_SUCCESS) calls.adopt(read(event));
      fx.expect_code(actual, {code});
    });
  };
  expect_refusal("a count without a list", 1, {}, NAMED(CL_INVALID_EVENT_WAIT_LIST));
  expect_refusal("a list without a count", 0, {good}, NAMED(CL_INVALID_EVENT_WAIT_LIST));
  expect_refusal("NULL in the list", 2, {good, nullptr}, NAMED(CL_INVALID_EVENT_WAIT_LIST));
  expect_refusal("another context's event", 2, {good, foreign}, NAMED(CL_INVALID_CONTEXT));
  fx.checking(rule_of_valid_lists);
  make(fx.queue()).enqueue(fx, {good, good});
}

}  // namespace clvet
