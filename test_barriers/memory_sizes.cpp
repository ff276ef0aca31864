// Large private arrays across a barrier, and local memory up to the device's limit and beyond it.

#include <numeric>

#include "harness/cl/program.hpp"
#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::barriers {
namespace {

/// Waits for a launch that the device may refuse, at once or later, for lack of resources. Returns whether it ran.
bool runs_unless_too_large(Fixture& fx, const Kernel& kernel, const Range& range) {
  const std::vector<Traced<cl_int>> allowed{NAMED(CL_SUCCESS), NAMED(CL_OUT_OF_RESOURCES),
                                            NAMED(CL_OUT_OF_HOST_MEMORY), NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE)};
  Calls& calls = fx.calls();
  const Traced<cl_event*> event = calls.variable<cl_event>("event");
  const ReturnCode code =
      calls.attempt(api::clEnqueueNDRangeKernel, fx.queue(), kernel, range.global.size(), nullptr,
                    calls.sizes(range.global), calls.sizes(range.local), 0, nullptr, event);
  fx.expect_code(code, allowed);
  calls.journal().write(formatted("if ({}) STOP(RIGHT, \"the launch was refused, as it may be\");", code.text));
  if (code.value != CL_SUCCESS) {
    fx.note("refused with", error_name(code.value));
    return false;
  }
  const ReturnCode waited =
      calls.attempt(api::clWaitForEvents, 1, calls.array<cl_event>("cl_event", {calls.adopt(read(event))}));
  calls.journal().write(formatted("if ({}) STOP(RIGHT, \"the launch failed, as it may\");", waited.text));
  if (waited.value == CL_SUCCESS) return true;
  calls.give_up_on(fx.queue());
  return false;
}

struct PrivateArray {
  size_t words;
  /// The kernel's own limit applies too.
  size_t group_size;
};

/// The steps are prime to every size, so each loop visits each word once, in an order that no compiler can know.
constexpr uint32_t fill_step = 7;
constexpr uint32_t sum_step = 13;

/// No query promises private memory, so a compiler may refuse a larger array. That gets a program of its own.
constexpr size_t words_that_must_build = 512;

void write_private(KernelSource& out, const PrivateArray& array) {
  if (array.words > words_that_must_build) out << "\n#ifndef LARGE_WORDS\n#define LARGE_WORDS 1\n#endif";
  out.bind("WORDS", array.words > words_that_must_build ? "LARGE_WORDS" : concat(array.words)) << R"(
  kernel void $keep(global uint* data, uint fill_step, uint sum_step) {
    uint kept[$WORDS];
    const uint id = get_global_id(0), seed = data[id];
    for (uint i = 0; i < $WORDS; ++i) kept[(id + i * fill_step) % $WORDS] = seed * (2 * i + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (uint i = 0; i < $WORDS; ++i) sum = sum * 31 + kept[i * sum_step % $WORDS];
    data[id] = sum;
  })";
}

Kernel kernel_for(Fixture& fx, const PrivateArray& array) {
  if (array.words <= words_that_must_build) return fx.kernel("keep");
  try {
    return with_fresh_program(fx, concat("-DLARGE_WORDS=", array.words)).kernel("keep");
  } catch (const BuildError&) {
    Fixture::skip("needs more private memory than the compiler allows");
  }
}

void keep_private(Fixture& fx, const PrivateArray& array) {
  const Kernel kernel = kernel_for(fx, array);
  const Extent group = fx.limits(kernel).fit({array.group_size});
  fx.note("work-items", concat(group[0]));
  Words sums = fx.rng().words(group[0]);
  const Buffer data = fx.writable(sums);
  fx.set_args(kernel, {data, fill_step, sum_step});
  if (!runs_unless_too_large(fx, kernel, {group, group}))
    Fixture::skip("needs more private memory than the device has");
  Words kept(array.words);
  for (size_t id = 0; id < sums.size(); ++id) {
    for (uint32_t i = 0; i < kept.size(); ++i) kept[(id + i * fill_step) % kept.size()] = sums[id] * (2 * i + 1);
    sums[id] = 0;
    for (size_t i = 0; i < kept.size(); ++i) sums[id] = sums[id] * 31 + kept[i * sum_step % kept.size()];
  }
  fx.expect_equal("each work-item's weighted sum", data, sums);
}

