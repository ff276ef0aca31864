#include "harness/suite/rules.hpp"

namespace clvet::address_spaces {
namespace {

const SuiteDeclaration suite{{.name = "address_spaces", .first_words = {"generic", "globals"}}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view conversions = "C: Address Space Conversions";
constexpr std::string_view functions = "C: Address Space Qualifier Functions";
constexpr std::string_view usage = "C: Usage for Declaration Scopes and Variable Types";
constexpr std::string_view global = "C: __global (or global)";
constexpr std::string_view storage = "C: Storage-Class Specifiers";
constexpr std::string_view sharing = "API: Shared Virtual Memory";
constexpr std::string_view devices = "API: Querying Devices";

const Rules rules{
    {"generic.default-pointee", stated, "C: The Generic Address Space",
     "An unqualified pointer reaches global, local or private memory, whichever the work-item gave it at run "
     "time."},
    {"generic.conversions", stated, conversions,
     "A named pointer becomes generic implicitly, and a cast back to its object's space gives the same pointer."},
    {"generic.to-named", derived, functions,
     "to_global, to_local or to_private, whichever names the object's space, returns a pointer to that object."},
    rule_on(answer, {"generic.to-other-space", advisory, functions,
                     "to_global, to_local and to_private return NULL for an object of another space."}),
    rule_on(answer, {"generic.get-fence", derived, functions,
                     "get_fence returns valid flags, with the global one for a global object and the local one for "
                     "a local object."}),
    {"generic.null-and-compare", derived, conversions,
     "Generic pointers compare as the addresses of their objects do, and a null pointer stays null in any space."},
    {"generic.stored-pointers", derived, conversions,
     "A generic pointer keeps its object through arithmetic, loops, barriers, returns and storage in memory."},
    {"generic.built-ins", stated, "C: Math Functions",
     "A math function stores its second result through a generic pointer."},
    {"generic.vector-access", stated, "C: Vector Data Load and Store Functions",
     "The vload and vstore functions, with their half forms, take generic pointers."},
    {"generic.atomics", stated, "C: Atomic Functions",
     "An atomic function takes generic pointers to its object and to the expected value."},
    {"generic.packets", stated, "C: Built-in Pipe Read and Write Functions",
     "read_pipe and write_pipe take a generic pointer to the packet."},
    {"generic.event-list", derived,
     "C: Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch",
     "wait_group_events takes a generic pointer to its events."},
    rule_on(invalid_use, {"generic.reject", stated, conversions,
                          "A generic pointer becomes a named one only by a cast, and nothing converts between "
                          "disjoint address spaces."}),
    rule_on(invalid_use, {"generic.kernel-parameter", stated, usage,
                          "A kernel's pointer parameter must point to global, local or constant memory."}),
    rule_on(invalid_use, {"generic.private-without-feature", stated, "C: Inference",
                          "Without the generic address space, an unqualified pointer takes only private memory."}),

    {"global.initial-value", stated, "C: Initialization",
     "A program-scope or static variable starts as its initialiser, or else as zero."},
    {"global.alignment", stated, "C: Alignment of Types",
     "A program-scope variable is aligned as its type or its attribute demands."},
    {"global.persistence", stated, global,
     "A program-scope variable keeps its value for all kernels of its program, as long as the program lives."},
    {"global.separate-copies", derived, global,
     "Each program object has variables of its own on each device, which start at their initial values."},
    {"global.static-local", stated, storage,
     "A static variable in a function is one object for all work-items and kernels, initialised once."},
    {"global.linkage", stated, storage,
     "An extern variable is the one that another linked unit defines, and a static one belongs to its own unit."},
    {"global.like-svm", derived, sharing,
     "Program-scope variables act as coarse-grained SVM: their addresses last, atomics work on them, and they can "
     "hold SVM pointers."},
    rule_on(answer, {"global.size-limit", stated, devices,
                     "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE is 64 KB or more on a device with such variables."}),
    {"global.size", derived, devices,
     "Every byte of a variable of up to CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE works."},
    rule_on(answer, {"global.total-size", derived, "API: Program Object Queries",
                     "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE is no less than the variables in use take."}),
    rule_on(invalid_use, {"global.reject", stated, usage,
                          "A lasting variable is global or constant, has a constant initialiser if any, and is no "
                          "image or event. No other variable is global."}),
    rule_on(invalid_use, {"global.reject-without-feature", stated, usage,
                          "Without program-scope global variables, a program-scope or static variable must be "
                          "constant."}),
};

}  // namespace
}  // namespace clvet::address_spaces
