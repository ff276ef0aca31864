// What a kernel can ask about a block.

#include <map>
#include <set>

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

enum class Query { group_size, preferred_multiple, sub_group_count, sub_group_size };

/// Each work-item of the child stores what it sees, and the parent then stores the query's answer.
void write_query(KernelSource& out, Query query, bool has_local_memory) {
  const std::map<Query, std::pair<const char*, const char*>> asked_and_seen{
      {Query::group_size, {"get_kernel_work_group_size(child)", "get_local_size(0)"}},
      {Query::preferred_multiple, {"get_kernel_preferred_work_group_size_multiple(child)", "get_local_size(0)"}},
      {Query::sub_group_count, {"get_kernel_sub_group_count_for_ndrange(range, child)", "get_num_sub_groups()"}},
      {Query::sub_group_size,
       {"get_kernel_max_sub_group_size_for_ndrange(range, child)", "get_max_sub_group_size()"}}};
  write_helpers(out)
          .bind("ASKED", asked_and_seen.at(query).first)
          .bind("SEEN", asked_and_seen.at(query).second)
          .bind("PARAMETER", has_local_memory ? "local void* unused" : "void")
          .bind("TAIL", has_local_memory ? ", 4u" : "")
      << R"(
  kernel void $parent(global int* status, global uint* answer, global uint* seen, uint size) {
    void (^child)($PARAMETER) = ^($PARAMETER) { seen[get_global_id(0)] = $SEEN; };
    $answer_limit(child);
    const ndrange_t range = ndrange_1D(2 * size, size);
    *answer = $ASKED;
    $require(enqueue_kernel($NOWAIT, range, child $TAIL));
  })";
}

/// Launches two groups of this size, and returns the answer. The child must see `expected`, or else the answer.
Traced<cl_uint> answer_for(Fixture& fx, const Parent& parent, size_t size, std::optional<size_t> expected) {
  const Buffer answer = fx.poisoned_words(1);
  const Buffer seen = fx.poisoned_words(2 * size);
  parent.run({{1}}, answer, seen, size);
  Traced<cl_uint> answered = number_at<cl_uint>(fx.download(answer), 0);
  if (expected) {
    fx.expect_equal("the size of the child's groups", seen, Words(2 * size, *expected));
  } else {
    const HostView view = fx.download(seen);
    for (const size_t id : {size_t{0}, 2 * size - 1})
      fx.expect_value("the query's answer, against what the child sees", answered, number_at<cl_uint>(view, id));
  }
  return answered;
}

void run_query(Fixture& fx, Query query, bool /*has_local_memory*/) {
  new_default_queue(fx);
  const Parent parent(fx);
  const KernelLimits limits = parent.child_limits(nullptr, nullptr, 0);
  const size_t largest = limits.largest({limits.group_size})[0];
  if (query == Query::group_size) {
    fx.expect_at_most("get_kernel_work_group_size", answer_for(fx, parent, largest, largest),
                      fx.device().max_group_size);
  } else if (query == Query::preferred_multiple) {
    const Traced<cl_uint> multiple = answer_for(fx, parent, 1, 1);
    fx.expect_at_least("get_kernel_preferred_work_group_size_multiple", multiple, 1);
    const size_t other = std::min<size_t>(largest, size_t{multiple.value} + 1);
    answer_for(fx, parent, other, other);
  } else {
    for (const size_t size : std::set<size_t>{1, 7, 40, 64, largest}) {
      if (size <= largest) fx.subcase(formatted("groups of {}", size), [&] { answer_for(fx, parent, size, {}); });
    }
  }
}

const Axis<bool> blocks = separate_concerns(choices<bool>({{"plain", false}, {"local", true, {}, Tier::standard}}));

/// Intel's compiler never returns from the sub-group queries, which costs two time limits for each case.
const Axis<Query> of_sub_groups = separate_concerns(choices<Query>(
    {{"sub_group_count", Query::sub_group_count, {Feature::sub_groups}, Tier::deep, {.alone = true}},
     {"sub_group_size", Query::sub_group_size, {Feature::sub_groups}, Tier::deep, {.alone = true}}}));

const Test queries{
    enqueue_test("enqueue_query", "The queries about a block agree with its launch.", {"enqueue.block-queries"}),
    (concerns<Query>({{"group_size", Query::group_size}, {"preferred_multiple", Query::preferred_multiple}}, 2, 1) +
     of_sub_groups) *
        blocks,
    write_query, run_query};

}  // namespace
}  // namespace clvet::device_enqueue
