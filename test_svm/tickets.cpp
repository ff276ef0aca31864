// Two parties take tickets from one atomic counter. However their operations interleave, the tickets and the last
// value are each number from 0 up, once.

#include <array>
#include <numeric>

#include "test_svm/atomics.hpp"

namespace clvet::svm {
namespace {

enum Operation : unsigned { by_add, by_exchange, by_compare_exchange };

constexpr size_t tickets_each = 1 << 14;

/// The counter is word 0, and words 1 and 2 say that a party has arrived. An exchange stores the number of the
/// slot that it fills, plus 1.
void write_tickets(KernelSource& out, Operation operation, const char* scope) {
  constexpr std::array takings{
      "ticket = atomic_fetch_add_explicit(shared, 1, memory_order_relaxed, $SCOPE);",
      "ticket = atomic_exchange_explicit(shared, slot + 1, memory_order_relaxed, $SCOPE);",
      "while (!atomic_compare_exchange_weak_explicit(shared, &ticket, ticket + 1, memory_order_relaxed, "
      "memory_order_relaxed, $SCOPE)) {}"};
  out.bind("SCOPE", scope).bind("TAKE", takings.at(operation)).bind("EACH", tickets_each) << R"(
  kernel void $take_tickets(global atomic_uint* shared, global uint* tickets, uint party, uint patience) {
    if (get_global_id(0) == 0) {
      atomic_store_explicit(shared + 1 + party, 1, memory_order_relaxed, $SCOPE);
      while (atomic_load_explicit(shared + 2 - party, memory_order_relaxed, $SCOPE) == 0 && patience > 0) --patience;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < $EACH; i += get_global_size(0)) {
      const uint slot = party * $EACH + i;
      uint ticket = 0;
      $TAKE
      tickets[i] = ticket;
    }
  })";
}

// The host is party 1, and `operation` is the number of an Operation.
CLVET_HOST_FUNCTION(
    unsigned, take_tickets,
    (cl_event kernel, unsigned* shared, unsigned* tickets, unsigned count, unsigned operation) {
      const time_t start = time(NULL);
      while (__atomic_load_n(shared + 1, __ATOMIC_RELAXED) == 0 && is_worth_waiting_for(kernel, start)) {
      }
      __atomic_store_n(shared + 2, 1, __ATOMIC_RELAXED);
      for (unsigned i = 0; i < count; ++i) {
        unsigned ticket = 0;
        if (operation == 0) ticket = __atomic_fetch_add(shared, 1, __ATOMIC_RELAXED);
        if (operation == 1) ticket = __atomic_exchange_n(shared, count + i + 1, __ATOMIC_RELAXED);
        while (operation == 2 &&
               !__atomic_compare_exchange_n(shared, &ticket, ticket + 1, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
        tickets[i] = ticket;
        if (i == count / 2) sched_yield();
      }
      return count;
    });

/// One group, so that the barrier holds every work-item until the other party has arrived.
Event launch_taker(Fixture& fx, const On& on, const Svm& shared, const Buffer& tickets, uint32_t party,
                   uint32_t patience) {
  const Kernel kernel = fx.kernel("take_tickets");
  const Extent group = fx.limits(kernel).largest({16});
  return fx.launch(on, kernel, {group, group}, shared.at(0), tickets, party, patience);
}

/// Checks the tickets, and returns how often the counter passed from one party to the other.
size_t expect_each_ticket_once(Fixture& fx, Operation operation, const Svm& shared,
                               const std::array<HostView, 2>& taken) {
  const Buffer all = fx.poisoned_words(2 * tickets_each + 1);
  fx.write({fx.queue()}, all, taken[0]);
  fx.write({fx.queue()}, all, taken[1], tickets_each);
  fx.write({fx.queue()}, all, load_svm(fx, shared.slice(0, 1)), 2 * tickets_each);
  Words numbers(all.count);
  std::iota(numbers.begin(), numbers.end(), 0);
  fx.expect_same_multiset("the tickets and the last value", all, numbers);

  std::vector<size_t> taker_of(all.count);
  for (size_t party = 0; party < 2; ++party) {
    const HostArray tickets = taken.at(party).contents();
    for (size_t i = 0; i < tickets_each; ++i) taker_of[tickets.lane(i)] = party;
  }
  size_t handovers = 0;
  for (size_t ticket = 1; ticket < 2 * tickets_each; ++ticket) {
    const size_t giver = operation == by_exchange ? (ticket - 1) / tickets_each : taker_of[ticket - 1];
    handovers += giver != taker_of[ticket] ? 1 : 0;
  }
  add_count(fx, "tickets", "taken just after the other party's", handovers);
  return handovers;
}

/// One party after the other makes one handover, and the last value may count as another.
bool were_interleaved(size_t handovers) { return handovers > 2; }

Axis<Operation> operations() {
  return separate_concerns(choices<Operation>({{"add", by_add},
                                               {"exchange", by_exchange, {}, Tier::standard},
                                               {"compare_exchange", by_compare_exchange, {}, Tier::standard}}));
}

void take_with_host(Fixture& fx, Operation operation, Sharing sharing) {
  until_they_meet(fx, "the host and the kernel took their tickets one after the other", [&](uint32_t patience) {
    const Svm shared = zeroed_words(fx, sharing, 3);
    const Buffer of_device = fx.poisoned_words(tickets_each);
    const HostView of_host = fx.landing(of_device.type, tickets_each);
    const Event kernel = launch_taker(fx, {fx.queue()}, shared, of_device, 0, patience);
    fx.flush(fx.queue());
    call_on_host(fx, take_tickets_in_c, kernel, as_pointer_to<unsigned>(shared.at(0)),
                 as_pointer_to<unsigned>(of_host.address), tickets_each, static_cast<unsigned>(operation));
    return were_interleaved(expect_each_ticket_once(fx, operation, shared, {fx.download(of_device), of_host}));
  });
}

const Test beside_host{
    host_atomics_test("svm_fine_grain_memory_consistency",
                      "The host's and a running kernel's atomic updates of one object are indivisible."),
    operations() * atomic_sharings(),
    [](KernelSource& out, Operation operation, Sharing /*sharing*/) {
      write_tickets(out, operation, "memory_scope_all_svm_devices");
    },
    take_with_host};

void take_in_two_kernels(Fixture& fx, Operation operation, Sharing sharing) {
  const std::vector<Queue> queues{fx.new_queue(), fx.new_queue()};
  until_they_meet(fx, "the device ran one kernel at a time", [&](uint32_t patience) {
    const Svm shared = zeroed_words(fx, sharing, 3);
    const std::array tickets{fx.poisoned_words(tickets_each), fx.poisoned_words(tickets_each)};
    const Event gate = fx.user_event();
    Events kernels;
    for (const uint32_t party : {0, 1})
      kernels.push_back(launch_taker(fx, {queues[party], {gate}}, shared, tickets.at(party), party, patience));
    fx.release({gate}, queues);
    fx.wait(kernels);
    return were_interleaved(
        expect_each_ticket_once(fx, operation, shared, {fx.download(tickets[0]), fx.download(tickets[1])}));
  });
}

const Test beside_kernel{
    svm_test("svm_concurrent_kernels_atomics", "Two running kernels' atomic updates of one object are indivisible.",
             {"svm.concurrent-kernels"}, {Feature::device_scope}),
    operations() * mostly_coarse(buffer_sharings()),
    [](KernelSource& out, Operation operation, Sharing /*sharing*/) {
      write_tickets(out, operation, "memory_scope_device");
    },
    take_in_two_kernels};

}  // namespace
}  // namespace clvet::svm
