#pragma once

#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {

/// The end of an enqueue call's arguments, which need not be valid.
struct WaitArguments {
  size_t count;
  Traced<cl_event*> list;
  Traced<cl_event*> event;
};

/// A small, valid command of one type, on buffers of its own. It needs write_stages().
struct CommandType {
  Traced<cl_command_type> type;
  ReturnCode (*attempt)(Fixture&, const Queue&, const WaitArguments&);

  Event enqueue(Fixture& fx, const On& on) const;
};

Axis<CommandType> command_types();

}  // namespace clvet::pipelining
