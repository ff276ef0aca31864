// What program-scope and static variables hold at first. No kernel here changes one, but each could as
// global_object as the compiler knows, so the values come from the driver's storage and not from folded constants.

#include "test_address_spaces/literals.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

/// Four single variables, and an array of five that is given three.
constexpr size_t places = 9;

void write_typed(KernelSource& out, bool is_given, Type type) {
  const HostArray values = constants("initial", type, places - 2);
  const auto given = [&](const std::string& initialiser) { return is_given ? " = " + initialiser : ""; };
  out.bind("T", type).bind("PLAIN", given(literal(values, 0))).bind("HIDDEN", given(literal(values, 1)));
  out.bind("MEMBER", given(concat("{1, ", literal(values, 2), '}'))).bind("INNER", given(literal(values, 3)));
  out.bind("ARRAY", given(literals(values.slice(4, 3)))) << R"(
  global char $odd_byte = 1;
  global $T $plain$PLAIN;
  static $T $hidden$HIDDEN;
  struct { char tag; $T member; } $record$MEMBER;
  $T $array[5]$ARRAY;
  kernel void $read(global $T* out, uint never) {
    static global $T inner$INNER;
    if (never) $plain = $hidden = $record.member = inner = $array[never] = out[$odd_byte++];
    out[0] = $plain;
    out[1] = $hidden;
    out[2] = $record.member;
    out[3] = inner;
    for (uint n = never; n < 5; ++n) out[4 + n] = $array[n];
  })";
}

void run_typed(Fixture& fx, bool is_given, Type type) {
  const Buffer out = fx.poisoned(type, places);
  fx.launch(fx.kernel("read"), {{1}, {1}}, out, 0);
  HostArray expected = zeros(type, places);
  if (is_given) expected.assign(0, constants("initial", type, places - 2), 0, places - 2);
  fx.expect_equal("a variable, a static one, a member, one in the kernel and an array", out, expected);
}

Axis<Type> typed_builds() {
  return every_type_sampled() + padded_structs() +
         (some_types() + padded_structs()) * (unoptimised() + from_binary());
}

const Test zero{reading_test("globals_zero", "A variable of any type without an initialiser starts as zero.",
                             "global.initial-value"),
                choices<bool>({{"", false}}) * typed_builds(), write_typed, run_typed};

const Test given{reading_test("globals_initialised", "A variable of any type starts as its initialiser.",
                              "global.initial-value"),
                 choices<bool>({{"", true}}) * typed_builds(), write_typed, run_typed};

struct Reading {
  std::string expression;
  uint32_t value;
};

struct Declarations {
  std::string source;
  /// Statements that would write the variables, if `never` were not 0.
  std::string writes;
  std::vector<Reading> readings;
};

void write_declared(KernelSource& out, const Declarations& declared) {
  out << declared.source << "\n  kernel void $read(global uint* out, uint never) {\n    if (never) { "
      << declared.writes << " }\n";
  for (size_t n = 0; n < declared.readings.size(); ++n)
    out << "    out[" << n << "] = " << declared.readings[n].expression << ";\n";
  out << "  }\n";
}

void run_declared(Fixture& fx, const Declarations& declared) {
  const Buffer out = fx.poisoned_words(declared.readings.size());
  fx.launch(fx.kernel("read"), {{1}, {1}}, out, 0);
  const HostView values = fx.download(out);
  for (size_t n = 0; n < declared.readings.size(); ++n) {
    std::string shown = declared.readings[n].expression;
    std::erase(shown, '$');
    fx.expect_equal(shown, values.slice(n, 1), Words{declared.readings[n].value});
  }
}

Axis<Declarations> in_every_build(const std::vector<Choice<Declarations>>& list) {
  return separate_concerns(choices(list)) * (once() + unoptimised() + from_binary());
}

