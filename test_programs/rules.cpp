#include "harness/suite/rules.hpp"

#include "test_programs/features.hpp"

namespace clvet::programs {
namespace {

const SuiteDeclaration suite{{.name = "programs", .first_words = {"kernel", "program", "spirv", "timer"}}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view querying_devices = "API: Querying Devices";

const Rules rules{
    {"program.binary-round-trip", derived, "API: Creating Program Objects; Building Program Executables",
     "A built program's binary loads for the same device, builds with NULL or the same options, and its kernels "
     "behave as before."},
    {"program.source", stated, "API: Creating Program Objects",
     "A program is all of its strings in order, each up to its length or its terminator, however long or many."},
    {"object.released-while-held", advisory, "API: Event Objects",
     "A memory object that is released while its command waits for a user event lasts until that command has run. "
     "The specification leaves any release at such a time undefined."},
    {"kernel.long-names", advisory, "API: Creating Kernel Objects",
     "Kernels may have names of hundreds of characters, as generated code gives them."},
    {"program.compile-link", stated, "API: Separate Compilation and Linking of Programs; Program Object Queries",
     "Units compiled apart link, also through libraries and binaries, and each result reports its binary type. The "
     "first embedded header of a name comes before any other."},
    rule_on(answer, {"program.build-state", stated, "API: Building Program Executables; Program Object Queries",
                     "Status, options and log describe the last build, compile or link, whose callback sees the "
                     "final status. A program without kernel objects can be built again."}),
    rule_on(invalid_use, {"program.errors", stated, "API: Program Objects",
                          "Bad source, a failed link, a bad binary, invalid arguments, and building while kernel "
                          "objects exist give the listed codes."}),
    rule_on(invalid_use, {"program.diagnostics", advisory, "API: Separate Compilation and Linking of Programs",
                          "A function with no definition or with two, and a parameter that the language forbids, "
                          "are refused. A link that fails still gives a program, with its log."}),
    {"program.il", stated, "API: Creating Program Objects; Program Object Queries",
     "A module of any listed SPIR-V version builds, or compiles and links, whatever the preprocessor options. "
     "CL_PROGRAM_IL gives its bytes, and nothing for other programs."},
    {"program.il-capabilities", derived, "API: Creating Program Objects; Env: Required Capabilities",
     "A module may declare each capability that the device's features call for, and its instructions then work."},
    {"program.spec-constant", stated, "API: Setting SPIR-V Specialization Constants",
     "Later builds of a program use a copy of the last value set for each specialisation constant, or else its "
     "default. Any byte but 0 makes a boolean true."},
    rule_on(invalid_use,
            {"program.il-errors", stated,
             "API: Creating Program Objects; Setting SPIR-V Specialization Constants; Setting Kernel Arguments",
             "What is no module, a bad specialisation, and an argument beyond its MaxByteOffset give the listed "
             "codes."}),
    rule_on(
        progress,
        {"program.release-callback", stated, "API: Retaining and Releasing Program Objects; Program Object Queries",
         "Release callbacks run in reverse order once a program's references and kernels are gone. A built "
         "program without variables reports no constructors or destructors."}),
    rule_on(progress,
            {"object.destructor-callbacks", stated, "API: Retaining and Releasing Memory Objects; Contexts",
             "The destructor callbacks of a memory object or context run once each, in reverse order, "
             "when nothing keeps it alive."}),
    {"kernel.clone", stated, "API: Copying Kernel Objects",
     "A clone has its source's arguments and execution information, shares their memory, and is not affected by "
     "later settings on the other."},
    {"kernel.clone-lifetime", derived, "API: Copying Kernel Objects; Retaining and Releasing Program Objects",
     "A clone outlives its source and the program's handle, keeps the sizes of local arguments, and lacks the "
     "arguments that its source lacked."},
    rule_on(invalid_use, {"kernel.errors", stated, "API: Setting Kernel Arguments; Copying Kernel Objects",
                          "Cloning and the SVM settings refuse a NULL kernel, a bad index or a bad setting with "
                          "the listed codes."}),
    {"queue.with-properties", stated, "API: Command-Queues",
     "A queue made without properties is in order and does not profile, and any queue reports the bits given. The "
     "calls that 2.0 deprecated still work."},
    rule_on(answer, {"timer.host-and-device", derived, querying_devices,
                     "Both timers count nanoseconds and never run backwards, and both calls share the host's "
                     "time base."}),
    rule_on(answer, {"timer.profiling-base", derived, querying_devices,
                     "A command's profiled times lie between device times taken before and after it."}),
    rule_on(invalid_use, {"timer.errors", stated, querying_devices,
                          "The timer calls refuse a NULL result pointer or device with the listed codes."}),
    {"language.ctz", stated, "C: Integer Functions",
     "ctz counts the trailing zero bits of each component, and gives the type's width for 0."},
    {"language.hints", derived, "C: Specifying Attribute for Unrolling Loops; Specifying Attributes of Variables",
     "Neither opencl_unroll_hint nor nosvm changes a result."},
    {"language.small-additions", stated, "C: Preprocessor Directives and Macros; Restrictions",
     "From OpenCL C 2.0 on, CL_VERSION_2_0 is 200, NULL is a null pointer constant, and a kernel's parameter may "
     "point to a pointer."},
    {"language.relaxed-math", stated, "C: Relative Error as ULPs",
     "With unsafe math optimisations, single-precision functions meet the relaxed bounds within their ranges."}};

}  // namespace
}  // namespace clvet::programs
