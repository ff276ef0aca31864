// Executables that are saved as binaries and loaded again.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

/// Something that a binary has to carry, and how to see that it did.
struct Content {
  const char* source;
  void (*check)(Fixture&, const Program&);
};

constexpr Content constants{R"(
  constant uint $table[4] = {0x80000001, 77, 0, 0xfffffffe};
  constant char $word[] = "binary";
  kernel void $run(global const uint* in, global uint* out) {
    const uint id = get_global_id(0);
    out[id] = $table[in[id] % 4] + $word[in[id] % 7];
  })",
                            [](Fixture& fx, const Program& program) {
                              expect_output(fx, program, [](const Words& in, size_t id) {
                                return Words{0x80000001, 77, 0, 0xfffffffe}[in[id] % 4] + "binary"[in[id] % 7];
                              });
                            }};

constexpr Content local_memory{
    R"(
  kernel void $run(global const uint* in, global uint* out) {
    local uint tile[$GROUP];
    const uint id = get_local_id(0);
    tile[id] = in[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[get_local_size(0) - 1 - id];
  })",
    [](Fixture& fx, const Program& program) { expect_output(fx, program, mirrored); }};

void check_each_kernel(Fixture& fx, const Program& program) {
  expect_output(fx, program, times(7), "run_");
  expect_output(fx, program, times(3), "run");
  expect_output(fx, program, times(5), "ru");
}

/// Each name starts with another.
constexpr Content several_kernels{R"(
  kernel void $run(global const uint* in, global uint* out) { out[get_global_id(0)] = 3 * in[get_global_id(0)]; }
  kernel void $ru(global const uint* in, global uint* out) { out[get_global_id(0)] = 5 * in[get_global_id(0)]; }
  kernel void $run_(global const uint* in, global uint* out) { out[get_global_id(0)] = 7 * in[get_global_id(0)]; })",
                                  check_each_kernel};

void pass_each_kind(Fixture& fx, const Program& program) {
  const Words in = fx.rng().words(5);
  const Buffer out = fx.poisoned_words(4);
  fx.launch(kernel_of(fx, program), {{1}, {1}}, cl_uchar2{{9, 200}}, out, cl_uint4{{in[1], in[2], in[3], in[4]}},
            local_array(out.type, 1), fx.upload(in), nullptr);
  fx.expect_equal("the arguments", out, Words{200, in[4], in[0], 1});
}

constexpr Content parameters{R"(
  kernel void $run(uchar2 narrow, global uint* out, uint4 wide, local uint* tile, constant uint* in, global uint* none) {
    tile[0] = in[0];
    out[0] = narrow.y;
    out[1] = wide.w;
    out[2] = tile[0];
    out[3] = none == 0;
  })",
                             pass_each_kind};

void check_required_size(Fixture& fx, const Program& program) {
  const HostView size = fx.landing(type_named("uchar"), 3 * sizeof(size_t));
  fx.calls().call(api::clGetKernelWorkGroupInfo, kernel_of(fx, program), fx.device_id(),
                  NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), size.bytes(), size.address, nullptr);
  const size_t ones[3] = {1, 1, 1};
  fx.expect_equal("the required work-group size", size,
                  HostArray(size.type, {reinterpret_cast<const uint8_t*>(ones), sizeof ones}));
}

constexpr Content required_size{R"(
  __attribute__((reqd_work_group_size(1, 1, 1))) kernel void $run(global uint* out) { out[0] = 1; })",
                                check_required_size};

// Only the options of the first build say whether the last group may be smaller.
constexpr Content remainder_groups{local_size_source, expect_remainder_group};

constexpr Content uniform_groups{
    local_size_source, [](Fixture& fx, const Program& program) {
      const Kernel kernel = kernel_of(fx, program);
      fx.limits(kernel).require({2});
      fx.set_args(kernel, {fx.poisoned_words(3)});
      fx.expect_code(fx.attempt_launch(kernel, {{3}, {2}}), {NAMED(CL_INVALID_WORK_GROUP_SIZE)});
    }};

