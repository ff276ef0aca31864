// Maps of whole allocations and of their parts, between kernels that use all of the allocation.

#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

using MapFlags = Traced<cl_map_flags>;

constexpr size_t mapped_bytes = (1 << 16) + 5000;

struct Region {
  size_t first;
  size_t count;
};

/// What the host saw in a mapping. It is compared after the unmap, so that a failure leaves nothing mapped.
struct Sight {
  HostView seen;
  HostArray expected;
};

/// Uses a mapped region as far as the flags allow. A plain write leaves some bytes, which must keep their values.
void use_mapping(Fixture& fx, Allocation& allocation, Region region, cl_map_flags flags,
                 std::vector<Sight>& sights) {
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) return allocation.overwrite(fx, region.first, region.count);
  const HostView seen = fx.landing(type_named("uchar"), region.count);
  fx.host_copy(seen, allocation.region(region.first, region.count));
  sights.push_back({seen, as_array(allocation.model_of(region.first, region.count))});
  if ((flags & CL_MAP_WRITE) == 0) return;
  const size_t third = ceil_div(region.count, 3);
  allocation.overwrite(fx, region.first, third);
  allocation.overwrite(fx, region.first + region.count - third, third);
}

void expect_mapping_results(Fixture& fx, Allocation& allocation, const std::vector<Sight>& sights) {
  for (const Sight& sight : sights) fx.expect_equal("what the host saw in the mapping", sight.seen, sight.expected);
  allocation.scramble(fx);
  allocation.expect_model(fx, "the allocation after the unmap and a kernel");
}

void map_each_region(Fixture& fx, Sharing sharing, const MapFlags& flags) {
  const std::vector<Region> regions{{0, mapped_bytes},
                                    {0, 1},
                                    {1, 3},
                                    {63, 66},
                                    {4095, 2},
                                    {4096, 4096},
                                    {4097, 8191},
                                    {3, (1 << 16) + 1},
                                    {65537, 1001},
                                    {mapped_bytes - 1, 1}};
  bool blocks = false;
  for (const Region& region : regions) {
    blocks = !blocks;
    fx.subcase(formatted("{} at offset {}", counted(region.count, "byte"), region.first), [&] {
      Allocation allocation(fx, sharing, mapped_bytes);
      allocation.scramble(fx);
      const HostView view = allocation.region(region.first, region.count);
      const Event mapped = map_svm(fx, {fx.queue()}, view, flags, blocks);
      if (!blocks) fx.wait({mapped});
      std::vector<Sight> sights;
      use_mapping(fx, allocation, region, flags.value, sights);
      unmap_svm(fx, {fx.queue()}, view);
      expect_mapping_results(fx, allocation, sights);
    });
  }
}

const Test one_region{
    svm_test("svm_map", "A mapped region has the device's bytes, and the unmap gives back just the host's.",
             {"svm.coarse-map"}),
    mostly_coarse(every_sharing()) *
        separate_concerns(choices<MapFlags>({{"read", NAMED(CL_MAP_READ)},
                                             {"write", NAMED(CL_MAP_WRITE)},
                                             {"read_write", NAMED(CL_MAP_READ | CL_MAP_WRITE)},
                                             {"invalidate", NAMED(CL_MAP_WRITE_INVALIDATE_REGION)}})),
    write_scramble, map_each_region};

struct Mappings {
  std::vector<std::pair<Region, MapFlags>> maps;
  bool unmaps_on_other_queue = false;
  bool maps_last_region_again = false;
};

/// Each region is used before the next is mapped, and again after the one before it is unmapped.
void map_together(Fixture& fx, Sharing sharing, const Mappings& mappings) {
  Allocation allocation(fx, sharing, mapped_bytes);
  allocation.scramble(fx);
  const Queue unmapping = mappings.unmaps_on_other_queue ? fx.new_queue() : fx.queue();
  std::vector<Sight> sights;
  for (const auto& [region, flags] : mappings.maps) {
    map_svm(fx, {fx.queue()}, allocation.region(region.first, region.count), flags, true);
    use_mapping(fx, allocation, region, flags.value, sights);
  }
  const auto& [last, last_flags] = mappings.maps.back();
  const HostView last_region = allocation.region(last.first, last.count);
  if (mappings.maps_last_region_again) map_svm(fx, {fx.queue()}, last_region, last_flags, true);
  for (const auto& [region, flags] : mappings.maps) {
    use_mapping(fx, allocation, region, flags.value, sights);
    fx.wait({unmap_svm(fx, {unmapping}, allocation.region(region.first, region.count))});
  }
  if (mappings.maps_last_region_again) {
    // Nothing says that maps of SVM are counted as a buffer's are, so the first unmap may have ended both.
    fx.expect_code(fx.calls().attempt(api::clEnqueueSVMUnmap, fx.queue(), last_region.address, 0, nullptr, nullptr),
                   {NAMED(CL_SUCCESS), NAMED(CL_INVALID_VALUE)});
  }
  expect_mapping_results(fx, allocation, sights);
}

const MapFlags for_reading = NAMED(CL_MAP_READ);
const MapFlags for_both = NAMED(CL_MAP_READ | CL_MAP_WRITE);

const Test several_regions{
    svm_test("svm_maps", "Several regions of one allocation can be mapped at once.", {"svm.coarse-map"}),
    mostly_coarse(buffer_sharings()) *
        separate_concerns(choices<Mappings>(
            {{"side_by_side",
              {{{{101, 30}, for_both},
                {{0, 101}, for_both},
                {{131, 5000}, NAMED(CL_MAP_WRITE_INVALIDATE_REGION)},
                {{5131, 7}, for_reading},
                {{5138, 65000}, for_both}}}},
             {"overlapping_reads",
              {{{{100, 5000}, for_reading}, {{0, 200}, for_reading}, {{4000, 9000}, for_reading}}}},
             {"same_region_twice", {.maps = {{{100, 5000}, for_reading}}, .maps_last_region_again = true}},
             {"unmapped_on_other_queue", {{{{100, 5000}, for_both}, {{9000, 77}, for_both}}, true}}})),
    write_scramble, map_together};

}  // namespace
}  // namespace clvet::svm
