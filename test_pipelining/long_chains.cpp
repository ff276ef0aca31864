// Thousands of commands in one queue, each of which leaves a trace: rings wrap, and batches fill up.

#include "harness/clvet.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr uint32_t commands = 2500;

void chain_kernels(Fixture& fx) {
  Words expected = fx.rng().words(16);
  const Buffer data = fx.writable(expected);
  const Kernel kernel = stage_kernel(fx, 0);
  for (uint32_t key = 0; key < 3 * commands; key += 3) {
    fx.launch(kernel, {{data.count}}, data, data, key);
    expected = after_stage(expected, key);
  }
  fx.expect_equal("the result", data, expected);
}

/// Moves the words of `input` one by one, and checks them.
template <void (*move_word)(Fixture&, const Buffer& to, const Buffer& source, const HostView& host, size_t index)>
void chain_transfers(Fixture& fx) {
  const Words input = fx.rng().words(commands);
  const Buffer source = fx.upload(input);
  const HostView host = fx.staged(input);
  const Buffer target = fx.poisoned_words(commands);
  for (size_t i = 0; i < commands; ++i) move_word(fx, target, source, host.slice(i, 1), i);
  fx.expect_equal("the buffer", target, input);
}

void copy_word(Fixture& fx, const Buffer& to, const Buffer& source, const HostView& /*host*/, size_t index) {
  fx.copy({fx.queue()}, source, index, to, index, 1);
}

void write_word(Fixture& fx, const Buffer& to, const Buffer& /*source*/, const HostView& host, size_t index) {
  fx.write({fx.queue()}, to, host, index);
}

void fill_word(Fixture& fx, const Buffer& to, const Buffer& /*source*/, const HostView& host, size_t index) {
  fx.calls().enqueue(api::clEnqueueFillBuffer, {}, fx.queue(), to.memory, host.address, 4, 4 * index, 4);
}

void chain_reads(Fixture& fx) {
  const Words input = fx.rng().words(commands);
  const Buffer source = fx.upload(input);
  const HostView host = fx.landing(source.type, commands);
  for (size_t i = 0; i < commands; ++i) fx.read({fx.queue()}, source, host.slice(i, 1), i);
  fx.wait({fx.marker({fx.queue()})});
  fx.expect_equal("host memory", host, input);
}

const Test chains{{.name = "queue_long_chain",
                   .summary = "Each of thousands of commands in a row runs once.",
                   .rules = {"queue.in-order", "queue.args-captured"}},
                  checks({{"kernel", chain_kernels},
                          {"copy", chain_transfers<copy_word>},
                          {"write", chain_transfers<write_word>},
                          {"fill", chain_transfers<fill_word>, {Feature::opencl_1_2}},
                          {"read", chain_reads}}),
                  write_stages,
                  run_check};

}  // namespace
}  // namespace clvet::pipelining