const Test forms{
    reading_test("globals_initialiser", "Every form of constant initialiser gives its value.",
                 "global.initial-value"),
    in_every_build({{"expression",
                     {R"(
  enum $colour { $red = 3, $green };
  int $sum = (7 << 4) - 100 / 3 + (int)sizeof(short8), $chosen = 2 > 1 ? -5 : 5;
  enum $colour $paint = $green;
  float $ratio = 3.0f / 4, $endless = INFINITY, $minus_zero = -0.0f;
  int4 $widened = (int4)(9), $joined = (int4)((int2)(1, 2), 3, 4);)",
                      "$sum = $chosen = $paint = 0; $ratio = $endless = $minus_zero = 1; $widened = $joined = 0;",
                      {{"$sum", 95},
                       {"$chosen", 0xfffffffb},
                       {"$paint", 4},
                       {"as_uint($ratio)", 0x3f400000},
                       {"as_uint($endless)", 0x7f800000},
                       {"as_uint($minus_zero)", 0x80000000},
                       {"$widened.w", 9},
                       {"$joined.y * 10 + $joined.z", 23}}}},
                    {"other_scalars",
                     {R"(
  bool $yes = 256, $no, $flags[3] = {false, true};
  size_t $size = sizeof(int16);
  ptrdiff_t $back = -2;
  intptr_t $none;
  const uint $fixed = 77;
  volatile uint $watched = 78;)",
                      "$yes = $no = $flags[never] = $size = $back = $none = 0;",
                      {{"$yes", 1},
                       {"$no", 0},
                       {"$flags[never + 1]", 1},
                       {"$flags[never + 2]", 0},
                       {"$size", 64},
                       {"$back == -2", 1},
                       {"$none == 0", 1},
                       {"$fixed", 77},
                       {"$watched", 78}}}},
                    {"aggregates",
                     {R"(
  uint $sparse[300] = {[7] = 1, 2, [299] = 3};
  ushort $grid[3][5] = {{1, 2}, {3}, {4, 5, 6, 7, 8}};
  struct { uchar a; struct { short b[3]; uint c; } inner[2]; uint d; } $nest = {.inner[1] = {{1, 2}, 3}, .d = 4};
  union { uchar small; uint large[4]; } $first = {5}, $named = {.large = {6, 7}};
  struct __attribute__((packed)) { uchar a; uint b; ushort c; } $tight[2] = {{1, 2, 3}, {4, 5, 6}};
  char $text[8] = "clvet";)",
                      "$sparse[never] = $grid[never][0] = $nest.inner[never].c = $nest.d = $first.small = 9;\n"
                      "      $named.large[never] = $tight[never].b = $text[never] = 9;",
                      {{"$sparse[never + 6]", 0},
                       {"$sparse[never + 8]", 2},
                       {"$sparse[never + 299]", 3},
                       {"$grid[never + 1][0]", 3},
                       {"$grid[never + 1][1]", 0},
                       {"$grid[never + 2][4]", 8},
                       {"$nest.inner[never].c", 0},
                       {"$nest.inner[never + 1].b[1]", 2},
                       {"$nest.d", 4},
                       {"$first.small", 5},
                       {"$named.large[never + 1]", 7},
                       {"$tight[never + 1].b", 5},
                       {"$tight[never].c", 3},
                       {"$text[never + 4]", 't'},
                       {"$text[never + 7]", 0}}}},
                    {"atomics",
                     {R"(
  global atomic_int $count = ATOMIC_VAR_INIT(-42);
  global atomic_uint $idle, $several[3] = {ATOMIC_VAR_INIT(1), ATOMIC_VAR_INIT(2)};
  global atomic_float $level = ATOMIC_VAR_INIT(0.5f);
  global atomic_flag $flag = ATOMIC_FLAG_INIT;
  #define $load(object) atomic_load_explicit(object, memory_order_relaxed, memory_scope_work_group)
  uint $was_set(void) {
    const bool was = atomic_flag_test_and_set_explicit(&$flag, memory_order_relaxed, memory_scope_work_group);
    atomic_flag_clear_explicit(&$flag, memory_order_relaxed, memory_scope_work_group);
    return was;
  })",
                      "atomic_init(&$count, 1); atomic_init(&$idle, 1); atomic_init(&$level, 1); "
                      "atomic_init($several + never, 1);",
                      {{"$load(&$count)", 0xffffffd6},
                       {"$load(&$idle)", 0},
                       {"$load($several + never + 1)", 2},
                       {"as_uint($load(&$level))", 0x3f000000},
                       {"$was_set()", 0}}}}}),
    write_declared, run_declared};

