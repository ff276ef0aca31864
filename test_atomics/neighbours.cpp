// No operation touches what lies beside its object.

#include "harness/clvet.hpp"
#include "test_atomics/functions.hpp"

namespace clvet::atomics {
namespace {

struct CellLayout {
  Family family;
  /// Whether the second half of a cell is one atomic of 64 bits, and not two of 32.
  bool is_wide;
};

constexpr size_t neighbour_steps = 40;

/// A cell of four words has eight owners: one for each atomic, and one for each byte of the second word.
void write_neighbours(KernelSource& out, const CellLayout& cell, Space space) {
  const auto add_to = [&](const std::string& type, const std::string& address, const std::string& amount) {
    const Family family = cell.family == Family::legacy && type == "ulong" ? Family::atom : cell.family;
    const std::string object =
        concat("(volatile $SPACE ", family == Family::c11 ? "atomic_" : "", type, "*)", address);
    return Overload{family, Operation::add, type, space}.call({}, object + ", " + amount);
  };
  out.bind("SPACE", space == Space::local ? "local" : "global").bind("STEPS", neighbour_steps);
  out.bind("NARROW", add_to("uint", "(cell + (owner ? owner - 4 : 0))", "0x9e3779b9u"));
  out.bind("WIDE", cell.is_wide ? add_to("ulong", "(cell + 2)", "0x9e3779b97f4a7c15ul") : "")
      .bind("IS", cell.is_wide ? "true" : "false");
  out << R"(
  kernel void $update(global uint* words, local uint4* tile) {
    const uint item = get_local_id(0), items = get_local_size(0);)";
  if (space == Space::local) {
    out << R"(
    global uint4* in_global = (global uint4*)words + get_group_id(0) * (items / 8);
    if (item < items / 8) tile[item] = in_global[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint* cell = (local uint*)(tile + item / 8);
    const uint owner = item % 8;)";
  } else {
    // Neighbours belong to different groups, which a CPU runs at the same time.
    out << R"(
    global uint* cell = words + 4 * item;
    const uint owner = get_group_id(0);)";
  }
  out << R"(
    for (uint step = 0; step < $STEPS; ++step) {
      if (owner >= 1 && owner <= 4) ((volatile $SPACE uchar*)(cell + 1))[owner - 1] += 3;
      else if (owner == 0 || (owner >= 6 && !$IS)) $NARROW;
      else if (owner == 6) { $WIDE; }
    })";
  if (space == Space::local) {
    out << R"(
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < items / 8) in_global[item] = tile[item];)";
  }
  out << "\n  }\n";
}

void check_neighbours(Fixture& fx, const CellLayout& cell, Space space) {
  const Kernel kernel = fx.kernel("update");
  size_t group = fx.limits(kernel).largest({64}, 2)[0];
  if (space == Space::local) group -= group % 8;
  if (group == 0) Fixture::skip("needs work-groups of 8");
  const Words start = fx.rng().words(4 * group);
  const Buffer words = fx.writable(start);
  fx.launch(kernel, Range::of_groups({8}, {group}), words, LocalArray{round_up(2 * group, sizeof(cl_uint4))});

  HostArray expected(start);
  const auto advance = [&](const char* type, size_t index, uint64_t amount) {
    expected = expected.as(type_named(type));
    expected.set_lane(index, 0, expected.lane(index) + neighbour_steps * amount);
  };
  for (size_t i = 0; i < group; ++i) {
    for (size_t byte = 4; byte < 8; ++byte) advance("uchar", 16 * i + byte, 3);
    if (cell.is_wide) advance("ulong", 2 * i + 1, 0x9e3779b97f4a7c15);
    for (size_t word = 2; word < 4 && !cell.is_wide; ++word) advance("uint", 4 * i + word, 0x9e3779b9);
    advance("uint", 4 * i, 0x9e3779b9);
  }
  fx.expect_equal("cells of an atomic word, four plain bytes and more atomics", words, expected);
}

const Feature base_64 = needs_extension("cl_khr_int64_base_atomics");
const Feature extended_64 = needs_extension("cl_khr_int64_extended_atomics");

const Test neighbours{
    {.name = "atomic_neighbours",
     .summary = "Atomics and plain bytes that lie side by side keep the updates of their own work-items.",
     .rules = {"atomic.neighbours"}},
    separate_concerns(choices<CellLayout>(
        {{"narrow", {Family::c11, false}, {Feature::opencl_2_0}},
         {"wide", {Family::c11, true}, {Feature::opencl_2_0, base_64, extended_64}, Tier::standard},
         {"legacy_narrow", {Family::legacy, false}, {Feature::opencl_1_1}, Tier::standard},
         {"legacy_wide", {Family::legacy, true}, {Feature::opencl_1_1, base_64}, Tier::standard}})) *
        choices<Space>({{"global", Space::global}, {"local", Space::local, {}, Tier::standard}}),
    write_neighbours,
    check_neighbours};

}  // namespace
}  // namespace clvet::atomics
