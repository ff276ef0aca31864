#include "harness/language/interpreter.hpp"

#include <algorithm>
#include <bit>

#include "harness/language/work_item.hpp"

namespace clvet::language {
namespace {

using Op = Instruction::Op;
/// A work-group in the order of linear ids, or a sub-group in the order of its lanes.
using Team = std::vector<WorkItem*>;

bool is_together(const Team& team) {
  return std::ranges::all_of(team, [&](const WorkItem* item) { return item->is_with(*team[0]); });
}

/// A driver may add in any order, so every partial sum must fit.
void require_exact_sums(const std::vector<Exact>& values, const Scalar& scalar) {
  Exact total = 0;
  for (const Exact value : values) {
    require(!is_floating(scalar) || value % (1 << fraction_bits) == 0, "a collective sum is inexact");
    total += value < 0 ? -value : value;
  }
  require(!is_floating(scalar) || total >> fraction_bits <= Exact{2} << scalar.mantissa_bits,
          "a collective sum is inexact");
  fitted(total, scalar);
}

Exact identity_of(const Instruction& meeting) {
  if (meeting.text.ends_with("add")) return 0;
  require(!is_floating(*meeting.scalar), "an infinity is inexact");
  const Exact largest = meeting.scalar->all_bits() >> (is_signed(*meeting.scalar) ? 1 : 0);
  return meeting.text.ends_with("min") ? largest : is_signed(*meeting.scalar) ? -largest - 1 : 0;
}

/// A reduction or a scan.
std::vector<Exact> folded(const Instruction& meeting, std::vector<Exact> values) {
  const Scalar& scalar = *meeting.scalar;
  if (meeting.text.ends_with("add")) require_exact_sums(values, scalar);
  for (size_t i = 1; i < values.size(); ++i)
    values[i] = fitted(meeting.operation->apply(&values[i - 1], scalar), scalar);
  if (meeting.text.starts_with("reduce")) return std::vector(values.size(), values.back());
  if (meeting.text.starts_with("scan_exclusive")) values.insert(values.begin(), identity_of(meeting));
  return values;
}

/// The member of a team of this size that a broadcast or a shuffle names.
size_t member_at(const std::vector<Exact>& position, const Extent& size) {
  require(position.size() == size.size(), "a broadcast has an index for each dimension");
  size_t member = 0;
  for (size_t d = size.size(); d-- > 0;) {
    require(position[d] >= 0 && position[d] < static_cast<Exact>(size[d]), "a broadcast's index is out of bounds");
    member = member * size[d] + static_cast<size_t>(position[d]);
  }
  return member;
}

void call_collective(const Team& team, const Extent& size) {
  const Instruction& meeting = team[0]->stop();
  if (meeting.value == 0) return;
  std::vector<Exact> values;
  std::vector<std::vector<Exact>> positions;
  for (WorkItem* item : team) {
    positions.push_back(item->pop(meeting.value - 1));
    values.push_back(item->pop());
  }
  if (meeting.operation != nullptr) values = folded(meeting, values);
  const auto zeros = static_cast<size_t>(std::ranges::count(values, 0));
  for (size_t i = 0; i < team.size(); ++i) {
    require(meeting.text != "broadcast" || positions[i] == positions[0], "a broadcast's index is divergent");
    if (meeting.text == "any" || meeting.text == "all") {
      team[i]->push(meeting.text == "any" ? zeros < team.size() : zeros == 0);
    } else {
      team[i]->push(values[positions[i].empty() ? i : member_at(positions[i], size)]);
    }
  }
}

class GroupRun {
 public:
  explicit GroupRun(const GroupState& state) : state_(state) {
    state.memory.start_group(state.group.items());
    for (size_t i = 0; i < state.group.items(); ++i) items_.emplace_back(state, i, state.code.start);
    for (WorkItem& item : items_) work_group_.push_back(&item);
    for (size_t i = 0; i < state.places.size(); ++i) {
      Team& team = sub_groups_[state.places[i].sub_group];
      team.resize(std::max<size_t>(team.size(), state.places[i].lane + 1));
      team[state.places[i].lane] = &items_[i];
    }
  }

  void run() {
    for (;;) {
      for (WorkItem& item : items_) item.run();
      if (meet_in_sub_groups()) continue;
      const Instruction& meeting = items_[0].stop();
      require(is_together(work_group_), "a barrier, copy or collective is divergent");
      require(meeting.op != Op::sub_group, "the sub-groups are not known");
      if (meeting.op == Op::end) break;
      require(meeting.first_writable == 0, "a helper's barrier is unordered with its neighbours");
      if (meeting.op == Op::barrier) state_.memory.pass_barrier(meeting.value);
      if (meeting.op == Op::copy) start_copy(meeting.bytes);
      if (meeting.op == Op::wait) finish_copy();
      if (meeting.op == Op::work_group)
        call_collective(work_group_,
                        Extent(state_.group.size.data(), state_.group.size.data() + state_.range.local.size()));
      for (WorkItem& item : items_) item.go_on();
    }
    require(!state_.memory.is_copying(), "a copy is never waited for");
  }

 private:
  bool meet_in_sub_groups() {
    bool any_met = false;
    for (const auto& [id, team] : sub_groups_) {
      if (team[0]->stop().op != Op::sub_group || !is_together(team)) continue;
      call_collective(team, {team.size()});
      for (WorkItem* item : team) item->go_on();
      any_met = true;
    }
    return any_met;
  }

  void start_copy(size_t element_bytes) {
    std::vector<Exact> args;
    ++copies_;
    for (WorkItem& item : items_) {
      const std::vector<Exact> own = item.pop(3);
      require(args.empty() || own == args, "a copy's arguments are divergent");
      args = own;
      item.push(copies_);
    }
    state_.memory.start_copy(std::bit_cast<Pointer>(args[0]), std::bit_cast<Pointer>(args[1]),
                             static_cast<size_t>(args[2]) * element_bytes);
  }

  void finish_copy() {
    for (WorkItem& item : items_) require(item.pop() == copies_, "an event is waited for twice");
    state_.memory.finish_copy();
  }

  const GroupState& state_;
  std::vector<WorkItem> items_;
  Team work_group_;
  std::map<uint32_t, Team> sub_groups_;
  Exact copies_ = 0;
};

}  // namespace

Buffers interpret(const Node& program, const Range& range, const Buffers& buffers, Dialect dialect,
                  const SubGroupPlaces& places) {
  const Code code = compile(program, dialect);
  const std::vector<Group> groups = range.groups();
  CheckedMemory memory(code.objects, buffers, volume(range.local), volume(range.local) * groups.size());
  const GroupState before_launch{code, range, groups.at(0), memory};
  WorkItem(before_launch, 0, 0).run(code.start);
  for (const Group& group : groups) {
    GroupState state{code, range, group, memory};
    if (!places.empty()) state.places = places.at(group.index);
    GroupRun(state).run();
  }
  return memory.global_contents();
}

}  // namespace clvet::language
