#include "harness/suite/rules.hpp"

namespace clvet::collectives {
namespace {

const SuiteDeclaration suite{{.name = "collectives", .first_words = {"work", "sub"}}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view work_group = "C: Work-group Collective Functions";
constexpr std::string_view sub_group = "C: Sub-Group Functions";
constexpr std::string_view mapping = "API: Mapping Work-items Onto an ND-range";
constexpr std::string_view queries = "API: Kernel Object Queries";
constexpr std::string_view votes = "C: Built-in Sub-Group Non-Uniform Vote Functions";
constexpr std::string_view ballots = "C: Built-in Sub-Group Ballot Functions";

const Rules rules{
    {"collective.vote", stated, work_group,
     "work_group_all and work_group_any are non-zero just when all, or any, of the predicates are non-zero."},
    {"collective.broadcast", stated, work_group,
     "work_group_broadcast gives everyone the value of the work-item with that 1-D, 2-D or 3-D local id."},
    {"collective.reduce", stated, work_group,
     "A reduction gives every work-item the result over its own work-group."},
    {"collective.scan", stated, work_group,
     "A scan runs in the order of linear ids. An exclusive one starts with the operation's identity."},
    {"collective.types", stated, work_group,
     "Broadcasts, reductions and scans take the 32-bit and 64-bit scalars and half, at their full precision."},
    {"collective.any-shape", derived, "C: Work-group Collective Functions; Work-Item Functions",
     "Collectives hold in work-groups of every size and dimension, and with a global offset."},
    {"collective.remainder-group", derived,
     "C: Work-group Collective Functions; API: Mapping Work-items Onto an ND-range",
     "In a smaller last work-group, only the work-items that exist take part, in that group's own order."},
    {"collective.control-flow", derived, "API: Work-Group Functions",
     "Collectives work in chains, callees, loops and branches that the whole group takes, and leave local memory "
     "and private values alone."},
    {"collective.uniform-arithmetic", stated, "C: Work-group Collective Uniform Arithmetic Functions",
     "With the extension, reductions and scans also multiply, and do bitwise and logical and, or and xor."},

    {"subgroup.partition", stated, "C: Work-Item Functions; API: Mapping Work-items Onto an ND-range",
     "Sub-groups and their members are numbered from 0, the work-item functions count them, and all but the last "
     "of a work-group have one size."},
    {"subgroup.stable-mapping", stated, "API: Mapping Work-items Onto an ND-range; C: Work-Item Functions",
     "All full-size work-groups of a kernel and a local size are divided alike, in every launch."},
    {"subgroup.any-shape", derived, mapping,
     "Sub-group functions hold in work-groups of every size and dimension, and in smaller last ones."},
    rule_on(answer, {"subgroup.host-query", stated, queries,
                     "For a local size, the host is told the sub-group size and count that the kernel sees."}),
    rule_on(answer, {"subgroup.size-for-count", stated, queries,
                     "The local size for a count of sub-groups is 1-D and gives that many whole ones, or is all "
                     "zeros if there is none."}),
    rule_on(answer, {"subgroup.count-limits", stated, "API: Kernel Object Queries; Querying Devices",
                     "No work-group has more sub-groups than the kernel's limit, which is within the device's. The "
                     "count that the program demands is reported, or 0."}),
    rule_on(invalid_use, {"subgroup.demanded-count", stated, "API: Executing Kernels",
                          "A local size that contradicts the count of sub-groups that the program demands gives "
                          "CL_INVALID_WORK_GROUP_SIZE."}),
    rule_on(invalid_use, {"subgroup.query-errors", stated, queries,
                          "clGetKernelSubGroupInfo gives the listed code for a bad kernel, device, query, input or "
                          "destination."}),
    {"subgroup.collectives", stated, sub_group,
     "Votes, broadcasts, reductions and scans cover the members of a sub-group, in the order of their ids."},
    {"subgroup.control-flow", derived, "C: Sub-Group Functions; API: Sub-Group Functions",
     "Sub-group functions work in chains, callees, loops and branches, and leave local memory and private values "
     "alone."},
    {"subgroup.own-control-flow", derived, "C: Sub-Group Functions; API: Sub-Group Functions",
     "The sub-groups of a work-group may take different paths to and around sub-group functions."},
    {"subgroup.extended-types", stated, sub_group,
     "With the extension, broadcasts, reductions and scans take 8-bit and 16-bit integers, and broadcasts "
     "vectors."},
    rule_on(progress, {"subgroup.forward-progress", stated, "API: Execution of Kernel-instances",
                       "On a device that claims independent forward progress, a sub-group that spins does not keep "
                       "another of its work-group from running."}),
    rule_on(building, {"subgroup.progress-waiver", stated, "API: Optimization Options",
                       "-cl-no-subgroup-ifp is a valid option from OpenCL 2.1, and changes no result."}),
    {"subgroup.elect", stated, votes,
     "sub_group_elect is non-zero in just the active work-item with the lowest id."},
    {"subgroup.non-uniform-vote", stated, votes,
     "Non-uniform votes count active work-items only. Integers are equal by their bits, and floating-point values "
     "by an ordered comparison."},
    {"subgroup.non-uniform-broadcast", stated, ballots,
     "A non-uniform broadcast gives the value of the active work-item that it names, or of the first."},
    {"subgroup.ballot", stated, ballots,
     "A ballot has the bits of the active work-items whose predicate is non-zero, and a mask those below the "
     "maximum size that have its relation to the caller's id."},
    {"subgroup.ballot-bits", stated, ballots,
     "The ballot functions test, count and find the bits of any uint4, up to the caller's id or the maximum size."},
    {"subgroup.non-uniform-arithmetic", stated, "C: Built-in Sub-Group Non-Uniform Scan and Reduction Functions",
     "Non-uniform reductions and scans combine active work-items only, from the identity at the type's width."},
    {"subgroup.clustered-reduce", stated, "C: Built-in Sub-Group Clustered Reduction Functions",
     "A clustered reduction combines the active work-items of each run of consecutive ids."},
    {"subgroup.shuffle", stated, "C: Built-in Sub-Group General Purpose Shuffle Functions",
     "A shuffle gives each caller the value of the active work-item at its own index, or its id xor its mask."},
    {"subgroup.shuffle-relative", stated, "C: Built-in Sub-Group Relative Shuffle Functions",
     "A relative shuffle gives each caller the value of the active work-item its own distance below or above."},
    {"subgroup.rotate", stated, "C: Built-in Sub-Group Rotation Functions",
     "A rotation wraps around at the maximum sub-group size, or within the caller's cluster."},
};

}  // namespace
}  // namespace clvet::collectives
