// Static variables in functions, and variables across compiled units. Each program has two kernels, whose reports
// over a few launches are known.

#include "harness/data/format.hpp"
#include "test_address_spaces/units.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

struct Launch {
  std::string kernel;
  Words report;
  size_t items = 1;
};

struct Sequence {
  std::string source;
  std::vector<Launch> launches;
};

void write_sequence(KernelSource& out, const Sequence& sequence) {
  out.bind("NOINLINE", not_inlined) << sequence.source;
}

void launch_each(Fixture& fx, const Sequence& sequence,
                 const std::function<Kernel(const std::string&)>& kernel_named) {
  size_t number = 0;
  for (const Launch& launch : sequence.launches) {
    const Buffer out = fx.poisoned_words(launch.report.size());
    fx.launch(kernel_named(launch.kernel), {{launch.items}}, out);
    fx.expect_equal(formatted("the report of launch {} ({})", ++number, launch.kernel), out, launch.report);
  }
}

void run_sequence(Fixture& fx, const Sequence& sequence) {
  launch_each(fx, sequence, [&](const std::string& name) { return fx.kernel(name); });
}

const Sequence counters{R"(
  uint $inlined(void) { static uint n = 5; return n++; }
  $NOINLINE uint $called(void) { static global uint n = 50; return n++; }
  uint $from_zero(void) { static uint n; return n += 2; }
  kernel void $first(global uint* out) {
    static uint n = 500;
    out[0] = $inlined();
    out[1] = $inlined();
    out[2] = $called();
    out[3] = $from_zero();
    out[4] = n++;
  }
  kernel void $second(global uint* out) {
    static uint n = 900;
    out[0] = $inlined();
    out[1] = $called();
    out[2] = $from_zero();
    out[3] = n++;
  })",
                        {{"first", {5, 6, 50, 2, 500}},
                         {"second", {7, 51, 4, 900}},
                         {"first", {8, 9, 52, 6, 501}},
                         {"second", {10, 53, 8, 901}}}};

const Sequence nested{R"(
  uint $n = 1;
  kernel void $first(global uint* out) {
    for (uint turn = 0; turn < 3; ++turn) {
      static uint $n = 10;
      if (turn != 1) {
        static uint $n = 100;
        out[turn] = $n++;
      } else {
        out[turn] = $n;
      }
      $n += 2;
    }
    // Control never passes this declaration, which takes effect all the same.
    switch ($n++ % 2) {
      static uint skipped = 1000;
      case 0: skipped += 10;
      default: out[3] = skipped++;
    }
  }
  kernel void $second(global uint* out) { out[0] = $n; })",
                      {{"first", {100, 12, 101, 1000}}, {"first", {102, 18, 103, 1011}}, {"second", {3}}}};

const Sequence by_address{R"(
  $NOINLINE global uint* $slots(void) { static uint slots[4] = {1, 2, 3, 4}; return slots; }
  kernel void $first(global uint* out) { out[get_global_id(0)] = $slots()[get_global_id(0)] *= 10; }
  kernel void $second(global uint* out) { out[get_global_id(0)] = $slots()[3 - get_global_id(0)]; })",
                          {{"first", {10, 20, 30, 40}, 4},
                           {"second", {40, 30, 20, 10}, 4},
                           {"first", {100, 200}, 2},
                           {"second", {40, 30, 200, 100}, 4}}};

const Sequence in_called_kernel{R"(
  kernel void $first(global uint* out) { static uint n = 7; *out = n++; }
  kernel void $second(global uint* out) { $first(out); $first(out + 1); })",
                                {{"first", {7}}, {"second", {8, 9}}, {"first", {10}}}};

const Test statics{writing_test("globals_static", "Each static variable in a function is one lasting object.",
                                "global.static-local"),
                   separate_concerns(choices<Sequence>({{"same_names", counters},
                                                        {"nested", nested, {}, standard},
                                                        {"by_address", by_address, {}, standard},
                                                        {"in_called_kernel", in_called_kernel, {}, standard}})) *
                       (once() + unoptimised()),
                   write_sequence, run_sequence};

