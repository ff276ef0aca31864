// Programs that must not build.

#include "harness/data/format.hpp"
#include "test_pipes/test_info.hpp"

namespace clvet::pipes {
namespace {

Misuse in_kernel(const std::string& wrong, const std::string& right) {
  return {
      "kernel void $k(read_only pipe int in, read_only pipe int other, write_only pipe int out, global int* data,\n"
      "               constant int* table) {\n$PART\n}",
      wrong, right};
}

Misuse beside_kernel(const std::string& wrong, const std::string& right) {
  return {"$PART\nkernel void $k(read_only pipe int in, global int* data) { read_pipe(in, data); }", wrong, right};
}

const Test read_write{
    pipe_test("pipe_reject_read_write", "A pipe cannot be read_write.", "pipe.reject-read-write"),
    choices<Misuse>(
        {{"kernel",
          {"kernel void $k(\n$PART\n pipe int p, global uint* n) { *n = get_pipe_max_packets(p); }", "read_write",
           "read_only"}},
         {"helper", beside_kernel("void $f(read_write pipe int p) {}", "void $f(write_only pipe int p) {}")}}),
    write_misuse, expect_rejected};

const Test direction{
    pipe_test("pipe_reject_wrong_end", "Each built-in takes only its own end of a pipe.",
              "pipe.reject-wrong-direction"),
    choices<Misuse>({{"read", in_kernel("read_pipe(out, data);", "read_pipe(in, data);")},
                     {"write", in_kernel("write_pipe(in, data);", "write_pipe(out, data);")},
                     {"reserve_read", in_kernel("reserve_read_pipe(out, 1);", "reserve_read_pipe(in, 1);")},
                     {"reserve_write", in_kernel("reserve_write_pipe(in, 1);", "reserve_write_pipe(out, 1);")},
                     {"commit_read", in_kernel("commit_read_pipe(out, reserve_read_pipe(in, 1));",
                                               "commit_read_pipe(in, reserve_read_pipe(in, 1));")},
                     {"commit_write", in_kernel("commit_write_pipe(in, reserve_write_pipe(out, 1));",
                                                "commit_write_pipe(out, reserve_write_pipe(out, 1));")},
                     {"workgroup_reserve",
                      in_kernel("work_group_reserve_read_pipe(out, 1);", "work_group_reserve_read_pipe(in, 1);")}}),
    write_misuse, expect_rejected};

const Test constant{pipe_test("pipe_reject_constant_pointer", "A packet cannot come from constant memory.",
                              "pipe.reject-constant-pointer"),
                    choices<Misuse>({{"", in_kernel("write_pipe(out, table);", "write_pipe(out, data);")}}),
                    write_misuse, expect_rejected};

const Test non_parameter{
    pipe_test("pipe_reject_as", "A pipe is a parameter and nothing else.", "pipe.reject-non-parameter"),
    choices<Misuse>(
        {{"variable", in_kernel("pipe int copy;", "int copy;")},
         {"program_scope_variable", beside_kernel("global pipe int $p;", "constant int $p = 0;")},
         {"struct_member", beside_kernel("struct $s { pipe int member; };", "struct $s { int member; };")},
         {"union_member", beside_kernel("union $u { pipe int member; };", "union $u { int member; };")},
         {"array_element",
          beside_kernel("typedef pipe int $t; void $f($t p[2]) {}", "typedef int $t; void $f($t p[2]) {}")},
         {"pointer_target",
          beside_kernel("typedef pipe int $t; void $f($t* p) {}", "typedef int $t; void $f($t* p) {}")},
         {"return_type", beside_kernel("typedef pipe int $t; $t $f($t p) { return p; }",
                                       "typedef int $t; $t $f($t p) { return p; }")},
         {"assigned", in_kernel("in = other;", "data[0] = data[1];")},
         {"compared", in_kernel("data[0] = in == other;", "data[0] = data[1] == data[2];")},
         {"added_to", in_kernel("read_pipe(in + 1, data);", "read_pipe(in, data + 1);")}}),
    write_misuse, expect_rejected};

const Test global_id{
    pipe_test("pipe_reject_reserve_id_at_program_scope", "A reserve_id_t cannot be a program-scope variable.",
              "pipe.reject-reserve-id-misuse"),
    choices<Misuse>({{"", beside_kernel("global reserve_id_t $id;", "constant int $id = 0;")}}), write_misuse,
    expect_rejected};

/// The refusal may come as late as the argument.
void expect_unlaunchable(Fixture& fx) {
  const BuildAttempt attempt = attempt_misuse(fx);
  if (attempt.code.value != CL_SUCCESS) return fx.expect_code(attempt.code, {NAMED(CL_BUILD_PROGRAM_FAILURE)});
  const auto [kernel, created] =
      fx.calls().attempt_make(api::clCreateKernel, attempt.program, fx.calls().string("k"));
  if (created.value != CL_SUCCESS)
    return fx.expect_at_most("the result of clCreateKernel", Traced<cl_int>(created), -1);
  // Only the driver knows the size of a reserve_id_t, and it would refuse any other for that alone.
  constexpr size_t most_bytes = 64;
  const HostView zeros = fx.staged(Words(most_bytes / sizeof(cl_uint), 0));
  for (size_t size = 1; size <= most_bytes; ++size) {
    fx.expect_at_most(formatted("the result of clSetKernelArg with {} bytes", size),
                      Traced<cl_int>(fx.calls().attempt(api::clSetKernelArg, kernel, 0, size, zeros.address)), -1);
  }
}

const Test kernel_id{pipe_test("pipe_reject_reserve_id_as_kernel_parameter",
                               "The host cannot pass a reserve_id_t to a kernel.", "pipe.reject-reserve-id-misuse"),
                     choices<Misuse>({{"", {"kernel void $k(\n$PART\n) {}", "reserve_id_t id", "int id"}}}),
                     write_misuse, expect_unlaunchable};

}  // namespace
}  // namespace clvet::pipes
