#pragma once

// A tree of launches with events among siblings, and the host's model of it.

#include <optional>
#include <string>
#include <vector>

#include "harness/data/host_array.hpp"
#include "harness/suite/kernel_source.hpp"

namespace clvet::device_enqueue {

enum class Flag { no_wait, wait_work_group, wait_kernel };

/// A kernel or a marker. Each work-item of a kernel folds what it is promised to see of other kernels' results into
/// a result of its own, so a command that starts too early gets a wrong one.
struct Command {
  /// Its place among the results, which it keeps while the tree shrinks.
  size_t number = 0;
  bool is_marker = false;
  Flag flag = Flag::no_wait;
  /// The numbers of earlier siblings.
  std::vector<size_t> waits{};
  /// It also waits for a user event, which its parent completes a while after the last launch.
  bool is_held = false;
  /// It lingers before it writes.
  bool is_slow = false;
  /// Its result passes through a local argument.
  bool uses_local_memory = false;
  /// It goes to the queue that the host gave as an argument, and not to get_default_queue().
  bool uses_given_queue = false;
  size_t items = 1;
  size_t offset = 0;
  /// The work-item that launches the children.
  size_t launcher = 0;
  std::vector<Command> children{};
};

inline constexpr size_t most_items = 8;

struct Tree {
  /// The kernel that the host launches. It has no flag, waits, offset or local memory.
  Command root;

  bool is_valid() const { return !root.children.empty(); }
  std::optional<Tree> candidate(size_t index) const;
};

Tree random_tree(size_t number);

/// The results that a work-item reads of an earlier kernel: one of `items` from `first` on, chosen by its own id.
struct Reading {
  size_t first;
  size_t items;
};

/// A kernel and what it may read, by the rules of flags and events alone.
struct Step {
  const Command* kernel;
  /// Null for the root.
  const Command* parent;
  std::vector<Reading> readings;
};

/// The kernels, in an order that the rules allow.
std::vector<Step> steps_of(const Tree& tree);
/// `most_items` words for each number, given the root's key. A child's key is derived from its parent's and
/// captured.
Words expected_results(const Tree& tree, uint32_t key);

/// Defines `$parent(status, out, given_queue, key)`.
void write_tree(KernelSource& out, const Tree& tree);

}  // namespace clvet::device_enqueue
