// What enqueue_kernel returns, and that a child runs exactly when it says so.

#include "harness/suite/checks.hpp"
#include "test_device_enqueue/forms.hpp"
#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {
namespace {

/// Which calls succeed may differ from run to run, so a kernel takes the difference and a reproducer can check it.
constexpr const char* settle_source = R"(
  kernel void $settle(global const uint* accepted, global const uint* ran, global uint* surplus) {
    const size_t id = get_global_id(0);
    surplus[id] = ran[id] - accepted[id];
  })";

/// Returns how many calls succeeded.
size_t expect_one_run_each(Fixture& fx, const Buffer& accepted, const Buffer& ran) {
  const Buffer surplus = fx.poisoned_words(ran.count);
  fx.launch(fx.kernel("settle"), {{ran.count}}, accepted, ran, surplus);
  fx.expect_equal("each call's runs less its successes", surplus, Words(ran.count, 0));
  const HostArray successes = fx.download(accepted).contents();
  size_t count = 0;
  for (size_t i = 0; i < successes.size(); ++i) count += successes.lane(i);
  return count;
}

/// Work-items make differing numbers of calls, and each child has a size of its own.
void write_callers(KernelSource& out, const std::string& flag, Form form) {
  bind_form(write_helpers(out), form).bind("QUEUEANDFLAG", flag) << R"(
  kernel void $parent(global int* status, global const uint* firsts, global const uint* sizes, global uint* ran) {
    const size_t id = get_global_linear_id();
    for (uint call = firsts[id]; call < firsts[id + 1]; ++call) {
      $require(enqueue_kernel($QUEUEANDFLAG, ndrange_1D(sizes[call]), $LEAD {
        atomic_inc(ran + 4 * call + min(get_global_id(0), (size_t)3));
      } $TAIL));
    }
  })";
}

void expect_callers_served(Fixture& fx, const Shape& shape, size_t most_calls, Demand demand) {
  const Parent parent(fx, demand);
  const Range range = Range::of_groups(shape.groups, fx.limits(parent.kernel()).largest(shape.group));
  Words firsts{0};
  for (size_t id = 0; id < range.items(); ++id)
    firsts.push_back(firsts.back() + fx.rng().between(id == 0 ? 1 : 0, most_calls));
  Words sizes;
  Words expected;
  while (sizes.size() < firsts.back()) {
    sizes.push_back(fx.rng().between(1, 3));
    for (uint32_t id = 0; id < 4; ++id) expected.push_back(id < sizes.back() ? 1 : 0);
  }
  const Buffer ran = fx.writable(Words(expected.size(), 0));
  parent.run(range, fx.upload(firsts), fx.upload(sizes), ran);
  fx.expect_equal("how often each work-item ran, with four words for each call", ran, expected);
}

void run_few_callers(Fixture& fx) {
  new_default_queue(fx);
  fx.subcase("one group", [&] { expect_callers_served(fx, {{21}, {1}}, 3, Demand::modest); });
  fx.subcase("groups of one", [&] { expect_callers_served(fx, {{1}, {17}}, 3, Demand::modest); });
  fx.subcase("three dimensions", [&] { expect_callers_served(fx, {{2, 2, 2}, {2, 1, 2}}, 2, Demand::modest); });
}

void run_many_callers(Fixture& fx) {
  new_default_queue(fx);
  fx.subcase("groups of 65", [&] { expect_callers_served(fx, {{65}, {5}}, 1, Demand::heavy); });
  fx.subcase("a group of 1024", [&] { expect_callers_served(fx, {{1024}, {1}}, 1, Demand::heavy); });
}

const Axis<std::string> flags = separate_concerns(choices<std::string>(
    {{"no_wait", "$NOWAIT"}, {"wait_work_group", "$AFTERGROUP"}, {"wait_kernel", "$AFTERKERNEL"}}));
const Axis<Form> plain = choices<Form>({{"", {false, false}}});

const Test each_call{
    enqueue_test("enqueue_block", "Each call runs its own child once, in every form and with every flag.",
                 {"enqueue.result"}),
    flags*(forms() + plain * unoptimised()), write_callers, run_few_callers};

const Test many_callers{
    enqueue_test("enqueue_wg_size", "Hundreds of work-items launch children at once.", {"enqueue.result"}),
    flags* plain* from_tier(Tier::standard), write_callers, run_many_callers};

