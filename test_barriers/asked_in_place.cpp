// The work-item functions, called wherever their answers are used, and at offsets that need all of size_t.

#include "harness/data/format.hpp"
#include "harness/suite/scale.hpp"
#include "test_barriers/work_items.hpp"

namespace clvet::barriers {
namespace {

using Queries = const std::vector<Query>*;

struct Context {
  /// Each time that `$ASK` runs, it stores a round of answers.
  std::string statements;
  size_t rounds = 1;
  /// Functions that the statements call with `answers` and `turn`.
  std::string functions{};
};

/// Each function is asked about three literal dimensions, and then about three that `turn` rotates.
constexpr size_t answers_per_query = 6;

std::string with_dimension(const Query& query, const std::string& dimension) {
  const std::string expression = query.expression;
  return expression.ends_with("(d)") ? expression.substr(0, expression.size() - 2) + dimension + ')' : expression;
}

std::string round_of(const std::vector<Query>& queries) {
  std::string literal;
  std::string variable;
  for (size_t i = 0; i < queries.size(); ++i) {
    for (size_t d = 0; d < 3; ++d) {
      literal += formatted("\n      answers[{}] = $halves({});", i * answers_per_query + d,
                           with_dimension(queries[i], concat(d)));
    }
    variable +=
        formatted("\n        answers[{} + d] = $halves({});", i * answers_per_query + 3, queries[i].expression);
  }
  return concat('{', literal, "\n      for (uint n = 0; n < 3; ++n) {\n        const uint d = (turn + n) % 3;",
                variable, "\n      }\n      answers += ", queries.size() * answers_per_query, ";\n    }");
}

void write_asking(KernelSource& out, const Context& context, Queries queries) {
  out.bind("ASK", round_of(*queries)).bind("EACH", context.rounds * queries->size() * answers_per_query) << R"(
  uint2 $halves(size_t value) { return (uint2)((uint)value, (uint)(value >> 16 >> 16)); }
  )" << context.functions << R"(
  kernel void $ask(global uint2* answers, uint capacity, uint zero) {
    $IDS
    answers += (group * capacity + item) * $EACH;
    uint turn = zero;
    )" << context.statements << "\n  }";
}

void expect_answers(Fixture& fx, const Context& context, const std::vector<Query>& queries, const Range& range) {
  const size_t capacity = volume(range.local);
  const size_t each = context.rounds * queries.size() * answers_per_query;
  HostArray expected(type_named("uint2"), range.groups().size() * capacity * each);
  for (const Group& group : range.groups()) {
    for (size_t i = 0; i < group.items() * each; ++i) {
      const Query& query = queries[i / answers_per_query % queries.size()];
      const uint64_t answer = query.expected({range, group, i / each}, i % 3);
      for (const size_t half : {0, 1})
        expected.set_lane(group.index * capacity * each + i, half, answer >> (32 * half));
    }
  }
  const Buffer answers = fx.poisoned(expected.type(), expected.size());
  fx.launch(fx.kernel("ask"), range, answers, capacity, 0);
  const HostView seen = fx.download(answers);

  // The first wrong answer names the function and the rule.
  const HostArray got = seen.contents();
  std::string what = "the answers";
  for (size_t i = 0; i < got.size(); ++i) {
    if (got.lane(i, 0) == expected.lane(i, 0) && got.lane(i, 1) == expected.lane(i, 1)) continue;
    const Query& query = queries[i / answers_per_query % queries.size()];
    fx.checking(query.rule);
    what = formatted("the halves of {} answers for each work-item, of which the first wrong one is {}", each,
                     i % answers_per_query < 3 ? with_dimension(query, concat(i % 3)) : query.expression);
    break;
  }
  fx.expect_equal(what, seen, expected);
}

Axis<Queries> families() {
  return choices<Queries>(
      {{"1_1", &basic_queries, {Feature::opencl_1_1}}, {"2_0", &newer_queries, {Feature::opencl_2_0}}});
}

const std::vector<std::string_view> rules_of_queries{
    "ndrange.global-id",         "ndrange.offset",           "ndrange.unused-dimension", "ndrange.remainder-groups",
    "ndrange.local-vs-enqueued", "ndrange.global-linear-id", "ndrange.local-linear-id"};

void ask_in_context(Fixture& fx, const Context& context, Queries queries) {
  const KernelLimits limits = fx.limits(fx.kernel("ask"));
  std::vector<Range> ranges{Range::of_groups({2}, limits.largest({37}), {1000}),
                            Range::of_groups({2, 3, 2}, limits.largest({4, 3, 2}), {1, 20, 300})};
  if (fx.device().has(Feature::non_uniform_groups))
    ranges.push_back(ranges.back().with_remainder(0).with_remainder(1).with_remainder(2));
  for (const Range& range : ranges)
    fx.subcase(concat(range), [&] { expect_answers(fx, context, *queries, range); });
}

const std::string helper = "__attribute__((noinline)) void $helper(global uint2* answers, uint turn) $ASK";

Axis<Context> contexts() {
  return separate_concerns(choices<Context>(
      {{"after_barriers", {"barrier(CLK_LOCAL_MEM_FENCE);\n    barrier(CLK_GLOBAL_MEM_FENCE);\n    $ASK"}},
       {"in_loop", {"for (; turn < zero + 3; ++turn) $ASK", 3}},
       {"in_loop_with_barrier",
        {"for (; turn < zero + 3; ++turn) {\n    $ASK\n    barrier(CLK_GLOBAL_MEM_FENCE);\n    }", 3}},
       {"in_divergent_loop", {"for (; turn <= item % 5; ++turn) if (turn + zero == item % 5) $ASK"}},
       {"in_helper", {"$helper(answers, turn);", 1, helper}},
       {"in_nested_helper_after_barrier", {"$outer(answers, turn + item);", 1, helper + R"(
  __attribute__((noinline)) void $outer(global uint2* answers, uint turn) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    $helper(answers, turn);
  })"}},
       {"in_called_kernel",
        {"$called(answers, turn);", 1, "kernel void $called(global uint2* answers, uint turn) $ASK"}}}));
}

const Test in_place{
    {.name = "ndrange_asked",
     .summary = "Work-item functions are right wherever they are called, with literal and run-time dimensions.",
     .rules = rules_of_queries,
     .tier = Tier::standard},
    contexts() * families() *
        variants({{}, {.suffix = "unoptimised", .tier = Tier::deep, .build = {"-cl-opt-disable"}}}),
    write_asking,
    ask_in_context};

const Context at_the_top{"$ASK"};

struct Edges {
  /// The ids cross each of these powers of two. 0 stands for the end of size_t, which they just reach.
  std::vector<int> bits;
  /// A compiler that runs neighbouring work-items as one vector has other code for a work-item that is alone.
  bool has_groups_of_one = false;
};

void ask_at_edges(Fixture& fx, const Edges& edges, Queries queries) {
  KernelLimits limits = fx.limits(fx.kernel("ask"));
  if (edges.has_groups_of_one) limits.group_size = 1;
  for (const int bits : edges.bits) {
    for (Range range :
         {Range::of_groups({3}, limits.largest({20})), Range::of_groups({3, 4, 3}, limits.largest({4, 3, 2}))}) {
      for (const size_t size : range.global) {
        const uint64_t first =
            bits == 0 ? largest_size_t(fx.device()) - size : (uint64_t{1} << bits) - size / 3 - 1;
        require_size_t(fx, first + size);
        range.offset.push_back(first);
      }
      fx.subcase(concat(range), [&] { expect_answers(fx, at_the_top, *queries, range); });
    }
  }
}

Axis<Edges, Queries> edges() {
  const auto named = [](const std::vector<Choice<Edges>>& list) { return separate_concerns(choices(list)); };
  const Axis<Queries> basic{families().front()};
  return named({{"within_31_bits", {{8, 15, 16, 20, 24, 30}}},
                {"past_32_bits", {{32, 33, 48, 63}}},
                {"groups_of_one", {{31, 32, 33, 48, 63, 0}, true}}}) *
             families() +
         named({{"past_31_bits", {{31}}}, {"at_the_end", {{0}}}}) * basic;
}

const Test far{
    {.name = "ndrange_far_offset",
     .summary = "Global ids cross each power of two at which a field could end, and reach that of size_t.",
     .rules = rules_of_queries,
     .tier = Tier::standard},
    edges(),
    [](KernelSource& out, const Edges&, Queries queries) { write_asking(out, at_the_top, queries); },
    ask_at_edges};

}  // namespace
}  // namespace clvet::barriers
