#include "harness/suite/rules.hpp"

#include "test_svm/features.hpp"

namespace clvet::svm {
namespace {

const SuiteDeclaration suite{{.name = "svm", .first_words = {"svm"}, .feature = "svm"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view granularity = "API: SVM Sharing Granularity: Coarse- and Fine- Grained Sharing";
constexpr std::string_view setting_arguments = "API: Setting Kernel Arguments";
constexpr std::string_view host_side = "API: Host-Side and Device-Side Commands";
constexpr std::string_view creating_buffers = "API: Creating Buffer Objects";

const Rules rules{
    {"svm.alloc", stated, granularity,
     "clSVMAlloc gives storage of its own for every supported flag, at any alignment up to the largest type's, "
     "which 0 stands for. Freeing NULL does nothing."},
    rule_on(invalid_use, {"svm.alloc-errors", stated, granularity,
                          "clSVMAlloc gives NULL for an invalid context, size or alignment, and for flags that are "
                          "invalid or unsupported."}),
    {"svm.same-address", stated, "API: Shared Virtual Memory",
     "A pointer means the same on host and device, so each can follow the other's links, also between "
     "allocations."},
    {"svm.pointer-argument", stated, setting_arguments,
     "A global or constant parameter takes any aligned address in an allocation, and keeps it until it is set "
     "again."},
    rule_on(invalid_use, {"svm.kernel-errors", stated, setting_arguments,
                          "clSetKernelArgSVMPointer and clSetKernelExecInfo refuse invalid arguments with the "
                          "listed codes."}),
    {"svm.coarse-map", stated, granularity,
     "A map and its unmap are synchronisation points for their region, and the rest of the allocation keeps its "
     "contents."},
    {"svm.indirect", stated, setting_arguments,
     "A kernel may use each allocation that any pointer in its latest CL_KERNEL_EXEC_INFO_SVM_PTRS points into."},
    {"svm.concurrent-kernels", stated, host_side,
     "Kernels that run at once on one device may write different bytes of an allocation, and share atomics in it."},
    {"svm.fine-grain", stated, host_side,
     "Fine-grained memory is consistent at synchronisation points without a map, and host and device may update "
     "different bytes at once."},
    {"svm.host-atomics", stated, "API: Atomic Operations",
     "With SVM atomics, the host's atomics and a running kernel's of all-devices scope obey one memory model."},
    {"svm.system", stated, granularity,
     "With system SVM, any host memory can be an argument, be reached through pointers, or be used by a command."},
    {"svm.copy-fill", stated, granularity,
     "A copy or a fill writes just its range, and a fill's pattern may be reused once the call returns."},
    {"svm.enqueue-free", stated, granularity,
     "clEnqueueSVMFree frees in queue order, or has its callback do so, and its array may be reused on return."},
    {"svm.migrate", stated, granularity,
     "Migration takes ranges or whole allocations, and keeps their contents unless told otherwise."},
    {"svm.commands", stated, "API: Event Objects", "SVM commands wait, and are waited for, like any others."},
    rule_on(answer, {"svm.command-events", stated, "API: Event Objects",
                     "The event of an SVM command has that command's type, queue and context."}),
    rule_on(invalid_use, {"svm.command-errors", stated, granularity,
                          "SVM commands refuse an overlapping copy, and invalid pointers, sizes, patterns, flags "
                          "and wait lists, with the listed codes."}),
    {"svm.buffer-wrapper", stated, creating_buffers,
     "A CL_MEM_USE_HOST_PTR buffer on an allocation, and its sub-buffers, have that allocation as their storage."},
    rule_on(answer, {"svm.buffer-query", stated, "API: Memory Object Queries",
                     "CL_MEM_USES_SVM_POINTER is true just for a buffer or sub-buffer whose storage is SVM."}),
    rule_on(invalid_use, {"svm.buffer-size", stated, creating_buffers,
                          "A buffer that is larger than the allocation it is made from gives "
                          "CL_INVALID_BUFFER_SIZE."})};

}  // namespace
}  // namespace clvet::svm
