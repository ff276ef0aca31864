// What a launched block takes with it.

#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr size_t parents = 5;
constexpr size_t calls_each = 3;
constexpr size_t children = parents * calls_each;

/// The children start after the parents have ended, by when each variable has been overwritten. The narrow `at`
/// makes the compiler pad the block.
void write_typed(KernelSource& out, Type type) {
  write_helpers(out).bind("T", type).bind("CALLS", calls_each) << R"(
  kernel void $parent(global int* status, global const $T* in, global $T* out) {
    for (uint call = 0; call < $CALLS; ++call) {
      const uchar at = 2 * (get_global_id(0) * $CALLS + call);
      $T first = in[at], second = in[at + 1];
      $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(2), ^{
        if (get_global_id(0) == 0) out[at] = first;
        else out[at + 1] = second;
      }));
    }
  })";
}

void run_typed(Fixture& fx, Type type) {
  new_default_queue(fx);
  const HostArray data = fx.random(type, 2 * children);
  const Buffer out = fx.poisoned(type, data.size());
  Parent(fx).run({{parents}}, fx.upload(data), out);
  fx.expect_equal("the captured values", out, data);
}

const Test typed{
    enqueue_test("enqueue_capture_value", "Each child has its own copy of a value of any type.",
                 {"enqueue.capture"}),
    every_type_sampled() + padded_structs() + (some_types() + padded_structs()) * unoptimised() +
        just_int() *
            variants({{.suffix = "int_from_binary", .tier = Tier::standard, .build = {.from_binary = true}}}),
    write_typed, run_typed};

Axis<size_t> counts(const std::vector<size_t>& list, size_t quick) {
  std::vector<Choice<size_t>> all;
  for (const size_t count : list)
    all.push_back({std::to_string(count), count, {}, count == quick ? Tier::quick : Tier::standard});
  return choices(all);
}

/// Captures are a child's arguments, for which a device need have no more room than for any kernel's.
Demand demand_of(const Fixture& fx, size_t captured_bytes) {
  return 4 * captured_bytes <= fx.device().max_parameter_bytes ? Demand::modest : Demand::heavy;
}

void write_sized(KernelSource& out, size_t bytes) {
  write_helpers(out).bind("BYTES", bytes) << R"(
  typedef struct { uchar bytes[$BYTES]; } $record;
  kernel void $parent(global int* status, global const $record* in, global $record* out) {
    const uint at = get_global_id(0);
    const $record record = in[at];
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D($BYTES), ^{
      out[at].bytes[get_global_id(0)] = record.bytes[get_global_id(0)];
    }));
  })";
}

void run_sized(Fixture& fx, size_t bytes) {
  new_default_queue(fx);
  const HostArray data = fx.random(type_named("uchar"), parents * bytes);
  const Buffer out = fx.poisoned(data.type(), data.size());
  Parent(fx, demand_of(fx, bytes)).run({{parents}}, fx.upload(data), out);
  fx.expect_equal("the captured bytes", out, data);
}

const Test sized{
    enqueue_test("enqueue_capture_bytes", "A child gets the whole of a struct of any size.", {"enqueue.capture"}),
    counts({1, 7, 33, 65, 129, 257, 900}, 257) + counts({129}, 0) * unoptimised(), write_sized, run_sized};

/// Variables of differing alignment, each made from one word.
void write_many(KernelSource& out, size_t count) {
  const std::vector<std::string> types{"uchar", "uint4", "ushort", "uint", "uchar3"};
  write_helpers(out) << "kernel void $parent(global int* status, global const uint* in, global uint* out) {\n";
  for (size_t i = 0; i < count; ++i) {
    const std::string& type = types[i % types.size()];
    out << "  const " << type << " v" << i << " = (" << type << ")((uchar)in[" << i << "]);\n";
  }
  out << "  $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{\n";
  for (size_t i = 0; i < count; ++i) {
    const bool is_vector = type_named(types[i % types.size()]).lanes().size() > 1;
    out << "    out[" << i << "] = v" << i << (is_vector ? ".z" : "") << ";\n";
  }
  out << "  }));\n}";
}

void run_many(Fixture& fx, size_t count) {
  new_default_queue(fx);
  const Words in = fx.rng().permutation(count);
  const Buffer out = fx.poisoned_words(count);
  Parent(fx, demand_of(fx, 8 * count)).run({{1}}, fx.upload(in), out);
  fx.expect_equal("the captured variables", out, in);
}

const Test many{
    enqueue_test("enqueue_capture_variables", "A child gets each of many variables.", {"enqueue.capture"}),
    counts({9, 17, 33, 65}, 17), write_many, run_many};

