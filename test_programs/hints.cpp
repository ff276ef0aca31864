// Attributes that may change how a kernel is compiled, and never what it computes.

#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

TestInfo hint_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"language.hints"}, .needs = {Feature::opencl_2_0}};
}

/// A loop that runs `$BODY` with `i` from 1 up to `trips`.
struct Form {
  const char* source;
  uint32_t least_trips;
};

enum class Exit { none, by_break, by_continue, by_return };

const Axis<Form> forms = choices<Form>({{"for", {"for (uint i = 1; i <= trips; ++i) { $BODY }", 0}},
                                        {"while", {"while (i++ < trips) { $BODY }", 0}},
                                        {"do", {"do { ++i; $BODY } while (i < trips);", 1}}});

const Axis<Exit> exits = choices<Exit>({{"whole", Exit::none, {}, standard},
                                        {"break", Exit::by_break},
                                        {"continue", Exit::by_continue, {}, standard},
                                        {"return", Exit::by_return, {}, standard}});

const Axis<const char*> factors = choices<const char*>({{"bare", ""},
                                                        {"by_1", "(1)", {}, deep},
                                                        {"by_2", "(2)", {}, deep},
                                                        {"by_3", "(3)"},
                                                        {"by_8", "(2 * 4)", {}, standard},
                                                        {"by_33", "(33)", {}, deep}});

/// It is no multiple of any factor but 1, and less than the largest.
constexpr uint32_t constant_trips = 13;
constexpr uint32_t most_trips = 70;

/// Each work-item runs the loop twice: as often as its id says, and a constant number of times.
void write_loops(KernelSource& out, const Form& form, const char* factor, Exit exit) {
  const char* const statements[] = {";", "break;", "continue;", "return ~hash;"};
  out.bind("BODY", concat("hash = hash * 33 + i; if (hash % 32 == 7) ", statements[static_cast<int>(exit)],
                          " hash ^= hash >> 9;"));
  out.bind("LOOP", concat("uint i = 0;\n    __attribute__((opencl_unroll_hint", factor, "))\n    ", form.source));
  out.bind("TRIPS", constant_trips) << R"(
  uint $varying(uint hash, uint trips) {
    $LOOP
    return hash;
  }
  uint $fixed(uint hash) {
    enum { trips = $TRIPS };
    $LOOP
    return hash;
  }
  kernel void $run(global const uint* in, global uint* out, uint trip_limit) {
    const uint id = get_global_id(0);
    out[2 * id] = $varying(in[id], id % trip_limit);
    out[2 * id + 1] = $fixed(in[id]);
  })";
}

uint32_t after_loop(uint32_t hash, uint32_t trips, Exit exit) {
  for (uint32_t i = 1; i <= trips; ++i) {
    hash = hash * 33 + i;
    if (exit == Exit::none || hash % 32 != 7) {
      hash ^= hash >> 9;
    } else if (exit != Exit::by_continue) {
      return exit == Exit::by_return ? ~hash : hash;
    }
  }
  return hash;
}

void run_loops(Fixture& fx, const Form& form, const char* /*factor*/, Exit exit) {
  const Words in = fx.rng().words(8 * most_trips);
  Words expected;
  for (uint32_t id = 0; id < in.size(); ++id) {
    expected.push_back(after_loop(in[id], std::max(id % most_trips, form.least_trips), exit));
    expected.push_back(after_loop(in[id], constant_trips, exit));
  }
  const Buffer out = fx.poisoned_words(expected.size());
  fx.launch(fx.kernel("run"), {{in.size()}}, fx.upload(in), out, most_trips);
  fx.expect_equal("the hashes", out, expected);
}

const Test loops{hint_test("kernel_unroll", "A hint changes no loop's result, whatever its trips and exits."),
                 forms* factors* exits + forms* only(factors, {"by_3"}) * only(exits, {"break"}) * unoptimised(),
                 write_loops, run_loops};

struct Hinted {
  const char* source;
  Model model;
};

const Hinted nested{R"(
  kernel void $run(global const uint* in, global uint* out) {
    const uint x = in[get_global_id(0)];
    uint hash = x;
    __attribute__((opencl_unroll_hint(2)))
    for (uint i = 0; i < x % 8; ++i) {
      __attribute__((opencl_unroll_hint(3)))
      for (uint j = i; j < 7; ++j) hash = hash * 33 + j;
    }
    out[get_global_id(0)] = hash;
  })",
                    [](const Words& in, size_t id) {
                      uint32_t hash = in[id];
                      for (uint32_t i = 0; i < in[id] % 8; ++i) {
                        for (uint32_t j = i; j < 7; ++j) hash = hash * 33 + j;
                      }
                      return hash;
                    }};

/// Each trip passes the values on by one work-item, and all work-items make as many trips.
const Hinted with_barriers{R"(
  kernel void $run(global const uint* in, global uint* out) {
    local uint tile[$GROUP];
    const uint id = get_local_id(0);
    uint value = in[id];
    __attribute__((opencl_unroll_hint(4)))
    for (uint i = 0; i < 5 + in[0] % 3; ++i) {
      tile[id] = value;
      barrier(CLK_LOCAL_MEM_FENCE);
      value = tile[(id + 1) % get_local_size(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[id] = value;
  })",
                           [](const Words& in, size_t id) { return in[(id + 5 + in[0] % 3) % in.size()]; }};

const Hinted nosvm_parameters{R"(
  kernel void $run(__attribute__((nosvm)) global const uint* in, __attribute__((nosvm)) global uint* out) {
    out[get_global_id(0)] = 3 * in[get_global_id(0)];
  })",
                              times(3)};

/// The attribute says nothing of aliasing.
const Hinted nosvm_variable{R"(
  kernel void $run(global const uint* in, global uint* out) {
    const uint id = get_global_id(0);
    __attribute__((nosvm)) global uint* same = out + id;
    out[id] = in[id];
    *same *= 3;
    out[id] += in[id];
  })",
                            times(4)};

const Test others{
    hint_test("kernel_hint", "Hints on nested loops, around barriers and on pointers change nothing."),
    separate_concerns(choices<Hinted>({{"nested_loops", nested},
                                       {"loop_with_barriers", with_barriers, {}, standard},
                                       {"nosvm_parameters", nosvm_parameters},
                                       {"nosvm_variable", nosvm_variable}})),
    [](KernelSource& out, const Hinted& hinted) { out.bind("GROUP", largest_group) << hinted.source; },
    [](Fixture& fx, const Hinted& hinted) { expect_output(fx, fx.kernel("run"), hinted.model); }};

}  // namespace
}  // namespace clvet::programs
