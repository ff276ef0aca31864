#pragma once

#include <span>

#include "harness/language/interpreter.hpp"

namespace clvet::language {

/// What the work-items of one group have in common.
struct GroupState {
  const Code& code;
  const Range& range;
  const Group& group;
  CheckedMemory& memory;
  std::span<const SubGroupPlace> places{};
};

/// One work-item, which runs until it must wait for others.
class WorkItem {
 public:
  WorkItem(const GroupState& state, size_t index, size_t start)
      : state_(&state), index_(index), next_(start), rounds_(state.code.loops) {}

  /// Runs until instruction `end` at most.
  void run(size_t end = SIZE_MAX);
  const Instruction& stop() const { return state_->code.instructions[next_]; }
  /// Whether both stand at one instruction, in the same round of each loop around it.
  bool is_with(const WorkItem& other) const;
  void go_on() { ++next_; }

  void push(Exact value) { stack_.push_back(value); }
  Exact pop();
  std::vector<Exact> pop(size_t count);

 private:
  void step(const Instruction& instruction);
  void calculate(const Instruction& instruction);
  void access(const Instruction& instruction);
  void update_atomically(const Instruction& instruction);
  Exact query(const std::string& function, Exact dimension) const;
  Exact checked(Exact value, const Scalar& scalar) const;
  Pointer pop_pointer();
  Pointer pop_target(const Instruction& instruction);
  void push(const Pointer& pointer);

  const GroupState* state_;
  size_t index_;
  size_t next_;
  std::vector<size_t> rounds_;
  size_t total_rounds_ = 0;
  std::vector<Exact> stack_;
};

}  // namespace clvet::language