const Test aliases{
    writing_test("globals_alias", "A store through a pointer variable changes the variable that it points to.",
                 "global.like-svm"),
    separate_concerns(choices<Sequence>(
        {{"initialised",
          {R"(
  uint $table[3] = {1, 2, 3};
  global uint* $cursor = $table + 1;
  kernel void $first(global uint* out) { *out = *$cursor++ += 10; }
  kernel void $second(global uint* out) { out[get_global_id(0)] = $table[get_global_id(0)]; })",
           {{"first", {12}}, {"second", {1, 12, 3}, 3}, {"first", {13}}, {"second", {1, 12, 13}, 3}}}},
         {"saved",
          {R"(
  uint $value = 1;
  global uint* $saved;
  kernel void $first(global uint* out) { $saved = &$value; *out = $value; }
  kernel void $second(global uint* out) { out[0] = $saved == &$value; if (out[0]) *$saved += 10; out[1] = $value; })",
           {{"first", {1}}, {"second", {1, 11}}, {"second", {1, 21}}, {"first", {21}}}},
          {},
          standard},
         {"generic",
          {R"(
  uint $value = 1, *$saved;
  $NOINLINE uint $add(uint* to, uint step) { return *to += step; }
  kernel void $first(global uint* out) { uint own = 5; $saved = &own; out[0] = $add($saved, 1); $saved = &$value; }
  kernel void $second(global uint* out) { $add($saved, 10); out[0] = $value; out[1] = to_global($saved) == &$value; })",
           {{"first", {6}}, {"second", {11, 1}}, {"second", {21, 1}}}},
          {Feature::generic_address_space},
          standard}})) *
        (once() + unoptimised()),
    write_sequence, run_sequence};

const Sequence external{R"(
  uint $bump(void);
  #if UNIT != 2
  extern global uint $shared;
  extern uint $table[];
  global uint* $last = &$table[2];
  kernel void $first(global uint* out) {
    extern uint $cleared;
    out[0] = $shared++;
    out[1] = $bump();
    out[2] = (*$last)++;
    out[3] = $cleared++;
  }
  #endif
  #if UNIT != 1
  global uint $shared = 10;
  uint $table[3] = {1, 2, 3}, $cleared;
  uint $bump(void) { return $shared += 100; }
  kernel void $second(global uint* out) { out[0] = $shared; out[1] = $table[2]; out[2] = $cleared; }
  #endif
)",
                        {{"first", {10, 111, 3, 0}}, {"second", {111, 4, 1}}, {"first", {111, 212, 4, 1}}}};

const Sequence unit_private{R"(
  uint $other(void);
  #if UNIT == 2
  static uint $own = 20;
  static uint $next(void) { static uint n = 200; return n++; }
  #else
  static uint $own = 10;
  static uint $next(void) { static uint n = 100; return n++; }
  kernel void $first(global uint* out) { out[0] = $own++; out[1] = $next(); out[2] = $other(); }
  #endif
  #if UNIT != 1
  uint $other(void) { return $own += 2; }
  kernel void $second(global uint* out) { out[0] = $own; out[1] = $next(); }
  #endif
)",
                            {{"first", {10, 100, 22}}, {"second", {22, 200}}, {"first", {11, 101, 24}}}};

/// Each run links a program of its own, so the one that the harness builds is never written.
const Test linkage{
    reading_test("globals_link", "Linked units share extern variables and not static ones.", "global.linkage"),
    separate_concerns(choices<Sequence>({{"extern", external}, {"static", unit_private, {}, standard}})) *
        linkings(),
    [](KernelSource& out, const Sequence& sequence, const Linking&) { write_sequence(out, sequence); },
    [](Fixture& fx, const Sequence& sequence, const Linking& linking) {
      const Program program = link_units(fx, compile_units(fx, linking));
      launch_each(fx, sequence, [&](const std::string& name) { return kernel_in(fx, program, name); });
    }};

}  // namespace
}  // namespace clvet::address_spaces
