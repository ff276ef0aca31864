// Generic pointers to objects that several work-items use: across a barrier, in atomic functions, and as packets.

#include "test_address_spaces/homes.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;
constexpr size_t groups = 5;

Range usual_range(Fixture& fx, const Kernel& kernel) {
  return fx.limits(kernel).range_for({{37}, {groups}}, 2 * sizeof(cl_uint));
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
    local atomic_uint near;
    if (item == 0) atomic_init(&near, 1000);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_uint* const counter = item % 2 ? (atomic_uint*)&near : (atomic_uint*)(counters + group);
    global uint* const mine = out + 4 * get_global_id(0);
    mine[0] = mine[2] = group;
    mine[1] = $take(counter);
    mine[3] = item % 2 ? atomic_fetch_add_explicit(&near, 1, $RELAXED)
                       : atomic_fetch_add_explicit(counters + group, 1, $RELAXED);
  })";
}

void run_tickets(Fixture& fx) {
  const Kernel kernel = fx.kernel("tickets");
  const Range range = usual_range(fx, kernel);
  const auto items = static_cast<uint32_t>(range.local[0]);
  const uint32_t far_tickets = (items + 1) / 2 * 2;
  const Buffer counters = fx.writable(Words(groups, 0));
  const Buffer out = fx.poisoned_words(4 * range.items());
  fx.launch(kernel, range, counters, out);

  Words tickets;
  for (uint32_t group = 0; group < groups; ++group) {
    for (uint32_t n = 0; n < 2 * items; ++n)
      tickets.insert(tickets.end(), {group, n < far_tickets ? n : 1000 + n - far_tickets});
  }
  fx.expect_same_multiset("the groups and their tickets", out, tickets, 2);
  fx.expect_equal("the global counters", counters, Words(groups, far_tickets));
}

const Test shared_counter{
    generic_test("generic_atomics_shared", "Generic and named pointers to one counter hand out each ticket once.",
                 "generic.atomics"),
    once() + unoptimised(), write_tickets, run_tickets};

/// The object is global or local, as the input has it, and the expected value is wherever `p` points.
void write_operations(KernelSource& out, Origin origin) {
  out.bind("RELAXED", relaxed);
  write_visit(out, word_homes(), origin,
              {R"(
    const bool is_far = in[4 * id + 3] % 2;
    global atomic_uint* const far = objects + 2 * id;
    local atomic_uint* const near = nearby + 2 * get_local_id(0);
    atomic_uint* const object = is_far ? (atomic_uint*)far : (atomic_uint*)near;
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
    seen[9] = is_far ? atomic_load_explicit(far, $RELAXED) : atomic_load_explicit(near, $RELAXED);
    atomic_flag_clear_explicit(flag, $RELAXED);
    seen[10] = atomic_flag_test_and_set_explicit(flag, $RELAXED);
    seen[11] = atomic_flag_test_and_set_explicit(flag, $RELAXED) + atomic_load_explicit(object, $RELAXED);)",
               "", ", global atomic_uint* objects, local atomic_uint* nearby"});
}

void run_operations(Fixture& fx, Origin origin) {
  const Kernel kernel = fx.kernel("visit");
  const Shape shape{fx.limits(kernel).fit({37}, 8 * sizeof(cl_uint)), {3}};
  const auto check = [&](const Visit& visit) {
    const size_t items = visit.visitors.size();
    Words homes = fx.rng().words(visit.elements);
    const Words in = fx.rng().words(4 * items);
    const Buffer out = fx.poisoned_words(12 * items);
    const Buffer after = visit.launch(
        homes, {fx.upload(in), out, fx.poisoned_words(2 * items), local_array(word(), 2 * shape.group[0])});

    Words seen;
    for (const Visitor& each : visit.visitors) {
      const uint32_t x = in[4 * each.id], y = in[4 * each.id + 1], z = in[4 * each.id + 2];
      const uint32_t masked = (((x - y) | z) ^ x) & y;
      seen.insert(seen.end(), {x, x - y, (x - y) | z, ((x - y) | z) ^ x, masked, std::max(masked, z),
                               std::min(std::max(masked, z), x), 0, 1, z, 0, z + 1});
      homes[each.p + each.i] ^= ~0U;
    }
    fx.expect_equal("what the 12 steps of each work-item returned", out, seen);
    fx.expect_equal("the expected values", after, homes);
  };
  for_each_visit(fx, kernel, word_homes(), origin, check, shape);
}

const Test operations{
    generic_test("generic_atomics_operations",
                 "Every atomic function takes its object and its expected value in any space.", "generic.atomics"),
    every_origin() + per_item() * unoptimised(), write_operations, run_operations};

/// The other end of the pipe is a plain kernel.
void write_packets(KernelSource& out, bool is_read, Origin origin) {
  const KernelParts reading{R"(
    out[id] = read_pipe(packets, p + i);
    out[get_global_size(0) + id] =
        p_space == GLOBAL ? in_global[i] : p_space == LOCAL ? in_local[i] : in_private[i];)",
                            R"(
  kernel void $other_end(write_only pipe uint packets, global uint* data) {
    write_pipe(packets, data + get_global_id(0));
  }
)",
                            ", read_only pipe uint packets"};
  const KernelParts writing{"out[id] = write_pipe(packets, p + i);", R"(
  kernel void $other_end(read_only pipe uint packets, global uint* data) {
    read_pipe(packets, data + get_global_id(0));
  }
)",
                            ", write_only pipe uint packets"};
  write_visit(out, word_homes(), origin, is_read ? reading : writing);
}

void run_packets(Fixture& fx, bool is_read, Origin origin) {
  for_each_visit(fx, fx.kernel("visit"), word_homes(), origin, [&](const Visit& visit) {
    const size_t items = visit.visitors.size();
    const Words homes = fx.rng().words(visit.elements);
    const Memory pipe = fx.new_pipe(sizeof(cl_uint), 2 * items);
    const Buffer out = fx.poisoned_words(is_read ? 2 * items : items);
    Words packets;
    for (const Visitor& each : visit.visitors)
      packets.push_back(is_read ? fx.rng().word() : homes[each.p + each.i]);

    if (is_read) {
      fx.launch(fx.kernel("other_end"), {{items}}, pipe, fx.upload(packets));
      visit.launch(homes, {nullptr, out, pipe});
      packets.resize(2 * items, 0);
      fx.expect_same_multiset("the packets, and a status of 0 for each", out, packets);
    } else {
      visit.launch(homes, {nullptr, out, pipe});
      const Buffer drained = fx.poisoned_words(items);
      fx.launch(fx.kernel("other_end"), {{items}}, pipe, drained);
      fx.expect_equal("what write_pipe returned", out, Words(items, 0));
      fx.expect_same_multiset("the packets", drained, packets);
    }
  });
}

const Test piped{
    generic_test("generic_packet", "A pipe's packet is wherever a generic pointer says.", "generic.packets"),
    separate_concerns(choices<bool>(
        {{"read", true, {Feature::pipes}, standard}, {"written", false, {Feature::pipes}, standard}})) *
        (every_origin() + per_item() * unoptimised()),
    write_packets, run_packets};

}  // namespace
}  // namespace clvet::address_spaces
