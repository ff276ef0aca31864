// Programs of the kind that people write with device-side enqueue.

#include <deque>

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

/// A call partitions its keys and launches a child for each side. Small or deep parts are sorted in place.
constexpr const char* quicksort_source = R"(
  void $sort(global int* status, global uint* keys, uint count, uint depth) {
    if (count <= 16 || depth == 8) {
      for (uint i = 1; i < count; ++i) {
        const uint key = keys[i];
        uint at = i;
        for (; at != 0 && keys[at - 1] > key; --at) keys[at] = keys[at - 1];
        keys[at] = key;
      }
      return;
    }
    const uint pivot = keys[count / 2];
    uint below = 0, above = count;
    for (uint i = 0; i < above;) {
      const uint key = keys[i];
      if (key < pivot) { keys[i++] = keys[below]; keys[below++] = key; }
      else if (key > pivot) { keys[i] = keys[--above]; keys[above] = key; }
      else ++i;
    }
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), ^{ $sort(status, keys, below, depth + 1); }));
    $require(enqueue_kernel($AFTERGROUP, ndrange_1D(1), ^{ $sort(status, keys + above, count - above, depth + 1); }));
  }
  kernel void $parent(global int* status, global const uint* in, global uint* out, global uint* spare, uint count) {
    for (uint i = 0; i < count; ++i) out[i] = in[i];
    $sort(status, out, count, 0);
  })";

/// Each work-item of a merge finds the rank of one key. A merge waits for two children and all their descendants.
constexpr const char* merge_sort_source = R"(
  void $merge(global const uint* halves, global uint* out, uint middle, uint count) {
    const uint id = get_global_id(0), key = halves[id];
    const bool is_left = id < middle;
    uint low = is_left ? middle : 0, high = is_left ? count : middle;
    while (low < high) {
      const uint probe = (low + high) / 2;
      if (is_left ? halves[probe] < key : halves[probe] <= key) low = probe + 1;
      else high = probe;
    }
    out[id + low - middle] = key;
  }
  void $sort(global int* status, global const uint* in, global uint* out, global uint* spare, uint count) {
    if (count <= 32) {
      $require(enqueue_kernel($NOWAIT, ndrange_1D(count), ^{
        const uint id = get_global_id(0);
        uint rank = 0;
        for (uint i = 0; i < count; ++i) rank += in[i] < in[id] || (in[i] == in[id] && i < id);
        out[rank] = in[id];
      }));
      return;
    }
    const uint middle = count / 2;
    clk_event_t halves[2];
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &halves[0], ^{ $sort(status, in, spare, out, middle); }));
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &halves[1], ^{
      $sort(status, in + middle, spare + middle, out + middle, count - middle);
    }));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(count), 2, halves, NULL, ^{ $merge(spare, out, middle, count); }));
    release_event(halves[0]);
    release_event(halves[1]);
  }
  kernel void $parent(global int* status, global const uint* in, global uint* out, global uint* spare, uint count) {
    $sort(status, in, out, spare, count);
  })";

void run_sort(Fixture& fx) {
  new_default_queue(fx);
  for (const size_t count : {33, 200, 1001}) {
    fx.subcase(counted(count, "key"), [&] {
      Words keys = fx.rng().words(count);
      for (size_t i = 0; i < count / 4; ++i) keys[fx.rng().below(count)] = fx.rng().pick(keys);
      const Buffer out = fx.poisoned_words(count);
      Parent(fx, Demand::heavy).run({{1}}, fx.upload(keys), out, fx.poisoned_words(count), count);
      std::sort(keys.begin(), keys.end());
      fx.expect_equal("the sorted keys", out, keys);
    });
  }
}

void write_source(KernelSource& out, const char* source) { write_helpers(out) << source; }

const Test sort{enqueue_test("enqueue_sort", "A recursive sort gives the sorted keys.",
                             {"enqueue.parent-completion", "enqueue.wait-flags", "enqueue.events"}),
                concerns<const char*>({{"merge", merge_sort_source}, {"quick", quicksort_source}}, 1, 2),
                write_source, run_sort};

/// Each vertex of the frontier launches a child with a work-item for each of its edges.
constexpr const char* search_source = R"(
  void $search(global int* status, global const uint* starts, global const uint* edges, global atomic_uint* distances,
               global atomic_uint* deepest, uint vertices, uint level) {
    if (atomic_load_explicit(deepest, memory_order_relaxed, memory_scope_device) < level) return;
    clk_event_t visited;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(vertices), 0, NULL, &visited, ^{
      const uint vertex = get_global_id(0), degree = starts[vertex + 1] - starts[vertex];
      if (degree == 0 || atomic_load_explicit(distances + vertex, memory_order_relaxed, memory_scope_device) != level) return;
      $require(enqueue_kernel($AFTERGROUP, ndrange_1D(degree), ^{
        global atomic_uint* distance = distances + edges[starts[vertex] + get_global_id(0)];
        if (atomic_fetch_min_explicit(distance, level + 1, memory_order_relaxed, memory_scope_device) > level + 1)
          atomic_store_explicit(deepest, level + 1, memory_order_relaxed, memory_scope_device);
      }));
    }));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1), 1, &visited, NULL, ^{
      $search(status, starts, edges, distances, deepest, vertices, level + 1);
    }));
    release_event(visited);
  }
  kernel void $parent(global int* status, global const uint* starts, global const uint* edges,
                      global atomic_uint* distances, global atomic_uint* deepest, uint vertices) {
    $search(status, starts, edges, distances, deepest, vertices, 0);
  })";

