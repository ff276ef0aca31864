#pragma once

#include "test_pipes/teams.hpp"

namespace clvet::pipes {

/// `$push` and `$pop`, in which one team moves packets in order, as `type`. They bind `$T`.
void write_push(KernelSource& out, Team team, Type type);
void write_pop(KernelSource& out, Team team, Type type);
void write_push_and_pop(KernelSource& out, Team team, Type type);
/// `$query_read` and `$query_write`, for ModelledPipe::expect_counts().
void write_queries(KernelSource& out);

/// Writes packets in order through `$push`, and expects all to be taken.
void fill(Fixture& fx, const Memory& pipe, const HostArray& packets);
/// Reads packets in order through `$pop`, and expects all to be there.
Buffer drain(Fixture& fx, const Memory& pipe, Type type, size_t count);

/// A pipe beside the host's model of it. Each step checks every result and packet against the model.
class ModelledPipe {
 public:
  ModelledPipe(Fixture& fx, Team team, Type type, size_t capacity)
      : fx_(fx), team_(team), capacity_(capacity), pipe_(fx.new_pipe(type.size(), capacity)), stored_(type, 0) {}

  size_t stored() const { return stored_.size(); }
  size_t room() const { return capacity_ - stored(); }

  /// Plain calls succeed one by one while they can. A reservation succeeds whole or not at all.
  void push(size_t count);
  void pop(size_t count);
  void expect_counts();

 private:
  size_t granted(size_t wanted, size_t available) const;

  Fixture& fx_;
  Team team_;
  size_t capacity_;
  Memory pipe_;
  HostArray stored_;
};

}  // namespace clvet::pipes
