// Generic pointers to objects that several work-items use: across a barrier, and in atomic functions.

#include "test_address_spaces/pointer_kernel.hpp"

namespace clvet::address_spaces {
namespace {

constexpr size_t groups = 5;

Range usual_range(Fixture& fx, const Kernel& kernel) {
  return fx.limits(kernel).range_for({{usual_group}, {groups}}, 2 * sizeof(cl_uint));
}

void write_exchange(KernelSource& out) {
  out.bind("NOINLINE", not_inlined) << R"(
  $NOINLINE void $put(uint* to, uint value) { *to = value; }
  kernel void $exchange(global const uint* in, global uint* rows, local uint* tile, global uint* out) {
    $IDS
    const uint id = get_global_id(0);
    uint* const row = group % 2 ? (uint*)tile : (uint*)(rows + group * items);
    $put(row + item, in[id]);
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[2 * id] = row[items - 1 - item];
    out[2 * id + 1] = group % 2 ? tile[(item + 1) % items] : rows[group * items + (item + 1) % items];
  })";
}

void run_exchange(Fixture& fx) {
  const Kernel kernel = fx.kernel("exchange");
  const Range range = usual_range(fx, kernel);
  const size_t items = range.local[0];
  const Words in = fx.rng().words(range.items());
  const Buffer rows = fx.poisoned_words(in.size());
  const Buffer out = fx.poisoned_words(2 * in.size());
  fx.launch(kernel, range, fx.upload(in), rows, local_array(word(), items), out);

  Words seen;
  Words written;
  for (size_t id = 0; id < in.size(); ++id) {
    const size_t first = id / items * items;
    seen.insert(seen.end(), {in[first + items - 1 - id % items], in[first + (id + 1) % items]});
    written.push_back(id / items % 2 == 0 ? in[id] : poison_word);
  }
  fx.expect_equal("the neighbours' values", out, seen);
  fx.expect_equal("the global rows", rows, written);
}

const Test exchanged{
    generic_test("generic_exchange", "After a barrier, a group sees what it stored through generic pointers.",
                 "generic.default-pointee"),
    once() + unoptimised(), write_exchange, run_exchange};

constexpr const char* relaxed = "memory_order_relaxed, memory_scope_work_group";

void write_tickets(KernelSource& out) {
  out.bind("NOINLINE", not_inlined).bind("RELAXED", relaxed) << R"(
  $NOINLINE uint $take(volatile atomic_uint* counter) { return atomic_fetch_add_explicit(counter, 1, $RELAXED); }
  kernel void $tickets(global atomic_uint* counters, global uint* out) {
    $IDS
    local atomic_uint local_object;
    if (item == 0) atomic_init(&local_object, 1000);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_uint* const counter = item % 2 ? (atomic_uint*)&local_object : (atomic_uint*)(counters + group);
    global uint* const mine = out + 4 * get_global_id(0);
    mine[0] = mine[2] = group;
    mine[1] = $take(counter);
    mine[3] = item % 2 ? atomic_fetch_add_explicit(&local_object, 1, $RELAXED)
                       : atomic_fetch_add_explicit(counters + group, 1, $RELAXED);
  })";
}

void run_tickets(Fixture& fx) {
  const Kernel kernel = fx.kernel("tickets");
  const Range range = usual_range(fx, kernel);
  const auto items = static_cast<uint32_t>(range.local[0]);
  const uint32_t global_tickets = (items + 1) / 2 * 2;
  const Buffer counters = fx.writable(Words(groups, 0));
  const Buffer out = fx.poisoned_words(4 * range.items());
  fx.launch(kernel, range, counters, out);

  Words tickets;
  for (uint32_t group = 0; group < groups; ++group) {
    for (uint32_t n = 0; n < 2 * items; ++n)
      tickets.insert(tickets.end(), {group, n < global_tickets ? n : 1000 + n - global_tickets});
  }
  fx.expect_same_multiset("the groups and their tickets", out, tickets, 2);
  fx.expect_equal("the global counters", counters, Words(groups, global_tickets));
}

