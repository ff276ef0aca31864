#include "harness/suite/rules.hpp"

namespace clvet::barriers {
namespace {

const SuiteDeclaration suite{
    {.name = "barriers", .first_words = {"barrier", "ndrange", "wg"}, .feature = "barriers"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view sync = "C: Synchronization Functions";
constexpr std::string_view items = "C: Work-Item Functions";
constexpr std::string_view executing = "API: Executing Kernels";
constexpr std::string_view image = "C: Reading and Writing to the Same Image in a Kernel";

const Rules rules{
    {"barrier.local-visibility", stated, sync,
     "A barrier holds each work-item until all have come; with CLK_LOCAL_MEM_FENCE it orders their local "
     "accesses."},
    {"barrier.global-visibility", stated, sync,
     "A barrier with CLK_GLOBAL_MEM_FENCE orders the global accesses of a work-group."},
    {"barrier.combined-flags", stated, sync,
     "A barrier with several flags orders accesses to all the spaces they name."},
    rule_on(building, {"barrier.zero-flags", stated, sync, "A barrier with no flags builds and completes."}),
    {"barrier.work-group-alias", stated, sync, "work_group_barrier with one argument is barrier."},
    {"barrier.explicit-scope", derived, "C: Synchronization Functions; Memory Scope",
     "work_group_barrier orders a work-group's accesses at work-group scope and at each wider one."},
    {"barrier.local-ignores-scope", stated, sync,
     "The scope argument has no effect on a barrier's ordering of local memory."},
    {"barrier.release-acquire", derived, "API: Work-Group Functions; Fence Operations",
     "A device-scope barrier releases the global writes a work-item has seen to any group that acquires a flag "
     "stored after "
     "it."},
    {"barrier.loop", stated, sync,
     "A barrier in a loop that all work-items run equally often synchronises each pass."},
    {"barrier.conditional", stated, sync,
     "A barrier works in a branch that all work-items of the group take or none does."},
    {"barrier.per-group-paths", derived, sync,
     "Work-groups may take different paths to and around barriers, and work-items may diverge between them."},
    {"barrier.plain-control-flow", derived, "C: The OpenCL C Programming Language",
     "Loops and branches that hold no barrier run for each work-item as they do in C99."},
    {"barrier.in-callee", derived, sync,
     "A barrier works in a called function, and private values keep their contents across it."},
    {"barrier.whole-local-memory", derived, "API: Querying Devices; Setting Kernel Arguments",
     "A work-group may use all of CL_DEVICE_LOCAL_MEM_SIZE, and its variables and arguments do not overlap."},
    rule_on(invalid_use, {"barrier.excess-local-memory", derived, executing,
                          "A launch that needs more local memory than the device has is refused for lack of "
                          "resources, or else works."}),
    {"barrier.image-group", stated, image,
     "A barrier with CLK_IMAGE_MEM_FENCE lets a work-group read what it wrote to an image."},
    {"barrier.image-self", stated, image,
     "An image fence at work-item scope lets a work-item read what it wrote to an image."},
    {"barrier.sub-group", stated, sync,
     "sub_group_barrier synchronises one sub-group and orders its accesses, whatever other sub-groups do."},
    {"barrier.sub-group-scope", stated, sync, "sub_group_barrier takes a scope, and no flags or several."},
    rule_on(progress, {"barrier.non-uniform", derived,
                       "C: Synchronization Functions; API: Mapping Work-items Onto an ND-range",
                       "A barrier in a smaller last work-group waits for just the work-items that group has."}),
    {"ndrange.remainder-groups", stated, executing,
     "In each dimension only the last work-group is smaller, and it holds the remainder."},
    {"ndrange.local-vs-enqueued", stated, items,
     "get_local_size gives this group's size, and get_enqueued_local_size the size that was asked for."},
    {"ndrange.global-id", stated, "API: Mapping Work-items Onto an ND-range",
     "Each global id runs once, and is the offset plus the group id times the enqueued size plus the local id."},
    {"ndrange.offset", stated, items,
     "A global offset moves the global ids, shows in get_global_offset, and changes nothing else."},
    {"ndrange.global-linear-id", stated, items,
     "get_global_linear_id counts from 0 whatever the offset, with dimension 0 running fastest."},
    {"ndrange.local-linear-id", stated, items,
     "get_local_linear_id counts without gaps, by the sizes of the group at hand."},
    {"ndrange.unused-dimension", stated, items,
     "Beyond get_work_dim, sizes and counts are 1, and ids and offsets 0."},
    rule_on(building, {"ndrange.uniform-option", stated, "API: Optimization Options",
                       "From OpenCL 2.0 a build accepts -cl-uniform-work-group-size."}),
    {"ndrange.uniform-chosen", stated, executing,
     "Where groups must be uniform, a local size that divides the range works, and a NULL one is chosen to divide "
     "it."},
    rule_on(invalid_use, {"ndrange.uniform-required", stated, executing,
                          "Where groups must be uniform, an uneven local size gives CL_INVALID_WORK_GROUP_SIZE."}),
    {"ndrange.chosen-size", stated, executing,
     "With a NULL local size every work-item of the range runs once, in groups that the driver chooses."},
    rule_on(invalid_use, {"ndrange.zero-local-size", derived, "API: Executing Kernels; Changes to OpenCL",
                          "A local size of 0 gives CL_INVALID_WORK_GROUP_SIZE. Before 3.1, which added the code, "
                          "any refusal will do, or a launch as with a NULL local size."}),
    {"ndrange.required-size", stated, executing, "A kernel with reqd_work_group_size runs at that local size."},
    rule_on(invalid_use, {"ndrange.required-size-error", stated, executing,
                          "A local size other than the required one gives CL_INVALID_WORK_GROUP_SIZE."}),
};

}  // namespace
}  // namespace clvet::barriers
