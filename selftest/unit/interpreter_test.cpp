#include "harness/language/interpreter.hpp"

#include <gmock/gmock.h>

#include "harness/language/reductions.hpp"
#include "test_barriers/generated/generator.hpp"
#include "test_generated/kernels/generator.hpp"

namespace clvet::internal {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<uint32_t> interpreted(const std::string& statements, size_t groups = 1) {
  const language::Node program =
      language::parse("kernel void $k(global uint* out, local uint* tile, uint k2) { uint id = get_local_id(0);" +
                      statements + '}');
  const std::vector<uint32_t> zeros(4);
  return language::interpret(program, Range::of_groups({groups}, {4}), {{"out", zeros}, {"tile", zeros}}).at("out");
}

std::string rejection(const std::string& statements, size_t groups = 1) {
  try {
    interpreted(statements, groups);
  } catch (const language::Rejected& rejected) {
    return rejected.what();
  }
  return "accepted";
}

TEST(Interpreter, RunsWorkItemsThroughBarriers) {
  EXPECT_THAT(interpreted("tile[id] = id * k2; barrier(CLK_LOCAL_MEM_FENCE); out[id] = tile[(id + 1) % 4];"),
              ElementsAre(2, 4, 6, 0));
  EXPECT_THAT(interpreted("uchar c = 255; c += id; switch (id) { case 1: c += 7; case 2: c *= 2; break; default: c "
                          "^= 1; } out[id] = c;"),
              ElementsAre(254, 14, 2, 3));
}

TEST(Interpreter, RejectsUndefinedBehaviour) {
  const std::string copy = "event_t e = async_work_group_copy(tile, out, 4, 0);";
  const std::vector<std::pair<std::string, const char*>> kernels{
      {"tile[id] = 1; out[id] = tile[3 - id];", "uninitialised"},
      {"tile[0] = 1;", "race on tile"},
      {"tile[id] = 1; barrier(CLK_GLOBAL_MEM_FENCE); out[id] = tile[3 - id];", "race on tile"},
      {"tile[id] = 1; barrier(CLK_LOCAL_MEM_FENCE); uint x = tile[3]; if (id == 3) tile[3] = x;", "race on tile"},
      {"if (id < 2) barrier(CLK_LOCAL_MEM_FENCE);", "divergent"},
      {"if (id < 2) { barrier(0); } else { barrier(0); }", "divergent"},
      {"for (uint i = 0; i < 4; ++i) { if (i == id) barrier(0); }", "divergent"},
      {"for (uint i = 0; i < 2; ++i) { uint x; if (i == 0) x = 1; out[id] = x; }", "uninitialised"},
      {"out[id + 1] = 0;", "out of bounds"},
      {"out[id] = (id < 2) - 1;", "negative"},
      {"out[id] = 1 / id;", "division by zero"},
      {"while (1) id += 1;", "does not end"},
      {copy, "never waited"},
      {copy + "uint x = tile[id]; wait_group_events(1, &e);", "race on tile"},
      {"tile[id] = 0;" + copy + "wait_group_events(1, &e);", "race on tile"},
      {"event_t e = async_work_group_copy(tile, out, id + 1, 0); wait_group_events(1, &e);", "divergent"},
      {"break;", "outside a loop"},
      {"out[id] = x;", "not a variable"}};
  for (const auto& [statements, reason] : kernels)
    EXPECT_THAT(rejection(statements), HasSubstr(reason)) << statements;
  EXPECT_THAT(rejection("out[id] = 1;", 2), HasSubstr("race on out"));
}

TEST(Generator, MakesValidKernelsThatPrintAsThemselves) {
  for (size_t number = 0; number < 300; ++number) {
    const language::InterpretedKernel subject = barriers::generate_kernel(number * 7919);
    EXPECT_TRUE(subject.is_valid()) << number;
    std::string source = language::print(subject.program());
    const std::string functions = source.substr(source.starts_with("typedef") ? source.find('\n') : 0);
    EXPECT_EQ(language::print(language::parse(functions)), source) << number;
  }
}

constexpr const char* definitions = R"(
  typedef struct { char tag; int3 values; } $tagged;
  typedef union { uint word; uchar bytes[4]; ushort low; } $word;
  global uint $count = 5u;
  constant int $table[3] = {-1, 2};
  uint $bump(uint* p) { *p += 1u; return *p; }
  int $spoil($tagged copy) { copy.tag = 9; return copy.values.y; })";

language::Node whole_program(const std::string& statements) {
  return language::parse(concat(definitions, R"(
    kernel void $k(global uint* out, local uint* tile, local atomic_uint* sum) { uint id = get_local_id(0);)",
                                statements, '}'));
}

