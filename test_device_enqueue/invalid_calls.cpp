// Calls in a kernel that must fail.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr const char* one_item = "ndrange_1D(1)";

std::string launch(const std::string& range, const std::string& rest) {
  return concat("enqueue_kernel($NOWAIT, ", range, ", ", rest, ')');
}

/// `zero` hides the mistake from the compiler, which could otherwise refuse to build it.
void write_call(KernelSource& out, const std::string& call) {
  write_helpers(out)
          .bind("CALL", call)
          .bind("NOQUEUE",
                call.find("no_queue") == std::string::npos ? "" : "const queue_t no_queue = CLK_NULL_QUEUE;")
      << R"(
  kernel void $parent(global uint* out, uint zero) {
    const clk_event_t open = create_user_event();
    set_user_event_status(open, CL_COMPLETE);
    const clk_event_t* no_list = zero ? &open : NULL;
    $NOQUEUE
    clk_event_t event;
    const int result = $CALL;
    out[0] = result == CLK_SUCCESS;
    out[1] = result == CLK_SUCCESS || result == CLK_ENQUEUE_FAILURE;
    release_event(open);
  })";
}

HostView outcome_of_call(Fixture& fx) {
  new_default_queue(fx);
  const Buffer out = fx.poisoned_words(3);
  fx.launch(fx.kernel("parent"), {{1}}, out, 0);
  return fx.download(out);
}

void expect_failure(Fixture& fx) {
  const HostView outcome = outcome_of_call(fx);
  fx.expect_value("whether the call succeeded", number_at<cl_uint>(outcome, 0), 0);
  fx.checking("enqueue.result");
  fx.expect_equal("the word that the child of the failed call would write", outcome.slice(2, 1),
                  Words{poison_word});
}

void expect_plain_code(Fixture& fx) {
  if ((' ' + fx.build_options() + ' ').find(" -g ") != std::string::npos) Fixture::skip("needs a build without -g");
  const HostView outcome = outcome_of_call(fx);
  if (number_at<cl_uint>(outcome, 0).value == 1) Fixture::skip("needs a driver that refuses this invalid call");
  fx.expect_value("whether the code is CLK_ENQUEUE_FAILURE", number_at<cl_uint>(outcome, 1), 1);
}

const std::string child = "^{ out[2] = 1; }";
constexpr Tier standard = Tier::standard;

const Axis<std::string> wait_lists = separate_concerns(choices<std::string>(
    {{"count_without_list", launch(one_item, "1, no_list, NULL, " + child)},
     {"list_without_count", launch(one_item, "zero, &open, NULL, " + child), {}, standard},
     {"marker_of_nothing", "enqueue_marker(get_default_queue(), zero, no_list, &event)", {}, standard},
     {"marker_count_without_list", "enqueue_marker(get_default_queue(), 1, no_list, &event)", {}, standard},
     {"marker_list_without_count", "enqueue_marker(get_default_queue(), zero, &open, &event)", {}, standard}}));

const Axis<std::string> others = separate_concerns(choices<std::string>(
    {{"null_queue", "enqueue_kernel(no_queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), " + child + ')'},
     {"marker_null_queue", "enqueue_marker(no_queue, 1, &open, &event)", {}, standard},
     {"empty_local_memory", launch(one_item, "^(local void* unused) { out[2] = 1; }, zero"), {}, standard},
     {"empty_second_local_memory",
      launch(one_item, "^(local void* first, local void* second) { out[2] = 1; }, 4u, zero"),
      {},
      standard},
     {"uneven_range", launch("ndrange_1D(3 + zero, 2)", child), {}, standard, {"-cl-uniform-work-group-size"}}}));

const Axis<> isolated = variants({{.build = {.isolated = true}}});

const Test errors{enqueue_test("enqueue_invalid_call", "An invalid call fails and runs nothing.",
                               {"enqueue.call-errors", "enqueue.result"}),
                  (wait_lists + others) * isolated, write_call, expect_failure};

const Test codes{enqueue_test("enqueue_failure_code", "Without -g, a failed call gives no detailed code.",
                              {"enqueue.failure-code"}),
                 wait_lists* isolated* from_tier(standard), write_call, expect_plain_code};

}  // namespace
}  // namespace clvet::device_enqueue
