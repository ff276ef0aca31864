// Copies and waits with each number as a literal or as a run-time value, and in groups that the driver chooses.

#include "harness/suite/range_audit.hpp"
#include "harness/suite/scale.hpp"
#include "test_async_copy/tile_kernel.hpp"

namespace clvet::async_copy {
namespace {

struct Copy {
  size_t count;
  /// 0 for a plain copy.
  size_t stride;
};

const std::vector<Copy> copies{{1, 0}, {2, 0}, {16, 0}, {256, 0}, {259, 0}, {1, 1}, {257, 2}, {3, 256}, {2, 65537}};

struct Literals {
  bool count;
  bool stride;
};

/// The copies lie end to end in both memories. `step` gets each with its starts, and the result is the two sizes.
std::pair<size_t, size_t> for_each_copy(const std::function<void(const Copy&, size_t, size_t)>& step) {
  std::pair<size_t, size_t> next{0, 0};
  for (const Copy& copy : copies) {
    step(copy, next.first, next.second);
    next.first += copy.count + 1;
    next.second += (copy.count - 1) * std::max<size_t>(copy.stride, 1) + 2;
  }
  return next;
}

void write_copies(KernelSource& out, Direction direction, const Literals& literals) {
  std::string body;
  for_each_copy([&](const Copy& copy, size_t local_first, size_t global_first) {
    const std::string tile = concat("tile + ", local_first);
    const std::string memory = concat("memory + ", global_first);
    body += concat("\n    copied = async_work_group_", copy.stride == 0 ? "" : "strided_", "copy(",
                   direction == Direction::to_local ? tile + ", " + memory : memory + ", " + tile, ", ", copy.count,
                   literals.count ? "" : " + zero",
                   copy.stride == 0 ? "" : concat(", ", copy.stride, literals.stride ? "" : " + zero"),
                   ", 0);\n    wait_group_events(1, &copied);");
  });
  write_tile_kernel(out, type_named("ushort"), "zero", "\n    event_t copied;" + body);
}

void run_copies(Fixture& fx, Direction direction, const Literals& /*literals*/) {
  const auto [tile_size, region_size] = for_each_copy([](const Copy&, size_t, size_t) {});
  const Type type = type_named("ushort");
  if (tile_capacity(fx, type, tile_size) < tile_size) Fixture::skip("needs more local memory than the device has");
  check_tile_kernel(fx, type, {direction, plain_range(fx), tile_size, region_size, {0}}, [&](GroupMemory& own) {
    for_each_copy([&](const Copy& copy, size_t local_first, size_t global_first) {
      own.copy(direction, local_first, global_first, copy.count, std::max<size_t>(copy.stride, 1));
    });
  });
}

const Test literal{
    {.name = "async_literal",
     .summary = "A count or a stride past 8 or 16 bits may be a literal, whether the other is or not.",
     .rules = {"async.any-count"},
     .tier = Tier::standard},
    directions() * choices<Literals>({{"count", {true, false}}, {"stride", {false, true}}, {"both", {true, true}}}),
    write_copies,
    run_copies};

constexpr size_t longest_list = 17;

void write_list(KernelSource& out) {
  write_tile_kernel(out.bind("LONGEST", longest_list), type_named("uint"), "events run", R"(
    event_t list[$LONGEST];
    for (uint i = 0; i < events; ++i) list[i] = async_work_group_copy(tile + i * run, memory + (events - 1 - i) * run, run, 0);
    wait_group_events(events, list);)");
}

void wait_for_lists(Fixture& fx) {
  constexpr size_t run = 7;
  for (const size_t events : {size_t{1}, size_t{2}, size_t{5}, longest_list}) {
    fx.subcase(counted(events, "event"), [&] {
      check_tile_kernel(fx, type_named("uint"),
                        {Direction::to_local, plain_range(fx), events * run, events * run, {events, run}},
                        [&](GroupMemory& own) {
                          for (size_t i = 0; i < events; ++i)
                            own.copy(Direction::to_local, i * run, (events - 1 - i) * run, run);
                        });
    });
  }
}

const Test lists{{.name = "async_run_time_list",
                  .summary = "The length of a list of events may be a run-time value.",
                  .rules = {"async.wait-list"},
                  .tier = Tier::standard},
                 once(),
                 write_list,
                 wait_for_lists};

/// What is copied is the audit's own table of the range.
void write_chosen(KernelSource& out) {
  write_audit_kernel(out, R"(
    local uint2 tile[9];
    event_t copied = async_work_group_copy(tile, shape, 9, 0);
    wait_group_events(1, &copied);
    for (uint i = 0; i < 9; ++i) holds &= tile[i].x == shape[i].x && tile[i].y == shape[i].y;)");
}

const Test chosen{{.name = "async_chosen_size",
                   .summary = "A copy works in the groups that the driver chooses for an odd range.",
                   .rules = {"async.any-count"},
                   .needs = {Feature::opencl_1_1},
                   .tier = Tier::standard},
                  once(),
                  write_chosen,
                  [](Fixture& fx) { audit_launches(fx, few_odd_ranges()); }};

}  // namespace
}  // namespace clvet::async_copy