const std::vector<Choice<Script>> targets{{"kernel",
                                           {R"(
  kernel void $fill(global uint* out, uint value) { out[get_global_id(0)] = value + get_global_id(0); }
  $PARENT { $require(enqueue_kernel($NOWAIT, ndrange_1D(2), ^{ $fill(out, x); })); })",
                                            [](uint32_t x) {
                                              return Words{x, x + 1};
                                            }}},
                                          {"same_variable_twice",
                                           {R"(
  $PARENT {
    void (^child)(void) = ^{ out[get_global_id(0)] = x + get_global_size(0); };
    $require(enqueue_kernel($NOWAIT, ndrange_1D(0, 1, 1), child));
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1, 2, 1), child));
  })",
                                            [](uint32_t x) {
                                              return Words{x + 1, x + 2, x + 2};
                                            }}},
                                          {"called_and_launched",
                                           {R"(
  $PARENT {
    void (^child)(void) = ^{ out[get_global_id(0)] = x + get_global_offset(0); };
    child();
    $require(enqueue_kernel($NOWAIT, ndrange_1D(1, 1, 1), child));
  })",
                                            [](uint32_t x) {
                                              return Words{x, x + 1};
                                            }}},
                                          {"program_scope_block",
                                           {R"(
  global uint $lasting;
  void $step(void) { $lasting = 3 * $lasting + 1; }
  uint $current(void) { return $lasting; }
  void (^const $child)(void) = ^{ $step(); };
  $PARENT {
    $lasting = x;
    clk_event_t done;
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &done, $child));
    $require(enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 1, &done, NULL, ^{ *out = $current(); }));
    release_event(done);
  })",
                                            [](uint32_t x) { return Words{3 * x + 1}; }}},
                                          {"from_called_block",
                                           {R"(
  $PARENT {
    void (^launch)(uint) = ^(uint at) { $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ out[at] = x + at; })); };
    launch(1);
    launch(0);
  })",
                                            [](uint32_t x) {
                                              return Words{x, x + 1};
                                            }}},
                                          {"chosen_at_run_time",
                                           {R"(
  $PARENT {
    for (uint i = 0; i < 2; ++i) {
      if ((x + i) % 2) $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ out[i] = 11; }));
      else $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ out[i] = 22; }));
    }
  })",
                                            [](uint32_t x) {
                                              return x % 2 != 0 ? Words{11, 22} : Words{22, 11};
                                            }}},
                                          {"own_kernel",
                                           {R"(
  $PARENT {
    out[0] = x;
    if (x % 3 != 0) $require(enqueue_kernel($NOWAIT, ndrange_1D(1), ^{ $parent(status, out + 1, x - 1); }));
  })",
                                            [](uint32_t x) {
                                              Words words(3, poison_word);
                                              for (uint32_t i = 0; i <= x % 3; ++i) words[i] = x - i;
                                              return words;
                                            }}}};

const Test target{enqueue_test("enqueue_target", "A child may be any block, and may call any function or kernel.",
                               {"enqueue.result"}),
                  concerns(targets, 2, 3), write_script, run_script};

/// No child can leave the queue until the parent has ended.
void write_flood(KernelSource& out, bool holds_events) {
  write_helpers(out).bind("EVENTS", holds_events) << settle_source << R"(
  kernel void $flood(global uint* accepted, global uint* ran, uint calls, uint16 ballast) {
    for (uint call = get_global_id(0); call < calls; call += get_global_size(0)) {
      void (^child)(void) = ^{ atomic_add(ran + call, 1 + (ballast.s0 | ballast.sf)); };
      clk_event_t done;
      const int result = $EVENTS ? enqueue_kernel($AFTERKERNEL, ndrange_1D(1), 0, NULL, &done, child)
                                 : enqueue_kernel($AFTERKERNEL, ndrange_1D(1), child);
      accepted[call] = result == CLK_SUCCESS;
      if ($EVENTS && result == CLK_SUCCESS) release_event(done);
    }
  })";
}

void run_flood(Fixture& fx) {
  constexpr cl_uint small_queue_bytes = 16 * 1024;
  create_queue(fx, {NAMED(CL_QUEUE_PROPERTIES), ON_DEVICE_WITH(CL_QUEUE_ON_DEVICE_DEFAULT), NAMED(CL_QUEUE_SIZE),
                    small_queue_bytes});
  const Kernel kernel = fx.kernel("flood");
  const auto flood = [&](size_t calls, size_t items) {
    const Buffer accepted = fx.poisoned_words(calls);
    const Buffer ran = fx.writable(Words(calls, 0));
    fx.launch(kernel, {{items}}, accepted, ran, calls, cl_uint16{});
    const size_t successes = expect_one_run_each(fx, accepted, ran);
    add_count(fx, "calls", "succeeded", successes);
    add_count(fx, "calls", "failed", calls - successes);
    return accepted;
  };
  flood(2100, 1);
  flood(2100, 70);
  const Buffer accepted = flood(1, 1);
  fx.checking(general_rule::resources);
  fx.expect_value("the number of launches that the drained queue accepts, of one",
                  number_at<cl_uint>(fx.download(accepted), 0), 1);
}

const Test flood{
    enqueue_test("enqueue_flood", "When a queue overflows, just the accepted children run.", {"enqueue.result"}),
    concerns<bool>({{"plain", false}, {"with_events", true}}, 1, 0), write_flood, run_flood};

}  // namespace
}  // namespace clvet::device_enqueue
