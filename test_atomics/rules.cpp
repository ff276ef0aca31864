#include "harness/suite/rules.hpp"

#include "test_atomics/features.hpp"

namespace clvet::atomics {
namespace {

const SuiteDeclaration suite{{.name = "atomics", .first_words = {"atomic", "litmus"}, .feature = "atomics"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view types = "C: Atomic Integer and Floating-point Types";
constexpr std::string_view compare_exchange = "C: The atomic_compare_exchange Functions";
constexpr std::string_view legacy = "C: OpenCL C 1.x Legacy Atomics";
constexpr std::string_view floats = "Ext: cl_ext_float_atomics";
constexpr std::string_view ordering = "API: Memory Ordering Rules";
constexpr std::string_view operations = "API: Atomic Operations";
constexpr std::string_view fences = "API: Fence Operations";

const Rules operation_rules{
    {"atomic.types", stated, types,
     "Each atomic type has the size of its plain type, atomic_flag has 32 bits, and a kernel's parameter may point "
     "to either."},
    rule_on(answer, {"atomic.preferred-alignment", stated, "API: Querying Devices",
                     "A device answers each of the three queries for preferred atomic alignment with a cl_uint."}),
    {"atomic.pointer-sized", stated, types,
     "The atomic intptr_t, uintptr_t, size_t and ptrdiff_t are as wide as an address, and the first two add and "
     "subtract a ptrdiff_t."},
    {"atomic.defaults", stated, "C: Atomic Functions",
     "A function that is given no order is sequentially consistent, and one that is given no scope has device "
     "scope."},
    {"atomic.load-store", stated, operations, "An atomic load returns one whole value that was stored."},
    {"atomic.fetch", stated, "C: The atomic_fetch and modify Functions",
     "A fetch function indivisibly applies its operation, wrapping on overflow, and returns the old value."},
    {"atomic.exchange", stated, "C: The atomic_exchange Functions",
     "An exchange indivisibly stores a value and returns the one before it."},
    {"atomic.compare-exchange", stated, compare_exchange,
     "A compare-exchange stores on a match and otherwise updates the expected value. Only the weak one may fail on "
     "a match."},
    {"atomic.compare-bitwise", derived, compare_exchange,
     "A compare-exchange compares bits, so +0 does not match -0 and a NaN matches itself."},
    {"atomic.flag-and-init", stated, "C: Atomic Flag Type and Operations",
     "Test-and-set indivisibly sets a flag and returns its old state, clear makes it 0, and each way to initialise "
     "an atomic object gives it its value."},
    {"atomic.address-spaces", stated, "C: Operations on Atomic Types",
     "Every function takes a generic pointer, even where the work-items of one call point into different spaces."},
    {"atomic.neighbours", derived, ordering,
     "An atomic operation changes only its own object, while others write the atomics and bytes beside it."},
    {"atomic.fence-equivalents", stated, "C: Fences",
     "mem_fence, read_mem_fence and write_mem_fence are acquire-release, acquire and release fences for a "
     "work-group, and a relaxed fence has no effect."},
    {"atomic.fence-is-no-barrier", derived, "C: Fences",
     "A fence concerns only the work-item that executes it, so the others need not reach it and no barrier counts "
     "it."},
    {"atomic.legacy-32", stated, legacy,
     "Within a work-group, the atomic_ and atom_ functions indivisibly change a plain 32-bit object and return its "
     "old value."},
    {"atomic.legacy-64", stated, "C: Legacy 64-Bit Atomic Extensions",
     "Within a work-group, the atom_ functions indivisibly change a long or ulong and return its old value."},
    {"atomic.legacy-across-groups", advisory, legacy,
     "The atomic_ and atom_ functions on global memory are indivisible between work-groups too."},
    rule_on(answer, {"atomic.float-capabilities", derived, floats,
                     "The compiler defines the macro of a floating-point atomic exactly if the device sets its "
                     "capability bit."}),
    {"atomic.float-add", stated, floats,
     "A floating-point fetch add or sub is indivisible and returns the old value, and an exact result is stored "
     "exactly."},
    {"atomic.float-min-max", stated, floats,
     "A floating-point fetch min or max indivisibly keeps the smaller or larger value, and a number rather than a "
     "quiet NaN."},
    rule_on(invalid_use,
            {"atomic.reject", advisory, "C: Restrictions",
             "Operators on atomic objects, _Atomic, and atomic types narrower than int are diagnosed."}),
};

const Rules memory_model_rules{
    {"atomic.coherence", stated, ordering, "All observers see the stores to one atomic object in one order."},
    {"model.corr", stated, ordering, "Of two loads of one object, the later never returns the older value."},
    {"model.coww", stated, ordering, "Two stores of a work-item to one object take effect in program order."},
    {"model.corw", stated, ordering, "A store takes effect after the value that its work-item loaded before it."},
    {"model.cowr", stated, ordering, "A load returns what its work-item last stored there, or a later value."},
    {"model.rmw-atomicity", stated, operations, "No store falls between the two halves of a read-modify-write."},
    {"atomic.release-acquire", stated, operations,
     "An acquire that reads the value of a release sees all that was written before the release."},
    {"model.mp-fences", stated, fences,
     "A release fence before a store synchronises with an acquire fence after a load that reads it."},
    {"model.mp-mixed", stated, fences,
     "A release fence synchronises with an acquire load, and a release store with an acquire fence."},
    {"model.lb", derived, ordering, "A load before a release never reads a store made after the matching acquire."},
    {"model.s", derived, ordering,
     "A store before a release never overwrites one made after the matching acquire."},
    {"model.wrc", derived, ordering, "What a work-item saw before its release is seen after the matching acquire."},
    {"model.isa2", derived, ordering, "Two release-acquire pairs in a row pass data from the first to the last."},
    {"model.fence-forms", derived, fences,
     "Fences beside relaxed accesses order earlier loads and later stores, and chain, as release and acquire do."},
    {"model.release-sequence-rmw", stated, ordering,
     "A release still synchronises after read-modify-writes of any work-item have changed its value."},
    {"model.release-sequence-own", stated, ordering,
     "A release still synchronises after its own work-item has overwritten it. C++20 dropped this, and OpenCL has "
     "not."},
    {"model.sb", derived, operations,
     "If two work-items each store and then load the other's object, all with seq_cst, one sees the other's "
     "store."},
    {"model.r", derived, operations,
     "With seq_cst, a work-item whose store overwrote another's sees what that one stored before."},
    {"model.2plus2w", derived, operations,
     "If two work-items store to two objects in opposite orders with seq_cst, their first stores are not both "
     "final."},
    {"model.iriw", derived, operations, "With seq_cst, all observers see stores to two objects in one order."},
    {"model.sc-fences", derived, operations,
     "A seq_cst fence between the two relaxed accesses of each of two work-items orders them as seq_cst would."},
    {"model.sc-work-group", derived, operations,
     "Sequential consistency holds within a work-group if every seq_cst operation has work-group scope."},
    {"model.both-flags", stated, fences,
     "Two fences that each have the global and the local flag order both spaces through an atomic in either."},
    // The text says that such a pair synchronises in both spaces, but chains happens-before only within one.
    {"model.sc-across-spaces", advisory, operations,
     "A seq_cst store and a seq_cst load that reads it order both global and local memory."},
    {"model.scope-chain", derived, ordering,
     "Synchronisation within a work-group, followed by synchronisation on the device, passes data through both."},
    {"model.wider-scope", stated, "API: Overview of Atomic and Fence Operations",
     "A scope wider than needed synchronises too, and from OpenCL 3.1 the two ends may have different scopes."},
};

}  // namespace
}  // namespace clvet::atomics
