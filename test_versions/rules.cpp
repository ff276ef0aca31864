#include "harness/suite/rules.hpp"

namespace clvet::versions {
namespace {

const SuiteDeclaration suite{
    {.name = "versions", .first_words = {"caps", "language", "version"}, .feature = "versions"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view devices = "API: Querying Devices";
constexpr std::string_view changes = "API: Changes to OpenCL";
constexpr std::string_view options = "API: Options Controlling the OpenCL C Version";
constexpr std::string_view optional = "API: Appendix H, OpenCL 3.0 Backwards Compatibility";

const Rules rules{
    rule_on(
        answer,
        {"version.string", stated, devices,
         "A device's version has the set form, is no newer than its platform's, and matches its numeric version."}),
    rule_on(answer, {"version.query-sizes", stated, devices,
                     "Each device query that a version defines is answered, with a value of the stated size."}),
    rule_on(
        answer,
        {"version.required-1-2", stated, devices,
         "From 1.2 a device has OpenCL C 1.2, profiling, 32-bit atomics and, in the full profile, a compiler."}),
    rule_on(answer, {"version.required-2-0", stated, devices,
                     "A 2.x device has OpenCL C 2.0, pipes, SVM, device-side enqueue and the other 2.0 features."}),
    rule_on(answer, {"version.required-2-1", stated, changes,
                     "A 2.1 or 2.2 device has SPIR-V 1.0, sub-groups, kernel cloning and timers."}),
    rule_on(answer, {"version.required-2-2", stated, changes, "A 2.2 device has SPIR-V 1.1 and 1.2."}),
    rule_on(
        answer,
        {"version.required-3-0", stated, optional,
         "A 3.x device has OpenCL C 3.0, kernel cloning, relaxed work-group atomics and every 3.0 entry point."}),
    rule_on(answer,
            {"version.required-3-1", stated, "API: Changes to OpenCL; Required OpenCL Extensions",
             "A 3.1 device has OpenCL C 3.1, sub-groups, SPIR-V 1.0 to 1.4 and the extensions that became core."}),
    {"version.clone-kernel", stated, "API: Copying Kernel Objects",
     "A cloned kernel starts with its original's arguments, and later changes to one leave the other alone."},
    {"version.limits-work", derived, devices,
     "A kernel can use as many arguments, as much constant memory and as long a work-group as the device reports."},
    rule_on(answer, {"version.kernel-limits", derived, "API: Kernel Object Queries",
                     "A kernel's largest work-group is from 1 to the device's, and one that runs uses no more "
                     "local memory than the device has."}),
    rule_on(invalid_use, {"version.changes-3-1", stated, "API: Setting Kernel Arguments",
                          "A local argument of size 0 is accepted from platform version 3.1, and before it gives "
                          "CL_INVALID_ARG_SIZE."}),
    rule_on(answer, {"version.default-language", stated, options,
                     "Source built without -cl-std is the newest OpenCL C 1.x that the device has."}),
    rule_on(building,
            {"version.cl-std", stated, options,
             "-cl-std selects a language version that the device has, and fails to build for one that it lacks."}),
    rule_on(answer,
            {"version.c-version-list", stated, devices,
             "A 3.x device lists OpenCL C 1.0, 1.1, 1.2, 3.0 and the version in its CL_DEVICE_OPENCL_C_VERSION."}),
    rule_on(answer,
            {"caps.macros-match", stated, "C: Features; Preprocessor Directives for Optional Extensions",
             "A feature's or extension's macro, its entry in the device's list and its own query all agree."}),
    rule_on(answer,
            {"caps.dependencies", stated, "C: Features", "A device that has a feature has those it builds on."}),
    rule_on(building, {"caps.claims-work", derived, "C: Features",
                       "A feature that a device claims builds and does a small job right."}),
    rule_on(answer, {"caps.absent-answers", stated, optional,
                     "The queries about pipes, SVM, sub-groups, intermediate languages and constructors say so "
                     "where those are absent."}),
    rule_on(invalid_use, {"caps.no-pipes", stated, optional, "Without pipes, the pipe calls refuse."}),
    rule_on(invalid_use, {"caps.no-svm", stated, optional,
                          "Without SVM, allocation gives NULL and the other SVM calls CL_INVALID_OPERATION."}),
    rule_on(answer, {"caps.no-device-enqueue", stated, optional,
                     "Without device-side enqueue, its limits are 0 and there is no device queue."}),
    rule_on(
        invalid_use,
        {"caps.replaceable-queue", stated, optional,
         "Only a device with device queues can replace the default one, and others answer CL_INVALID_OPERATION."}),
    rule_on(answer, {"caps.atomics", stated, optional,
                     "Atomic and fence capabilities include the least ones, and all that their strongest imply."}),
    rule_on(answer,
            {"caps.no-globals", stated, optional, "Without program-scope variables, their sizes are all 0."}),
    rule_on(invalid_use, {"caps.no-non-uniform", stated, optional,
                          "Without non-uniform work-groups, an uneven launch gives CL_INVALID_WORK_GROUP_SIZE."}),
    rule_on(invalid_use, {"caps.no-sub-groups", stated, optional,
                          "Without sub-groups, the sub-group query gives CL_INVALID_OPERATION."}),
    rule_on(answer, {"caps.language-only", stated, optional,
                     "The queries for collectives and the generic address space agree with their macros."}),
    rule_on(answer, {"caps.no-image-features", stated, optional,
                     "An image feature that is missing has no formats, limits or extension."}),
    rule_on(invalid_use,
            {"caps.no-il", stated, optional, "Without an intermediate language, the calls that need one refuse."}),
    rule_on(invalid_use, {"caps.no-timers", stated, optional,
                          "Without a host timer, the timer calls give CL_INVALID_OPERATION."}),
    rule_on(invalid_use, {"caps.no-program-ctors", stated, optional,
                          "A 3.x device refuses a program's release callback, or else calls it."}),
};

}  // namespace
}  // namespace clvet::versions
