#include "harness/language/interpreter.hpp"

#include <algorithm>

namespace clvet::language {
namespace {

using Op = Instruction::Op;

constexpr size_t most_rounds_per_item = 5000;

uint64_t converted(uint64_t value, Number number) {
  const auto at_most = [&](uint64_t largest) {
    if (value > largest) throw Rejected("a value is negative, or too large to be exact");
    return value;
  };
  switch (number) {
    case Number::boolean: return value != 0 ? 1 : 0;
    case Number::uchar: return value & UINT8_MAX;
    case Number::ushort: return value & UINT16_MAX;
    case Number::integer: return at_most(INT32_MAX);
    case Number::uint: return value & UINT32_MAX;
    case Number::size: return at_most(UINT32_MAX);
    case Number::real: return at_most(uint64_t{1} << 24);
    default: return value;
  }
}

uint64_t operated(const std::string& op, uint64_t left, uint64_t right, Number number) {
  if (op == "<<" || op == ">>") {
    if (number == Number::size && right >= 32) throw Rejected("a shift depends on the width of size_t");
    right %= number == Number::ulong ? 64 : 32;
    return op == "<<" ? left << right : left >> right;
  }
  left = converted(left, number);
  right = converted(right, number);
  if ((op == "/" || op == "%") && right == 0) throw Rejected("there is a division by zero");
  const bool or_equal = op.size() == 2 && left == right;
  switch (op[0]) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return left / right;
    case '%': return left % right;
    case '&': return left & right;
    case '|': return left | right;
    case '^': return left ^ right;
    case '<': return left < right || or_equal ? 1 : 0;
    case '>': return left > right || or_equal ? 1 : 0;
    case '=': return left == right ? 1 : 0;
    default: return left != right ? 1 : 0;
  }
}

struct WorkItem {
  size_t index;
  std::vector<size_t> rounds;
  size_t next = 0;
  size_t total_rounds = 0;
  std::vector<uint64_t> stack{};

  uint64_t pop() {
    const uint64_t top = stack.back();
    stack.pop_back();
    return top;
  }
};

class GroupRun {
 public:
  GroupRun(const Code& code, const Range& range, const Group& group, CheckedMemory& memory)
      : code_(code), range_(range), group_(group), memory_(memory) {
    memory_.start_group(group.items());
    for (size_t i = 0; i < group.items(); ++i) items_.push_back({i, std::vector<size_t>(code.loops)});
  }

  void run() {
    for (;;) {
      for (WorkItem& item : items_) {
        while (code_.instructions[item.next].op < Op::barrier) step(item, code_.instructions[item.next++]);
      }
      const Instruction& meeting = common_stop();
      if (meeting.op == Op::end) break;
      if (meeting.op == Op::barrier) memory_.pass_barrier(meeting.value);
      if (meeting.op == Op::copy) start_copy();
      if (meeting.op == Op::wait) finish_copy();
      for (WorkItem& item : items_) ++item.next;
    }
    if (memory_.is_copying()) throw Rejected("a copy is never waited for");
  }

 private:
  const Instruction& common_stop() const {
    for (const WorkItem& item : items_) {
      const Instruction& stop = code_.instructions[item.next];
      if (stop.op == Op::reject) throw Rejected(stop.text);
      const auto differs = [&](size_t loop) { return item.rounds[loop] != items_[0].rounds[loop]; };
      if (item.next != items_[0].next || std::any_of(stop.loops.begin(), stop.loops.end(), differs)) {
        throw Rejected("a barrier or copy is divergent");
      }
    }
    return code_.instructions[items_[0].next];
  }

  void start_copy() {
    const std::vector<uint64_t> args(items_[0].stack.end() - 3, items_[0].stack.end());
    ++copies_;
    for (WorkItem& item : items_) {
      if (!std::equal(args.begin(), args.end(), item.stack.end() - 3))
        throw Rejected("a copy's arguments are divergent");
      item.stack.resize(item.stack.size() - 3);
      item.stack.push_back(copies_);
    }
    memory_.start_copy(args[0], args[1], args[2]);
  }

  void finish_copy() {
    for (WorkItem& item : items_) {
      if (item.pop() != copies_) throw Rejected("an event is waited for twice");
    }
    memory_.finish_copy();
  }

  uint64_t query(const WorkItem& item, const std::string& function, size_t dimension) const {
    const bool is_used = dimension < range_.local.size();
    if (function == "get_local_size") return is_used ? group_.size.at(dimension) : 1;
    const size_t local_id = is_used ? group_.local_id(item.index).at(dimension) : 0;
    if (function == "get_local_id") return local_id;
    if (function == "get_group_id") return is_used ? group_.id.at(dimension) : 0;
    if (function == "get_global_id")
      return is_used ? group_.id.at(dimension) * range_.local[dimension] + local_id : 0;
    throw Rejected("there is no function " + function);
  }

  void step(WorkItem& item, const Instruction& instruction) {
    std::vector<uint64_t>& stack = item.stack;
    const bool takes_two =
        instruction.op == Op::offset || instruction.op == Op::store || instruction.op == Op::binary;
    const uint64_t right = takes_two ? item.pop() : 0;
    switch (instruction.op) {
      case Op::push: return stack.push_back(instruction.value);
      case Op::address: return stack.push_back(CheckedMemory::address_of(instruction.value));
      case Op::offset: return stack.push_back(memory_.offset(item.pop(), right));
      case Op::load: return stack.push_back(memory_.load(item.index, item.pop()));
      case Op::store: return memory_.store(item.index, item.pop(), right);
      case Op::duplicate: return stack.push_back(stack.back());
      case Op::pop: return stack.pop_back();
      case Op::forget: return memory_.forget(item.index, instruction.value);
      case Op::convert: return stack.push_back(converted(item.pop(), instruction.number));
      case Op::binary:
        return stack.push_back(
            converted(operated(instruction.text, item.pop(), right, instruction.number), instruction.number));
      case Op::query: return stack.push_back(query(item, instruction.text, item.pop()));
      case Op::jump: item.next = instruction.value; return;
      case Op::jump_unless: item.next = item.pop() == 0 ? instruction.value : item.next; return;
      case Op::enter_loop: item.rounds[instruction.value] = 0; return;
      default:
        ++item.rounds[instruction.value];
        if (++item.total_rounds > most_rounds_per_item) throw Rejected("a loop does not end");
    }
  }

  const Code& code_;
  const Range& range_;
  const Group& group_;
  CheckedMemory& memory_;
  std::vector<WorkItem> items_;
  uint64_t copies_ = 0;
};

}  // namespace

Buffers interpret(const Node& program, const Range& range, const Buffers& buffers) {
  const Code code = compile(program);
  CheckedMemory memory(code.objects, buffers);
  for (const Group& group : range.groups()) GroupRun(code, range, group, memory).run();
  return memory.global_contents();
}

}  // namespace clvet::language
