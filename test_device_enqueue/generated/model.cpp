#include <map>

#include "test_device_enqueue/generated/tree.hpp"

namespace clvet::device_enqueue {
namespace {

/// By the number of the kernel that wrote them.
using Visible = std::map<size_t, Reading>;

void add(Visible& to, const Visible& more) {
  for (const auto& [number, reading] : more) {
    Reading& known = to.try_emplace(number, reading).first->second;
    if (reading.items > known.items) known = reading;
  }
}

/// Returns what is visible to a command that waits for this one. A child with no flag inherits nothing from its
/// parent: only fine-grained SVM would promise that.
Visible visit(const Command& command, const Command* parent, Visible at_start, std::vector<Step>& steps) {
  if (command.is_marker) return at_start;
  Step& step = steps.emplace_back(Step{&command, parent, {}});
  for (const auto& [number, reading] : at_start) step.readings.push_back(reading);

  const size_t first = command.number * most_items;
  Visible at_end = at_start;
  at_end[command.number] = {first, command.items};
  // The driver chooses the groups, so only the launcher is sure to be in the launcher's.
  Visible at_group_end = std::move(at_start);
  at_group_end[command.number] = {first + command.launcher, 1};

  Visible at_completion = at_end;
  std::map<size_t, Visible> after_sibling;
  for (const Command& child : command.children) {
    Visible visible;
    if (!child.is_marker && child.flag != Flag::no_wait)
      visible = child.flag == Flag::wait_kernel ? at_end : at_group_end;
    for (const size_t awaited : child.waits) add(visible, after_sibling.at(awaited));
    add(at_completion, after_sibling[child.number] = visit(child, &command, visible, steps));
  }
  return at_completion;
}

}  // namespace

std::vector<Step> steps_of(const Tree& tree) {
  std::vector<Step> steps;
  visit(tree.root, nullptr, {}, steps);
  return steps;
}

Words expected_results(const Tree& tree, uint32_t key) {
  Words results;
  std::map<const Command*, uint32_t> keys;
  for (const auto& [kernel, parent, readings] : steps_of(tree)) {
    keys[kernel] = parent == nullptr ? key : 5 * keys.at(parent) + kernel->number;
    results.resize(std::max(results.size(), (kernel->number + 1) * most_items), poison_word);
    for (size_t id = 0; id < kernel->items; ++id) {
      uint32_t value = keys[kernel] + id;
      for (const Reading& reading : readings) value = 33 * value + results[reading.first + id % reading.items];
      results[kernel->number * most_items + id] = value;
    }
  }
  return results;
}

}  // namespace clvet::device_enqueue
