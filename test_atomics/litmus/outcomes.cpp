#include "test_atomics/litmus/outcomes.hpp"

#include <algorithm>

#include "harness/data/format.hpp"

namespace clvet::atomics {
namespace {

using Kind = Access::Kind;

constexpr std::array<const char*, most_registers + most_locations> field_names{"r0", "r1", "r2", "r3",
                                                                               "x",  "y",  "z"};

Outcome performed(const Access& access, Outcome state) {
  const size_t location = most_registers + access.location;
  const uint32_t old = field_of(state, location);
  if (access.reg) state = with_field(state, *access.reg, old);
  if (access.kind == Kind::load) return state;
  return with_field(state, location, access.kind == Kind::add ? old + access.value : access.value);
}

/// `next` is each thread's place. Unless the threads `interleave`, one that has started runs to its end.
void explore(const Threads& threads, const std::vector<size_t>& next, Outcome state, bool interleave,
             std::set<Outcome>& ends) {
  std::vector<size_t> runnable;
  for (size_t i = 0; i < threads.size(); ++i) {
    if (next[i] == threads[i].size()) continue;
    runnable.push_back(i);
    if (interleave || next[i] == 0) continue;
    runnable = {i};
    break;
  }
  if (runnable.empty()) ends.insert(state);
  for (const size_t i : runnable) {
    std::vector<size_t> then = next;
    const Access& access = threads[i][then[i]++];
    const bool is_test = access.kind == Kind::only_if;
    if (is_test && field_of(state, *access.reg) != access.value) then[i] = threads[i].size();
    explore(threads, then, is_test ? state : performed(access, state), interleave, ends);
  }
}

}  // namespace

OutcomeModel::OutcomeModel(const Threads& threads) {
  explore(threads, std::vector<size_t>(threads.size()), initial_outcome, true, consistent_);
  explore(threads, std::vector<size_t>(threads.size()), initial_outcome, false, serial_);
  for (const Thread& thread : threads) {
    for (const Access& access : thread) {
      if (access.reg) registers_ = std::max(registers_, *access.reg + 1);
      locations_ = std::max<size_t>(locations_, access.location + 1);
    }
  }
}

std::string OutcomeModel::describe(Outcome outcome) const {
  std::vector<std::string> parts;
  for (size_t field = 0; field < field_names.size(); ++field) {
    const uint32_t value = field_of(outcome, field);
    const auto agrees = [&](Outcome other) { return field_of(other, field) == value; };
    const bool is_certain = std::all_of(consistent_.begin(), consistent_.end(), agrees);
    if (field < most_registers ? field >= registers_ : is_certain) continue;
    parts.push_back(formatted("{}={}", field_names.at(field),
                              value == not_loaded ? "unread"
                              : value == garbage  ? "garbage"
                                                  : std::to_string(value)));
  }
  return join(parts, " ");
}

bool satisfies(Outcome outcome, const std::string& condition) {
  const std::vector<std::string> terms = split(condition, ' ');
  return std::all_of(terms.begin(), terms.end(), [&](const std::string& term) {
    const std::vector<std::string> sides = split(term, '=');
    const size_t field = std::find(field_names.begin(), field_names.end(), sides.at(0)) - field_names.begin();
    return field_of(outcome, field) == std::stoul(sides.at(1));
  });
}

}  // namespace clvet::atomics
