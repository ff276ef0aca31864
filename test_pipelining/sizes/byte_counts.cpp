// Transfers of a few bytes and of many, between any alignments, and buffers of a few bytes.

#include "test_pipelining/sizes/transfer.hpp"

namespace clvet::pipelining::sizes {
namespace {

struct Placement {
  size_t first;
  size_t skew;
};

/// One transfer for each placement, each in a part of one buffer.
void transfer_at(Fixture& fx, const Transfer& transfer, size_t count, const std::vector<Placement>& placements,
                 bool blocks) {
  fx.checking(transfer.rule());
  const size_t part = round_up(count + 128, 128);
  HostArray model = noise(fx, placements.size() * part);
  const Buffer buffer = fx.writable(model);
  for (size_t i = 0; i < placements.size(); ++i) {
    const size_t first = i * part + placements[i].first;
    const HostArray bytes =
        transfer.stores ? transfer.storable(noise(fx, count), first) : model.slice(first, count);
    transfer.perform(fx, {{fx.queue()}, buffer, first, placements[i].skew, blocks}, bytes);
    model.assign(first, bytes, 0, count);
  }
  fx.expect_equal("the buffer", buffer, model);
}

void transfer_few_bytes(Fixture& fx, const Transfer& transfer) {
  const std::vector<Placement> placements{{0, 0}, {0, 1}, {1, 0}, {3, 3}, {2, 7}, {4, 4}, {8, 2}, {64, 8}};
  for (const size_t count : {1,  2,  3,  4,  5,  6,   7,   8,   9,   12,  15,  16,   17,   24,  31,
                             32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 4095, 4096, 4097}) {
    for (const bool blocks : {false, true}) {
      if (blocks && !transfer.can_block()) continue;
      fx.subcase(counted(count, "byte") + (blocks ? ", blocking" : ""),
                 [&] { transfer_at(fx, transfer, count, placements, blocks); });
    }
  }
}

const Test few{{.name = "buffer_few_bytes",
                .summary = "Each command moves a few bytes between any alignments, and no others.",
                .rules = transfer_rules,
                .tier = Tier::standard},
               every_transfer(),
               write_transfer,
               transfer_few_bytes};

void transfer_many_bytes(Fixture& fx, const Transfer& transfer) {
  for (const size_t count : {1 << 16, 1 << 20, (1 << 22) + 4096})
    fx.subcase(formatted("{} aligned bytes", count), [&] { transfer_at(fx, transfer, count, {{0, 0}}, true); });
  for_each_count(fx, past_narrow_fields, "bytes", [&](size_t count) {
    transfer_at(fx, transfer, count, {{3, 1}}, false);
  });
}

const Test many{{.name = "buffer_many_bytes",
                 .summary = "Each command moves more bytes than 16, 20 or 24 bits can count.",
                 .rules = transfer_rules,
                 .tier = Tier::standard},
                transfers_where([](const Transfer& transfer) { return transfer.means != Transfer::Means::kernel; }),
                no_kernel,
                transfer_many_bytes};

constexpr Transfer kernel_load{Transfer::Means::kernel, false};
constexpr Transfer kernel_store{Transfer::Means::kernel, true};

/// A pointer need only be aligned for the type that kernels use, which here is a byte.
void create_from_host(Fixture& fx, const Traced<cl_mem_flags>& flags, size_t count, size_t skew) {
  HostArray around = noise(fx, count + 128);
  const HostView host = fx.staged(around);
  const Buffer buffer{
      fx.calls().create(api::clCreateBuffer, fx.context(), flags, count, host.slice(skew, count).address),
      byte_type(), count, 0, fx.queue()};
  const Route whole{{fx.queue()}, buffer, 0};
  kernel_load.perform(fx, whole, around.slice(skew, count));
  const HostArray stored = noise(fx, count);
  kernel_store.perform(fx, whole, stored);
  fx.expect_equal("the buffer", buffer, stored);
  Transfer{Transfer::Means::map, false}.perform(fx, whole, stored);
  if ((flags.value & CL_MEM_USE_HOST_PTR) == 0) return fx.expect_equal("the memory that was copied", host, around);

  fx.checking("map.use-host-ptr");
  around.assign(skew, stored, 0, count);
  fx.unmap_at_release(fx.queue(), buffer.memory,
                      fx.map({fx.queue()}, buffer, NAMED(CL_MAP_READ), 0, count, true).view.address);
  fx.expect_equal("the host's memory, in and around the mapped buffer", host, around);
}

const Test tiny{{.name = "buffer_unaligned_host_memory",
                 .summary = "A buffer of any size can be made from host memory at any address.",
                 .rules = {"buffer.copy", "map.use-host-ptr"},
                 .tier = Tier::standard},
                separate_concerns(
                    choices<Traced<cl_mem_flags>>({{"copied", NAMED(CL_MEM_COPY_HOST_PTR)},
                                                   {"pinned", NAMED(CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)},
                                                   {"used", NAMED(CL_MEM_USE_HOST_PTR)}})),
                [](KernelSource& out) { write_transfer(out, kernel_load); },
                [](Fixture& fx, const Traced<cl_mem_flags>& flags) {
                  for (const size_t count : {1, 2, 3, 4, 7, 8, 33, 64, 4099}) {
                    for (const size_t skew : {0, 1, 4, 63}) {
                      fx.subcase(formatted("{} at offset {}", counted(count, "byte"), skew),
                                 [&] { create_from_host(fx, flags, count, skew); });
                    }
                  }
                }};

}  // namespace
}  // namespace clvet::pipelining::sizes
