// Large variables, many variables, and the queries about their size.

#include "harness/suite/device_limits.hpp"
#include "test_address_spaces/literals.hpp"
#include "test_address_spaces/units.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;
constexpr size_t block = sizeof(cl_uint16);
constexpr size_t least_limit = 65536;

Traced<size_t> size_limit(const Fixture& fx) {
  return fx.device_info<size_t>(NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE));
}

const Test limit{reading_test("globals_size_limit", "A variable may have 64 KB or more.", "global.size-limit"),
                 once(), no_kernel, [](Fixture& fx) {
                   fx.expect_at_least("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", size_limit(fx), least_limit);
                 }};

/// The size comes from a query, so each run builds a program of its own with `-DBYTES`, a multiple of 64.
/// The initialised array has wide elements, because some compilers take minutes over 60,000 narrow ones.
void write_large(KernelSource& out) {
  out << R"(
  #ifndef BYTES
  #define BYTES 128
  #endif
  uchar $cleared[BYTES];
  uint16 $blocks[BYTES / 64] = {(uint16)(0x01010101), [BYTES / 64 - 1] = (uint16)(0x02020202)};
  kernel void $exchange(global uchar* data) {
    global uchar* const given = (global uchar*)$blocks;
    for (uint n = get_global_id(0); n < BYTES; n += get_global_size(0)) {
      const uchar first = $cleared[n], second = given[n];
      $cleared[n] = data[n];
      given[n] = data[BYTES + n];
      data[n] = first;
      data[BYTES + n] = second;
    }
  })";
}

Program with_variables_of(Fixture& fx, size_t bytes) {
  try {
    return with_fresh_program(fx, concat("-DBYTES=", bytes)).program();
  } catch (const BuildError& error) {
    if (error.code() != CL_OUT_OF_RESOURCES && error.code() != CL_OUT_OF_HOST_MEMORY) throw;
    Fixture::skip("needs more memory than the driver could find");
  }
}

void run_large(Fixture& fx, size_t most) {
  const size_t bytes = std::min(most, size_limit(fx).value) / block * block;
  // A limit that is a little too low is globals_size_limit's concern, and must not keep this case from running.
  if (bytes < 2 * block) require_legal_limit(fx, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
  if (bytes < 2 * block) Fixture::skip("needs a larger limit on the size of variables");
  fx.note("bytes", std::to_string(bytes));
  const Kernel kernel = kernel_in(fx, with_variables_of(fx, bytes), "exchange");
  HostArray held = zeros(type_named("uchar"), 2 * bytes);
  for (size_t n = 0; n < block; ++n) {
    held.set_lane(bytes + n, 0, 1);
    held.set_lane(2 * bytes - block + n, 0, 2);
  }
  for (const char* what : {"the initial bytes of two variables", "the bytes that were stored in two variables"}) {
    const HostArray given = fx.random(held.type(), held.size());
    const Buffer data = fx.writable(given);
    fx.launch(kernel, {{256}}, data);
    fx.expect_equal(what, data, held);
    held = given;
  }
}

const Test large{reading_test("globals_large", "Variables work up to the device's limit.", "global.size"),
                 choices<size_t>({{"over_a_page", 4096 + block, {}, standard},
                                  {"up_to_64_kb", least_limit},
                                  {"up_to_1_mb", 1 << 20, {}, standard},
                                  {"up_to_32_mb", 32 << 20, {}, Tier::deep}}),
                 write_large, run_large};

/// The variables are used first, so that no driver can have dropped them or put off making them.
void run_total(Fixture& fx, size_t bytes) {
  const Program program = with_variables_of(fx, bytes);
  fx.launch(kernel_in(fx, program, "exchange"), {{256}}, fx.poisoned(type_named("uchar"), 2 * bytes));
  fx.finish(fx.queue());
  fx.expect_at_least("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE",
                     fx.calls().query<size_t>(api::clGetProgramBuildInfo, program, fx.device_id(),
                                              NAMED(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)),
                     2 * bytes);
}

const Test total{reading_test("globals_total_size", "A program's total counts all the variables that it uses.",
                              "global.total-size"),
                 choices<size_t>({{"small", 2 * block, {}, standard}, {"large", 40000}}), write_large, run_total};

constexpr size_t variable_count = 300;

void write_many(KernelSource& out) {
  const HostArray values = constants("many", word(), variable_count);
  for (size_t n = 0; n < variable_count; ++n) out << "uint $v" << n << " = " << literal(values, n) << ";\n";
  out << "kernel void $exchange(global uint* data) {\n  uint held;\n";
  for (size_t n = 0; n < variable_count; ++n)
    out.bind("N", n) << "  held = $v$N; $v$N = data[$N]; data[$N] = held;\n";
  out << "}\n";
}

void run_many(Fixture& fx) {
  const Kernel kernel = fx.kernel("exchange");
  HostArray held = constants("many", word(), variable_count);
  for (const char* rule : {"global.initial-value", "global.persistence"}) {
    fx.checking(rule);
    const HostArray given = fx.random(word(), variable_count);
    const Buffer data = fx.writable(given);
    fx.launch(kernel, {{1}}, data);
    fx.expect_equal("what each variable held", data, held);
    held = given;
  }
}

const Test many{writing_test("globals_many", "Each of 300 variables has storage of its own.", "global.persistence"),
                from_tier(standard), write_many, run_many};

}  // namespace
}  // namespace clvet::address_spaces
