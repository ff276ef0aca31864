#include "harness/suite/rules.hpp"

namespace clvet::device_enqueue {
namespace {

const SuiteDeclaration suite{
    {.name = "device_enqueue", .first_words = {"enqueue", "block"}, .feature = "device_enqueue"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view queues = "API: Command-Queues";
constexpr std::string_view enqueuing = "C: Built-in Functions - Enqueuing a Kernel";
constexpr std::string_view events = "C: Built-in Functions - Event Functions";
constexpr std::string_view literals = "C: Block Literal Expressions";
constexpr std::string_view execution = "API: Device-Side Enqueue";

const Rules rules{
    rule_on(answer, {"enqueue.limits", stated, "API: Querying Devices",
                     "Device queues are out of order and can profile, and their limits reach the minimums."}),
    rule_on(answer, {"enqueue.queue-creation", stated, queues,
                     "A device queue reports how it was made, and a device has one default queue in a context."}),
    rule_on(invalid_use, {"enqueue.queue-errors", stated, queues,
                          "Invalid properties make no device queue, and device and host queues do not stand in for "
                          "each other."}),
    {"enqueue.replace-default", derived, queues,
     "After clSetDefaultDeviceCommandQueue, the host and later kernels get the new queue as the default."},
    {"enqueue.queue-argument", stated, events,
     "A kernel can launch on any device queue that it is given, and events order commands across such queues."},
    {"enqueue.result", derived, enqueuing, "Each successful enqueue_kernel runs one child, and a failed one none."},
    rule_on(answer, {"enqueue.failure-code", stated, enqueuing,
                     "In a program built without -g, a failed call returns CLK_ENQUEUE_FAILURE."}),
    rule_on(invalid_use, {"enqueue.call-errors", derived, enqueuing,
                          "enqueue_kernel and enqueue_marker fail for an invalid queue, wait list, range or size "
                          "of local memory."}),
    {"enqueue.ndrange", stated, "C: Built-in Functions - Helper Functions",
     "A child runs over the range that ndrange_1D, _2D or _3D describes, as a kernel from the host would."},
    {"enqueue.parent-completion", stated, "C: Determining When a Parent Kernel has Finished Execution",
     "A kernel is complete only when all its descendants are, and what follows it sees their writes."},
    rule_on(answer, {"enqueue.child-failure", derived, execution,
                     "If a descendant is terminated, as by a failed user event, the parent's status is negative."}),
    {"enqueue.wait-flags", stated, "C: Determining when a Child Kernel Begins Execution",
     "A child that waits for its parent kernel or work-group starts after that has ended, and sees its writes."},
    {"enqueue.capture", derived, literals,
     "Each child has its own copies of what its block captured, which outlive the work-item that launched it."},
    {"enqueue.local-arguments", derived, "C: Arguments That are a Pointer Type to Local Address Space",
     "Each work-group of a child has separate local memory of the given size for each parameter of the block."},
    {"enqueue.events", stated, events,
     "A child or marker waits for every event in its list, and a child sees what those commands wrote."},
    {"enqueue.captured-event", advisory, execution,
     "A child can use an event that its block captured from the parent."},
    {"enqueue.event-lifetime", derived, events,
     "A device event is valid while it is retained or waited for, and then stops counting against the limit."},
    rule_on(answer, {"enqueue.profiling", derived, events,
                     "A child's captured times are nanoseconds to its end and to the end of its descendants, and "
                     "lie within its parent's."}),
    rule_on(answer, {"enqueue.block-queries", stated, "C: Built-in Functions - Kernel Query Functions",
                     "A block runs in groups of the size that its query gives, with the sub-groups that the "
                     "queries give."}),
    {"enqueue.shared-atomics", stated, "API: Host-Side and Device-Side Commands",
     "A parent and its children can share device-scope atomics in an ordinary buffer while they run."},
    {"enqueue.linked-units", derived, "API: Separate Compilation and Linking of Programs",
     "Functions that launch blocks can be compiled apart and linked like any others."},

    {"block.call", stated, "C: Blocks", "A block takes arguments and returns a value as a function does."},
    {"block.capture-time", stated, literals,
     "A block copies automatic variables when its literal is evaluated, and uses lasting variables in place."},
    rule_on(invalid_use,
            {"block.reject", stated, "C: Blocks, Restrictions",
             "Which block a variable names is known at build time, and a block's captures are constant."}),
};

}  // namespace
}  // namespace clvet::device_enqueue
