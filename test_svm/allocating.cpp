// clSVMAlloc and clSVMFree.

#include "harness/suite/scale.hpp"
#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

using Flags = Traced<cl_svm_mem_flags>;

Axis<Sharing> allocated_sharings() { return buffer_sharings() + sharings({Sharing::atomics}); }

Svm expect_allocation(Fixture& fx, const Flags& flags, size_t bytes, size_t alignment) {
  Svm svm = attempt_svm_alloc(fx, flags, bytes, alignment);
  const Address& address = svm.view.address;
  fx.expect_value<int>(formatted("whether clSVMAlloc gave {} bytes at alignment {}", bytes, alignment),
                       {address.value != nullptr, formatted("({} != NULL)", address.text)}, 1);
  return svm;
}

void write_transfer(KernelSource& out) {
  out << R"(
  kernel void $transfer(global const uchar* from, global uchar* to, uint count) {
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) to[i] = from[i];
  })";
}

/// The access flags bind kernels only, so the host both writes and reads every allocation.
void use_as_flags_allow(Fixture& fx, Sharing sharing, const Flags& access) {
  constexpr size_t bytes = 5003;
  Allocation allocation(fx, expect_allocation(fx, svm_flags(sharing, access), bytes, 0));
  const Kernel transfer = fx.kernel("transfer");
  if (access.value != CL_MEM_WRITE_ONLY) {
    const Buffer seen = fx.poisoned(type_named("uchar"), bytes);
    fx.launch(transfer, fixed_range, allocation.svm.at(0), seen, bytes);
    fx.expect_equal("what a kernel read", seen, as_array(allocation.model));
  }
  if (access.value != CL_MEM_READ_ONLY) {
    const Bytes written = random_bytes(fx, bytes - 100);
    std::copy(written.begin(), written.end(), allocation.model.begin() + 33);
    fx.launch(transfer, fixed_range, fx.upload(as_array(written)), allocation.svm.at(33), written.size());
  }
  allocation.expect_model(fx);
}

const Test with_flags{
    svm_test("svm_allocate_shared_buffer", "An allocation with any valid flags can be used as they allow.",
             {"svm.alloc"}),
    mostly_coarse(allocated_sharings()) * choices<Flags>({{"default_access", 0},
                                                          {"read_write", NAMED(CL_MEM_READ_WRITE)},
                                                          {"read_only", NAMED(CL_MEM_READ_ONLY)},
                                                          {"write_only", NAMED(CL_MEM_WRITE_ONLY)}}),
    write_transfer, use_as_flags_allow};

/// Small allocations that stay alive side by side leave an allocator little room to be aligned by luck.
void check_alignments(Fixture& fx, Sharing sharing) {
  const size_t largest = largest_type_size(fx.device());
  for (size_t alignment = 0; alignment <= largest; alignment = std::max<size_t>(1, 2 * alignment)) {
    fx.subcase(formatted("alignment {}", alignment), [&] {
      const size_t unit = alignment == 0 ? largest : alignment;
      for (const size_t bytes : {1, 1, 3, 8, 17, 24, 40, 65, 127, 129, 1000, 4097, 1 << 18 | 1}) {
        expect_allocation(fx, svm_flags(sharing), 1, 1);
        const Address address = expect_allocation(fx, svm_flags(sharing), bytes, alignment).view.address;
        fx.expect_value<size_t>(
            formatted("the address modulo {}", unit),
            {reinterpret_cast<uintptr_t>(address.value) % unit, formatted("(size_t){} % {}", address.text, unit)},
            0);
      }
    });
  }
}

const Test alignments{
    svm_test("svm_alignment", "An allocation has the alignment that was asked for.", {"svm.alloc"}),
    allocated_sharings(), no_kernel, check_alignments};

