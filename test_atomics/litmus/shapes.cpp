// The shapes, under the names that the literature on memory models gives them.

#include "test_atomics/litmus/litmus.hpp"

namespace clvet::atomics {
namespace {

using enum Order;
using enum LitmusShape::Kind;
using Kind = Access::Kind;
constexpr size_t r0 = 0, r1 = 1, r2 = 2, r3 = 3;

Access load(size_t reg, Location from, Order order = relaxed) { return {Kind::load, from, 0, reg, order}; }
Access store(Location to, uint32_t value, Order order = relaxed) { return {Kind::store, to, value, {}, order}; }
Access increment(std::optional<size_t> reg, Location at, Order order = relaxed) {
  return {Kind::add, at, 1, reg, order};
}
Access exchange(size_t reg, Location at, uint32_t value) { return {Kind::exchange, at, value, reg}; }
Access only_if(size_t reg, uint32_t value) { return {Kind::only_if, x, value, reg}; }
Access read(size_t reg, Location from) { return {Kind::load, from, 0, reg, relaxed, true}; }
Access write(Location to) { return {Kind::store, to, 1, {}, relaxed, true}; }

/// Nothing is weaker than relaxed, so these twins swap two accesses or split one, as a faulty driver would.
std::vector<LitmusShape> coherence_shapes() {
  return {{"corr",
           "Two loads of one object do not see a store and then miss it.",
           "model.corr",
           coherence,
           {{store(x, 1)}, {load(r0, x), load(r1, x)}},
           "r0=1 r1=0",
           {{store(x, 1)}, {load(r1, x), load(r0, x)}}},
          {"coww",
           "Two stores of a work-item are seen, and end, in program order.",
           "model.coww",
           coherence,
           {{store(x, 1), store(x, 2)}, {load(r0, x), load(r1, x)}},
           "r0=2 r1=1",
           {{store(x, 2), store(x, 1)}, {load(r0, x), load(r1, x)}}},
          {"corw",
           "A store comes after the value that its work-item has just loaded.",
           "model.corw",
           coherence,
           {{load(r0, x), store(x, 1)}, {store(x, 2)}},
           "r0=2 x=2",
           {{store(x, 1), load(r0, x)}, {store(x, 2)}}},
          {"cowr",
           "A load sees nothing older than its work-item's own store.",
           "model.cowr",
           coherence,
           {{store(x, 1), load(r0, x)}, {store(x, 2)}},
           "r0=2 x=1",
           {{load(r0, x), store(x, 1)}, {store(x, 2)}}},
          {"one_order",
           "Two observers agree on the order of two stores to one object.",
           "atomic.coherence",
           coherence,
           {{store(x, 1)}, {store(x, 2)}, {load(r0, x), load(r1, x)}, {load(r2, x), load(r3, x)}},
           "r0=1 r1=2 r2=2 r3=1",
           {{store(x, 1)}, {store(x, 2)}, {load(r0, x), load(r1, x)}, {load(r3, x), load(r2, x)}}},
          {"two_adds",
           "Two increments of one object do not both find 0.",
           "model.rmw-atomicity",
           coherence,
           {{increment(r0, x)}, {increment(r1, x)}},
           "r0=0 r1=0",
           {{load(r0, x), store(x, 1)}, {load(r1, x), store(x, 1)}}},
          {"exchange_and_store",
           "A store does not fall inside an exchange.",
           "model.rmw-atomicity",
           coherence,
           {{exchange(r0, x, 1)}, {store(x, 2)}},
           "r0=0 x=1",
           {{load(r0, x), store(x, 1)}, {store(x, 2)}}}};
}

std::vector<LitmusShape> release_acquire_shapes() {
  return {
      {"mp",
       "Message passing: who sees the flag sees the plain data written before it.",
       "atomic.release-acquire",
       release_acquire,
       {{write(x), store(y, 1, release)}, {load(r0, y, acquire), only_if(r0, 1), read(r1, x)}},
       "r0=1 r1=0"},
      {"stale_read",
       "Message passing holds although the reader has just loaded the old data.",
       "atomic.release-acquire",
       release_acquire,
       {{store(x, 1), store(y, 1, release)}, {load(r2, x), load(r0, y, acquire), load(r1, x)}},
       "r0=1 r1=0"},
      {"lb",
       "Load buffering: a load does not read a store that it happens before.",
       "model.lb",
       release_acquire,
       {{load(r0, x), store(y, 1, release)}, {load(r1, y, acquire), store(x, 1)}},
       "r0=1 r1=1"},
      {"s",
       "A store before a release does not outlast one after the acquire.",
       "model.s",
       release_acquire,
       {{store(x, 2), store(y, 1, release)}, {load(r0, y, acquire), store(x, 1)}},
       "r0=1 x=2"},
      {"wrc",
       "Write-to-read causality: a release passes on what its work-item has only seen.",
       "model.wrc",
       release_acquire,
       {{store(x, 1)}, {load(r0, x), store(y, 1, release)}, {load(r1, y, acquire), load(r2, x)}},
       "r0=1 r1=1 r2=0"},
      {"isa2",
       "A message passes through a second work-item to a third.",
       "model.isa2",
       release_acquire,
       {{write(x), store(y, 1, release)},
        {load(r0, y, acquire), only_if(r0, 1), store(z, 1, release)},
        {load(r1, z, acquire), only_if(r1, 1), read(r2, x)}},
       "r1=1 r2=0"},
      {"release_sequence_rmw",
       "A message passes although a third work-item has added to the flag.",
       "model.release-sequence-rmw",
       release_acquire,
       {{write(x), store(y, 1, release)}, {increment({}, y)}, {load(r0, y, acquire), only_if(r0, 2), read(r1, x)}},
       "r0=2 r1=0"},
      {"release_counter",
       "Who sees that two have counted themselves in sees the data of both.",
       "model.release-sequence-rmw",
       release_acquire,
       {{write(x), increment(r3, y, release)},
        {write(z), increment({}, y, release)},
        {load(r0, y, acquire), only_if(r0, 2), read(r1, x), read(r2, z)}},
       "r0=2 r1=0"},
      {"release_sequence_own",
       "A message passes although its writer has overwritten the flag.",
       "model.release-sequence-own",
       release_acquire,
       {{write(x), store(y, 1, release), store(y, 2)}, {load(r0, y, acquire), only_if(r0, 2), read(r1, x)}},
       "r0=2 r1=0"}};
}

std::vector<LitmusShape> sequential_shapes() {
  const auto put = [](Location to, uint32_t value) { return store(to, value, seq_cst); };
  const auto get = [](size_t reg, Location from) { return load(reg, from, seq_cst); };
  return {{"sb",
           "Store buffering: two work-items do not both miss the other's store.",
           "model.sb",
           sequential,
           {{put(x, 1), get(r0, y)}, {put(y, 1), get(r1, x)}},
           "r0=0 r1=0"},
          {"r",
           "Who overwrites another's second store sees its first.",
           "model.r",
           sequential,
           {{put(x, 1), put(y, 1)}, {put(y, 2), get(r0, x)}},
           "r0=0 y=2"},
          {"2plus2w",
           "Of two pairs of stores in opposite orders, the first ones do not both last.",
           "model.2plus2w",
           sequential,
           {{put(x, 1), put(y, 2)}, {put(y, 1), put(x, 2)}},
           "x=1 y=1"},
          {"iriw",
           "Independent reads of independent writes agree on which came first.",
           "model.iriw",
           sequential,
           {{put(x, 1)}, {put(y, 1)}, {get(r0, x), get(r1, y)}, {get(r2, y), get(r3, x)}},
           "r0=1 r1=0 r2=1 r3=0"}};
}

}  // namespace

const std::vector<LitmusShape>& litmus_shapes() {
  static const std::vector<LitmusShape> shapes = [] {
    std::vector<LitmusShape> all;
    for (const auto& kind : {coherence_shapes(), release_acquire_shapes(), sequential_shapes()})
      all.insert(all.end(), kind.begin(), kind.end());
    return all;
  }();
  return shapes;
}

Threads twin_of(const LitmusShape& shape) {
  if (!shape.twin.empty()) return shape.twin;
  Threads twin = shape.threads;
  for (Thread& thread : twin) {
    for (Access& access : thread) {
      access.order = relaxed;
      // Without the ordering, plain data would be a race.
      access.is_plain = false;
    }
  }
  return twin;
}

}  // namespace clvet::atomics
