// Loads and stores move whole values, and no operation touches what lies beside its object.

#include "harness/clvet.hpp"
#include "test_atomics/crowd.hpp"

namespace clvet::atomics {
namespace {

using enum Operation;

/// Every value stored has all its bytes equal, and is an ordinary number in each floating-point type.
void write_stores_and_loads(KernelSource& out, const Overload& overload, Reach reach) {
  if (!overload.is_claimed_by(out.device())) {
    out << "kernel void $contend(global int* unused) {}\n";
    return;
  }
  const Form form{.scope = reach == Reach::device ? Scope::device : Scope::work_group};
  out.bind("U", type_named(overload.type).as_unsigned());
  open_crowd_kernel(out, overload, reach, "global $U* torn, global uint* interruptions");
  out.bind("STORE", call_in(form, "atomic_store", "object, as_$T(own)"))
      .bind("LOAD", call_in(form, "atomic_load", "object"));
  out << R"(
    const $U ones = ($U)-1 / 255;
    $U mixed = 0;
    uint foreign = 0;
    for (uint step = 1; step < steps; ++step) {
      const $U own = ones * (16 + (id + 5 * step) % 64);
      $STORE;
      const $U seen = as_$U($LOAD);
      if (seen != ones * (seen & 255) || (seen & 255) < 16 || (seen & 255) >= 80) mixed = seen | (seen == 0);
      foreign += seen != own;
    }
    torn[id] = mixed;
    interruptions[id] = foreign;)";
  close_crowd_kernel(out, overload);
}

void check_whole_values(Fixture& fx, const Overload& overload, Reach reach) {
  require_claimed(fx.device(), overload);
  const Type bits = type_named(overload.type).as_unsigned();
  const Kernel kernel = fx.kernel("contend");
  run_crowds(fx, kernel, reach, [&](const Crowd& crowd) {
    const size_t items = crowd.range.items();
    const Buffer torn = fx.poisoned(bits, items);
    const Buffer interruptions = fx.poisoned_words(items);
    launch_crowd(fx, kernel, crowd, fx.poisoned(bits, 2 * crowd.objects()), torn, interruptions);
    fx.expect_equal("a value that each work-item loaded and none stored, or 0", torn,
                    HostArray(bits, std::vector<uint8_t>(items * bits.size())));
    const HostArray counts = fx.download(interruptions).contents();
    size_t sum = 0;
    for (size_t i = 0; i < items; ++i) sum += std::min<size_t>(counts.lane(i), crowd.steps - 1);
    return sum;
  });
}

Axis<Overload, Reach> loaded_types() {
  Axis<Overload, Reach> axis;
  for (const Point<Overload>& point : overloads_of(Family::c11, load)) {
    const Overload& overload = std::get<0>(point.values);
    if (overload.is_pointer_sized() || overload.type == "int" || overload.type == "long") continue;
    const bool is_wide = overload.type == "ulong";
    axis.push_back(
        {combine(point.traits, {.tier = is_wide ? Tier::standard : Tier::deep}), {overload, Reach::group}});
    if (overload.space != Space::global) continue;
    axis.push_back(
        {combine(point.traits, {"on_device", {Feature::device_scope}, is_wide ? Tier::quick : Tier::standard}),
         {overload, Reach::device}});
  }
  return axis;
}

const Test whole_values{{.name = "atomic_whole_values",
                         .summary = "A load that races with stores returns one of their values, never a mix.",
                         .rules = {"atomic.load-store"}},
                        loaded_types(),
                        write_stores_and_loads,
                        check_whole_values};

struct Neighbourhood {
  Family family;
  /// Whether the second half of a cell is one atomic of 64 bits, and not two of 32.
  bool is_wide;
};

constexpr size_t neighbour_steps = 40;

/// A cell of four words has eight owners: one for each atomic, and one for each byte of the second word.
void write_neighbours(KernelSource& out, const Neighbourhood& cell, Space space) {
  const auto add_to = [&](const std::string& type, const std::string& address, const std::string& amount) {
    const Family family = cell.family == Family::legacy && type == "ulong" ? Family::atom : cell.family;
    const std::string object =
        concat("(volatile $SPACE ", family == Family::c11 ? "atomic_" : "", type, "*)", address);
    return Overload{family, add, type, space}.call({}, object + ", " + amount);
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
    global uint4* home = (global uint4*)words + get_group_id(0) * (items / 8);
    if (item < items / 8) tile[item] = home[item];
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
    if (item < items / 8) home[item] = tile[item];)";
  }
  out << "\n  }\n";
}

void check_neighbours(Fixture& fx, const Neighbourhood& cell, Space space) {
  const Kernel kernel = fx.kernel("update");
  size_t group = fx.limits(kernel).fit({64}, 2)[0];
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
    separate_concerns(choices<Neighbourhood>(
        {{"narrow", {Family::c11, false}, {Feature::opencl_2_0}},
         {"wide", {Family::c11, true}, {Feature::opencl_2_0, base_64, extended_64}, Tier::standard},
         {"legacy_narrow", {Family::legacy, false}, {Feature::opencl_1_1}, Tier::standard},
         {"legacy_wide", {Family::legacy, true}, {Feature::opencl_1_1, base_64}, Tier::standard}})) *
        choices<Space>({{"global", Space::global}, {"local", Space::local, {}, Tier::standard}}),
    write_neighbours,
    check_neighbours};

}  // namespace
}  // namespace clvet::atomics
