// A pipe as a kernel argument, seen from the host.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::pipes {
namespace {

void write_kernel(KernelSource& out) {
  out << R"(
  kernel void $ends(read_only pipe int in, write_only pipe int out, pipe int unqualified, global uint* sizes) {
    *sizes = get_pipe_max_packets(in) + get_pipe_max_packets(out) + get_pipe_max_packets(unqualified);
  })";
}

ReturnCode set_pipe(Fixture& fx, const Memory& object, size_t size = sizeof(cl_mem)) {
  return fx.calls().attempt(api::clSetKernelArg, fx.kernel("ends"), 0, size,
                            fx.calls().array<cl_mem>("cl_mem", {object, object}));
}

const Test wrong_size{{.name = "pipe_set_arg_size",
                       .summary = "A pipe argument has the size of a cl_mem, and no other.",
                       .rules = {"pipe.set-arg"},
                       .needs = {Feature::pipes}},
                      once(),
                      write_kernel,
                      [](Fixture& fx) {
                        const Memory pipe = fx.new_pipe(4, 3);
                        fx.expect_success(set_pipe(fx, pipe));
                        for (const size_t size : {sizeof(cl_mem) - 1, 2 * sizeof(cl_mem)}) {
                          fx.expect_code(set_pipe(fx, pipe, size), {NAMED(CL_INVALID_ARG_SIZE)});
                        }
                      }};

enum class Impostor { null_value, null_handle, buffer };

void set_impostor(Fixture& fx, Impostor impostor) {
  if (fx.device().version < Version{3, 1}) fx.checking("pipe.set-arg-before-3-1");
  const ReturnCode code =
      impostor == Impostor::null_value
          ? fx.calls().attempt(api::clSetKernelArg, fx.kernel("ends"), 0, sizeof(cl_mem), nullptr)
          : set_pipe(fx, impostor == Impostor::buffer ? fx.poisoned_words(4).memory : Memory());
  fx.expect_code(code, {NAMED(CL_INVALID_MEM_OBJECT)});
}

const Test wrong_object{{.name = "pipe_set_arg_to",
                         .summary = "NULL or a buffer is refused where a kernel takes a pipe.",
                         .rules = {"pipe.set-arg", "pipe.set-arg-before-3-1"},
                         .needs = {Feature::pipes}},
                        choices<Impostor>({{"null_value", Impostor::null_value},
                                           {"null_handle", Impostor::null_handle},
                                           {"buffer", Impostor::buffer}}),
                        write_kernel,
                        set_impostor};

void check_argument_info(Fixture& fx) {
  if (!has_source_program(fx)) Fixture::skip("needs a program from source, as no other must keep argument info");
  const Kernel kernel = fx.kernel("ends");
  const std::vector<Traced<cl_uint>> access{
      NAMED(CL_KERNEL_ARG_ACCESS_READ_ONLY), NAMED(CL_KERNEL_ARG_ACCESS_WRITE_ONLY),
      NAMED(CL_KERNEL_ARG_ACCESS_READ_ONLY), NAMED(CL_KERNEL_ARG_ACCESS_NONE)};
  for (size_t index = 0; index < access.size(); ++index) {
    const auto qualifiers =
        fx.calls().query<cl_bitfield>(api::clGetKernelArgInfo, kernel, index, NAMED(CL_KERNEL_ARG_TYPE_QUALIFIER));
    fx.expect_value(formatted("the pipe bit of argument {}", index),
                    masked(qualifiers, NAMED(CL_KERNEL_ARG_TYPE_PIPE)), index < 3 ? CL_KERNEL_ARG_TYPE_PIPE : 0);
    fx.expect_value(
        formatted("the access qualifier of argument {}", index),
        fx.calls().query<cl_uint>(api::clGetKernelArgInfo, kernel, index, NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER)),
        access[index]);
  }
}

const Test argument_info{{.name = "pipe_arg_info",
                          .summary = "Argument info shows which parameters are pipes, and which end each is.",
                          .rules = {"pipe.arg-info"},
                          .needs = {Feature::pipes},
                          .build = {"-cl-kernel-arg-info"}},
                         once(),
                         write_kernel,
                         check_argument_info};

}  // namespace
}  // namespace clvet::pipes