constexpr Content generic_pointers{
    R"(
  void $triple(uint* word) { *word *= 3; }
  kernel void $run(global const uint* in, global uint* out) {
    const uint id = get_global_id(0);
    uint own = out[id] = in[id];
    $triple(id % 2 ? &own : (uint*)&out[id]);
    out[id] += own;
  })",
    [](Fixture& fx, const Program& program) { expect_output(fx, program, times(4)); }};

void count_twice(Fixture& fx, const Program& program) {
  const Kernel kernel = kernel_of(fx, program);
  for (const uint32_t launches : {1, 2}) {
    const Buffer out = fx.poisoned_words(2);
    fx.launch(kernel, {{1}}, out);
    fx.expect_equal("the variables", out, Words{40 + launches, launches});
  }
}

constexpr Content variables{R"(
  global uint $counts[2] = {7, 40};
  global uint* global $chosen = &$counts[1];
  global uint $zeroed;
  kernel void $run(global uint* out) {
    out[0] = ++*$chosen;
    out[1] = ++$zeroed;
  })",
                            count_twice};

constexpr Content pipes{R"(
  kernel void $send(global const uint* in, write_only pipe uint packets) { write_pipe(packets, &in[get_global_id(0)]); }
  kernel void $receive(global uint* out, read_only pipe uint packets) { read_pipe(packets, &out[get_global_id(0)]); })",
                        expect_pipe_carries_words};

constexpr Content blocks{R"(
  kernel void $run(global const uint* in, global uint* out) {
    const uint items = get_global_size(0);
    if (get_global_id(0) == 0)
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(items),
                     ^{ out[get_global_id(0)] = in[items - 1 - get_global_id(0)]; });
  })",
                         [](Fixture& fx, const Program& program) {
                           make_default_device_queue(fx);
                           expect_output(fx, program, mirrored);
                         }};

Axis<Content> contents() {
  return separate_concerns(choices<Content>(
      {{"constants", constants},
       {"local_memory", local_memory, {}, standard},
       {"several_kernels", several_kernels, {}, standard},
       {"parameters", parameters, {}, standard},
       {"required_size", required_size, {}, standard},
       {"remainder_groups", remainder_groups, {Feature::non_uniform_groups}, standard},
       {"uniform_groups", uniform_groups, {Feature::opencl_2_0}, standard, {"-cl-uniform-work-group-size"}},
       {"generic_pointers", generic_pointers, {Feature::generic_address_space}, standard},
       {"variables", variables, {Feature::program_scope_variables}},
       {"pipes", pipes, {Feature::pipes}, standard},
       {"blocks", blocks, {Feature::device_enqueue}, standard}}));
}

void write_content(KernelSource& out, const Content& content, bool /*repeats_options*/) {
  out.bind("GROUP", largest_group) << content.source;
}

void make_round_trip(Fixture& fx, const Content& content, bool repeats_options) {
  const Program program = reloaded(fx, built(fx));
  content.check(fx, succeeded(fx, try_build(fx, program, repeats_options ? options_with(fx) : nullptr)));
}

const Axis<bool> null_options = choices<bool>({{"null_options", false}});
const Axis<bool> same_options = choices<bool>({{"same_options", true}});

const Test round_trip{{.name = "program_binary_keeps",
                       .summary = "A program loaded from its binary behaves as the original.",
                       .rules = {"program.binary-round-trip"}},
                      contents() * null_options +
                          only(contents(), {"constants", "remainder_groups"}) * same_options +
                          from_tier(deep, without(contents(), {"constants", "remainder_groups"}) * same_options) +
                          only(contents(), {"constants", "local_memory"}) * same_options* unoptimised(),
                      write_content,
                      make_round_trip};

Program rebuilt(Fixture& fx, const Program& program) { return succeeded(fx, try_build(fx, program, nullptr)); }

