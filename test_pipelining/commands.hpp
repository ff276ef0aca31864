#pragma once

#include "harness/suite/wait_lists.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {

/// A small, valid command of one type, on buffers of its own. It needs write_stages().
struct CommandType {
  Traced<cl_command_type> type;
  /// Null for an unmap, which has a map to do first.
  ReturnCode (*attempt)(Fixture&, const Queue&, const WaitArguments&);

  /// This may wait for the queue, so it comes before anything is held back.
  ReadyCommand ready_on(Fixture& fx, const Queue& queue) const;
  CommandMaker maker(Fixture& fx) const {
    return [this, &fx](const Queue& queue) { return ready_on(fx, queue); };
  }
  /// A marker, a barrier or the migration of a buffer that is in place may give the device nothing to execute.
  bool may_be_idle() const;
};

Axis<CommandType> command_types();

}  // namespace clvet::pipelining
