// Copies, fills and migrations.

#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

/// Either side of the widths that a fast path moves at once, of a page, and of where a narrow count ends.
const std::vector<size_t> small_counts{1,  2,  3,   4,   7,   8,   15,  16,  17,   31,   33,  63,
                                       64, 65, 127, 128, 129, 255, 256, 257, 4095, 4096, 4097};
const std::vector<size_t> large_counts{65535, 65536, 65537, (1 << 20) + 3};
constexpr size_t margin = 512;

Axis<bool> transfer_sizes() { return choices<bool>({{"", false}, {"large", true, {}, Tier::standard}}); }

/// A copy takes ordinary host memory on any device, so `system` needs no feature here.
Axis<Sharing> copy_ends() { return buffer_sharings() + choices<Sharing>({{"host", Sharing::system}}); }

void copy_in_model(Allocation& to, size_t to_first, Allocation& from, size_t from_first, size_t count) {
  std::copy_n(from.model_of(from_first, count).begin(), count, to.model_of(to_first, count).begin());
}

void copy_between(Fixture& fx, Sharing from_sharing, Sharing to_sharing, bool is_large) {
  for (const size_t count : is_large ? large_counts : small_counts) {
    fx.subcase(counted(count, "byte"), [&] {
      Allocation from(fx, from_sharing, count + margin);
      Allocation to(fx, to_sharing, count + margin);
      // Both ends are aligned, then one, then both are off by the same amount, and last both end their allocations.
      std::vector<std::pair<size_t, size_t>> places{{0, 0}, {1, 256}, {128, 131}, {67, 67}, {margin, margin}};
      if (is_large) places = {{128, 256}, {1, margin}};
      bool blocks = count % 2 == 0;
      for (const auto& [source, target] : places) {
        copy_svm(fx, {fx.queue()}, to.svm.at(target), from.svm.at(source), count, blocks = !blocks);
        copy_in_model(to, target, from, source, count);
        to.expect_model(fx, formatted("the target of a copy from offset {} to offset {}", source, target));
      }
      from.expect_model(fx, "the source");
    });
  }
}

const Test copies{svm_test("svm_memcpy", "A copy moves any number of bytes between any offsets, and no others.",
                           {"svm.copy-fill"}),
                  separate_concerns(copy_ends() * variants({{.suffix = "to"}}) * copy_ends()) * transfer_sizes(),
                  no_kernel, copy_between};

void copy_to_neighbour(Fixture& fx, Sharing sharing) {
  for (const size_t count : {1, 3, 64, 257, 4096}) {
    fx.subcase(counted(count, "byte"), [&] {
      Allocation allocation(fx, sharing, 3 * count + 10);
      for (const auto& [source, target] : {std::pair{5 + count, 5 + 2 * count}, {5 + count, size_t{5}}}) {
        copy_svm(fx, {fx.queue()}, allocation.svm.at(target), allocation.svm.at(source), count);
        copy_in_model(allocation, target, allocation, source, count);
        allocation.expect_model(fx);
      }
    });
  }
}

const Test adjacent{
    svm_test("svm_memcpy_adjacent", "Ranges of one allocation that touch do not overlap.", {"svm.copy-fill"}),
    copy_ends(), no_kernel, copy_to_neighbour};

std::string_view rule_of_fill(Sharing sharing) {
  return sharing == Sharing::system ? "svm.system" : "svm.copy-fill";
}

void fill_in_model(std::span<uint8_t> bytes, const Bytes& pattern) {
  for (size_t at = 0; at < bytes.size(); at += pattern.size())
    std::copy(pattern.begin(), pattern.end(), &bytes[at]);
}

void require_pattern_size(const Fixture& fx, size_t size) {
  if (size > largest_type_size(fx.device())) Fixture::skip("needs a type as large as the pattern");
}

void fill_ranges(Fixture& fx, Sharing sharing, size_t size, bool is_large) {
  require_pattern_size(fx, size);
  fx.checking(rule_of_fill(sharing));
  const std::vector<size_t> large_repeats{(1 << 16) / size + 1, (1 << 20) / size + 3};
  for (const size_t repeats : is_large ? large_repeats : std::vector<size_t>{1, 2, 3, 16, 33, 255, 257}) {
    fx.subcase(counted(repeats, "repeat"), [&] {
      Allocation allocation(fx, sharing, repeats * size + margin);
      // A pattern of zeros, or one that is nearly a single byte, tempts a driver to use memset.
      Bytes nearly_uniform(size, 0x5a);
      nearly_uniform.back() = 0x5b;
      const std::vector<std::pair<size_t, Bytes>> fills{{size, random_bytes(fx, size)},
                                                        {0, nearly_uniform},
                                                        {3 * size, Bytes(size, 0)},
                                                        {margin, random_bytes(fx, size)}};
      for (const auto& [first, pattern] : fills) {
        fill_svm(fx, {fx.queue()}, allocation.region(first, repeats * size), fx.staged(as_array(pattern)));
        fill_in_model(allocation.model_of(first, repeats * size), pattern);
        allocation.expect_model(fx, formatted("the allocation after a fill at offset {}", first));
      }
    });
  }
}