const std::vector<Choice<Script>> kinds{
    {"moved_pointer",
     {R"(
  $PARENT {
    for (global uint* cursor = out + 3; cursor != out; --cursor)
      $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ *cursor = x + (cursor - out); }));
  })",
      [](uint32_t x) {
        return Words{poison_word, x + 1, x + 2, x + 3};
      }}},
    {"by_grandchild",
     {R"(
  $PARENT {
    const uchar small = x >> 8;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(2), ^{
      const uint child = get_global_id(0);
      $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(2), ^{
        out[2 * child + get_global_id(0)] = x + small + 10 * child;
      }));
    }));
  })",
      [](uint32_t x) {
        const uint32_t sum = x + (x >> 8 & 0xff);
        return Words{sum, sum, sum + 10, sum + 10};
      }}},
    {"changed_before_launch",
     {R"(
  $PARENT {
    uint value = x;
    void (^child)(void) = ^{ out[0] = value; };
    out[1] = ++value;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), child));
  })",
      [](uint32_t x) {
        return Words{x, x + 1};
      }}},
    {"from_returned_function",
     {R"(
  __attribute__((noinline)) void $send(global int* status, global uint* to, uint value) {
    const uint4 spread = value * (uint4)(1, 2, 3, 4);
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{ *to = spread.x + spread.w; }));
  }
  $PARENT {
    $send(status, out, x);
    $send(status, out + 1, ~x);
  })",
      [](uint32_t x) {
        return Words{5 * x, 5 * ~x};
      }}},
    {"pointers_in_struct",
     {R"(
  typedef struct { char tag; global uint* to[2]; uint value; } $job;
  $PARENT {
    const $job job = {3, {out + 1, out}, x};
    $require(enqueue_kernel($NOWAIT, ndrange_1D(2), ^{
      *job.to[get_global_id(0)] = job.value + job.tag * get_global_id(0);
    }));
  })",
      [](uint32_t x) {
        return Words{x + 3, x};
      }}},
    {"constant_pointer",
     {R"(
  constant uint $table[4] = {11, 13, 17, 19};
  $PARENT {
    constant uint* entry = $table + x % 4;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ *out = *entry; }));
  })",
      [](uint32_t x) {
        return Words{Words{11, 13, 17, 19}[x % 4]};
      }}},
    {"generic_pointer_to_global",
     {R"(
  $PARENT {
    uint* to = out + 1;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ *to = x; }));
  })",
      [](uint32_t x) {
        return Words{poison_word, x};
      }}},
    {"null_pointer",
     {R"(
  $PARENT {
    global uint *first = x % 2 ? out : NULL, *second = x % 2 ? NULL : out;
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ out[0] = first == NULL; out[1] = second == NULL; }));
  })",
      [](uint32_t x) {
        return Words{1 - x % 2, x % 2};
      }}},
    {"pointer_to_program_scope",
     {R"(
  global uint $lasting[2];
  $PARENT {
    global uint* slot = $lasting + x % 2;
    *slot = x;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{ *out = *slot; }));
  })",
      [](uint32_t x) { return Words{x}; }}},
    {"value_from_local_memory",
     {R"(
  $PARENT {
    volatile local uint shared;
    shared = x;
    const uint copy = shared;
    $require(enqueue_kernel($AFTERGROUP, ndrange_1D(1), ^{ *out = copy; }));
    shared = 0;
  })",
      [](uint32_t x) { return Words{x}; }}},
    {"other_scalars",
     {R"(
  $PARENT {
    const bool is_odd = x % 2, is_even = !is_odd;
    const size_t size = x;
    const ptrdiff_t back = -(ptrdiff_t)(x % 100);
    const enum { low = 3, high = 70000 } level = is_odd ? high : low;
    const union { uint word; uchar4 bytes; } both = {x};
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{
      out[0] = 2 * is_odd + is_even;
      out[1] = size;
      out[2] = back;
      out[3] = level;
      out[4] = both.bytes.y;
    }));
  })",
      [](uint32_t x) {
        return Words{1 + x % 2, x, -(x % 100), x % 2 != 0 ? 70000U : 3U, x >> 8 & 0xff};
      }}},
    {"queue",
     {R"(
  $PARENT {
    const queue_t queue = get_default_queue();
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{
      $require(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = x; }));
    }));
  })",
      [](uint32_t x) { return Words{x}; }}},
    {"range",
     {R"(
  $PARENT {
    const ndrange_t range = ndrange_1D(1, 2, 1);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{
      $require(enqueue_kernel($NOWAIT, range, ^{ out[get_global_id(0)] = x; }));
    }));
  })",
      [](uint32_t x) {
        return Words{poison_word, x, x};
      }}}};

const Test kind{enqueue_test("enqueue_capture_kind", "A child gets pointers, handles and values from anywhere.",
                             {"enqueue.capture"}),
                concerns(kinds, 2, 3), write_script, run_script};

}  // namespace
}  // namespace clvet::device_enqueue
