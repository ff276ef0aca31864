#include "harness/suite/rules.hpp"

namespace clvet::pipes {
namespace {

const SuiteDeclaration suite{{.name = "pipes", .first_words = {"pipe"}, .feature = "pipes"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view devices = "API: Querying Devices";
constexpr std::string_view creating = "API: Creating Pipe Objects";
constexpr std::string_view queries = "API: Pipe Object Queries";
constexpr std::string_view access = "C: Built-in Pipe Read and Write Functions";
constexpr std::string_view group = "C: Built-in Work-group Pipe Read and Write Functions";
constexpr std::string_view language = "C: Pipe Functions";

const Rules rules{
    rule_on(answer,
            {"pipe.least-limits", stated, devices,
             "A device allows at least 16 pipe arguments, packets of 1024 bytes and one open reservation."}),
    {"pipe.limit-args", stated, devices, "A kernel can take CL_DEVICE_MAX_PIPE_ARGS pipes."},
    {"pipe.limit-packet-size", stated, devices, "Packets up to CL_DEVICE_PIPE_MAX_PACKET_SIZE work."},
    {"pipe.limit-reservations", stated, devices,
     "A work-item can keep CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS reservations open on a pipe."},
    {"pipe.create-valid-flags", stated, creating,
     "clCreatePipe takes no flags, CL_MEM_READ_WRITE, CL_MEM_HOST_NO_ACCESS or both."},
    rule_on(invalid_use, {"pipe.create-bad-flags", stated, creating,
                          "clCreatePipe answers any other flag with CL_INVALID_VALUE."}),
    rule_on(invalid_use, {"pipe.create-properties-null", stated, creating,
                          "clCreatePipe answers a property list, even an empty one, with CL_INVALID_VALUE."}),
    rule_on(invalid_use, {"pipe.create-bad-context", stated, creating,
                          "clCreatePipe answers a NULL context with CL_INVALID_CONTEXT."}),
    rule_on(invalid_use, {"pipe.create-zero-size", stated, creating,
                          "clCreatePipe answers a zero packet size or capacity with CL_INVALID_PIPE_SIZE."}),
    rule_on(invalid_use,
            {"pipe.create-packet-too-large", stated, creating,
             "clCreatePipe answers a packet too large for all the context's devices with CL_INVALID_PIPE_SIZE."}),
    rule_on(invalid_use,
            {"pipe.create-unsupported", stated, "API: Creating Pipe Objects; Appendix H, Pipes",
             "Where no device has pipes, clCreatePipe answers CL_INVALID_OPERATION or CL_INVALID_PIPE_SIZE."}),
    rule_on(answer, {"pipe.info-sizes", stated, queries,
                     "A pipe reports the packet size and capacity it was made with, each as a cl_uint."}),
    rule_on(answer, {"pipe.info-properties", stated, queries,
                     "The CL_PIPE_PROPERTIES of a pipe made without properties have size 0."}),
    rule_on(invalid_use, {"pipe.info-bad-value", stated, queries,
                          "clGetPipeInfo answers an unknown query or a short destination with CL_INVALID_VALUE."}),
    rule_on(invalid_use, {"pipe.info-not-a-pipe", stated, queries,
                          "clGetPipeInfo answers NULL or a buffer with CL_INVALID_MEM_OBJECT."}),
    rule_on(answer, {"pipe.mem-object-info", stated, "API: Memory Object Queries",
                     "As a memory object a pipe has its own type, its context and flags, and no offset, parent or "
                     "host pointer."}),
    rule_on(invalid_use, {"pipe.no-host-access", derived, "API: Pipes; Reading, Writing and Copying Buffer Objects",
                          "Calls that take a buffer refuse a pipe, so the host never reaches its packets."}),
    rule_on(invalid_use,
            {"pipe.set-arg", stated, "API: Setting Kernel Arguments",
             "A pipe parameter refuses a size other than a cl_mem's, and from 3.1 whatever is not a pipe."}),
    rule_on(answer, {"pipe.arg-info", stated, "API: Kernel Object Queries",
                     "Argument info marks a pipe parameter as a pipe and gives its access qualifier."}),
    {"pipe.round-trip", derived, "API: Pipes; C: Built-in Pipe Read and Write Functions",
     "Draining a pipe after its producer has finished yields every packet once, unchanged."},
    {"pipe.write-return", stated, access,
     "write_pipe gives 0 if it stored the packet, and at once a negative value if the pipe is full."},
    {"pipe.read-return", stated, access,
     "read_pipe gives 0 if it fetched a packet, and at once a negative value if the pipe is empty."},
    {"pipe.capacity", derived, creating,
     "A pipe starts empty and takes exactly its capacity; writes beyond that fail and harm nothing."},
    {"pipe.fifo-single-item", derived, "API: Pipes",
     "One work-item reads packets in the order that one work-item wrote them, over any number of launches."},
    {"pipe.state-persists", stated, creating,
     "A pipe keeps its unread packets from one kernel to the next, on any queue."},
    {"pipe.reserve-success", stated, access,
     "A granted reservation has a valid id, and reading or writing each of its indices gives 0."},
    {"pipe.reserve-granted", derived, access,
     "A reservation that fits is granted. The text lists no other reason to refuse one, and the Khronos CTS "
     "expects the same."},
    {"pipe.reserve-fails-when-full", derived, access,
     "Reserving more room than is free gives an invalid id and leaves the pipe as it was."},
    {"pipe.reserve-fails-when-empty", derived, access,
     "Reserving more packets than are stored gives an invalid id and leaves the pipe as it was."},
    {"pipe.null-reserve-id", stated, language, "is_valid_reserve_id is false for CLK_NULL_RESERVE_ID."},
    {"pipe.reserved-index-reuse", derived, group,
     "Until the commit, reserved slots can be visited repeatedly and in any order, and the last write counts."},
    {"pipe.commit-write-contiguous", stated, group,
     "The packets of one reservation enter the pipe together, in index order."},
    {"pipe.commit-read-removes", derived, group,
     "A committed read reservation takes all of its packets out, read or not."},
    {"pipe.order-program", stated, group,
     "Successive reservations of one work-item, work-group or sub-group keep their order in the pipe."},
    {"pipe.order-by-barrier", stated, group,
     "Reservations that a work-group barrier separates keep that order in the pipe."},
    {"pipe.work-group-reserve", stated, group,
     "The work_group_ reserve and commit functions act once, on a reservation that the group shares."},
    {"pipe.sub-group-reserve", stated, "C: Sub-Group Functions",
     "The sub_group_ reserve and commit functions act once for a sub-group, whatever other sub-groups do."},
    rule_on(answer, {"pipe.query-max-packets", stated, "C: Built-in Pipe Query Functions",
                     "get_pipe_max_packets gives the capacity at either end."}),
    rule_on(answer, {"pipe.query-num-packets", derived, "C: Built-in Pipe Query Functions",
                     "On an idle pipe get_pipe_num_packets gives the number of stored packets at either end."}),
    rule_on(building, {"pipe.packet-types", stated, "C: Pipe Functions; Alignment of Types",
                       "Every supported scalar and vector type, and any struct of them, can be a packet."}),
    rule_on(building, {"pipe.pointer-spaces", derived, access,
                       "read_pipe and write_pipe take pointers to private, local and global memory."}),
    rule_on(building,
            {"pipe.parameter", stated, language,
             "Kernels and ordinary functions can take pipes, which are read-only unless marked otherwise."}),
    rule_on(invalid_use, {"pipe.reject-read-write", stated, language, "A read_write pipe is a compile error."}),
    rule_on(
        invalid_use,
        {"pipe.reject-wrong-direction", derived, access,
         "No built-in reads from a write-only pipe or writes to a read-only one, so such a call does not build."}),
    rule_on(invalid_use,
            {"pipe.reject-constant-pointer", advisory, "C: Address Space Conversions",
             "A constant pointer does not convert to the generic one that write_pipe takes, so such a call is "
             "diagnosed."}),
    {"pipe.partly-written", advisory, access,
     "The written packets of a reservation arrive although others were left unwritten. One passage says so, and "
     "another leaves all of them undefined."},
    rule_on(invalid_use, {"pipe.reject-non-parameter", advisory, "C: Pipe Functions, Restrictions",
                          "A pipe used as anything but a parameter, or as an operand, is diagnosed."}),
    rule_on(invalid_use, {"pipe.reject-reserve-id-misuse", advisory, "C: Restrictions",
                          "A reserve_id_t at program scope or as a kernel parameter is diagnosed."}),
    rule_on(invalid_use,
            {"pipe.set-arg-before-3-1", advisory, "API: Setting Kernel Arguments",
             "Before OpenCL 3.1 too, NULL or a buffer for a pipe parameter gives CL_INVALID_MEM_OBJECT."}),
};

}  // namespace
}  // namespace clvet::pipes
