// Generic pointers to a pipe's packets, and to the events of async copies.

#include "test_address_spaces/pointer_kernel.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

struct PipeCall {
  bool is_read;
  /// Whether it is the form that takes a reservation and an index.
  bool is_reserved;
};

/// The other end of the pipe is a plain kernel.
void write_packets(KernelSource& out, const PipeCall& call, Origin origin) {
  const std::string verb = call.is_read ? "read" : "write";
  const std::string other_verb = call.is_read ? "write" : "read";
  std::string body = concat("out[id] = ", verb, "_pipe(packets, p + i);");
  if (call.is_reserved) {
    body =
        concat("const reserve_id_t reserved = reserve_", verb, "_pipe(packets, 1);\n",
               "    if (is_valid_reserve_id(reserved)) {\n", "      out[id] = ", verb,
               "_pipe(packets, reserved, 0, p + i);\n", "      commit_", verb, "_pipe(packets, reserved);\n    }");
  }
  if (call.is_read) {
    body += R"(
    out[get_global_size(0) + id] =
        p_space == GLOBAL ? in_global[i] : p_space == LOCAL ? in_local[i] : in_private[i];)";
  }
  write_pointer_kernel(
      out, word_layout(), origin,
      {body,
       concat("\n  kernel void $other_end(", other_verb, "_only pipe uint packets, global uint* data) {\n    ",
              other_verb, "_pipe(packets, data + get_global_id(0));\n  }\n"),
       concat(", ", verb, "_only pipe uint packets")});
}

void run_packets(Fixture& fx, const PipeCall& call, Origin origin) {
  const bool is_read = call.is_read;
  for_each_launch(fx, fx.kernel("access"), word_layout(), origin, [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    const Words arrays = fx.rng().words(launch.elements);
    const Memory pipe = fx.new_pipe(sizeof(cl_uint), 2 * items);
    const Buffer out = fx.poisoned_words(is_read ? 2 * items : items);
    Words packets;
    for (const WorkItem& each : launch.items)
      packets.push_back(is_read ? fx.rng().word() : arrays[each.p + each.i]);

    if (is_read) {
      fx.launch(fx.kernel("other_end"), {{items}}, pipe, fx.upload(packets));
      launch.enqueue(arrays, {nullptr, out, pipe});
      packets.resize(2 * items, 0);
      fx.expect_same_multiset("the packets, and a status of 0 for each", out, packets);
    } else {
      launch.enqueue(arrays, {nullptr, out, pipe});
      const Buffer drained = fx.poisoned_words(items);
      fx.launch(fx.kernel("other_end"), {{items}}, pipe, drained);
      fx.expect_equal("what write_pipe returned", out, Words(items, 0));
      fx.expect_same_multiset("the packets", drained, packets);
    }
  });
}

const Test piped{
    generic_test("generic_packet", "A pipe's packet is wherever a generic pointer says.", "generic.packets"),
    separate_concerns(choices<PipeCall>({{"read", {true, false}},
                                         {"written", {false, false}},
                                         {"reserved_read", {true, true}},
                                         {"reserved_written", {false, true}}})) *
        variants({{.needs = {Feature::pipes}, .tier = standard}}) * (every_origin() + per_item() * unoptimised()),
    write_packets, run_packets};

/// Events can only be private, but a callee still gets a generic pointer to them.
void write_event_list(KernelSource& out) {
  out.bind("NOINLINE", not_inlined) << R"(
  $NOINLINE void $wait_for(int count, event_t* list) { wait_group_events(count, list); }
  kernel void $reverse(global const uint* in, local uint* tile, global uint* out) {
    $IDS
    event_t copies[2];
    for (uint n = 0; n < 2; ++n)
      copies[n] = async_work_group_copy(tile + n * items, in + (2 * group + n) * items, items, 0);
    $wait_for(2, copies);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint n = item; n < 2 * items; n += items) out[2 * group * items + n] = tile[2 * items - 1 - n];
  })";
}

void run_event_list(Fixture& fx) {
  const Kernel kernel = fx.kernel("reverse");
  const Extent group = fx.limits(kernel).largest({usual_group}, 2 * sizeof(cl_uint));
  const Range range = Range::of_groups({usual_group_count}, group);
  Words values = fx.rng().words(2 * range.items());
  const Buffer out = fx.poisoned_words(values.size());
  fx.launch(kernel, range, fx.upload(values), local_array(word(), 2 * group[0]), out);
  const auto copied = static_cast<std::ptrdiff_t>(2 * group[0]);
  for (auto first = values.begin(); first != values.end(); first += copied) std::reverse(first, first + copied);
  fx.expect_equal("the copied values, reversed", out, values);
}

const Test event_list{
    generic_test("generic_event_list", "wait_group_events takes its events through a generic pointer.",
                 "generic.event-list"),
    from_tier(standard) + unoptimised(), write_event_list, run_event_list};

}  // namespace
}  // namespace clvet::address_spaces