void outlive_original(Fixture& fx) {
  const Program original = built(fx, factor_option(11));
  const Binary binary = binary_of(fx, original);
  fx.calls().release(original);
  const Program program = loaded(fx, fx, binary);
  overwrite(fx, binary);
  expect_output(fx, rebuilt(fx, program), times(11));
}

void report_status(Fixture& fx) {
  const Traced<cl_int*> status = fx.calls().variable<cl_int>("status");
  fx.expect_success(try_load(fx, binary_of(fx, built(fx)), status).second);
  fx.expect_value("the binary's status", read(status), NAMED(CL_SUCCESS));
}

void load_in_other_context(Fixture& fx) {
  const Workbench other = fx.new_context({fx.device_id()}, false);
  const Kernel kernel = kernel_of(other, rebuilt(fx, loaded(fx, other, binary_of(fx, built(fx)))));
  expect_output(fx, other, kernel, times(default_factor), fx.limits(kernel).largest({largest_group}));
}

void reload_twice(Fixture& fx) {
  expect_output(fx, rebuilt(fx, reloaded(fx, rebuilt(fx, reloaded(fx, built(fx))))), times(default_factor));
}

void build_twice(Fixture& fx) {
  expect_output(fx, rebuilt(fx, rebuilt(fx, reloaded(fx, built(fx)))), times(default_factor));
}

void load_unaligned(Fixture& fx) {
  expect_output(fx, rebuilt(fx, loaded(fx, fx, binary_of(fx, built(fx), 1))), times(default_factor));
}

/// A driver may have put code for the first launch's shape in the binary.
void save_after_launch(Fixture& fx) {
  const Program original = built(fx);
  expect_output(fx, fx, kernel_of(fx, original), times(default_factor), {1});
  expect_output(fx, rebuilt(fx, reloaded(fx, original)), times(default_factor));
}

void save_after_rebuild(Fixture& fx) {
  const Program original = built(fx, factor_option(5));
  binary_of(fx, original);
  succeeded(fx, try_build(fx, original, options_with(fx, factor_option(7))));
  expect_output(fx, rebuilt(fx, reloaded(fx, original)), times(7));
}

/// The two have the same source, names and size, which a cache might take for the same program.
void load_twins(Fixture& fx) {
  const Program first = reloaded(fx, built(fx, factor_option(0x12345)));
  const Program second = reloaded(fx, built(fx, factor_option(0x54321)));
  rebuilt(fx, first);
  expect_output(fx, rebuilt(fx, second), times(0x54321));
  expect_output(fx, first, times(0x12345));
}

void save_linked(Fixture& fx) {
  expect_output(fx, rebuilt(fx, reloaded(fx, linked(fx, {compiled(fx)}))), times(default_factor));
}

const Test loading{{.name = "program_binary_create",
                    .summary = "A binary works whenever it was saved and wherever it is loaded.",
                    .rules = {"program.binary-round-trip"}},
                   checks({{"outlives_original", outlive_original},
                           {"status", report_status, {}, standard},
                           {"other_context", load_in_other_context, {}, standard},
                           {"second_generation", reload_twice, {}, standard},
                           {"built_twice", build_twice, {}, standard},
                           {"unaligned", load_unaligned, {}, standard},
                           {"after_launch", save_after_launch, {}, standard},
                           {"after_rebuild", save_after_rebuild, {}, standard},
                           {"twins", load_twins},
                           {"linked", save_linked, {linker}, standard}}),
                   write_product,
                   run_check};

const Test fresh_variables{{.name = "program_binary_has_initial_values",
                            .summary = "A binary saved after launches holds the variables' initial values.",
                            .rules = {"program.binary-round-trip"},
                            .needs = {Feature::program_scope_variables},
                            .tier = standard},
                           once(),
                           [](KernelSource& out) { out << variables.source; },
                           [](Fixture& fx) {
                             const Program original = built(fx);
                             count_twice(fx, original);
                             count_twice(fx, rebuilt(fx, reloaded(fx, original)));
                           }};

}  // namespace
}  // namespace clvet::programs