Axis<size_t> pattern_sizes() {
  std::vector<Choice<size_t>> sizes;
  for (size_t size = 1; size <= sizeof(cl_long16); size *= 2)
    sizes.push_back({formatted("pattern_{}", size), size});
  return choices(sizes);
}

const Test fills{svm_test("svm_memfill", "A fill repeats a pattern of any size over its range, and no further.",
                          {"svm.copy-fill", "svm.system"}),
                 every_sharing() * pattern_sizes() * transfer_sizes(), no_kernel, fill_ranges};

void reuse_patterns(Fixture& fx, Sharing sharing) {
  const size_t largest = largest_type_size(fx.device());
  Allocation allocation(fx, sharing, 8 * margin);
  const HostView reused = fx.staged(as_array(Bytes(largest)));
  const Event gate = fx.user_event();
  for (size_t size = 1, first = 0; size <= largest; size *= 2, first += margin) {
    const Bytes pattern = random_bytes(fx, size);
    fx.host_copy(reused, fx.staged(as_array(pattern)));
    fill_svm(fx, {fx.queue(), {gate}}, allocation.region(first, 3 * size), reused.slice(0, size));
    fill_in_model(allocation.model_of(first, 3 * size), pattern);
  }
  fx.host_copy(reused, fx.staged(as_array(Bytes(largest))));
  force_order(fx, {gate}, {fx.queue()});
  allocation.expect_model(fx);
}

const Test reuse{svm_test("svm_memfill_pattern_reused", "A held fill uses the pattern as it was during the call.",
                          {"svm.copy-fill"}),
                 buffer_sharings(), no_kernel, reuse_patterns};

using MigrationFlags = Traced<cl_mem_migration_flags>;

/// Each pointer is an offset into one of three allocations. There is no array of sizes if `sizes` is empty.
struct Ranges {
  std::vector<std::pair<size_t, size_t>> pointers;
  std::vector<size_t> sizes;
};

constexpr size_t migrated_bytes = 20001;

void migrate_ranges(Fixture& fx, Sharing sharing, const Ranges& ranges, const MigrationFlags& flags) {
  std::vector<Allocation> allocations;
  while (allocations.size() < 4) allocations.emplace_back(fx, sharing, migrated_bytes);
  std::vector<Traced<const void*>> pointers;
  for (const auto& [index, offset] : ranges.pointers) pointers.emplace_back(allocations[index].svm.at(offset));
  // The newest contents are first the host's and then the device's, and each is then read by the other side too.
  for (const bool device_writes : {false, true}) {
    for (size_t i = 0; device_writes && i < allocations.size(); ++i) allocations[i].scramble(fx);
    fx.calls().enqueue(api::clEnqueueSVMMigrateMem, {}, fx.queue(), pointers.size(),
                       fx.calls().array("const void*", pointers), fx.calls().sizes(ranges.sizes), flags);
    if ((flags.value & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0) {
      for (const auto& [index, offset] : ranges.pointers) allocations[index] = {fx, allocations[index].svm};
    }
    for (Allocation& each : allocations) {
      each.scramble(fx, {fx.queue()}, 4000, 9000);
      each.expect_model(fx, formatted("allocation {}", &each - allocations.data()));
    }
  }
}

const Test migrations{
    svm_test("svm_migrate", "Migrated ranges keep their contents unless told otherwise, and so does all else.",
             {"svm.migrate"}, {Feature::opencl_2_1}),
    mostly_coarse(buffer_sharings()) *
        separate_concerns(choices<Ranges>(
            {{"whole", {{{0, 0}, {1, 0}}, {migrated_bytes, migrated_bytes}}},
             {"ranges", {{{0, 1}, {1, 4095}, {0, 9001}, {2, migrated_bytes - 1}}, {100, 4098, 11000, 1}}},
             {"zero_sizes", {{{0, 0}, {1, 4097}, {2, 3}}, {0, 0, 50}}},
             {"no_sizes", {{{0, 0}, {1, 4097}, {2, migrated_bytes - 1}}, {}}}})) *
        choices<MigrationFlags>({{"to_device", 0},
                                 {"to_host", NAMED(CL_MIGRATE_MEM_OBJECT_HOST)},
                                 {"undefined", NAMED(CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED), {}, Tier::standard},
                                 {"undefined_to_host",
                                  NAMED(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
                                  {},
                                  Tier::standard}}),
    write_scramble, migrate_ranges};

}  // namespace
}  // namespace clvet::svm
