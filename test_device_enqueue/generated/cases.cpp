#include "test_device_enqueue/generated/tree.hpp"
#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

/// One tree in eight is built without optimisation.
Point<Tree> numbered_tree(size_t number) {
  return {{.build = {number % 8 == 7 ? "-cl-opt-disable" : ""}}, std::tuple(random_tree(number))};
}

void run_tree(Fixture& fx, const Tree& tree) {
  const Queue default_queue = new_default_queue(fx);
  const bool has_two_queues = fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES)).value >= 2;
  const Queue given = has_two_queues ? new_device_queue(fx) : default_queue;
  const uint32_t key = fx.rng().word();
  const Words expected = expected_results(tree, key);
  const Buffer out = fx.poisoned_words(expected.size());
  Parent(fx, Demand::heavy).run({{tree.root.items}}, out, given, key);
  fx.expect_equal(formatted("the results, with {} words for each command", most_items), out, expected);
}

const Test generated{
    enqueue_test("enqueue_generated", "A random tree of launches gives what the host's model gives.",
                 {"enqueue.events", "enqueue.wait-flags", "enqueue.parent-completion", "enqueue.capture",
                  "enqueue.local-arguments", "enqueue.queue-argument"}),
    Numbered<Tree>{numbered_tree, {3, 40, 400}}, write_tree, run_tree};

}  // namespace
}  // namespace clvet::device_enqueue
