// Variables that many work-items or kernels use at once, and variables that meet pointers from outside.

#include <numeric>

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

void write_reversal(KernelSource& out) {
  out << R"(
  uint $values[3 * 64];
  kernel void $reverse(global const uint* in, global uint* out) {
    $IDS
    $values[group * items + item] = in[group * items + item];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[group * items + item] = $values[group * items + items - 1 - item];
  })";
}

void run_reversal(Fixture& fx) {
  const Kernel kernel = fx.kernel("reverse");
  const Range range = fx.limits(kernel).range_for({{37}, {3}});
  Words values = fx.rng().words(range.items());
  const Buffer out = fx.poisoned_words(values.size());
  fx.launch(kernel, range, fx.upload(values), out);
  const auto items = static_cast<std::ptrdiff_t>(range.local[0]);
  for (auto first = values.begin(); first != values.end(); first += items) std::reverse(first, first + items);
  fx.expect_equal("the reversed values", out, values);
}

const Test reversal{
    writing_test("globals_across_barrier",
                 "After a barrier, a group sees what its work-items stored in a variable.", "global.like-svm"),
    once() + unoptimised(), write_reversal, run_reversal};

void write_tickets(KernelSource& out) {
  out << R"(
  global atomic_uint $counter = ATOMIC_VAR_INIT(100);
  uint $take(void) { return atomic_fetch_add_explicit(&$counter, 1, memory_order_relaxed, memory_scope_device); }
  kernel void $tickets(global uint* out) { out[get_global_id(0)] = $take(); }
  kernel void $more_tickets(global uint* out) { out[get_global_id(0)] = $take(); })";
}

/// The launches have nothing to order them, if they are on several queues.
void run_tickets(Fixture& fx, size_t queue_count) {
  constexpr size_t launches = 4;
  constexpr size_t items = 4096;
  const std::array kernels{fx.kernel("tickets"), fx.kernel("more_tickets")};
  std::vector<Queue> queues{fx.queue()};
  while (queues.size() < queue_count) queues.push_back(fx.new_queue());
  std::vector<Buffer> parts;
  while (parts.size() < launches) parts.push_back(fx.poisoned_words(items));
  const Event gate = fx.user_event();
  Events done;
  for (size_t n = 0; n < launches; ++n)
    done.push_back(fx.launch({queues[n % queue_count], {gate}}, kernels[n % 2], {{items}}, parts[n]));
  fx.release({gate}, queues);
  fx.wait(done);

  const Buffer all = fx.poisoned_words(launches * items);
  for (size_t n = 0; n < launches; ++n) fx.copy({fx.queue()}, parts[n], 0, all, n * items, items);
  Words tickets(launches * items);
  std::iota(tickets.begin(), tickets.end(), 100);
  fx.expect_same_multiset("the tickets", all, tickets);
}

const Test counter{writing_test("globals_atomic", "An atomic variable hands out each ticket once, to all kernels.",
                                "global.like-svm"),
                   separate_concerns(choices<size_t>({{"one_queue", 1, {Feature::device_scope}, standard},
                                                      {"two_queues", 2, {Feature::device_scope}}})),
                   write_tickets, run_tickets};

void write_addresses(KernelSource& out) {
  out << R"(
  uint $table[8] = {10, 11, 12, 13, 14, 15, 16, 17};
  kernel void $publish(global uint* global* address) { *address = $table + 2; }
  kernel void $follow(global uint* global* address, global uint* out) {
    out[0] = (*address)[1]++;
    out[1] = $table[3];
    out[2] = *address == $table + 2;
  })";
}

/// The kernel names the variable too, since a driver need not make resident what only a stored pointer reaches.
void run_addresses(Fixture& fx) {
  const Buffer address = fx.poisoned_words(4);
  fx.launch(fx.kernel("publish"), {{1}}, address);
  for (const uint32_t value : {13, 14}) {
    const Buffer out = fx.poisoned_words(3);
    fx.launch(fx.kernel("follow"), {{1}}, address, out);
    fx.expect_equal("the value by address, the next by name, and whether the address is the same", out,
                    Words{value, value + 1, 1});
  }
}

const Test addresses{writing_test("globals_address_in_buffer",
                                  "A variable's address stays valid for later kernels.", "global.like-svm"),
                     once() * from_tier(standard), write_addresses, run_addresses};

void write_svm(KernelSource& out) {
  out << R"(
  struct { uint first; global uint* data; } $kept;
  kernel void $keep(global uint* data) { $kept.first = 3; $kept.data = data; }
  kernel void $fill(global const uint* in) { $kept.data[$kept.first + get_global_id(0)] = in[get_global_id(0)]; }
  kernel void $read(global const uint* data, global uint* out) { out[get_global_id(0)] = data[3 + get_global_id(0)]; })";
}

void run_svm(Fixture& fx) {
  const Words values = fx.rng().words(100);
  const Traced<void*> memory = fx.new_svm((values.size() + 3) * sizeof(cl_uint));
  fx.launch(fx.kernel("keep"), {{1}}, memory);
  const Kernel fill = fx.kernel("fill");
  fx.calls().call(api::clSetKernelExecInfo, fill, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS), sizeof(void*),
                  fx.calls().array<void*>("void*", {memory}));
  fx.launch(fill, {{values.size()}}, fx.upload(values));
  const Buffer out = fx.poisoned_words(values.size());
  fx.launch(fx.kernel("read"), {{values.size()}}, memory, out);
  fx.expect_equal("what was stored through the kept pointer", out, values);
}

const Test svm{writing_test("globals_hold_svm_pointer", "An SVM pointer in a variable works in a later kernel.",
                            "global.like-svm"),
               variants({{.needs = {Feature::svm}}}), write_svm, run_svm};

}  // namespace
}  // namespace clvet::address_spaces
