#include "harness/language/interpreter.hpp"

#include <gmock/gmock.h>

#include "test_barriers/generated/generator.hpp"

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

}  // namespace
}  // namespace clvet::internal
