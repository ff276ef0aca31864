// Callbacks for the end of a memory object, a context or a program. A driver may put off a deletion, so each case
// has a context of its own, and waits for the callbacks only after all of that is released.

#include "test_programs/callback_record.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

CLVET_HOST_FUNCTION(
    void, note_memory, (cl_mem memory, void* data) { note_call(memory, data); });
CLVET_HOST_FUNCTION(
    void, note_context, (cl_context context, void* data) { note_call(context, data); });
CLVET_HOST_FUNCTION(
    void, note_program, (cl_program program, void* data) { note_call(program, data); });

using Records = std::vector<Record>;

void watch(Fixture& fx, const Memory& memory, const Records& records) {
  for (const Record& record : records)
    fx.calls().call(api::clSetMemObjectDestructorCallback, memory, traced(fx, note_memory_in_c), record);
}

void watch(Fixture& fx, const Context& context, const Records& records) {
  for (const Record& record : records)
    fx.calls().call(api::clSetContextDestructorCallback, context, traced(fx, note_context_in_c), record);
}

void watch(Fixture& fx, const Program& program, const Records& records) {
  for (const Record& record : records) {
    const ReturnCode code =
        fx.calls().attempt(api::clSetProgramReleaseCallback, program, traced(fx, note_program_in_c), record);
    if (code.value == CL_INVALID_OPERATION && fx.device().has(Feature::opencl_3_0))
      Fixture::skip("needs release callbacks (OpenCL 2.2, optional in 3.x)");
    fx.expect_success(code);
  }
}

/// Makes an object in the workbench's context, has it watched, and returns it.
using Life = Traced<void*> (*)(Fixture&, const Workbench&, const Records&);

void live_and_end(Fixture& fx, Life life, size_t callbacks) {
  const Records records = new_records(fx, callbacks);
  Traced<void*> object;
  fx.scope([&] { object = life(fx, fx.new_context({fx.device_id()}, false), records); });
  expect_calls_in_reverse(fx, records, object);
}

const Axis<size_t> a_few = choices<size_t>({{"", 3}});
const Axis<size_t> other_counts =
    choices<size_t>({{"one_callback", 1, {}, standard}, {"many_callbacks", 300, {}, standard}});

template <class Raw>
Traced<void*> watched(Fixture& fx, const Traced<Raw>& object, const Records& records) {
  watch(fx, object, records);
  expect_no_calls(fx, records);
  return object;
}

/// Gives up one reference, while something else must keep the object alive.
template <class Raw>
Traced<void*> released_early(Fixture& fx, const Traced<Raw>& object, const Records& records) {
  watch(fx, object, records);
  fx.calls().release(object);
  expect_no_calls(fx, records);
  return object;
}

constexpr size_t words = 256;

Traced<void*> buffer(Fixture& fx, const Workbench& bench, const Records& records) {
  return watched(fx, bench.poisoned_words(words).memory, records);
}

/// The host memory is the case's, and so outlasts the wait for the callbacks.
void end_buffer_on_host_memory(Fixture& fx) {
  const Records records = new_records(fx, 3);
  const HostView host = fx.landing(type_named("uint"), words);
  Memory memory;
  fx.scope([&] {
    const Workbench bench = fx.new_context({fx.device_id()}, false);
    memory = fx.calls().create(api::clCreateBuffer, bench.context(), NAMED(CL_MEM_USE_HOST_PTR), host.bytes(),
                               host.address);
    watched(fx, memory, records);
  });
  expect_calls_in_reverse(fx, records, memory);
}

Traced<void*> sub_buffer(Fixture& fx, const Workbench& bench, const Records& records) {
  return watched(fx, bench.sub_buffer(bench.poisoned_words(words), 0, 1).memory, records);
}

Traced<void*> image(Fixture& fx, const Workbench& bench, const Records& records) {
  return watched(fx, bench.new_image(NAMED(CL_UNSIGNED_INT8), 4, 4), records);
}

Traced<void*> pipe(Fixture& fx, const Workbench& bench, const Records& records) {
  return watched(fx, bench.new_pipe(sizeof(cl_uint), 4), records);
}

Traced<void*> retained_buffer(Fixture& fx, const Workbench& bench, const Records& records) {
  const Memory memory = bench.poisoned_words(words).memory;
  retain(fx, api::clRetainMemObject, memory);
  return released_early(fx, memory, records);
}

Traced<void*> parent_of_live_sub_buffer(Fixture& fx, const Workbench& bench, const Records& records) {
  const Buffer parent = bench.poisoned_words(words);
  bench.sub_buffer(parent, 0, 1);
  return released_early(fx, parent.memory, records);
}

Traced<void*> parent_of_released_sub_buffer(Fixture& fx, const Workbench& bench, const Records& records) {
  const Buffer parent = bench.poisoned_words(words);
  watch(fx, parent.memory, records);
  fx.calls().release(bench.sub_buffer(parent, 0, 1).memory);
  expect_no_calls(fx, records);
  return parent.memory;
}