const Test private_arrays{
    {.name = "barrier_private_array",
     .summary = "A large private array survives a barrier, also in the largest group that its kernel reports.",
     .rules = {"barrier.in-callee"},
     .tier = Tier::standard},
    separate_concerns(
        choices<PrivateArray>({{"512_words", {512, 19}},
                               {"512_words_largest_group", {512, SIZE_MAX}, {}, Tier::quick, {.isolated = true}},
                               {"16411_words", {16411, 3}, {}, Tier::quick, {.isolated = true}}})),
    write_private,
    keep_private};

/// Local memory as so many arguments, after a variable that takes this share of it.
struct Division {
  size_t arguments;
  size_t variable_quarters = 0;
};

size_t variable_words(const Device& device, const Division& division) {
  // A driver may keep a little for itself, and a variable that is too large need not build.
  const size_t usable = device.local_memory_bytes - std::min<size_t>(device.local_memory_bytes, 1024);
  return std::clamp<size_t>(usable / 4 * division.variable_quarters / sizeof(cl_uint), 1, size_t{1} << 20);
}

/// Region r has `spans[r].y` words from `spans[r].x` on. All are filled before others read them.
void write_regions(KernelSource& out, const Division& division) {
  std::vector<std::string> regions;
  out << R"(
  kernel void $pass_through(global const uint* in, global uint* out, global const uint2* spans, uint total)";
  for (size_t i = 0; i < division.arguments; ++i)
    out << ", local uint* " << regions.emplace_back(concat("region", i));
  out << ") {";
  if (division.variable_quarters != 0) {
    out << "\n    local uint " << regions.emplace_back("variable") << '[' << variable_words(out.device(), division)
        << "];";
  }
  out << R"(
    const uint id = get_local_id(0), items = get_local_size(0);
    uint at = get_group_id(0) * total;)";
  for (size_t r = 0; r < regions.size(); ++r) {
    out.bind("R", r).bind("REGION", regions[r]) << R"(
    for (uint i = id; i < spans[$R].y; i += items) $REGION[spans[$R].x + i] = in[at + i];
    at += spans[$R].y;)";
  }
  out << "\n    barrier(CLK_LOCAL_MEM_FENCE);\n    at -= total;";
  for (size_t r = 0; r < regions.size(); ++r) {
    out.bind("R", r).bind("REGION", regions[r]) << R"(
    for (uint i = items - 1 - id; i < spans[$R].y; i += items) out[at + i] = $REGION[spans[$R].x + i];
    at += spans[$R].y;)";
  }
  out << "\n  }";
}

/// A launch of `$pass_through` whose `local` arguments are still to be set.
struct Passage {
  static constexpr size_t groups = 2;
  static constexpr size_t first_region = 4;

  Passage(Fixture& fx, const Kernel& kernel, const Words& spans, size_t total)
      : range(Range::of_groups({groups}, fx.limits(kernel).fit({16}))),
        data(fx.rng().words(groups * total)),
        out(fx.poisoned_words(data.size())) {
    fx.set_args(kernel, {fx.upload(data), out, fx.upload(spans), total});
  }

  void expect_data(Fixture& fx) const { fx.expect_equal("the words that went through local memory", out, data); }

  Range range;
  Words data;
  Buffer out;
};

