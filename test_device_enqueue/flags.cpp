// When a child may start. The parents write only after the call, and the slowest of them a good while after.

#include "test_device_enqueue/forms.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr size_t groups = 4;

struct Flag {
  std::string name;
  bool covers_kernel;
};

struct Writers {
  /// The writers are themselves a child.
  bool are_launched = false;
  bool has_constant_flag = true;
};

/// One member of each group launches a child, which copies all that the flag lets it see.
void write_flags(KernelSource& out, const Flag& flag, Form form, Writers writers) {
  bind_form(write_helpers(out), form)
          .bind("FLAG", concat("CLK_ENQUEUE_FLAGS_", flag.name))
          .bind("GIVEN", writers.has_constant_flag ? "$FLAG" : "slow < total ? $FLAG : CLK_ENQUEUE_FLAGS_NO_WAIT")
          .bind("COVERSKERNEL", flag.covers_kernel)
      << R"(
  void $write_late(global int* status, global const uint* in, global uint* written, global uint* seen,
                   uint slow, uint patience) {
    const uint id = get_global_id(0), group = get_group_id(0), size = get_local_size(0), total = get_global_size(0);
    const uint count = $COVERSKERNEL ? total : size, first = $COVERSKERNEL ? 0 : group * size;
    if (get_local_id(0) == group % size) {
      $require(enqueue_kernel(get_default_queue(), $GIVEN, ndrange_1D(count), $LEAD {
        seen[group * count + get_global_id(0)] = written[first + get_global_id(0)];
      } $TAIL));
    }
    if (id % count == slow % count) $linger();
    for (uint i = 0; id == slow && i < patience; ++i) $linger();
    written[id] = in[id];
  }
  kernel void $parent(global int* status, global const uint* in, global uint* written, global uint* seen, uint slow,
                      uint patience, uint items, uint size) {)";
  if (!writers.are_launched) {
    out << "\n    $write_late(status, in, written, seen, slow, patience);\n  }";
    return;
  }
  out << R"(
    void (^writers)(void) = ^{ $write_late(status, in, written, seen, slow, patience); };
    $answer_limit(writers);
    $require(enqueue_kernel($NOWAIT, ndrange_1D(items, size), writers));
  })";
}

void run_flags(Fixture& fx, const Flag& flag, Form /*form*/, Writers writers) {
  new_default_queue(fx);
  const Parent parent(fx);
  const KernelLimits limits = writers.are_launched ? parent.child_limits(nullptr, nullptr, nullptr, 0, 0, 0, 0)
                                                   : fx.limits(parent.kernel());
  for (const size_t wanted : {1, 5, 70}) {
    const size_t size = limits.largest({wanted})[0];
    const size_t items = groups * size;
    for (const size_t slow : {size_t{0}, items - 1}) {
      fx.subcase(formatted("groups of up to {}, where work-item {} is slow", wanted, slow), [&] {
        const HostArray data = fx.rng().words(items);
        HostArray expected = data;
        for (size_t group = 1; group < groups && flag.covers_kernel; ++group) expected.append(data);
        // One launch lasts long enough for a busy host to schedule the thread that would run a child.
        const size_t patience = wanted == 1 && slow == 0 ? 64 : 0;
        const Buffer seen = fx.poisoned_words(expected.size());
        parent.run(writers.are_launched ? Range{{1}} : Range{{items}, {size}}, fx.upload(data),
                   fx.poisoned_words(items), seen, slow, patience, items, size);
        fx.expect_equal("what the children saw", seen, expected);
      });
    }
  }
}

const Axis<Flag> flags = separate_concerns(
    choices<Flag>({{"wait_kernel", {"WAIT_KERNEL", true}}, {"wait_work_group", {"WAIT_WORK_GROUP", false}}}));
const Axis<Form> plain = choices<Form>({{"", {false, false}}});
const Axis<Writers> usual = choices<Writers>({{"", {}}});
const Axis<Writers> unusual = separate_concerns(choices<Writers>(
    {{"in_child", {true, true}, {}, Tier::standard}, {"at_run_time", {false, false}, {}, Tier::standard}}));

const Test wait_flags{
    enqueue_test("enqueue_flags", "A child waits for its parent kernel or work-group.", {"enqueue.wait-flags"}),
    flags*(forms() * usual + plain * unusual + plain * usual * unoptimised()), write_flags, run_flags};

}  // namespace
}  // namespace clvet::device_enqueue