/// The four work-items are in two sub-groups, which are neither consecutive nor in order.
Words in_whole_language(const std::string& statements, const Range& range = Range::of_groups({1}, {4})) {
  const language::SubGroupPlaces places(range.groups().size(), {{1, 1}, {0, 0}, {1, 0}, {0, 1}});
  return language::interpret(whole_program(statements), range, {{"out", Words(4)}}, language::Dialect::whole,
                             places)
      .at("out");
}

TEST(Interpreter, KnowsTheValuesOfExpressions) {
  const std::vector<std::pair<std::string, uint32_t>> expressions{
      {"-7 / 2", -3},
      {"-7 % 2", -1},
      {"-8 >> 33", -4},
      {"-1 < 1u", 0},
      {"(uchar)200 + (uchar)100", 300},
      {"((uchar2)(200) + (uchar)100).y", 44},
      {"((uchar2)(1) << (uchar)9).x", 2},
      {"((int4)(1, 2, 3, 4) > 2).odd.y", -1},
      {"((int2)(-1, 1) ? (int2)(5) : (int2)(6)).y", 6},
      {"select(5, 6, 1)", 6},
      {"shuffle2((int2)(1, 2), (int2)(3, 4), (uint2)(6u, 0u)).x", 3},
      {"all((int2)(-1, 1)) + 2 * any((int2)(-1, 1))", 2},
      {"as_char((uchar)200)", -56},
      {"convert_char_sat(200)", 127},
      {"convert_int_rte(2.5f) + 10 * convert_int_rtn(-0.25f)", -8},
      {"(int)round(-2.5f)", -3},
      {"as_uint(-1.5f)", 0xbfc00000},
      {"as_ushort((half)3)", 0x4200},
      {"mul_hi(18446744073709551615ul, 18446744073709551615ul)", -2},
      {"mad_sat(18446744073709551615ul, 18446744073709551615ul, 1ul)", -1},
      {"rotate((char)-127, (char)1)", 3},
      {"rhadd(-3, 0) + clz((short)1)", 14},
      {"$table[0] + $table[2] + $count", 4}};
  for (const auto& [expression, value] : expressions)
    EXPECT_EQ(in_whole_language("out[id] = " + expression + ';')[0], value) << expression;
}

TEST(Interpreter, RunsTheWholeLanguage) {
  const std::string fence = "barrier(CLK_LOCAL_MEM_FENCE);";
  const std::string relaxed = ", memory_order_relaxed, memory_scope_work_group)";
  const std::vector<std::pair<std::string, Words>> kernels{
      {"$word w = {0x04030201u}; w.bytes[1] = 0; out[id] = w.bytes[id] + w.low;", {2, 1, 4, 5}},
      {"$tagged t = {1, (int3)(2)}; t.values.zy = (int2)(4, (int)id); out[id] = $spoil(t) + t.tag;", {1, 2, 3, 4}},
      {"uint x = 0u; tile[id] = 7u; uint* p = id % 2u ? (uint*)&x : &tile[id]; uint y = $bump(p); out[id] = x + y;",
       {8, 2, 8, 2}},
      {"if (id == 0u) tile[0] = 1u;" + fence + "atomic_sub(tile, 1u); $retry_add(tile, id);" + fence +
           "out[id] = *tile;",
       {3, 3, 3, 3}},
      {"if (id == 0u) atomic_store_explicit(sum, 1u" + relaxed + ';' + fence + "$retry_strong_mul(sum, id + 1u);" +
           fence + "uint x = atomic_load_explicit(sum" + relaxed + "; out[id] = x;",
       {24, 24, 24, 24}},
      {"uint x = work_group_scan_exclusive_add(id + 1u); out[id] = x;", {0, 1, 3, 6}},
      {"uint x = sub_group_scan_inclusive_add(id + 1u); out[id] = x;", {4, 2, 3, 6}},
      {"uint x = 9u; if (get_sub_group_id() == 1u) x = sub_group_broadcast(id, 0u); out[id] = x;", {2, 9, 2, 9}}};
  for (const auto& [statements, words] : kernels) EXPECT_EQ(in_whole_language(statements), words) << statements;
  EXPECT_THAT(language::interpret(whole_program("out[get_global_id(0) - 9] = get_local_size(0);"), {{4}, {3}, {9}},
                                  {{"out", Words(4)}}, language::Dialect::whole)
                  .at("out"),
              ElementsAre(3, 3, 3, 1));
}