void allocate_and_free(Fixture& fx, Sharing sharing) {
  std::vector<Allocation> live;
  const auto add = [&](size_t bytes) {
    const size_t alignment = fx.rng().pick<size_t>({0, 1, 4, 16, 64});
    live.emplace_back(fx, expect_allocation(fx, svm_flags(sharing), bytes, alignment));
  };
  for (size_t bytes = 2; bytes <= 1 << 17; bytes *= 2) {
    for (const size_t size : {bytes - 1, bytes, bytes + 1}) add(size);
  }
  for (int round = 0; round < 60; ++round) {
    std::swap(live[fx.rng().below(live.size())], live.back());
    free_svm(fx, live.back().svm);
    live.pop_back();
    add(fx.rng().between(1, size_t{2} << fx.rng().below(13)));
  }
  for (Allocation& each : live) each.scramble(fx);
  for (const Allocation& each : live) each.expect_model(fx, formatted("an allocation of {} bytes", each.size()));
}

const Test disjoint{
    svm_test("svm_allocations_are_disjoint",
             "Allocations of many sizes keep their own bytes while others come and go.", {"svm.alloc"}),
    mostly_coarse(allocated_sharings()), write_scramble, allocate_and_free};

const Test free_null{svm_test("svm_free_null", "Freeing NULL harms no allocation.", {"svm.alloc"}), once(),
                     no_kernel, [](Fixture& fx) {
                       const Allocation earlier(fx, Sharing::coarse_grain, 300);
                       fx.calls().evaluate(api::clSVMFree, fx.context(), nullptr);
                       Allocation(fx, Sharing::coarse_grain, 300).expect_model(fx, "a later allocation");
                       earlier.expect_model(fx, "an earlier allocation");
                     }};

constexpr size_t window = 1024;

/// Only a few pages are touched: those at each end, and those around each offset where a narrow field would wrap.
void use_far_offsets(Fixture& fx, Sharing sharing, size_t bytes) {
  const Svm whole = attempt_svm_alloc(fx, svm_flags(sharing), bytes, 0);
  if (whole.view.address.value == nullptr) Fixture::skip(formatted("needs {} bytes of free memory", bytes));
  fx.note("bytes", std::to_string(bytes));
  std::vector<Allocation> windows;
  for (const size_t first : {size_t{0}, bytes - window}) windows.emplace_back(fx, whole.slice(first, window));
  for (const int bits : {16, 20, 24, 31, 32}) {
    if (const uint64_t edge = uint64_t{1} << bits; edge + 2 * window <= bytes)
      windows.emplace_back(fx, whole.slice(edge - window / 2, window));
  }
  for (Allocation& each : windows) {
    fx.checking("svm.pointer-argument");
    each.scramble(fx, {fx.queue()}, 601, 300);
    for (const Allocation& any : windows) any.expect_model(fx, "a part of the allocation after a kernel");
    fx.checking("svm.copy-fill");
    const Bytes pattern = random_bytes(fx, 1);
    fill_svm(fx, {fx.queue()}, each.region(700, 50), fx.staged(as_array(pattern)));
    std::fill_n(each.model.begin() + 700, 50, pattern[0]);
    copy_svm(fx, {fx.queue()}, each.svm.at(800), each.svm.at(520), 200);
    std::copy_n(each.model.begin() + 520, 200, each.model.begin() + 800);
    for (const Allocation& any : windows) any.expect_model(fx, "a part of the allocation after a fill and a copy");
  }
}

const Test far_offsets{
    svm_test("svm_far_offsets", "Kernels, maps, fills and copies reach all of a large allocation.",
             {"svm.alloc", "svm.pointer-argument", "svm.copy-fill"}),
    mostly_coarse(buffer_sharings()) *
        choices<uint64_t>({{"16_mb", uint64_t{1} << 24}, {"4_gb", uint64_t{1} << 32, {}, Tier::deep}}),
    write_scramble, [](Fixture& fx, Sharing sharing, uint64_t wanted) {
      use_far_offsets(fx, sharing, std::min<uint64_t>(wanted + 8 * window, fx.device().max_allocation_bytes));
    }};

const Test largest{
    svm_test("svm_largest_allocation", "The same beyond 32 bits and up to the device's limit, where that is cheap.",
             {"svm.alloc", "svm.pointer-argument", "svm.copy-fill"}),
    buffer_sharings() * default_tier(), write_scramble, [](Fixture& fx, Sharing sharing) {
      for_each_far_size(fx, [&](size_t bytes) { use_far_offsets(fx, sharing, bytes); });
    }};

}  // namespace
}  // namespace clvet::svm