void use_all_local_memory(Fixture& fx, const Division& division) {
  const Kernel kernel = fx.kernel("pass_through");
  // Each argument may be padded for the widest type.
  constexpr size_t block = sizeof(cl_long16);
  const size_t blocks = fx.limits(kernel).local_room(size_t{1} << 22) / block;
  if (blocks < division.arguments) Fixture::skip("needs more local memory than the device has");
  Words sizes;
  for (size_t i = 0; i < division.arguments; ++i) {
    // All but the last end short of a block.
    const size_t shortfall = i + 1 == division.arguments ? 0 : 1 + i % 3;
    sizes.push_back((blocks + i) / division.arguments * block / sizeof(cl_uint) - shortfall);
  }
  if (division.variable_quarters != 0) sizes.push_back(variable_words(fx.device(), division));
  Words spans;
  for (const uint32_t size : sizes) spans.insert(spans.end(), {0, size});
  const Passage passage(fx, kernel, spans, std::accumulate(sizes.begin(), sizes.end(), size_t{0}));
  for (size_t i = 0; i < division.arguments; ++i)
    fx.calls().call(api::clSetKernelArg, kernel, Passage::first_region + i, sizes[i] * sizeof(cl_uint), nullptr);
  fx.enqueue_kernel({fx.queue()}, kernel, passage.range);
  passage.expect_data(fx);
}

const Test all_local{
    {.name = "barrier_all_local_memory",
     .summary = "Variables and arguments that together fill local memory each keep their own words.",
     .rules = {"barrier.whole-local-memory"},
     .tier = Tier::standard},
    separate_concerns(choices<Division>({{"one_argument", {1}},
                                         {"five_arguments", {5}},
                                         {"variable", {0, 4}},
                                         {"variable_and_arguments", {2, 2}}})),
    write_regions,
    use_all_local_memory};

struct Excess {
  size_t arguments;
  uint64_t (*bytes_of_each)(size_t local_memory_bytes);
  /// From the top of each down.
  size_t most_words_used;
};

void exceed_local_memory(Fixture& fx, const Excess& excess) {
  const Kernel kernel = fx.kernel("pass_through");
  const uint64_t bytes = excess.bytes_of_each(fx.device().local_memory_bytes);
  require_size_t(fx, bytes);
  const uint32_t top_words = std::min<uint64_t>(bytes / sizeof(cl_uint), excess.most_words_used);
  if (top_words == 0) Fixture::skip("needs more local memory than the device has");
  Words spans;
  for (size_t i = 0; i < excess.arguments; ++i)
    spans.insert(spans.end(), {static_cast<uint32_t>(bytes / sizeof(cl_uint) - top_words), top_words});
  const Passage passage(fx, kernel, spans, excess.arguments * top_words);
  for (size_t i = 0; i < excess.arguments; ++i) {
    const ReturnCode code =
        fx.calls().attempt(api::clSetKernelArg, kernel, Passage::first_region + i, bytes, nullptr);
    fx.expect_code(code, {NAMED(CL_SUCCESS), NAMED(CL_OUT_OF_RESOURCES), NAMED(CL_OUT_OF_HOST_MEMORY),
                          NAMED(CL_INVALID_ARG_SIZE)});
    fx.calls().journal().write(
        formatted("if ({}) STOP(RIGHT, \"the size was refused, as it may be\");", code.text));
    if (code.value != CL_SUCCESS) return;
  }
  if (runs_unless_too_large(fx, kernel, passage.range)) passage.expect_data(fx);
}

const Test excess_local{
    {.name = "barrier_excess_local_memory",
     .summary = "Arguments that need more local memory than there is are refused, or work up to their tops.",
     .rules = {"barrier.excess-local-memory"},
     .tier = Tier::standard,
     .build = {.isolated = true}},
    separate_concerns(
        choices<Excess>({{"four_halves", {4, [](size_t all) -> uint64_t { return all / 2; }, 1 << 18}},
                         {"past_32_bits", {1, [](size_t) { return (uint64_t{1} << 32) + 1024; }, 64}}})),
    [](KernelSource& out, const Excess& excess) { write_regions(out, {excess.arguments}); },
    exceed_local_memory};

}  // namespace
}  // namespace clvet::barriers