const Test pointers{
    reading_test("globals_pointer", "A pointer variable starts at the address in its initialiser.",
                 "global.initial-value"),
    in_every_build({{"to_variable",
                     {R"(
  uint $target = 11;
  static uint $hidden = 12;
  global uint *$direct = &$target, *$to_hidden = &$hidden;
  global uint* global* $indirect = &$direct;)",
                      "$target = $hidden = 0; $direct = $to_hidden = out; $indirect = 0;",
                      {{"$direct == &$target", 1},
                       {"$to_hidden == &$hidden", 1},
                       {"$indirect == &$direct", 1},
                       {"*$to_hidden", 12},
                       {"**$indirect", 11}}}},
                    {"into_aggregate",
                     {R"(
  uint $table[70] = {[3] = 13, [69] = 14};
  struct { char tag; uint member[2]; } $record = {1, {15, 16}};
  global uint* $inside[] = {$table + 3, &$table[70], &$record.member[1]};
  global uchar* $byte = (global uchar*)$table + 13;)",
                      "$table[never] = $record.member[never] = 0; $inside[never] = out; $byte = 0;",
                      {{"$inside[never] - $table", 3},
                       {"$inside[never + 1] - $table", 70},
                       {"$byte - (global uchar*)$table", 13},
                       {"$inside[never + 2] == $record.member + 1", 1},
                       {"$inside[never + 1][-1]", 14},
                       {"*$inside[never + 2]", 16}}}},
                    {"ring",
                     {R"(
  struct $node { uchar value; global struct $node* next; };
  extern struct $node $last;
  struct $node $pair[2] = {{1, &$pair[1]}, {2, &$last}}, $last = {3, $pair}, $alone = {4, &$alone};)",
                      "$pair[never].next = $last.next = $alone.next = 0;",
                      {{"$alone.next == &$alone", 1},
                       {"$pair[never + 1].next == &$last", 1},
                       {"$pair[never].next->next->value", 3},
                       {"$last.next->next->value", 2}}}},
                    {"to_constant",
                     {R"(
  constant uint $fixed[3] = {21, 22, 23};
  constant uint* $middle = $fixed + 1;
  constant char* $words[] = {"one", "three"};)",
                      "$middle = $fixed; $words[never] = 0;",
                      {{"$middle[1]", 23}, {"$words[never][2]", 'e'}, {"$words[never + 1][1]", 'h'}}}},
                    {"in_constant_memory",
                     {R"(
  uint $first = 31, $second = 32;
  global uint* constant $both[] = {&$first, &$second};)",
                      "$first = $second = 0;",
                      {{"$both[never] == &$first", 1}, {"*$both[never + 1]", 32}}}},
                    {"in_function",
                     {R"(
  uint $outer = 41;
  uint $follow(uint never) {
    static uint inner = 42;
    static global uint* both[] = {&$outer, &inner};
    if (never) both[never] = &$outer;
    return *both[never] * 100 + *both[never + 1];
  })",
                      "$outer = 0;",
                      {{"$follow(never)", 4142}}}},
                    // A null pointer need not have all bits 0, so clearing the storage may not be enough.
                    {"null",
                     {R"(
  global uint *$unset, *$set = 0;
  local uint* $to_local_memory;
  private uint* $own;
  constant uint* $fixed;
  struct { uint value; local uint* link; } $partly = {1};)",
                      "$unset = $set = out; $to_local_memory++; $own++; $fixed++; $partly.link++;",
                      {{"$unset == 0", 1},
                       {"$set == 0", 1},
                       {"$to_local_memory == 0", 1},
                       {"$own == 0", 1},
                       {"$fixed == 0", 1},
                       {"$partly.link == 0", 1}}}},
                    {"generic",
                     {R"(
  uint $table[2] = {51, 52};
  uint *$somewhere = $table + 1, *$unset;
  void* $untyped[] = {NULL, &$somewhere};)",
                      "$table[never] = 0; $somewhere = $unset = out; $untyped[never] = out;",
                      {{"$somewhere == $table + 1", 1},
                       {"to_global($somewhere) == $table + 1", 1},
                       {"$unset == NULL", 1},
                       {"$untyped[never] == NULL", 1},
                       {"**(uint**)$untyped[never + 1]", 52}}},
                     {Feature::generic_address_space},
                     standard}}),
    write_declared, run_declared};

/// The address goes through a volatile variable, or the compiler would answer from the declaration.
Declarations aligned(const std::vector<std::pair<std::string, uint32_t>>& declarators) {
  Declarations declared{
      "\n  uint $low_bits(global void* volatile address) { return (uint)(uintptr_t)address; }", "", {}};
  for (const auto& [type, alignment] : declarators) {
    const std::string name = concat("$at_", declared.readings.size());
    declared.source +=
        concat("\n  char ", name, "_gap = 1;\n  ", type, ' ', name, "[1] = {1}, ", name, "_zero[1];");
    declared.writes += concat(name, "_gap++; ");
    for (const char* suffix : {"", "_zero"})
      declared.readings.push_back({concat("$low_bits(", name, suffix, ") % ", alignment), 0});
  }
  return declared;
}

const Test alignment{
    reading_test("globals_aligned", "A variable has the alignment of its type or attribute.", "global.alignment"),
    in_every_build(
        {{"by_type", aligned({{"short", 2}, {"char3", 4}, {"float3", 16}, {"int8", 32}, {"uint16", 64}})},
         {"by_widest_type", aligned({{"long16", 128}}), {Feature::int64}, standard},
         {"by_attribute",
          aligned({{"__attribute__((aligned(16))) char", 16}, {"__attribute__((aligned(64))) int", 64}})}}),
    write_declared, run_declared};

}  // namespace
}  // namespace clvet::address_spaces