/// Enqueues a command that takes the words of one buffer to another.
using Transfer = void (*)(Fixture&, const Workbench&, const On&, const Buffer& from, const Buffer& to);

template <Transfer transfer>
Traced<void*> in_held_command(Fixture& fx, const Workbench& bench, const Records& records) {
  const Words data = fx.rng().words(words);
  const Buffer from = bench.writable(data);
  const Buffer to = bench.poisoned_words(words);
  const Event gate = bench.user_event();
  watch(fx, from.memory, records);
  transfer(fx, bench, {bench.queue(), {gate}}, from, to);
  fx.checking("object.released-while-held");
  fx.calls().release(from.memory);
  force_order(fx, {gate}, {bench.queue()}, [&] { expect_no_calls(fx, records); });
  fx.expect_equal("what the command took from the released buffer", to, data);
  return from.memory;
}

void copy(Fixture& /*fx*/, const Workbench& bench, const On& on, const Buffer& from, const Buffer& to) {
  bench.copy(on, from, 0, to, 0, words);
}

void read_and_write(Fixture& /*fx*/, const Workbench& bench, const On& on, const Buffer& from, const Buffer& to) {
  const HostView host = bench.landing(from.type, words);
  bench.write({on.queue, {bench.read(on, from, host)}}, to, host);
}

void launch(Fixture& fx, const Workbench& bench, const On& on, const Buffer& from, const Buffer& to) {
  const Program program =
      succeeded(fx, try_build(bench, from_source(bench), options_with(bench, factor_option(1))));
  const Kernel kernel = kernel_of(bench, program);
  bench.launch(on, kernel, {{words}}, from, to);
  fx.calls().release(kernel);
}

TestInfo destructor_test(const std::string& name, const std::string& summary, Feature version) {
  return {.name = name, .summary = summary, .rules = {"object.destructor-callbacks"}, .needs = {version}};
}

TestInfo with_held_commands(TestInfo info) {
  info.rules.emplace_back("object.released-while-held");
  return info;
}

const Axis<Life> memory_lives =
    separate_concerns(choices<Life>({{"buffer", buffer},
                                     {"sub_buffer", sub_buffer},
                                     {"image", image, {Feature::opencl_1_2, Feature::images}},
                                     {"pipe", pipe, {Feature::pipes}},
                                     {"retained", retained_buffer},
                                     {"parent_of_live_sub_buffer", parent_of_live_sub_buffer},
                                     {"parent_of_released_sub_buffer", parent_of_released_sub_buffer},
                                     {"in_held_copy", in_held_command<copy>},
                                     {"in_held_read", in_held_command<read_and_write>, {}, standard}}));

const Test memory_objects{with_held_commands(destructor_test(
                              "program_memory_destructor",
                              "A memory object's callbacks run at its end, the last first.", Feature::opencl_1_1)),
                          memory_lives* a_few + only(memory_lives, {"buffer"}) * other_counts, no_kernel,
                          live_and_end};

const Test host_memory{
    destructor_test("program_memory_destructor_with_host_pointer",
                    "The callbacks of a buffer on the host's memory run at its end.", Feature::opencl_1_1),
    once(), no_kernel, end_buffer_on_host_memory};

const Test arguments{
    with_held_commands(destructor_test("kernel_argument_destructor",
                                       "A launch keeps its buffers alive until it has run.", Feature::opencl_1_1)),
    choices<Life>({{"", in_held_command<launch>, {}, standard}}) * a_few, write_product, live_and_end};

/// `attach` makes the only thing that is left in the context when its reference is given up.
template <void (*attach)(Fixture&, const Workbench&)>
Traced<void*> context_kept_by(Fixture& fx, const Workbench& bench, const Records& records) {
  attach(fx, bench);
  fx.calls().release(bench.queue());
  return released_early(fx, bench.context(), records);
}

void add_reference(Fixture& fx, const Workbench& bench) { retain(fx, api::clRetainContext, bench.context()); }
void add_queue(Fixture& /*fx*/, const Workbench& bench) { bench.new_queue(); }
void add_buffer(Fixture& /*fx*/, const Workbench& bench) { bench.poisoned_words(words); }
void add_program(Fixture& /*fx*/, const Workbench& bench) {
  from_source(bench, text(bench, "kernel void run() {}"));
}
void add_event(Fixture& /*fx*/, const Workbench& bench) { bench.user_event(); }

Traced<void*> used_context(Fixture& fx, const Workbench& bench, const Records& records) {
  bench.copy({bench.queue()}, bench.poisoned_words(words), 0, bench.poisoned_words(words), 0, words);
  return watched(fx, bench.context(), records);
}

const Axis<Life> context_lives = separate_concerns(
    choices<Life>({{"idle", [](Fixture& fx, const Workbench& bench,
                               const Records& records) { return watched(fx, bench.context(), records); }},
                   {"used", used_context},
                   {"retained", context_kept_by<add_reference>},
                   {"with_queue", context_kept_by<add_queue>},
                   {"with_buffer", context_kept_by<add_buffer>},
                   {"with_program", context_kept_by<add_program>, {Feature::compiler}, standard},
                   {"with_event", context_kept_by<add_event>, {}, standard}}));

