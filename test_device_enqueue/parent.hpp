#pragma once

// What the tests share: device queues, and a parent kernel that tells the host when a launch was refused.

#include <cstring>

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::device_enqueue {

TestInfo enqueue_test(const std::string& name, const std::string& summary, std::vector<std::string_view> rules);

inline Axis<> unoptimised(Tier tier = Tier::standard) {
  return variants({{.suffix = "unoptimised", .tier = tier, .build = {"-cl-opt-disable"}}});
}

/// Moves the cases of an axis to this tier, unless they are in a later one.
inline Axis<> from_tier(Tier tier) { return variants({{.tier = tier}}); }

/// Each choice is a concern of its own. The first `quick` are in the quick tier, and the first `sampled` also run
/// without optimisation. The deep tier runs all that way.
template <class Value>
Axis<Value> concerns(const std::vector<Choice<Value>>& list, size_t quick = 1, size_t sampled = 1) {
  Axis<Value> axis;
  for (size_t i = 0; i < list.size(); ++i) {
    axis = axis +
           separate_concerns(choices<Value>({list[i]})) * (from_tier(i < quick ? Tier::quick : Tier::standard) +
                                                           unoptimised(i < sampled ? Tier::standard : Tier::deep));
  }
  return axis;
}

/// Writes what a parent's source may use. Its first parameter is `global int* status`.
///
/// `$require(call)` returns from the function unless the call succeeds, and tells the host.
/// `$answer_limit(block)` is where the kernel returns if the host only asks for Parent::child_limits().
/// `$linger()` takes a millisecond or so, in which other commands can start too early.
/// `$NOWAIT`, `$AFTERGROUP` and `$AFTERKERNEL` are the default queue and a flag.
KernelSource& write_helpers(KernelSource& out);

using QueueProperties = std::vector<Traced<cl_queue_properties>>;

#define ON_DEVICE_WITH(flags) NAMED(CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | (flags))

/// The list, with its closing 0.
Traced<cl_queue_properties*> property_list(const Workbench& bench, QueueProperties properties);
Queue create_queue(const Workbench& bench, const QueueProperties& properties);
/// A device queue with room for all that a test launches, as far as the device allows.
Queue new_device_queue(const Workbench& bench, const Traced<cl_queue_properties>& flags = ON_DEVICE_WITH(0));
Queue new_default_queue(const Workbench& bench);
/// Skips the case unless a context can have so many device queues.
void require_device_queues(const Workbench& bench, size_t count);

/// One number in host memory, as a reproducer can read it too.
template <class T>
Traced<T> number_at(const HostView& view, size_t index) {
  T value;
  std::memcpy(&value, view.address.value + index * sizeof(T), sizeof(T));
  const std::string_view type = sizeof(T) == 8 ? "cl_ulong" : std::is_signed_v<T> ? "cl_int" : "cl_uint";
  return {value, formatted("(({}*){})[{}]", type, view.address.text, index)};
}

/// A device may refuse any launch for lack of resources.
enum class Demand {
  /// At most 64 commands, and no deeper than grandchildren. A refusal fails the case as CL_OUT_OF_RESOURCES does.
  modest,
  /// A refusal skips the case.
  heavy,
};

/// A kernel that launches others.
class Parent {
 public:
  explicit Parent(Fixture& fx, Demand demand = Demand::modest) : Parent(fx, fx, demand) {}
  /// For a case with a context of its own.
  Parent(Fixture& fx, const Workbench& bench, Demand demand) : Parent(fx, bench, bench.kernel("parent"), demand) {}
  Parent(Fixture& fx, const Workbench& bench, Kernel kernel, Demand demand);

  const Kernel& kernel() const { return kernel_; }

  /// `args` follow the status.
  template <class... Args>
  Event start(const On& on, const Range& range, const Args&... args) const {
    return bench_.launch(on, kernel_, range, status_, args...);
  }
  /// Call it once the parent is complete, before any look at its results.
  void require_no_refusal() const;

  template <class... Args>
  void run(const Range& range, const Args&... args) const {
    bench_.launch(kernel_, range, status_, args...);
    require_no_refusal();
  }

  /// What the child may use, according to the kernel's `$answer_limit`.
  template <class... Args>
  KernelLimits child_limits(const Args&... args) const {
    const Buffer question = bench_.writable(Words{0, 0});
    bench_.launch(kernel_, {{1}}, question, args...);
    return limits_in(question);
  }

 private:
  KernelLimits limits_in(const Buffer& answer) const;

  Fixture& fx_;
  Workbench bench_;
  Kernel kernel_;
  Demand demand_;
  /// The code of a refused call, and a word that is 0 only while the host asks for the child's limit.
  Buffer status_;
};

}  // namespace clvet::device_enqueue