TEST(Interpreter, RejectsWhatTheWholeLanguageLeavesOpen) {
  const std::string counter = "if (id == 0u) tile[0] = 0u; barrier(CLK_LOCAL_MEM_FENCE);";
  const std::vector<std::pair<std::string, const char*>> kernels{
      {"int x = 2147483647 + (int)id;", "overflows"},
      {"uint x = (ushort)65535 * (ushort)65535;", "overflows"},
      {"char2 x = (char2)(100) + (char)100;", "overflows"},
      {"char x = 200;", "overflows"},
      {"int x = (-2147483647 - 1) % -1;", "overflows"},
      {"uint x = abs(-2147483647 - 1);", "overflows"},
      {"int x = -1 << 1;", "negative value is shifted"},
      {"int x = mul24(8388608, 1);", "24 bits"},
      {"int x = clamp(1, 3, 2);", "bounds cross"},
      {"ulong x = get_local_id(0) - 1;", "width of size_t"},
      {"float x = 16777216.0f + 1.0f;", "inexact"},
      {"float x = fma(4097.0f, 4097.0f, -1.0f);", "inexact"},
      {"half x = (half)0x1p-15f;", "inexact"},
      {"float x = 4.0f / 2.0f;", "does not take"},
      {"uint x = as_uint(-0.0f);", "two signs"},
      {"uchar x = 256.0f;", "conversion overflows"},
      {"short2 x = as_short2(id);", "do not match"},
      {"int2 x = ((int3)(1)).hi;", "undefined"},
      {"int2 x = (int2)(1); x.xx = x;", "constant is assigned"},
      {"int2 x; x.x = 1; int2 y = x;", "uninitialised"},
      {"$word w = {1u}; w.low = 2;", "constant is assigned"},
      {"$word w = {1u}; uint* p = &w.word;", "nothing may point"},
      {"$word w[2] = {{1u}}; out[id] = w[0].bytes[id + 1u];", "out of bounds"},
      {"uint* p = &id; { uint x = 1u; p = &x; }", "outlives"},
      {"uint* p = &id; local uint* q = (local uint*)p;", "another space"},
      {"uint x = 1u; out[id] = x + $bump(&x);", "unordered"},
      {"$count += 1u;", "race on $count"},
      {counter + "uint x = atomic_inc(tile);", "race on tile"},
      {counter + "atomic_inc(tile); atomic_xor(tile, id);", "race on tile"},
      {counter + "atomic_xchg(tile, id);", "race on tile"},
      {counter + "atomic_inc(tile); out[id] = tile[0];", "race on tile"},
      {"uint x = 0u; if (id < 2u) x = work_group_reduce_add(id);", "divergent"},
      {"uint x = 0u; if (id < 2u) x = sub_group_reduce_add(id);", "divergent"},
      {"uint x = work_group_broadcast(id, id);", "divergent"},
      {"uint x = sub_group_broadcast(id, 2u);", "out of bounds"},
      {"int x = work_group_reduce_add(id % 2u ? -2000000000 : 2000000000);", "overflows"},
      {"$word w = {1u}; w.word = w.bytes[0];", "overlap"},
      {"int x = work_group_any(1);", "do not match"}};
  const auto rejects = [](const std::string& statements, const char* reason, size_t groups) {
    EXPECT_THAT([&] { in_whole_language(statements, Range::of_groups({groups}, {4})); },
                ::testing::ThrowsMessage<language::Rejected>(HasSubstr(reason)))
        << statements;
  };
  for (const auto& [statements, reason] : kernels) rejects(statements, reason, 1);
  rejects("atomic_inc(out);", "race on out", 2);
  for (const char* members : {"uint a; float b;", "uint4 a; uint3 b;", "uchar a; uint b;"}) {
    const language::Node program = language::parse(concat("typedef union {", members, "} $u; kernel void $k() {}"));
    EXPECT_THROW(language::compile(program, language::Dialect::whole), language::Rejected) << members;
  }
}

TEST(Reductions, KeepOneOutputWithWhatItDependsOn) {
  const language::Node program = language::parse(R"(
    typedef struct { uint a; uint b; } $pair;
    uint $first($pair p) { return p.a; }
    kernel void $k(global uint* out, uint k2) {
      $pair p = {k2, 2u}; uint x = 1u; uint y = 2u; x += $first(p); y += 3u; out[0] = x; out[1] = y;
    })");
  EXPECT_EQ(language::print(*language::reduced(program, 1, language::Dialect::whole)),
            "kernel void $k(global uint* out) {\n  uint y = 2u;\n  y += 3u;\n  out[1] = y;\n}\n");
}

TEST(Generator, MakesValidKernelsOfEveryIngredient) {
  std::set<generated::Ingredient> drawn;
  for (size_t number = 0; number < 150; ++number) {
    const generated::Recipe recipe(number * 7919);
    drawn.insert(recipe.ingredients.begin(), recipe.ingredients.end());
    EXPECT_TRUE(generated::generate_kernel(recipe).is_valid()) << number * 7919;
  }
  EXPECT_EQ(drawn.size(), static_cast<size_t>(generated::Ingredient::unoptimised) + 1);
}

}  // namespace
}  // namespace clvet::internal