const Test contexts{
    destructor_test("program_context_destructor", "A context's callbacks run after all its objects are gone.",
                    Feature::opencl_3_0),
    context_lives* a_few + only(context_lives, {"idle"}) * other_counts, no_kernel, live_and_end};

const Test null_functions{
    destructor_test("program_destructor_without_function", "A NULL callback gives CL_INVALID_VALUE.",
                    Feature::opencl_1_1),
    checks({{"memory",
             [](Fixture& fx) {
               fx.expect_code(fx.calls().attempt(api::clSetMemObjectDestructorCallback, fx.poisoned_words(1).memory,
                                                 nullptr, nullptr),
                              {NAMED(CL_INVALID_VALUE)});
             }},
            {"context",
             [](Fixture& fx) {
               const Context context = fx.new_context({fx.device_id()}, false).context();
               fx.expect_code(fx.calls().attempt(api::clSetContextDestructorCallback, context, nullptr, nullptr),
                              {NAMED(CL_INVALID_VALUE)});
             },
             {Feature::opencl_3_0}}}),
    no_kernel, run_check};

/// The callbacks are set before the build, so that a device without them costs none.
template <void (*attach)(Fixture&, const Workbench&, const Program&)>
Traced<void*> program_kept_by(Fixture& fx, const Workbench& bench, const Records& records) {
  const Program program = from_source(bench);
  watch(fx, program, records);
  attach(fx, bench, succeeded(fx, try_build(bench, program, options_with(bench))));
  fx.calls().release(program);
  expect_no_calls(fx, records);
  return program;
}

void keep_reference(Fixture& fx, const Workbench& /*bench*/, const Program& program) {
  retain(fx, api::clRetainProgram, program);
}

void keep_kernel(Fixture& /*fx*/, const Workbench& bench, const Program& program) { kernel_of(bench, program); }

void keep_clone(Fixture& fx, const Workbench& bench, const Program& program) {
  const Kernel source = kernel_of(bench, program);
  fx.calls().create(api::clCloneKernel, source);
  fx.calls().release(source);
}

/// They need 2.2, which the first call of that version finds out.
TestInfo release_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"program.release-callback"}, .needs = {Feature::opencl_2_1}};
}

const Axis<Life> program_lives = separate_concerns(
    choices<Life>({{"unbuilt", [](Fixture& fx, const Workbench& bench,
                                  const Records& records) { return watched(fx, from_source(bench), records); }},
                   {"retained", program_kept_by<keep_reference>, {}, standard},
                   {"with_kernel", program_kept_by<keep_kernel>},
                   {"with_clone", program_kept_by<keep_clone>, {}, standard}}));

const Test releases{release_test("program_release_callback",
                                 "A program's callbacks run after its references and kernels are gone."),
                    program_lives* a_few + only(program_lives, {"unbuilt"}) * other_counts, write_product,
                    live_and_end};

void refuse_null_function(Fixture& fx) {
  std::vector<Traced<cl_int>> codes{NAMED(CL_INVALID_VALUE)};
  if (fx.device().has(Feature::opencl_3_0)) codes.push_back(NAMED(CL_INVALID_OPERATION));
  fx.expect_code(fx.calls().attempt(api::clSetProgramReleaseCallback, from_source(fx), nullptr, nullptr), codes);
}

const Test null_release{release_test("program_release_without_function", "A NULL release callback is refused."),
                        once(), write_product, refuse_null_function};

void ask_for_special_kernels(Fixture& fx, const Traced<cl_program_info>& query, bool is_built) {
  require_version(fx, {2, 2});
  if (is_built) return fx.expect_info<cl_bool>(api::clGetProgramInfo, built(fx), query, NAMED(CL_FALSE));
  const Traced<cl_bool*> answer = fx.calls().variable<cl_bool>("answer");
  const ReturnCode code =
      fx.calls().attempt(api::clGetProgramInfo, from_source(fx), query, sizeof(cl_bool), answer, nullptr);
  // A 3.x device, which need not have such kernels, may say CL_FALSE of any program.
  if (code.value == CL_SUCCESS && fx.device().has(Feature::opencl_3_0))
    return fx.expect_value(query.text, read(answer), NAMED(CL_FALSE));
  fx.expect_code(code, {NAMED(CL_INVALID_PROGRAM_EXECUTABLE)});
}

const Test special_kernels{
    release_test("program_has_no", "A built program without variables has no constructors or destructors."),
    choices<Traced<cl_program_info>>({{"constructors", NAMED(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT)},
                                      {"destructors", NAMED(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT)}}) *
        separate_concerns(choices<bool>({{"built", true, {}, standard}, {"unbuilt", false}})),
    write_product, ask_for_special_kernels};

}  // namespace
}  // namespace clvet::programs