const Test shared_counter{
    generic_test("generic_atomics_shared", "Generic and named pointers to one counter hand out each ticket once.",
                 "generic.atomics"),
    once() + unoptimised(), write_tickets, run_tickets};

/// The object is global or local, as the input has it, and the expected value is wherever `p` points.
void write_operations(KernelSource& out, Origin origin) {
  out.bind("RELAXED", relaxed);
  write_pointer_kernel(out, word_layout(), origin,
                       {R"(
    const bool is_global = in[4 * id + 3] % 2;
    global atomic_uint* const global_object = objects + 2 * id;
    local atomic_uint* const local_object = local_objects + 2 * get_local_id(0);
    atomic_uint* const object = is_global ? (atomic_uint*)global_object : (atomic_uint*)local_object;
    atomic_flag* const flag = (atomic_flag*)(object + 1);
    global uint* const seen = out + 12 * id;
    const uint x = in[4 * id], y = in[4 * id + 1], z = in[4 * id + 2];
    atomic_init(object, x);
    seen[0] = atomic_fetch_sub_explicit(object, y, $RELAXED);
    seen[1] = atomic_fetch_or_explicit(object, z, $RELAXED);
    seen[2] = atomic_fetch_xor_explicit(object, x, $RELAXED);
    seen[3] = atomic_fetch_and_explicit(object, y, $RELAXED);
    seen[4] = atomic_fetch_max_explicit(object, z, $RELAXED);
    seen[5] = atomic_fetch_min_explicit(object, x, $RELAXED);
    seen[6] = atomic_exchange_explicit(object, y, $RELAXED);
    atomic_store_explicit(object, ~p[i], $RELAXED);
    seen[7] = atomic_compare_exchange_weak_explicit(object, p + i, x, memory_order_relaxed, $RELAXED);
    seen[8] = atomic_compare_exchange_strong_explicit(object, p + i, z, memory_order_relaxed, $RELAXED);
    seen[9] = is_global ? atomic_load_explicit(global_object, $RELAXED) : atomic_load_explicit(local_object, $RELAXED);
    atomic_flag_clear_explicit(flag, $RELAXED);
    seen[10] = atomic_flag_test_and_set_explicit(flag, $RELAXED);
    seen[11] = atomic_flag_test_and_set_explicit(flag, $RELAXED) + atomic_load_explicit(object, $RELAXED);)",
                        "", ", global atomic_uint* objects, local atomic_uint* local_objects"});
}

void run_operations(Fixture& fx, Origin origin) {
  const Kernel kernel = fx.kernel("access");
  const Shape shape = usual_shape(fx, kernel, 8 * sizeof(cl_uint));
  const auto check = [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    Words arrays = fx.rng().words(launch.elements);
    const Words in = fx.rng().words(4 * items);
    const Buffer out = fx.poisoned_words(12 * items);
    const Buffer after = launch.enqueue(
        arrays, {fx.upload(in), out, fx.poisoned_words(2 * items), local_array(word(), 2 * shape.group[0])});

    Words seen;
    for (const WorkItem& each : launch.items) {
      const uint32_t x = in[4 * each.id], y = in[4 * each.id + 1], z = in[4 * each.id + 2];
      const uint32_t masked = (((x - y) | z) ^ x) & y;
      seen.insert(seen.end(), {x, x - y, (x - y) | z, ((x - y) | z) ^ x, masked, std::max(masked, z),
                               std::min(std::max(masked, z), x), 0, 1, z, 0, z + 1});
      arrays[each.p + each.i] ^= ~0U;
    }
    fx.expect_equal("what the 12 steps of each work-item returned", out, seen);
    fx.expect_equal("the expected values", after, arrays);
  };
  for_each_launch(fx, kernel, word_layout(), origin, check, shape);
}

const Test operations{
    generic_test("generic_atomics_operations",
                 "Every atomic function takes its object and its expected value in any space.", "generic.atomics"),
    every_origin() + per_item() * unoptimised(), write_operations, run_operations};

}  // namespace
}  // namespace clvet::address_spaces
