// Atomic objects at the far end of the largest buffer and of local memory.

#include "harness/clvet.hpp"
#include "harness/suite/scale.hpp"
#include "test_atomics/functions.hpp"

namespace clvet::atomics {
namespace {

constexpr size_t word = sizeof(cl_uint);

Overload overload_of(Family family, Space space, Operation operation = Operation::add) {
  return {family, operation, "uint", space};
}

/// Each work-item adds its value to one object, and exchanges it with the next.
void write_updates(KernelSource& out, Family family, Space space) {
  declare_types(out, overload_of(family, space));
  out.bind("ADD", overload_of(family, space).call({}, "&objects[at], value"))
          .bind("EXCHANGE", overload_of(family, space, Operation::exchange).call({}, "&objects[at + 1], value"))
          .bind("SPACE", space == Space::local ? "local" : "global")
      << define_whole << R"(
  kernel void $update($SPACE $A* objects, global const uint2* places, global uint4* cells) {
    const size_t at = $whole(places[get_global_id(0)]);
    global uint* const cell = (global uint*)(cells + get_global_id(0));
    const uint value = cell[0];)";
  if (space == Space::local)
    out << "\n    for (uint i = 0; i < 2; ++i) $put(&objects[at + i], cell[2 + i]);\n    "
           "barrier(CLK_LOCAL_MEM_FENCE);";
  out << "\n    cell[0] = $ADD;\n    cell[1] = $EXCHANGE;";
  if (space == Space::local)
    out << "\n    barrier(CLK_LOCAL_MEM_FENCE);\n    for (uint i = 0; i < 2; ++i) cell[2 + i] = $get(&objects[at + "
           "i]);";
  out << "\n  }";
}

/// A cell starts as a value, a spare word and two objects. It ends as the two results and the objects.
struct Updates {
  void add(size_t index, uint32_t value, uint32_t first, uint32_t second, bool are_objects_copied) {
    places.push_back(index);
    cells.insert(cells.end(), {value, 0, first, second});
    expected.insert(expected.end(), {first, second, are_objects_copied ? first + value : first,
                                     are_objects_copied ? value : second});
  }

  void run(Fixture& fx, const Kernel& kernel, const KernelArg& objects, const Extent& group) const {
    const Buffer buffer = fx.writable(cells);
    fx.launch(kernel, {{places.size()}, group}, objects, fx.upload(table_of_halves(places)), buffer);
    fx.expect_equal("two results and two objects for each place", buffer, expected);
  }

  std::vector<size_t> places;
  Words cells;
  Words expected;
};

/// Pairs of objects just past each edge, and the pairs that they would be taken for if their index were cut short.
std::vector<size_t> indices_below(size_t count) {
  std::vector<size_t> indices{2};
  for (const size_t edge : edges_below(count, 4)) indices.push_back(edge + 2);
  return indices;
}

void update_global(Fixture& fx, size_t bytes) {
  SparseBuffer sparse(fx, bytes);
  Updates updates;
  for (const size_t index : indices_below(bytes / word)) {
    const HostArray before = sparse.load(index * word, 2 * word).as(type_named("uint"));
    const uint32_t value = fx.rng().word();
    updates.add(index, value, before.lane(0), before.lane(1), false);
    sparse.store(index * word, Words{static_cast<uint32_t>(before.lane(0) + value), value});
  }
  updates.run(fx, fx.kernel("update"), sparse.buffer(), {1});
  sparse.expect_model("the buffer");
}

void update_local(Fixture& fx) {
  const Kernel kernel = fx.kernel("update");
  const KernelLimits limits = fx.limits(kernel);
  const size_t count = limits.local_room(size_t{1} << 26) / word;
  if (count < 8) Fixture::skip("needs more local memory than the device has");
  const std::vector<size_t> indices = indices_below(count);
  limits.require({indices.size()});
  Updates updates;
  for (const size_t index : indices) {
    const Words words = fx.rng().words(3);
    updates.add(index, words[0], words[1], words[2], true);
  }
  updates.run(fx, kernel, LocalArray{count * word}, {indices.size()});
}

const Test far{{.name = "atomic_far_object",
                .summary = "An atomic object may lie beyond 16, 24 or 32 bits, up to the end of its memory.",
                .rules = {"atomic.fetch", "atomic.legacy-32"},
                .tier = Tier::standard},
               separate_concerns(choices<Family>({{"legacy", Family::legacy, {Feature::opencl_1_1}},
                                                  {"c11", Family::c11, {Feature::opencl_2_0}}}) *
                                 choices<Space>({{"global", Space::global}, {"local", Space::local}})),
               write_updates,
               [](Fixture& fx, Family family, Space space) {
                 fx.checking(overload_of(family, space).rule());
                 if (space == Space::local) return update_local(fx);
                 for_each_far_size(fx, [&](size_t bytes) { update_global(fx, bytes); });
               }};

}  // namespace
}  // namespace clvet::atomics
