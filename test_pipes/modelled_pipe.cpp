#include "test_pipes/modelled_pipe.hpp"

#include "harness/data/format.hpp"

namespace clvet::pipes {
namespace {

constexpr uint32_t refused = -1;

/// `access` moves packet `i` and sets `code`. A reservation may ask for far more than the `count` it would move.
void write_mover(KernelSource& out, Team team, const char* name, const char* access) {
  bind_team(out, team);
  out.bind("NAME", name).bind("SLOT", team == Team::plain ? "" : "reservation, i, ") << R"(
  kernel void $$NAME($VERB_only pipe $T packets, global $T* data, global int* codes, uint count, uint wanted) {
    $IDS
    if ($TEAM != 0) return;)";
  if (team != Team::plain) {
    out << R"(
    const reserve_id_t reservation = $SCOPEreserve_$VERB_pipe(packets, wanted);
    if (!is_valid_reserve_id(reservation)) {
      for (uint i = $RANK; i < count; i += $MEMBERS) codes[i] = -1;
      return;
    })";
  }
  out << R"(
    for (uint i = $RANK; i < count; i += $MEMBERS) {)"
      << access << R"(
      codes[i] = max(code, -1);  // Any negative value may stand for a refusal.
    })";
  if (team != Team::plain) {
    out << R"(
    $SYNC;
    $SCOPEcommit_$VERB_pipe(packets, reservation);)";
  }
  out << R"(
  })";
}

void move_packets(Fixture& fx, const char* name, const Memory& pipe, const Buffer& data, size_t wanted,
                  size_t granted) {
  const Kernel kernel = fx.kernel(name);
  const Buffer codes = fx.poisoned_words(data.count);
  const Extent group = team_group(fx, kernel);
  fx.launch(kernel, {group, group}, pipe, data, codes, data.count, wanted);
  std::vector<uint32_t> expected(granted, 0);
  expected.resize(data.count, refused);
  fx.expect_equal(formatted("results of {}{}", wanted, name == std::string("push") ? " writes" : " reads"), codes,
                  expected);
}

}  // namespace

void write_push(KernelSource& out, Team team, Type type) {
  write_mover(out.bind("T", type).bind("VERB", "write"), team, "push", R"(
      const int code = write_pipe(packets, $SLOT&data[i]);)");
}

void write_pop(KernelSource& out, Team team, Type type) {
  write_mover(out.bind("T", type).bind("VERB", "read"), team, "pop", R"(
      $T packet;
      const int code = read_pipe(packets, $SLOT&packet);
      if (code == 0) data[i] = packet;)");
}

void write_push_and_pop(KernelSource& out, Team team, Type type) {
  write_push(out, team, type);
  write_pop(out, team, type);
}

void write_queries(KernelSource& out) {
  for (const char* verb : {"read", "write"}) {
    out.bind("VERB", verb) << R"(
    kernel void $query_$VERB($VERB_only pipe $T packets, global uint* count, global uint* capacity) {
      *count = get_pipe_num_packets(packets);
      *capacity = get_pipe_max_packets(packets);
    })";
  }
}

void fill(Fixture& fx, const Memory& pipe, const HostArray& packets) {
  move_packets(fx, "push", pipe, fx.upload(packets), packets.size(), packets.size());
}

Buffer drain(Fixture& fx, const Memory& pipe, Type type, size_t count) {
  Buffer packets = fx.poisoned(type, count);
  move_packets(fx, "pop", pipe, packets, count, count);
  return packets;
}

size_t ModelledPipe::granted(size_t wanted, size_t available) const {
  if (wanted <= available) return wanted;
  return team_ == Team::plain ? available : 0;
}

void ModelledPipe::push(size_t count) {
  fx_.scope([&] {
    const HostArray packets = fx_.random(stored_.type(), std::min(count, 2 * capacity_ + 8));
    const size_t taken = granted(count, room());
    move_packets(fx_, "push", pipe_, fx_.upload(packets), count, taken);
    stored_.append(packets.slice(0, taken));
  });
}

void ModelledPipe::pop(size_t count) {
  fx_.scope([&] {
    const Buffer packets = fx_.poisoned(stored_.type(), std::min(count, 2 * capacity_ + 8));
    const size_t given = granted(count, stored());
    move_packets(fx_, "pop", pipe_, packets, count, given);
    HostArray expected(packets.type, packets.count);
    expected.assign(0, stored_, 0, given);
    fx_.expect_equal("packets", packets, expected);
    stored_ = stored_.slice(given, stored() - given);
  });
}

void ModelledPipe::expect_counts() {
  for (const std::string end : {"read", "write"}) {
    const Buffer count = fx_.poisoned_words(1);
    const Buffer capacity = fx_.poisoned_words(1);
    fx_.launch(fx_.kernel("query_" + end), {{1}}, pipe_, count, capacity);
    fx_.expect_equal(formatted("the packet count at the {} end", end), count,
                     Words{static_cast<uint32_t>(stored())});
    const std::string_view own_rule = fx_.checking("pipe.query-max-packets");
    fx_.expect_equal(formatted("the capacity at the {} end", end), capacity,
                     Words{static_cast<uint32_t>(capacity_)});
    fx_.checking(own_rule);
  }
}

}  // namespace clvet::pipes