void search_random_graph(Fixture& fx, size_t vertices) {
  constexpr uint32_t unreached = CL_UINT_MAX;
  Words starts{0};
  Words edges;
  for (size_t vertex = 0; vertex < vertices; ++vertex) {
    for (size_t degree = vertex == 0 ? 4 : fx.rng().pick({0, 1, 2, 2, 3, 9}); degree != 0; --degree)
      edges.push_back(fx.rng().below(vertices));
    starts.push_back(edges.size());
  }
  Words distances(vertices, unreached);
  distances[0] = 0;
  const Buffer out = fx.writable(distances);
  Parent(fx, Demand::heavy).run({{1}}, fx.upload(starts), fx.upload(edges), out, fx.writable(Words{0}), vertices);
  for (std::deque<uint32_t> frontier{0}; !frontier.empty(); frontier.pop_front()) {
    const uint32_t vertex = frontier.front();
    for (size_t edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
      if (distances[edges[edge]] != unreached) continue;
      distances[edges[edge]] = distances[vertex] + 1;
      frontier.push_back(edges[edge]);
    }
  }
  fx.expect_equal("the distance of each vertex", out, distances);
}

const Test search{
    enqueue_test("enqueue_search", "A breadth-first search gives each vertex's distance.",
                 {"enqueue.parent-completion", "enqueue.shared-atomics"}),
    choices<const char*>({{"graph", search_source, {Feature::device_scope}}}) * (once() + unoptimised()),
    write_source, [](Fixture& fx) {
      new_default_queue(fx);
      for (const size_t vertices : {20, 300})
        fx.subcase(formatted("{} vertices", vertices), [&] { search_random_graph(fx, vertices); });
    }};

constexpr size_t producers = 3;
constexpr size_t packets_each = 21;

/// No kernel both reads and writes the pipe, and the consumer starts only when the producers are complete.
void write_pipeline(KernelSource& out, bool has_one_parent) {
  write_helpers(out).bind("PRODUCERS", producers).bind("PACKETS", packets_each) << R"(
  void $produce(write_only pipe uint2 sink, global const uint2* packet) { write_pipe(sink, packet); }
  void $consume(read_only pipe uint2 source, global uint2* packet) { read_pipe(source, packet); })";
  out << (has_one_parent ? R"(
  kernel void $parent(global int* status, write_only pipe uint2 sink, read_only pipe uint2 source,
                      global const uint2* in, global uint2* out) {
    clk_event_t produced[$PRODUCERS];
    for (uint i = 0; i < $PRODUCERS; ++i) {
      $require(enqueue_kernel($AFTERKERNEL, ndrange_1D($PACKETS), 0, NULL, &produced[i], ^{
        if (get_global_id(0) == 0) $linger();
        $produce(sink, in + i * $PACKETS + get_global_id(0));
      }));
    }
    $require(enqueue_kernel($NOWAIT, ndrange_1D($PRODUCERS * $PACKETS), $PRODUCERS, produced, NULL, ^{
      $consume(source, out + get_global_id(0));
    }));
    for (uint i = 0; i < $PRODUCERS; ++i) release_event(produced[i]);
  })"
                         : R"(
  kernel void $parent(global int* status, write_only pipe uint2 sink, global const uint2* in) {
    global const uint2* own = in + get_global_id(0) * $PACKETS;
    $require(enqueue_kernel($NOWAIT, ndrange_1D($PACKETS), ^{ $produce(sink, own + get_global_id(0)); }));
  }
  kernel void $second_parent(global int* status, read_only pipe uint2 source, global uint2* out) {
    global uint2* own = out + get_global_id(0) * $PACKETS;
    $require(enqueue_kernel($NOWAIT, ndrange_1D($PACKETS), ^{ $consume(source, own + get_global_id(0)); }));
  })");
}

void run_pipeline(Fixture& fx, bool has_one_parent) {
  new_default_queue(fx);
  const HostArray packets = fx.random(type_named("uint2"), producers * packets_each);
  const Buffer out = fx.poisoned(packets.type(), packets.size());
  const Memory pipe = fx.new_pipe(packets.type().size(), 2 * packets.size());
  if (has_one_parent) {
    Parent(fx).run({{1}}, pipe, pipe, fx.upload(packets), out);
  } else {
    Parent(fx).run({{producers}}, pipe, fx.upload(packets));
    Parent(fx, fx, fx.kernel("second_parent"), Demand::modest).run({{producers}}, pipe, out);
  }
  fx.expect_same_multiset("the packets that the consumers read", out, packets);
}

const Test pipeline{enqueue_test("enqueue_pipe", "Children pass packets to later children through a pipe.",
                                 {"enqueue.capture", "enqueue.events"}),
                    concerns<bool>({{"siblings", true}, {"two_parents", false}}) *
                        variants({{.needs = {Feature::pipes}, .tier = Tier::standard}}),
                    write_pipeline, run_pipeline};

}  // namespace
}  // namespace clvet::device_enqueue
