// As many pipes and open reservations as the device says it allows.

#include "harness/suite/device_limits.hpp"
#include "test_pipes/modelled_pipe.hpp"
#include "test_pipes/test_info.hpp"

namespace clvet::pipes {
namespace {

/// All parameters together must also fit CL_DEVICE_MAX_PARAMETER_SIZE, with one buffer beside the pipes.
size_t pipe_parameters(const Device& device) {
  return std::clamp<size_t>(device.max_pipe_args, 1,
                            std::clamp<size_t>(device.max_parameter_bytes / 8, 2, 256) - 1);
}

void write_many_pipes(KernelSource& out) {
  const size_t pipes = pipe_parameters(out.device());
  for (const char* verb : {"write", "read"}) {
    out.bind("VERB", verb) << "kernel void $$VERB_all(global uint* data";
    for (size_t i = 0; i < pipes; ++i) out << ", $VERB_only pipe uint p" << i;
    out << ") {\n";
    for (size_t i = 0; i < pipes; ++i) out << "  $VERB_pipe(p" << i << ", &data[" << i << "]);\n";
    out << "}\n";
  }
}

void use_many_pipes(Fixture& fx) {
  if (pipe_parameters(fx.device()) < fx.device().max_pipe_args)
    require_legal_limit(fx, CL_DEVICE_MAX_PARAMETER_SIZE);
  checked_limit(fx, NAMED(CL_DEVICE_MAX_PIPE_ARGS), 16);
  const std::vector<uint32_t> packets = fx.rng().words(pipe_parameters(fx.device()));
  const Buffer received = fx.poisoned_words(packets.size());
  std::vector<KernelArg> writing{fx.upload(packets)};
  std::vector<KernelArg> reading{received};
  for (size_t i = 0; i < packets.size(); ++i) writing.emplace_back(fx.new_pipe(4, 3));
  // In reverse, so that two parameters mixed up the same way in both kernels do not cancel out.
  reading.insert(reading.end(), writing.rbegin(), writing.rend() - 1);
  for (const auto& [name, args] : {std::pair{"write_all", writing}, {"read_all", reading}}) {
    const Kernel kernel = fx.kernel(name);
    fx.set_args(kernel, args);
    fx.enqueue_kernel({fx.queue()}, kernel, {{1}});
  }
  fx.expect_equal("packets", received, std::vector(packets.rbegin(), packets.rend()));
}

const Test most_pipes{{.name = "pipe_max_args",
                       .summary = "A kernel takes as many pipes as the device allows, 16 or more.",
                       .rules = {"pipe.limit-args", "pipe.least-limits"},
                       .needs = {Feature::pipes}},
                      once(),
                      write_many_pipes,
                      use_many_pipes};

/// The size of a reserve_id_t is the driver's business, so each gets ample room.
constexpr size_t words_per_id = 16;

void write_open_reservations(KernelSource& out, const char* verb, bool reversed) {
  write_push_and_pop(out, Team::plain, type_named("uint"));
  out.bind("VERB", verb).bind("INDEX", reversed ? "count - 1 - i" : "i") << R"(
  kernel void $hold($VERB_only pipe uint packets, global uint* data, global uint* room, global int* codes, uint count) {
    global reserve_id_t* const reservations = (global reserve_id_t*)room;
    for (uint i = 0; i < count; ++i) reservations[i] = reserve_$VERB_pipe(packets, 1);
    for (uint i = 0; i < count; ++i) {
      const uint index = $INDEX;
      if (!is_valid_reserve_id(reservations[index])) continue;
      codes[index] = $VERB_pipe(packets, reservations[index], 0, &data[index]);
      commit_$VERB_pipe(packets, reservations[index]);
    }
  })";
}

void hold_reservations(Fixture& fx, const std::string& verb, bool /*reversed*/) {
  const size_t count =
      std::min(checked_limit(fx, NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), 1), size_t{1} << 18);
  const HostArray packets = fx.random(type_named("uint"), count);
  const Memory pipe = fx.new_pipe(4, count);
  if (verb == "read") fill(fx, pipe, packets);
  const Buffer data = verb == "read" ? fx.poisoned_words(count) : fx.upload(packets);
  const Buffer codes = fx.poisoned_words(count);
  fx.launch(fx.kernel("hold"), {{1}}, pipe, data, fx.poisoned_words(count * words_per_id), codes, count);
  fx.expect_equal("results of the accesses (poison: reservation refused)", codes, std::vector<uint32_t>(count, 0));
  fx.checking("pipe.order-program");
  fx.expect_equal("packets", verb == "read" ? data : drain(fx, pipe, packets.type(), count), packets);
}

const Test most_reservations{
    {.name = "pipe_max_active_reservations",
     .summary = "A work-item holds as many reservations as allowed, and commits them in any order.",
     .rules = {"pipe.limit-reservations", "pipe.order-program", "pipe.least-limits"},
     .needs = {Feature::pipes}},
    choices<const char*>({{"write", "write"}, {"read", "read"}}) *
        choices<bool>({{"in_order", false}, {"reversed", true}}),
    write_open_reservations,
    hold_reservations};

}  // namespace
}  // namespace clvet::pipes
