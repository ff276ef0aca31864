// Atomics that a parent shares with children that need not wait for it.

#include <numeric>

#include "harness/suite/checks.hpp"
#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr size_t parents = 4;
constexpr size_t child_items = 8;
constexpr size_t turns = 2000;

/// Every work-item of three generations draws tickets from one counter.
void write_tickets(KernelSource& out, const std::string& draw) {
  write_helpers(out).bind("DRAW", draw).bind("TURNS", turns).bind("ITEMS", child_items) << R"(
  void $draw(global atomic_uint* counter, global uint* tickets) {
    for (uint turn = 0; turn < $TURNS; ++turn) {
      uint ticket;
      $DRAW
      tickets[turn] = ticket;
    }
  }
  kernel void $parent(global int* status, global atomic_uint* counter, global uint* tickets) {
    global uint* own = tickets + get_global_id(0) * ($ITEMS + 2) * $TURNS;
    $require(enqueue_kernel($NOWAIT, ndrange_1D($ITEMS), ^{
      if (get_global_id(0) == 0) $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ $draw(counter, own + $TURNS); }));
      $draw(counter, own + (2 + get_global_id(0)) * $TURNS);
    }));
    $draw(counter, own);
  })";
}

void run_tickets(Fixture& fx) {
  new_default_queue(fx);
  Words expected(parents * (child_items + 2) * turns);
  const uint32_t first = fx.rng().word();
  std::iota(expected.begin(), expected.end(), first);
  const Buffer counter = fx.writable(Words{first});
  const Buffer tickets = fx.poisoned_words(expected.size());
  Parent(fx).run({{parents}, {1}}, counter, tickets);
  fx.expect_same_multiset("the tickets", tickets, expected);
  fx.expect_equal("the counter", counter, Words{expected.back() + 1});
}

const Test tickets{
    enqueue_test("enqueue_atomic_tickets", "A parent and its descendants never draw the same ticket.",
                 {"enqueue.shared-atomics"}),
    concerns<std::string>(
        {{"fetch_add",
          "ticket = atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, memory_scope_device);"},
         {"compare_exchange", R"(ticket = 0;
      while (!atomic_compare_exchange_strong_explicit(counter, &ticket, ticket + 1, memory_order_relaxed,
                                                      memory_order_relaxed, memory_scope_device)) {})"}}) *
        variants({{.needs = {Feature::device_scope}}}),
    write_tickets, run_tickets};

constexpr size_t messages = 16;

/// A child that sees the flag must see the message. It looks for a bounded time, and need not see the flag at all.
void write_message(KernelSource& out) {
  write_helpers(out) << R"(
  kernel void $parent(global int* status, global const uint* in, global uint* message, global atomic_uint* flags,
                      global uint* seen) {
    const size_t id = get_global_id(0);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{
      uint flag = 0;
      for (uint look = 0; look < 10000 && !flag; ++look)
        flag = atomic_load_explicit(flags + id, memory_order_acquire, memory_scope_device);
      seen[2 * id] = flag;
      seen[2 * id + 1] = flag ? message[id] : 0;
    }));
    message[id] = in[id];
    atomic_store_explicit(flags + id, 1, memory_order_release, memory_scope_device);
  })";
}

void run_message(Fixture& fx) {
  new_default_queue(fx);
  const Words in = fx.rng().words(messages);
  const Buffer seen = fx.poisoned_words(2 * messages);
  Parent(fx).run({{messages}, {1}}, fx.upload(in), fx.poisoned_words(messages), fx.writable(Words(messages, 0)),
                 seen);
  Words delivered;
  for (const uint32_t message : in) delivered.insert(delivered.end(), {1, message});
  expect_one_of(fx, "the flag and the message that each child saw", seen, {delivered, Words(2 * messages, 0)}, 2);
  const HostArray outcomes = fx.download(seen).contents();
  size_t flags = 0;
  for (size_t id = 0; id < messages; ++id) flags += outcomes.lane(2 * id);
  if (flags == 0) lack_evidence(fx, "no child saw its parent's flag");
}

const Test message{
    enqueue_test("enqueue_atomic_message", "A child that acquires its parent's flag sees its writes.",
                 {"enqueue.shared-atomics"}),
    variants({{.needs = {Feature::device_scope, needs_extension("__opencl_c_atomic_order_acq_rel")},
               .tier = Tier::standard}}),
    write_message, run_message};

}  // namespace
}  // namespace clvet::device_enqueue
