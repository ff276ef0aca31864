// A small block copied within one buffer, between its corner and each place nearby.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t side = 2;
constexpr size_t row_pitch = 4;
constexpr size_t slice_pitch = 24;
constexpr size_t buffer_bytes = 5 * slice_pitch;

size_t offset_of(const Extent& place) { return place[0] + place[1] * row_pitch + place[2] * slice_pitch; }

std::set<size_t> bytes_at(const Extent& origin) {
  std::set<size_t> bytes;
  for (size_t i = 0; i < side * side * side; ++i)
    bytes.insert(offset_of(origin) + offset_of({i % side, i / side % side, i / side / side}));
  return bytes;
}

/// The specification's appendix knows three ways for blocks to be apart. It takes some other blocks that share no
/// byte for overlapping, so for those either answer is right.
enum class Relation { shares_bytes, beyond_the_end, between_rows, between_slices, open };

Relation relation_to_corner(const Extent& place) {
  std::set<size_t> both = bytes_at({0, 0, 0});
  const size_t last = *both.rbegin();
  both.merge(bytes_at(place));
  if (both.size() < 2 * side * side * side) return Relation::shares_bytes;
  const size_t start = offset_of(place);
  const auto fits_in_gap = [&](size_t used, size_t pitch) {
    return start % pitch >= used && start % pitch + used <= pitch;
  };
  if (start > last) return Relation::beyond_the_end;
  if (fits_in_gap(side, row_pitch)) return Relation::between_rows;
  return fits_in_gap(row_pitch + side, slice_pitch) ? Relation::between_slices : Relation::open;
}

void copy_block(Fixture& fx, const Extent& from, const Extent& to, Relation relation) {
  const HostArray before = fx.random(type_named("uchar"), buffer_bytes);
  const Buffer buffer = fx.writable(before);
  Calls& calls = fx.calls();
  const bool overlaps = relation == Relation::shares_bytes;
  fx.checking(overlaps ? "buffer.copy-overlap" : "buffer.copy");
  fx.expect_code(calls.attempt(api::clEnqueueCopyBufferRect, fx.queue(), buffer.memory, buffer.memory,
                               calls.sizes(from), calls.sizes(to), calls.sizes({side, side, side}), row_pitch,
                               slice_pitch, row_pitch, slice_pitch, 0, nullptr, nullptr),
                 {overlaps ? NAMED(CL_MEM_COPY_OVERLAP) : NAMED(CL_SUCCESS)});
  if (overlaps) return;
  HostArray expected = before;
  for (const size_t byte : bytes_at({0, 0, 0}))
    expected.assign(offset_of(to) + byte, before, offset_of(from) + byte);
  fx.expect_equal("the buffer", buffer, expected);
}

void copy_to_each_place(Fixture& fx, Relation relation) {
  const Extent corner{0, 0, 0};
  for (size_t i = 0; i < 3 * 6 * 3; ++i) {
    const Extent place{i % 3, i / 3 % 6, i / 18};
    if (relation_to_corner(place) != relation) continue;
    fx.subcase(formatted("to ({})", join(place, ",")), [&] { copy_block(fx, corner, place, relation); });
    fx.subcase(formatted("from ({})", join(place, ",")), [&] { copy_block(fx, place, corner, relation); });
  }
}

const Test within{
    {.name = "buffer_rectangle_within",
     .summary = "A block copied within a buffer is refused if it shares bytes, and copied if it is apart.",
     .rules = {"buffer.copy", "buffer.copy-overlap"},
     .needs = {Feature::opencl_1_1}},
    separate_concerns(choices<Relation>({{"overlapping", Relation::shares_bytes},
                                         {"beyond_the_end", Relation::beyond_the_end},
                                         {"between_rows", Relation::between_rows},
                                         {"between_slices", Relation::between_slices}})),
    no_kernel,
    copy_to_each_place};

}  // namespace
}  // namespace clvet::pipelining
