// Making trees, and making them smaller.

#include "test_device_enqueue/generated/tree.hpp"

#include <algorithm>
#include <functional>

namespace clvet::device_enqueue {
namespace {

constexpr size_t deepest_level = 3;

class Generator {
 public:
  explicit Generator(size_t number) : random_(number, "tree of launches"), most_commands_(random_.between(6, 16)) {}

  Command kernel(size_t level) {
    Command made{.number = commands_++, .is_slow = random_.percent(40), .items = random_.between(1, most_items)};
    made.launcher = random_.below(made.items);
    const size_t wanted = level == 0              ? random_.between(3, 5)
                          : level < deepest_level ? random_.pick({0, 0, 1, 2, 3})
                                                  : 0;
    // Each ancestor keeps room for further children of its own.
    while (made.children.size() < wanted && (level == 0 || commands_ + level < most_commands_))
      made.children.push_back(child(made.children, level + 1));
    return made;
  }

 private:
  Command child(std::vector<Command>& siblings, size_t level) {
    const bool is_marker = !siblings.empty() && random_.percent(20);
    Command made = is_marker ? Command{.number = commands_++, .is_marker = true} : kernel(level);
    for (Command& sibling : siblings) {
      if (!random_.percent(sibling.is_marker ? 85 : 45)) continue;
      made.waits.push_back(sibling.number);
      // An event is always pending at the call that waits for it, so a verdict does not depend on that race.
      sibling.is_held |= sibling.flag == Flag::no_wait && sibling.waits.empty();
    }
    made.is_held = random_.percent(made.waits.empty() ? 50 : 10) || (is_marker && made.waits.empty());
    made.uses_given_queue = random_.percent(30);
    if (is_marker) return made;
    made.flag = random_.pick({Flag::no_wait, Flag::no_wait, Flag::wait_work_group, Flag::wait_kernel});
    made.uses_local_memory = random_.percent(25);
    made.offset = random_.pick({0, 0, 3, 65537});
    return made;
  }

  Random random_;
  size_t most_commands_;
  size_t commands_ = 0;
};

/// Whatever waited for the child now waits for what it waited for.
void remove_child(Command& parent, size_t index) {
  const Command removed = parent.children[index];
  parent.children.erase(parent.children.begin() + static_cast<std::ptrdiff_t>(index));
  for (Command& sibling : parent.children) {
    if (std::erase(sibling.waits, removed.number) == 0) continue;
    sibling.is_held |= removed.is_held || (sibling.is_marker && sibling.waits.empty() && removed.waits.empty());
    for (const size_t awaited : removed.waits) {
      if (std::count(sibling.waits.begin(), sibling.waits.end(), awaited) == 0) sibling.waits.push_back(awaited);
    }
  }
}

void collect(Command& command, std::vector<Command*>& all) {
  all.push_back(&command);
  for (Command& child : command.children) collect(child, all);
}

using Edit = std::function<void()>;

void add_simplifications(Command& command, std::vector<Edit>& edits) {
  // A marker must wait for something.
  const bool can_wait_less = !command.is_marker || command.waits.size() + (command.is_held ? 1 : 0) > 1;
  for (const size_t awaited : command.waits) {
    if (can_wait_less) edits.emplace_back([&command, awaited] { std::erase(command.waits, awaited); });
  }
  if (command.is_held && can_wait_less) edits.emplace_back([&] { command.is_held = false; });
  if (command.flag != Flag::no_wait) edits.emplace_back([&] { command.flag = Flag::no_wait; });
  if (command.offset != 0) edits.emplace_back([&] { command.offset = 0; });
  if (command.items != 1) {
    edits.emplace_back([&] {
      command.items = 1;
      command.launcher = 0;
    });
  }
  for (bool* const option : {&command.uses_local_memory, &command.uses_given_queue, &command.is_slow}) {
    if (*option) edits.emplace_back([option] { *option = false; });
  }
}

}  // namespace

Tree random_tree(size_t number) { return {Generator(number).kernel(0)}; }

std::optional<Tree> Tree::candidate(size_t index) const {
  Tree smaller = *this;
  std::vector<Command*> all;
  collect(smaller.root, all);
  // The edits that remove most come first.
  std::vector<Edit> edits;
  for (const Command& child : root.children) {
    if (child.children.empty()) continue;
    edits.emplace_back([&] {
      smaller.root = {.number = child.number,
                      .is_slow = child.is_slow,
                      .items = child.items,
                      .launcher = child.launcher,
                      .children = child.children};
    });
  }
  for (Command* const command : all) {
    for (size_t i = command->children.size(); i-- > 0;)
      edits.emplace_back([command, i] { remove_child(*command, i); });
  }
  for (Command* const command : all) add_simplifications(*command, edits);
  if (index >= edits.size()) return {};
  edits[index]();
  return smaller;
}

}  // namespace clvet::device_enqueue
