#pragma once

// Checks of a wait list that suit every kind of command.

#include "harness/suite/fixture.hpp"

namespace clvet {

/// The end of an enqueue call's arguments, which need not be valid.
struct WaitArguments {
  size_t count;
  Traced<cl_event*> list;
  Traced<cl_event*> event;
};

/// A command that lacks only its wait list.
struct ReadyCommand {
  std::function<ReturnCode(const WaitArguments&)> attempt;

  Event enqueue(Fixture& fx, const Events& after = {}) const;
};

/// Makes a small, valid command on memory of its own. It may wait for the queue.
using CommandMaker = std::function<ReadyCommand(const Queue&)>;

/// No command may complete before every event of its list, of either kind and wherever it stands.
void hold_by_each_position(Fixture& fx, const CommandMaker& make);
/// Each malformed list must be refused. Refusing a list that has an event twice breaks `rule_of_valid_lists`.
void pass_bad_wait_lists(Fixture& fx, const CommandMaker& make, std::string_view rule_of_valid_lists);

}  // namespace clvet
