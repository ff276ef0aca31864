#include "harness/suite/rules.hpp"

namespace clvet::pipelining {
namespace {

const SuiteDeclaration suite{{.name = "pipelining",
                              .first_words = {"buffer", "device", "event", "map", "migrate", "pipeline", "profile",
                                              "queue", "subbuffer", "thread"},
                              .feature = "queues"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view model = "API: Execution Model";
constexpr std::string_view flush = "API: Flush and Finish";
constexpr std::string_view events = "API: Creating, Waiting for, and Releasing Event Objects";
constexpr std::string_view markers = "API: Markers, Barriers and Waiting for Events";
constexpr std::string_view transfers = "API: Reading, Writing and Copying Buffer Objects";
constexpr std::string_view profiling = "API: Profiling Operations on Memory Objects and Kernels";
constexpr std::string_view buffers = "API: Creating Buffer Objects";
constexpr std::string_view mapping = "API: Mapping Buffer Objects";
constexpr std::string_view memory = "API: Memory Objects";
constexpr std::string_view migrating = "API: Migrating Memory Objects";
constexpr std::string_view partitioning = "API: Partitioning a Device";
constexpr std::string_view threads = "API: Multiple Host Threads";
constexpr std::string_view releasing = "API: Retaining and Releasing Memory Objects";

const Rules rules{
    {"queue.in-order", stated, model, "In an in-order queue each command sees all that earlier ones did."},
    rule_on(answer, {"queue.properties-granted", stated, "API: Querying Devices; Command-Queues",
                     "A queue can be made with profiling or any other supported property, and reports it."}),
    rule_on(invalid_use,
            {"queue.properties", stated, "API: Querying Devices; Command-Queues",
             "An unsupported property gives CL_INVALID_QUEUE_PROPERTIES, and an unknown one CL_INVALID_VALUE."}),
    {"queue.wait-list", stated, model,
     "A command starts after every event in its wait list has completed, and sees their effects."},
    rule_on(invalid_use, {"queue.wait-list-errors", stated, "API: Event Objects",
                          "A malformed wait list gives CL_INVALID_EVENT_WAIT_LIST, and another context's event "
                          "CL_INVALID_CONTEXT."}),
    {"queue.cross-queue-event", stated, "API: Flush and Finish; Host-Side and Device-Side Commands",
     "An event of a flushed queue orders a command of another queue, which sees its effects."},
    rule_on(progress, {"queue.cross-queue-progress", stated, model,
                       "Work that passes back and forth between flushed queues completes."}),
    rule_on(progress, {"queue.flush", stated, flush, "Flushed commands run with no further help from the host."}),
    rule_on(progress, {"queue.implicit-flush", stated, flush,
                       "Blocking commands, clWaitForEvents and releasing a queue all flush it."}),
    {"queue.finish", stated, flush,
     "clFinish returns only when the queue's commands are complete and the host can see their effects."},
    {"queue.transfer-completion", stated, transfers,
     "A transfer is done with its host memory when it returns if blocking, and otherwise when its event "
     "completes."},
    {"queue.args-captured", derived, "API: Setting Kernel Arguments",
     "A launch keeps the arguments that were set when it was enqueued."},
    {"queue.args-by-value", stated, "API: Setting Kernel Arguments",
     "A kernel gets a whole copy of each value as it was when it was set, and each work-item has its own."},
    {"queue.any-memory", derived, "API: Buffer Objects; Image Objects; Shared Virtual Memory; Execution Model",
     "A command uses just the words that it names, in its turn, whatever holds the memory and whatever the queue."},
    {"queue.deprecated-calls", stated, markers,
     "clEnqueueMarker, clEnqueueBarrier and clEnqueueWaitForEvents still order commands, although deprecated."},
    {"queue.release-in-flight", stated, releasing,
     "Objects that are released while commands need them last until those commands end."},
    {"queue.empty-range", stated, "API: Executing Kernels",
     "From 2.1 an empty range runs nothing but honours its wait list."},
    rule_on(invalid_use, {"queue.empty-range-error", stated, "API: Executing Kernels",
                          "Before 2.1 an empty range gives CL_INVALID_GLOBAL_WORK_SIZE."}),
    {"queue.marker", stated, markers,
     "A marker completes after its wait list or, with none, after all earlier commands of its queue."},
    {"queue.barrier", stated, markers,
     "A queue barrier waits as a marker does, and holds back every later command of its queue."},
    rule_on(
        answer,
        {"event.status-order", stated, "API: Event Objects",
         "An event's status only moves towards CL_COMPLETE, and stays short of CL_RUNNING while a prerequisite is "
         "open."}),
    rule_on(answer,
            {"event.info", stated, events, "An event knows its queue, its context and the type of its command."}),
    {"event.wait", stated, events,
     "clWaitForEvents returns when every event is complete, with their effects visible to the host."},
    rule_on(invalid_use,
            {"event.wait-errors", stated, events,
             "clWaitForEvents refuses an empty list, a NULL event and a mix of contexts, each with its own code."}),
    rule_on(answer, {"event.user-initial", stated, events,
                     "A user event starts as CL_SUBMITTED, with type CL_COMMAND_USER and no queue."}),
    {"event.user-gates", stated, events,
     "A user event holds back the commands that wait for it until any host thread completes it."},
    rule_on(
        invalid_use,
        {"event.user-set-errors", stated, events,
         "clSetUserEventStatus refuses a positive status, a second call and a command's event, each with its own "
         "code."}),
    {"event.user-negative", stated, events,
     "Commands that wait for a user event do not run when it is given a negative status."},
    // Once a command is terminated, all calls on its context are implementation-defined.
    rule_on(answer, {"event.terminated-status", advisory, "API: Event Objects",
                     "A command behind a failed user event reports a negative status."}),
    rule_on(answer, {"event.wait-on-failed", stated, events,
                     "clWaitForEvents on a failed event gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST."}),
    // The code is listed, but the same holds here.
    rule_on(answer,
            {"event.blocking-on-failed", advisory, transfers,
             "A blocking command behind a failed event gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST."}),
    rule_on(progress,
            {"event.callback-fires", derived, events,
             "A callback runs once, when its status is reached or, if set later, before the event is destroyed."}),
    rule_on(answer,
            {"event.callback-status", stated, events,
             "A callback is given the status it was set for, or a negative one if the command was terminated."}),
    {"event.callback-visibility", stated, events,
     "A completion callback sees its command's results, and may enqueue commands and complete user events."},
    rule_on(progress,
            {"event.callback-releases", derived, events,
             "The callback of a command's event may release that event, or any memory object or kernel."}),
    // The caller of clSetUserEventStatus then uses an object to which it has no reference of its own.
    {"event.callback-releases-caller", advisory, events,
     "A callback may release the last reference to the user event or the queue whose work it follows."},
    rule_on(invalid_use,
            {"event.callback-errors", stated, events,
             "clSetEventCallback answers a NULL function or an unsuitable status with CL_INVALID_VALUE."}),
    rule_on(answer, {"profile.order", derived, profiling,
                     "A command's queued, submit, start, end and complete times never go backwards."}),
    rule_on(answer,
            {"profile.dependency-order", derived, profiling,
             "On one device a command starts no earlier than the end of those it waits for, within a timer tick."}),
    rule_on(answer, {"profile.clock", derived, profiling,
                     "Times count nanoseconds, so those of a command that is enqueued after a pause are later."}),
    // The start and end times are defined by execution on the device.
    rule_on(answer, {"profile.idle-commands", advisory, profiling,
                     "Markers, barriers and migrations have real times, and start after what they wait for."}),
    rule_on(invalid_use,
            {"profile.not-available", stated, profiling,
             "Times of an unprofiled, unfinished or user event give CL_PROFILING_INFO_NOT_AVAILABLE."}),
    {"subbuffer.aliases-parent", stated, buffers,
     "Ordered commands see the same bytes through a parent and through any of its sub-buffers."},
    rule_on(
        answer,
        {"subbuffer.alignment-value", stated, "API: Querying Devices",
         "CL_DEVICE_MEM_BASE_ADDR_ALIGN is the bits of the largest type or more, and binds a sub-buffer's origin "
         "only."}),
    {"subbuffer.create", stated, buffers, "Any region of a buffer with an aligned origin can be a sub-buffer."},
    rule_on(invalid_use, {"subbuffer.misaligned", stated, buffers,
                          "An origin that suits no device of the context gives CL_MISALIGNED_SUB_BUFFER_OFFSET or "
                          "CL_INVALID_VALUE."}),
    rule_on(invalid_use,
            {"subbuffer.create-errors", stated, buffers,
             "clCreateSubBuffer refuses a bad parent, region, type or flag with a code listed for it."}),
    rule_on(
        answer,
        {"subbuffer.info", stated, "API: Creating Buffer Objects; Memory Object Queries",
         "A sub-buffer reports its parent, origin, size, inherited flags and place in the parent's host memory."}),
    {"subbuffer.keeps-parent", stated, releasing, "A released buffer lasts until its sub-buffers are deleted."},
    rule_on(progress,
            {"buffer.host-memory-returned", stated, releasing,
             "A destructor callback may reuse the host's memory, since it follows every command that uses it."}),
    {"subbuffer.disjoint-concurrent", derived, buffers,
     "While a parent is idle, unordered commands may write sub-buffers of it that do not overlap."},
    {"buffer.concurrent-reads", stated, memory,
     "Unordered commands may all read the same buffer, through any alias."},
    {"buffer.fill", stated, "API: Filling Buffer Objects",
     "A fill repeats its pattern, as it was during the call, over just the range given."},
    {"buffer.rectangle", stated, transfers,
     "A rectangular transfer moves just the region given, between the origins and pitches given."},
    {"buffer.copy", stated, transfers, "A copy works between any separate bytes, even of one buffer."},
    rule_on(invalid_use, {"buffer.copy-overlap", stated, transfers,
                          "A copy between overlapping bytes gives CL_MEM_COPY_OVERLAP."}),
    {"buffer.disjoint-regions", advisory, memory,
     "Unordered commands that keep to separate regions of one buffer do not disturb each other."},
    {"map.contents", stated, mapping,
     "A completed map shows the current contents, and commands after the unmap see what the host wrote."},
    {"map.invalidate", derived, mapping, "An invalidating map replaces its region and keeps the rest."},
    rule_on(invalid_use, {"map.invalidate-alone", derived, mapping,
                          "CL_MAP_WRITE_INVALIDATE_REGION with another map flag gives CL_INVALID_VALUE."}),
    {"map.use-host-ptr", stated, mapping,
     "Mapping a CL_MEM_USE_HOST_PTR buffer brings that host memory up to date."},
    // The pointer need only be derived from the host's.
    rule_on(answer, {"map.host-ptr-address", advisory, mapping,
                     "A map of a CL_MEM_USE_HOST_PTR buffer gives the host pointer plus the offset."}),
    // The pointer may not be used until the map has completed, and passing it on may count as a use.
    {"map.early-unmap", advisory, mapping, "An unmap can be enqueued before its map has completed."},
    {"map.overlapping-reads", stated, "API: Accessing Mapped Regions of a Memory Object",
     "Read mappings may overlap each other and reading commands."},
    {"map.counted", stated, "API: Unmapping Mapped Memory Objects",
     "Each mapping lasts until an unmap of its own, even beside others of the same region."},
    // The answer is for debugging, and may be stale.
    rule_on(answer, {"map.count-query", advisory, "API: Memory Object Queries",
                     "CL_MEM_MAP_COUNT of an idle object is the number of its mappings."}),
    rule_on(invalid_use, {"map.overlap", stated, "API: Accessing Mapped Regions of a Memory Object",
                          "Overlapping write mappings give CL_INVALID_OPERATION."}),
    {"map.host-access", stated, buffers, "Reads, writes and maps that the host-access flags allow succeed."},
    rule_on(invalid_use,
            {"map.errors", stated, mapping,
             "A bad range or unmapped pointer gives CL_INVALID_VALUE, and access that the flags forbid "
             "CL_INVALID_OPERATION."}),
    {"migrate.keeps-contents", stated, migrating, "Migration to a device or to the host preserves the contents."},
    rule_on(
        invalid_use,
        {"migrate.errors", stated, migrating,
         "Migration refuses an empty list, unknown flags, a NULL object and another context's, each with its own "
         "code."}),
    {"device.shared-buffer", stated, memory,
     "Ordered commands on different devices of a context see each other's writes."},
    {"device.partition", stated, partitioning, "Sub-devices come in the number asked for, and run kernels."},
    rule_on(answer, {"device.partition-info", stated, "API: Querying Devices",
                     "A sub-device reports its compute units, its parent and the scheme that made it."}),
    {"device.outlives-release", stated, "API: Partitioning a Device",
     "A released sub-device lasts until the queues that are attached to it are released."},
    rule_on(invalid_use, {"device.partition-errors", stated, partitioning,
                          "clCreateSubDevices refuses an unknown scheme, a short array and excessive counts with a "
                          "code listed for them."}),
    {"thread.own-kernels", stated, threads,
     "Threads may set up, clone and launch different kernel objects at once, and each launch gets its own "
     "arguments."},
    {"thread.shared-queue", derived, threads,
     "Threads may use one queue at once. Each command runs once and in its thread's order, and clFinish covers all "
     "that came before it."},
    {"thread.shared-kernel", derived, threads,
     "Threads may launch and query one kernel object that none of them changes."},
    {"thread.objects", stated, threads,
     "Threads may create, query, use and release objects of one context at once."},
    {"thread.references", derived, threads,
     "Threads may retain and release one object at once, and it lasts until the last release and no longer."},
    // The same holds for these answers as for the map count.
    rule_on(
        answer,
        {"thread.reference-counts", advisory, threads,
         "After balanced retains and releases by several threads, an idle object reports the count that it had."}),
    {"thread.builds", stated, "API: Multiple Host Threads; Unloading the OpenCL Compiler",
     "Threads may build different programs at once, even while the compiler is unloaded, each with its own options "
     "and log."},
    rule_on(progress,
            {"thread.events", derived, threads,
             "Several threads may wait for, list and watch one event, and none stops another from setting it."}),
    {"thread.contexts", stated, threads,
     "Threads may find devices, and make, use and release contexts of their own, all at once."},
};

}  // namespace
}  // namespace clvet::pipelining
