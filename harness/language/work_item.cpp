#include "harness/language/work_item.hpp"

#include <algorithm>
#include <bit>

namespace clvet::language {
namespace {

using Op = Instruction::Op;

constexpr size_t most_rounds_per_item = 5000;

}  // namespace

void WorkItem::run(size_t end) {
  const Instruction* const instructions = state_->code.instructions.data();
  while (next_ != end && instructions[next_].op < Op::sub_group) step(instructions[next_++]);
  if (stop().op == Op::reject) throw Rejected(stop().text);
}

bool WorkItem::is_with(const WorkItem& other) const {
  return next_ == other.next_ &&
         std::ranges::all_of(stop().loops, [&](size_t loop) { return rounds_[loop] == other.rounds_[loop]; });
}

Exact WorkItem::pop() {
  const Exact top = stack_.back();
  stack_.pop_back();
  return top;
}

std::vector<Exact> WorkItem::pop(size_t count) {
  std::vector<Exact> top(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
  stack_.resize(stack_.size() - count);
  return top;
}

Pointer WorkItem::pop_pointer() { return std::bit_cast<Pointer>(pop()); }
void WorkItem::push(const Pointer& pointer) { push(std::bit_cast<Exact>(pointer)); }

Pointer WorkItem::pop_target(const Instruction& instruction) {
  const Pointer target = pop_pointer();
  if (target.object < instruction.first_writable)
    throw Rejected("a helper's store is unordered with its neighbours");
  return target;
}

Exact WorkItem::checked(Exact value, const Scalar& scalar) const {
  if (state_->code.dialect == Dialect::whole) return value;
  if (value < 0 || (is_floating(scalar) && value > Exact{1} << (24 + fraction_bits)))
    throw Rejected("a value is negative, or too large to be exact");
  return value;
}

Exact WorkItem::query(const std::string& function, Exact dimension) const {
  const auto& [code, range, group, memory, places] = *state_;
  if (function.find("sub_group") != std::string::npos) {
    require(!places.empty(), "the sub-groups are not known");
    const SubGroupPlace& place = places[index_];
    if (function == "get_sub_group_id") return place.sub_group;
    if (function == "get_sub_group_local_id") return place.lane;
    if (function == "get_sub_group_size")
      return std::ranges::count(places, place.sub_group, &SubGroupPlace::sub_group);
    if (function == "get_num_sub_groups") return std::ranges::count(places, 0U, &SubGroupPlace::lane);
  }
  if (function == "get_local_linear_id") return index_;
  // Some routes leave the answer open beyond the third dimension.
  require(code.dialect != Dialect::whole || (dimension >= 0 && dimension < 3), "there are three dimensions");
  const bool is_used = dimension < static_cast<Exact>(range.local.size());
  const auto d = static_cast<size_t>(dimension);
  const size_t offset = is_used && !range.offset.empty() ? range.offset[d] : 0;
  const size_t local_id = is_used ? group.local_id(index_).at(d) : 0;
  if (function == "get_local_id") return local_id;
  if (function == "get_local_size") return is_used ? group.size.at(d) : 1;
  if (function == "get_enqueued_local_size") return is_used ? range.local[d] : 1;
  if (function == "get_group_id") return is_used ? group.id.at(d) : 0;
  if (function == "get_num_groups") return is_used ? ceil_div(range.global[d], range.local[d]) : 1;
  if (function == "get_global_id") return is_used ? offset + group.id.at(d) * range.local[d] + local_id : 0;
  if (function == "get_global_size") return is_used ? range.global[d] : 1;
  if (function == "get_global_offset") return offset;
  throw Rejected("there is no function " + function);
}

void WorkItem::calculate(const Instruction& instruction) {
  const size_t lanes = instruction.lanes;
  const Scalar& scalar = *instruction.scalar;
  const size_t arity = instruction.op == Op::convert ? 1 : instruction.operation->arity;
  Exact* const first = stack_.data() + (stack_.size() - arity * lanes);
  for (Exact* lane = first; lane != first + lanes; ++lane) {
    if (instruction.op == Op::convert) {
      *lane = checked(converted(*lane, *instruction.source, scalar, instruction.text), scalar);
      continue;
    }
    Exact args[3] = {};
    for (size_t i = 0; i < arity; ++i) args[i] = lane[i * lanes];
    const Exact outcome = instruction.operation->apply(args, *instruction.source);
    const bool is_mask = lanes > 1 && instruction.operation->result == Operation::Result::truth;
    *lane = is_mask ? -outcome : checked(fitted(outcome, scalar), scalar);
  }
  stack_.resize(stack_.size() - (arity - 1) * lanes);
  for (size_t i = 1; i < instruction.value; ++i) push(stack_.back());
}

void WorkItem::access(const Instruction& instruction) {
  CheckedMemory& memory = state_->memory;
  if (instruction.op == Op::load) {
    const Pointer source = pop_pointer();
    memory.touch(index_, source, instruction.bytes, false);
    for (const size_t lane : instruction.picks) push(memory.load(index_, source, *instruction.scalar, lane));
    return;
  }
  const std::vector<Exact> values = pop(instruction.picks.size());
  const Pointer target = pop_target(instruction);
  memory.touch(index_, target, instruction.bytes, true);
  if (instruction.op == Op::clear) return memory.clear(index_, target, instruction.bytes);
  if (instruction.op == Op::assign) {
    const auto source = std::bit_cast<Pointer>(values[0]);
    memory.touch(index_, source, instruction.bytes, false);
    return memory.assign(index_, target, source, instruction.bytes);
  }
  for (size_t i = 0; i < values.size(); ++i)
    memory.store(index_, target, *instruction.scalar, values[i], instruction.picks[i]);
}

void WorkItem::update_atomically(const Instruction& instruction) {
  CheckedMemory& memory = state_->memory;
  const Scalar& scalar = *instruction.scalar;
  const bool exchanges = instruction.op == Op::exchange;
  const std::vector<Exact> operands = pop(exchanges ? instruction.value : 1);
  const Pointer target = pop_target(instruction);
  const AtomicUse use = exchanges ? AtomicUse::alone : static_cast<AtomicUse>(instruction.value);
  if (use == AtomicUse::alone) {
    memory.touch(index_, target, scalar.size, true);
  } else {
    const bool subtracts = instruction.operation == operation_named("-");
    memory.touch_atomically(index_, target, subtracts ? operation_named("+") : instruction.operation,
                            use == AtomicUse::across_groups);
  }
  const Exact args[] = {memory.load(index_, target, scalar), operands.back()};
  const Exact exchanged = operands.size() == 1 || operands[0] == args[0] ? args[1] : args[0];
  memory.store(index_, target, scalar,
               exchanges ? exchanged : fitted(instruction.operation->apply(args, scalar), scalar));
  push(args[0]);
}

void WorkItem::step(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::nothing: return;
    case Op::push: return push(instruction.value);
    case Op::address: return push(state_->memory.address_of(instruction.value));
    case Op::offset: {
      const Exact index = pop();
      return push(pop_pointer().moved(index, instruction.value));
    }
    case Op::member: {
      const Pointer start = pop_pointer().moved(1, instruction.value);
      return push({start.object, start.offset, start.offset, start.moved(1, instruction.bytes).offset});
    }
    case Op::named:
      return require(
          state_->code.objects[std::bit_cast<Pointer>(stack_.back()).object].space == Space(instruction.value),
          "a pointer is cast to another space");
    case Op::load:
    case Op::store:
    case Op::assign:
    case Op::clear: return access(instruction);
    case Op::atomic:
    case Op::exchange: return update_atomically(instruction);
    case Op::duplicate: return push(stack_.back());
    case Op::pop: return stack_.resize(stack_.size() - instruction.lanes);
    case Op::forget: return state_->memory.forget(index_, instruction.value);
    case Op::convert:
    case Op::apply: return calculate(instruction);
    case Op::pick: {
      const std::vector<Exact> lanes = pop(instruction.lanes);
      for (const size_t pick : instruction.picks) push(lanes[pick]);
      return;
    }
    case Op::shuffle: {
      const std::vector<Exact> mask = pop(instruction.lanes);
      const std::vector<Exact> lanes = pop(instruction.value);
      for (const Exact pick : mask) push(lanes[static_cast<size_t>(pick) % lanes.size()]);
      return;
    }
    case Op::query: return push(query(instruction.text, pop()));
    case Op::jump: next_ = instruction.value; return;
    case Op::jump_unless: next_ = pop() == 0 ? instruction.value : next_; return;
    case Op::enter_loop: rounds_[instruction.value] = 0; return;
    default:
      ++rounds_[instruction.value];
      if (++total_rounds_ > most_rounds_per_item) throw Rejected("a loop does not end");
  }
}

}  // namespace clvet::language
