#include "harness/suite/rules.hpp"

namespace clvet::async_copy {
namespace {

const SuiteDeclaration suite{
    {.name = "async_copy", .first_words = {"async", "prefetch"}, .feature = "async_copies"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view copies =
    "C: Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch";
constexpr std::string_view extended = "C: Extended Async Copy Functions";

const Rules rules{
    {"async.global-to-local", stated, copies,
     "After a work-group has called async_work_group_copy and waited, the given number of elements is in local "
     "memory."},
    {"async.local-to-global", stated, copies,
     "After a work-group has called async_work_group_copy and waited, the given number of elements is in global "
     "memory."},
    rule_on(building,
            {"async.types", stated, copies, "Copies exist for every supported scalar type at every vector width."}),
    {"async.any-count", derived, copies,
     "A copy's count need bear no relation to the size or shape of the work-group."},
    {"async.exact-extent", derived, copies,
     "A copy changes neither its source nor anything around its destination."},
    {"async.vec3-as-vec4", derived, copies, "3-vectors are copied as 4-vectors, fourth lane included."},
    {"async.strided-gather", stated, copies,
     "A strided copy to local memory packs every stride-th global element."},
    {"async.strided-scatter", stated, copies,
     "A strided copy to global memory spreads the local elements a stride apart."},
    {"async.strided-gaps", derived, copies,
     "A strided copy to global memory does not touch what lies between its targets."},
    {"async.event-zero", stated, copies, "An event argument of 0, cast or not, asks for a new event."},
    {"async.event-chaining", stated, copies,
     "Copies can share one event, and a wait for it is a wait for them all."},
    {"async.wait-list", derived, copies,
     "wait_group_events waits for every listed event; copies in flight can be awaited together or in any order."},
    {"async.visible-after-wait", derived, copies,
     "Once it has waited, a work-item sees the whole local destination, with no barrier."},
    {"async.barrier-before-copy", stated, copies,
     "A copy sees what work-items stored before a barrier on that address space."},
    {"async.control-flow", derived, copies,
     "Copies and waits work in loops, branches and functions that a whole work-group goes through."},
    {"async.non-uniform", stated, copies, "A smaller last work-group copies as much as a full one is asked to."},
    {"async.prefetch", stated, copies,
     "Any work-item may prefetch, alone and without a wait, and no result changes."},
    rule_on(invalid_use,
            {"async.reject-bad-overload", derived, copies,
             "Copies exist only between global and local built-in types, so any other call does not build."}),
    rule_on(invalid_use, {"async.reject-event-misuse", advisory, "C: Restrictions",
                          "An event_t as a kernel parameter, at program scope, in a struct or outside private "
                          "memory is diagnosed."}),
    {"async.copy-2d", stated, extended,
     "async_work_group_copy_2D2D moves lines of elements of any size, and not the padding between them."},
    {"async.copy-3d", stated, extended,
     "async_work_group_copy_3D3D moves planes of lines of elements of any size, and not the padding between "
     "them."},
    {"async.2d-equals-strided", stated, extended, "A 2-D copy of one-element lines does what a strided copy does."},
    {"async.fence", stated, copies,
     "Copies after async_work_group_copy_fence touch the flagged memory only when those before it are done with "
     "it."},
    {"async.zero-count", advisory, copies, "A copy of no elements completes and changes nothing."},
};

}  // namespace
}  // namespace clvet::async_copy
